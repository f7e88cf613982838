"""An attempt index that disagrees with the collected or submitted files."""

import re

import pytest

from tests.support.quiz import FINAL_GRADES, QUIZ

pytestmark = pytest.mark.slow


def test_file_damaged_after_collection_is_restored_by_the_suggested_command(final_quiz):
    (final_quiz.course.get_submitted_path("cat", QUIZ) / "quiz.ipynb").write_text(
        "{", encoding="utf-8"
    )
    command = re.search(r"`slr (roster --match .*?)`", final_quiz.run("grade", QUIZ, exit_code=1))
    final_quiz.run(*command[1].split())
    final_quiz.run("grade", QUIZ)
    assert final_quiz.export_grades() == FINAL_GRADES


def test_interrupted_collection_is_detected_and_repaired_by_collecting_again(term, final_quiz):
    for name in ("collected/quiz/receipts.json", "history/quiz.receipts.json"):
        final_quiz.replace_path(name, term.older)
    assert "Collect that download again" in final_quiz.run("export", QUIZ, exit_code=1)
    final_quiz.run("grade", QUIZ, *term.download)
    assert final_quiz.export_grades() == FINAL_GRADES
