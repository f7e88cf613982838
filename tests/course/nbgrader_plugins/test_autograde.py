"""``nbgrader autograde``: stock as the reference, and with the project's configuration."""

import shutil
from pathlib import Path

import nbgrader
import pytest
from msgspec.structs import replace

from slrtools.course.directory import Course
from slrtools.course.storage.gradebook import read_comments, read_scores
from slrtools.course.storage.nbgrader_api import open_gradebook
from tests.support.courses import (
    FULL_SCORES,
    REPOSITORY,
    NotebookBuilder,
    get_auto_scores,
    get_flagged_grade_ids,
    release_with_nbgrader,
    set_manual_score,
    submit_file,
)
from tests.support.nbgrader_commands import create_formgrader_api, run_nbgrader
from tests.support.operations import read_result
from tests.support.quiz import QUIZ

pytestmark = pytest.mark.slow


USER_GUIDE_DIRECTORY = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"


@pytest.fixture
def configured_course(course):
    for path in (REPOSITORY / "assignments").glob("nbgrader_config.*"):
        shutil.copy(path, course.root)
    return course


def test_grade_scores_nbgraders_example_as_stock_nbgrader_does(tmp_path, grade):
    slr_course = Course(tmp_path / "slr_course")
    shutil.copytree(USER_GUIDE_DIRECTORY / "source" / "ps1", slr_course.get_source_path("ps1"))
    shutil.copytree(USER_GUIDE_DIRECTORY / "submitted", slr_course.root / "submitted")
    release_with_nbgrader(slr_course, "ps1")
    stock_course = Course(shutil.copytree(slr_course.root, tmp_path / "stock"))
    assert (
        run_nbgrader(stock_course, "autograde", "ps1", "--Execute.kernel_name=python3").returncode
        == 0
    )
    grade(slr_course, "ps1")

    def read_gradebook(course):
        with open_gradebook(course) as gradebook:
            submissions = gradebook.assignment_submissions("ps1")
            totals = {s.student_id: (s.score, s.timestamp) for s in submissions}
        return totals, read_scores(course, "ps1"), read_comments(course, "ps1")

    expected = read_gradebook(stock_course)
    assert [expected[0][student][0] for student in ("bitdiddle", "hacker")] == [1.5, 3]
    assert read_gradebook(slr_course) == expected
    assert (slr_course.get_autograded_path("hacker", "ps1") / "jupyter.png").exists()
    # Grading a course that stock nbgrader graded changes no score.
    assert grade(stock_course, "ps1").changes == {}
    assert read_gradebook(stock_course) == expected


def test_nbgrader_autograde_agrees_with_slr_grade(configured_course, grade, tmp_path):
    course = configured_course
    NotebookBuilder(course).submit("ann")
    NotebookBuilder(course, top="result = 0").strip_metadata().submit("bob", "my builder.ipynb")
    submit_file(course, "cat", "ps.ipynb", b"\xef\xbb\xbf" + NotebookBuilder(course).encode())
    submit_file(course, "dan", "ps.ipynb", b"{")
    submit_file(course, "eve", "ps.pdf", b"%PDF")
    copy = Course(shutil.copytree(course.root, tmp_path / "copy"))

    result = run_nbgrader(course, "autograde", "ps")
    assert result.returncode == 0, result.stderr
    assert "eve needs attention" in result.stderr
    grade(copy)
    assert get_auto_scores(course, "bob") == FULL_SCORES | {"top-test": 0}
    assert read_scores(course, "ps") == read_scores(copy, "ps")
    for student in course.list_submitters("ps"):
        # The fingerprint includes modification times; the notebooks' bytes are compared below.
        results = [replace(read_result(c, student, "ps"), notebooks=None) for c in (course, copy)]
        assert results[0] == results[1]
        path, copy_path = (
            c.get_autograded_path(student, "ps") / "ps.ipynb" for c in (course, copy)
        )
        assert path.read_bytes() == copy_path.read_bytes()
    assert grade(course).graded == []
    assert course.get_feedback_path("ann", "ps").exists()


def test_autograde_button_keeps_manual_scores_and_flags(configured_course, grade):
    course = configured_course
    NotebookBuilder(course).submit("ann", "renamed.ipynb")
    NotebookBuilder(course).submit("bob")
    grade(course)
    set_manual_score(course, "ann", "why", 2)
    NotebookBuilder(course, why="Another answer.").submit("ann", "renamed.ipynb")
    grade(course)

    result = create_formgrader_api(course).autograde("ps", "ann")
    assert result["success"], result
    assert get_auto_scores(course, "ann") == FULL_SCORES
    assert get_flagged_grade_ids(course, "ann") == {"why"}
    summary = grade(course)
    assert (summary.graded, summary.changes) == ([], {})


@pytest.mark.parametrize("invalid_code", ["configure(c", "import not_installed"])
def test_autograde_stops_if_the_configuration_is_broken(configured_course, invalid_code):
    path = configured_course.root / "nbgrader_config.py"
    path.write_text(path.read_text("utf-8").replace("configure(c)", invalid_code), "utf-8")
    NotebookBuilder(configured_course).submit("ann")
    result = run_nbgrader(configured_course, "autograde", "ps")
    assert result.returncode == 1
    assert "nbgrader_config.py cannot be used" in result.stderr
    assert read_scores(configured_course, "ps") == {}


def test_autograde_button_rewrites_the_feedback_page(graded_quiz):
    assert create_formgrader_api(graded_quiz.course).autograde(QUIZ, "ann")["success"]
    page = graded_quiz.course.get_feedback_path("ann", QUIZ)
    assert "<strong>5</strong> / 6" in page.read_text(encoding="utf-8")
