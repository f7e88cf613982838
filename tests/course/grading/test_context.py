"""Grading follows nbgrader's configuration."""

import pytest

from slrtools.course.diagnostics import Code
from slrtools.errors import UserError
from tests.support.courses import (
    CORRECT_ANSWERS,
    FULL_SCORES,
    NotebookBuilder,
    get_auto_scores,
    submit_file,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("import a_module_that_is_not_there", "ModuleNotFoundError"),
        ("c.Execute.timeout = ", "SyntaxError"),
        ("c.CourseDirectory.db_url = 'sqlite:///other.db'", "usual layout"),
    ],
)
def test_invalid_configuration_stops_grading(course, grade, config, message):
    (course.root / "nbgrader_config.py").write_text(config, encoding="utf-8")
    NotebookBuilder(course).submit("ann")
    with pytest.raises(UserError, match=message):
        grade(course)
    assert not (course.root / "autograded").exists()


def test_course_files_overwrite_submitted_files_unless_excluded(course, grade):
    config = "c.Autograde.exclude_overwriting = {'ps': ['mine.py']}"
    (course.root / "nbgrader_config.py").write_text(config, encoding="utf-8")
    (course.get_source_path("ps") / "top.txt").write_text("9", encoding="utf-8")
    (course.get_source_path("ps") / "mine.py").write_text("MEAN = None", encoding="utf-8")
    top = "result = int(open('top.txt').read())"
    NotebookBuilder(
        course, CORRECT_ANSWERS, mean="from mine import MEAN as result", top=top
    ).submit("ann")
    submit_file(course, "ann", "top.txt", b"1")
    submit_file(course, "ann", "mine.py", b"MEAN = 4")
    submit_file(course, "ann", "outcome.json", b"{}")
    grade(course)
    assert get_auto_scores(course, "ann") == FULL_SCORES
    assert {path.name for path in course.get_autograded_path("ann", "ps").iterdir()} == {
        "ps.ipynb",
        "outcome.json",
    }


def test_unsupported_nbgrader_settings_give_notes(course, grade):
    config = "c.Autograde.autograde_preprocessors = []\n"
    config += "c.LateSubmissionPlugin.penalty_method = 'zero'"
    (course.root / "nbgrader_config.py").write_text(config, encoding="utf-8")
    NotebookBuilder(course).submit("ann")
    codes = [note.code for note in grade(course).notes]
    assert codes == [Code.PREPROCESSORS_UNUSED, Code.LATE_PLUGIN_UNUSED]
