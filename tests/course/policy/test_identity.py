"""Typed ids that are not the student's own."""

from itertools import count

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.policy.identity import find_id_conflicts
from slrtools.course.roster import Roster, Student
from slrtools.course.status import State
from slrtools.course.storage.results import GradingResult
from slrtools.homework.variants import compute_variant_index
from tests.support.operations import read_statuses
from tests.support.quiz import QUIZ, QuizCourse

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def released_quiz(tmp_path_factory, runner):
    quiz = QuizCourse.create(tmp_path_factory.mktemp("identity") / "course", runners=[runner])
    quiz.run("release", QUIZ)
    return quiz


@pytest.fixture
def quiz(released_quiz, tmp_path):
    return released_quiz.copy_to(tmp_path / "course")


def find_colliding_id(prefix, student):
    """Return an id that starts with ``prefix`` and selects the variant of ``student``."""
    candidates = (f"{prefix}{chr(code)}" for code in count(ord("a")))
    expected = compute_variant_index(QUIZ, student, 4)
    return next(id for id in candidates if compute_variant_index(QUIZ, id, 4) == expected)


def grade_notebooks(quiz, notebooks, exit_code):
    download = quiz.write_download(quiz.root.with_name("d.zip"), notebooks)
    return quiz.run("grade", QUIZ, *download, exit_code=exit_code)


def get_conflict_codes(quiz):
    statuses = read_statuses(quiz.course, QUIZ).items()
    return {id: s.reasons[0].code for id, s in statuses if s.state is State.ATTENTION}


def test_both_students_need_attention_when_they_type_the_same_unknown_id(quiz):
    notebooks = {
        "ann": quiz.build_notebook("12345"),
        "bob": quiz.build_notebook("12345", essay="Mine."),
    }
    grade_notebooks(quiz, notebooks, 1)
    assert get_conflict_codes(quiz) == dict.fromkeys(notebooks, Code.ID_SHARED)
    for student in notebooks:
        quiz.set_manual_score(student, 4)
        page = quiz.course.get_feedback_path(student, QUIZ)
        assert "There is no score yet" in page.read_text(encoding="utf-8")
    quiz.run("grade", QUIZ, "--accept", "ann", exit_code=1)
    assert quiz.export_grades("--partial") == {"ann": "6"}


def test_both_students_need_attention_when_an_invented_id_selects_the_same_variant(quiz):
    invented = find_colliding_id("99999", "ann")
    output = grade_notebooks(
        quiz, {"ann": quiz.build_notebook("ann"), "bob": quiz.build_notebook(invented)}, 1
    )
    assert get_conflict_codes(quiz) == dict.fromkeys(["ann", "bob"], Code.ID_SELECTS_SAME_DATA)
    assert f"typed “{invented}”, which is not their id" in output


@pytest.mark.parametrize(
    ("essay", "exit_code"), [("My own words.", 0), ("The reasoning of ann.", 1)]
)
def test_typo_that_selects_a_classmates_variant_is_flagged_only_for_a_copy(quiz, essay, exit_code):
    typo = find_colliding_id("bob", "ann")
    notebooks = {"ann": quiz.build_notebook("ann"), "bob": quiz.build_notebook(typo, essay=essay)}
    assert f"(bob) typed “{typo}”" in grade_notebooks(quiz, notebooks, exit_code)


def test_single_unknown_id_is_listed_and_not_penalized(quiz):
    grade_notebooks(quiz, {"ann": quiz.build_notebook("12345")}, 0)
    quiz.set_manual_score("ann", 4)
    assert "typed “12345”" in quiz.run("grade", QUIZ, "--out", quiz.root.with_name("upload"))
    assert quiz.export_grades() == {"ann": "6"}


def test_class_that_uses_ids_missing_from_the_roster_is_not_flagged():
    roster = Roster((f"login{index}", Student(f"login{index}")) for index in range(10))
    results = {
        id: GradingResult(typed_id=f"90000{index}", variant_index=index % 2, answer_digests=[id])
        for index, id in enumerate(roster)
    }
    assert find_id_conflicts(roster, results) == {}
    results["login2"].answer_digests = results["login0"].answer_digests
    assert find_id_conflicts(roster, results).keys() == {"login0", "login2"}
