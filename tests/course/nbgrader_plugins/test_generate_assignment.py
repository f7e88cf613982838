"""``nbgrader generate_assignment`` does what ``slr release`` does, and deletes nothing."""

import pytest

from tests.support.nbgrader_commands import create_formgrader_api, run_nbgrader
from tests.support.quiz import QUIZ

pytestmark = pytest.mark.slow


def test_generate_assignment_writes_the_notebook_that_slr_release_writes(quiz):
    expected = quiz.release_path.read_bytes()
    quiz.release_path.write_bytes(expected.replace(b"Half an hour", b"Stale text"))
    result = run_nbgrader(quiz.course, "generate_assignment", QUIZ, "--force")
    assert result.returncode == 0, result.stderr
    assert quiz.release_path.read_bytes() == expected


def test_generate_button_keeps_the_release_when_the_source_has_an_error(quiz):
    expected = quiz.release_path.read_bytes()
    quiz.edit_source("gain-answer", lambda node: node.update(source="gain = 0"))
    result = create_formgrader_api(quiz.course).generate_assignment(QUIZ)
    assert not result["success"]
    assert "the model solution gives" in result["log"]
    assert quiz.release_path.read_bytes() == expected


def test_generate_assignment_keeps_the_release_when_the_configuration_is_broken(quiz):
    expected = quiz.release_path.read_bytes()
    (quiz.root / "nbgrader_config.py").write_text("configure(c", encoding="utf-8")
    result = run_nbgrader(quiz.course, "generate_assignment", QUIZ, "--force")
    assert result.returncode == 1
    assert "nbgrader_config.py cannot be used" in result.stderr
    assert quiz.release_path.read_bytes() == expected
