"""``slr release``."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from slrtools.cli import main
from slrtools.course.release.generation import release_homework
from tests.support.author_guide import build_guide_notebook, read_release, write_course

pytestmark = pytest.mark.slow


def test_check_and_release_accept_guide_example(tmp_path, monkeypatch):
    course = write_course(tmp_path / "assignments", build_guide_notebook())
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, "check assignments/source/quiz/quiz.ipynb")
    assert result.exit_code == 0, result.output
    assert not course.get_variants_path("quiz").exists()
    assert "Drew 6 variants" in CliRunner().invoke(main, "release quiz").output
    assert 'hw.answer(\\"gain\\"' in read_release(course)


def test_release_explains_book_links_only_on_first_release(tmp_path):
    write_course(tmp_path, build_guide_notebook())
    command = ["release", "quiz", "--course", str(tmp_path)]
    has_hint = ["book_url" in CliRunner().invoke(main, command).output for _ in range(2)]
    assert has_hint == [True, False]


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit")
def test_release_on_full_disk_prints_one_line_and_can_be_repeated(tmp_path):
    course = write_course(tmp_path, build_guide_notebook(), seed="")
    command = [sys.executable, "-B", "-m", "slrtools", "release", "quiz", "--course", tmp_path]
    limited = ["bash", "-c", 'ulimit -f 40; exec "$@"', "bash", *command]
    result = subprocess.run(limited, capture_output=True, encoding="utf-8")
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "space" in line
    assert {path.name for path in tmp_path.iterdir()} == {".slr.lock", "course.toml", "source"}
    assert release_homework(course, "quiz").notebooks
