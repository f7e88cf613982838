"""Stored files that are missing, older or from another copy never give a wrong grade."""

import json
import re

import pytest

from tests.support.quiz import FINAL_GRADES, QUIZ, WRONG

pytestmark = pytest.mark.slow


STORED_PATHS = [
    "release",
    "frozen",
    "gradebook.db",
    "autograded",
    "autograded/ann/quiz/outcome.json",
    "autograded/ann/quiz/quiz.ipynb",
    "history",
    "history/quiz/ann.json",
    "history/quiz.receipts.json",
    "collected",
    "collected/quiz/receipts.json",
    "collected/quiz/sheet.json",
    "submitted",
    "inventory.json",
]


def assert_correct_or_refused(quiz, expected=FINAL_GRADES):
    assert quiz.export_grades() in (None, expected)
    assert (quiz.export_grades("--partial") or {}).items() <= expected.items()


def run_or_get_remedy(quiz, *arguments):
    result = quiz.invoke(*arguments)
    if result.exit_code:
        assert re.search(r"slr \w+|[Rr]estore", result.output), result.output
    return result


@pytest.mark.parametrize("origin", ["missing", "older", "foreign"])
@pytest.mark.parametrize("name", STORED_PATHS)
def test_every_command_is_correct_or_refuses_when_a_file_is_replaced(
    term, final_quiz, name, origin
):
    final_quiz.replace_path(name, getattr(term, origin, None))
    assert_correct_or_refused(final_quiz)
    run_or_get_remedy(final_quiz, "status")
    for command in ("grade", "release", "grade"):
        result = run_or_get_remedy(final_quiz, command, QUIZ)
        assert_correct_or_refused(final_quiz)
        if command == "release" and not result.exit_code:
            assert final_quiz.read_edition() == term.quiz.read_edition()

    final_quiz.replace_path(name, term.quiz)
    final_quiz.run("release", QUIZ)
    final_quiz.run("grade", QUIZ)
    if final_quiz.export_grades() is None:
        assert name.startswith(("history", "submitted"))
        final_quiz.enter_final_scores()
    assert final_quiz.export_grades() == FINAL_GRADES


@pytest.mark.parametrize(
    "name", ["release", "autograded", "history", "collected/quiz/receipts.json"]
)
def test_derived_files_are_recovered_without_marking_again(final_quiz, name):
    final_quiz.replace_path(name)
    final_quiz.run("release", QUIZ)
    final_quiz.run("grade", QUIZ)
    assert final_quiz.export_grades() == FINAL_GRADES


@pytest.mark.parametrize("origin", ["missing", "older"])
@pytest.mark.parametrize("name", ["collected", "gradebook.db", "autograded"])
def test_commands_are_correct_or_refuse_when_history_is_replaced_too(
    term, final_quiz, name, origin
):
    for each in (name, "history"):
        final_quiz.replace_path(each, getattr(term, origin, None))
    for command in (["release", QUIZ], ["grade", QUIZ], ["grade", QUIZ, *term.download[1:]]):
        run_or_get_remedy(final_quiz, *command)
        assert_correct_or_refused(final_quiz)


def test_student_is_regraded_when_the_gradebook_predates_their_resubmission(final_quiz, tmp_path):
    backup = final_quiz.copy_to(tmp_path / "backup")
    notebooks = {"cat": final_quiz.build_notebook("cat", WRONG)}
    final_quiz.run("grade", QUIZ, *final_quiz.write_download(tmp_path / "d.zip", notebooks, 30))
    final_quiz.replace_path("gradebook.db", backup)
    assert final_quiz.export_grades() is None
    assert "Graded 1 submission; 2 unchanged" in final_quiz.run("grade", QUIZ)
    assert final_quiz.export_grades() == FINAL_GRADES | {"cat": "4"}


def test_status_export_and_grade_agree_after_a_limit_changes(final_quiz):
    with (final_quiz.root / "course.toml").open("a", encoding="utf-8") as settings:
        settings.write("[limits]\ncell_seconds = 45\n")
    assert "3 to grade" in final_quiz.run("status", QUIZ)
    assert final_quiz.export_grades() is None
    assert "Graded 3 submissions." in final_quiz.run("grade", QUIZ)
    assert final_quiz.export_grades() == FINAL_GRADES


def test_status_announces_the_regrade_that_follows_an_upgrade(final_quiz):
    path = final_quiz.course.get_autograded_path("ann", QUIZ) / "outcome.json"
    result = json.loads(path.read_bytes())
    result["basis"]["code"] = "an earlier version"
    path.write_text(json.dumps(result), encoding="utf-8")
    assert "another slrtools\n  ann Doe (ann)\n" in final_quiz.run("status", QUIZ)
    assert "Graded 1 submission; 2 unchanged" in final_quiz.run("grade", QUIZ)
