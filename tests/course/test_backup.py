"""Moving a course with git and ``slr backup``."""

import shutil
import subprocess

import pytest
from click.testing import CliRunner

from slrtools.cli import main
from tests.support.courses import REPOSITORY
from tests.support.quiz import FINAL_GRADES, QUIZ, QuizCourse

pytestmark = pytest.mark.slow


def run_git(directory, *arguments):
    identity = ["-c", "user.name=Instructor", "-c", "user.email=instructor@example.edu"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=directory, text=True)


@pytest.fixture
def checkout(term, tmp_path):
    """A repository with the project's .gitignore and an active course, all committed."""
    directory = tmp_path / "checkout"
    term.quiz.copy_to(directory / "assignments")
    shutil.copy(REPOSITORY / ".gitignore", directory)
    for name in ("submissions.zip", "grades-from-lms.csv", "adoe.ipynb", "dl/ann/quiz.ipynb"):
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).touch()
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Teach"]):
        run_git(directory, *command)
    return directory


def test_git_ignores_downloads_sheets_and_student_data(checkout):
    tracked = run_git(checkout, "ls-files").split()
    assert {name.removeprefix("assignments/") for name in tracked} == {
        ".gitignore",
        "course.toml",
        "inventory.json",
        "nbgrader_config.json",
        "nbgrader_config.py",
        "source/quiz/quiz.ipynb",
    }
    assert "ann" not in (checkout / "assignments" / "inventory.json").read_text(encoding="utf-8")


def test_clone_refuses_to_work_until_the_backup_is_restored(term, checkout, tmp_path):
    archive = tmp_path / "backup.zip"
    QuizCourse(checkout / "assignments").run("backup", archive)
    run_git(tmp_path, "clone", "-q", checkout, "clone")
    clone = QuizCourse(tmp_path / "clone" / "assignments", term.quiz.runners)
    for command in (["status"], ["release", QUIZ], ["grade", QUIZ, *term.download]):
        assert "slr restore" in clone.run(*command, exit_code=1)
    assert CliRunner().invoke(main, ["restore", str(archive), str(clone.root)]).exit_code == 0
    assert "Graded 0 submissions; 3 unchanged" in clone.run("grade", QUIZ)
    assert clone.export_grades() == FINAL_GRADES


def test_backup_and_restore_overwrite_nothing(term, final_quiz, tmp_path):
    archive = tmp_path / "backup.zip"
    final_quiz.run("backup", archive)
    assert "exists" in final_quiz.run("backup", archive, exit_code=1)
    older = term.older.copy_to(tmp_path / "older")
    before = {path: path.read_bytes() for path in older.root.rglob("[!.]*") if path.is_file()}
    for path in (archive, term.download[0]):
        assert CliRunner().invoke(main, ["restore", str(path), str(older.root)]).exit_code == 1
    assert {p: p.read_bytes() for p in older.root.rglob("[!.]*") if p.is_file()} == before
