"""The demo replaces only a directory that it wrote."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from slrtools.cli import main
from slrtools.demo.directory import enter_new_course
from slrtools.errors import UserError


def test_demo_rejects_directory_with_unrelated_files(tmp_path):
    (tmp_path / "course.toml").write_text("mine", encoding="utf-8")
    result = CliRunner().invoke(main, ["demo", str(tmp_path), "--unconfined"])
    assert (result.exit_code, "the demo did not write" in result.output) == (1, True)
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.slow
def test_enter_new_course_replaces_unmodified_demo(demo_course_copy):
    with enter_new_course(demo_course_copy.root):
        assert not Path("gradebook.db").exists()
        assert Path("source/hw01/hw01.ipynb").exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["source/hw01/hw01.ipynb", "feedback/notes.txt"])
def test_enter_new_course_rejects_modified_demo(demo_course_copy, name):
    root = demo_course_copy.root
    (root / name).write_text("mine", encoding="utf-8")
    with pytest.raises(UserError, match=name), enter_new_course(root):
        pass
    assert (root / name).read_text(encoding="utf-8") == "mine"
    assert (root / "gradebook.db").exists()
