"""Courses that have the project's nbgrader configuration."""

import pytest

from tests.support.quiz import QUIZ, QuizCourse


@pytest.fixture
def quiz(tmp_path, runner):
    quiz = QuizCourse.create(tmp_path / "course", runners=[runner])
    quiz.run("release", QUIZ)
    return quiz


@pytest.fixture
def graded_quiz(quiz, tmp_path):
    """Ann is on time, Bob is late, Cat needs attention and Dan is missing."""
    notebooks = {student: quiz.build_notebook(student) for student in ("ann", "bob")}
    notebooks["cat"] = quiz.build_notebook("ann")
    download = quiz.write_download(tmp_path / "d.zip", notebooks, late=["bob"])
    quiz.run("grade", QUIZ, *download, exit_code=1)
    for student in notebooks:
        quiz.set_manual_score(student, 3)
    return quiz
