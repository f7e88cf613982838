"""A gradebook that is corrupt or cannot be written."""

import resource
import sqlite3
from contextlib import closing

import pytest

from slrtools.course.storage.gradebook import GradeUpdate, write_grades
from slrtools.errors import UserError
from tests.support.courses import FULL_SCORES, NotebookBuilder, get_auto_scores, submit_file
from tests.support.quiz import QUIZ, QuizCourse

pytestmark = pytest.mark.slow


def test_failed_write_keeps_the_previous_scores(course, grade):
    submit_file(course, "ann", "ps.ipynb", NotebookBuilder(course).encode())
    grade(course)
    grades = {("ps", grade_id): GradeUpdate(0, False) for grade_id in FULL_SCORES}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8192, limits[1]))
    try:
        with pytest.raises(UserError, match="cannot be used"):
            write_grades(course, "ps", "ann", grades, set(), None, "seal")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    with closing(sqlite3.connect(course.gradebook_path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert get_auto_scores(course, "ann") == FULL_SCORES


@pytest.mark.parametrize("content", [b"", b"SQLite format 3, cut off" * 100])
def test_damaged_gradebook_has_a_remedy_without_a_backup(final_quiz, content):
    final_quiz.course.gradebook_path.write_bytes(content)
    if "move it away" in final_quiz.run("grade", QUIZ, exit_code=1):
        final_quiz.course.gradebook_path.unlink()
    final_quiz.run("release", QUIZ)
    assert "ann: why last had a manual score of 1" in final_quiz.run("grade", QUIZ)


@pytest.mark.parametrize("name", ["Stat [101]", "Stat%20101", "Why regress?"])
def test_course_works_in_a_directory_with_special_characters(tmp_path, name, runner):
    quiz = QuizCourse.create(tmp_path / "courses" / name, runners=[runner])
    quiz.run_first_round(tmp_path / "d.zip", late=["bob"])
    assert quiz.export_grades() == {"ann": "6", "bob": "1.8", "cat": "4", "dan": "EX"}
    assert {path.name for path in quiz.root.parent.iterdir()} == {name, f"{name}-upload"}
