"""``nbgrader generate_feedback`` deletes nothing, and prepares for the exchange."""

import pytest

from tests.support.nbgrader_commands import create_formgrader_api
from tests.support.quiz import QUIZ

pytestmark = pytest.mark.slow


def test_generate_feedback_keeps_the_pages_when_a_stored_file_is_lost(graded_quiz):
    page = graded_quiz.course.get_feedback_path("ann", QUIZ)
    expected = page.read_bytes()
    graded_quiz.course.get_variants_path(QUIZ).unlink()
    assert not create_formgrader_api(graded_quiz.course).generate_feedback(QUIZ)["success"]
    assert page.read_bytes() == expected


def test_buttons_leave_the_files_that_the_exchange_needs(graded_quiz):
    directory = graded_quiz.course.get_submitted_path("ann", QUIZ)
    (directory / "timestamp.txt").write_text("2020-02-01 10:00:00.000000 UTC", encoding="utf-8")
    (directory / "submission_secret.txt").write_text("secret", encoding="utf-8")
    api = create_formgrader_api(graded_quiz.course)
    assert api.autograde(QUIZ, "ann")["success"]
    assert "ann" in api.get_autograded_students(QUIZ)
    assert api.generate_feedback(QUIZ, "ann")["success"]
    names = {
        path.name for path in graded_quiz.course.get_feedback_path("ann", QUIZ).parent.iterdir()
    }
    assert names == {"quiz.html", "timestamp.txt", "submission_secret.txt"}
