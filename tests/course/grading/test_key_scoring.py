"""One of the project's own homeworks, scored against its keys."""

import random

import nbformat
import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.release.generation import release_homework
from slrtools.course.storage.gradebook import read_scores
from slrtools.errors import UserError
from tests.support.courses import (
    KEYED_HOMEWORK,
    NotebookBuilder,
    build_solution,
    get_failed_questions,
)
from tests.support.operations import accept_student, read_repairs, read_review_reasons

pytestmark = pytest.mark.slow


FUNCTION_CALL = "b0, b1 = least_squares(x, y)\ntomorrow = b0 + b1 * data.forecast"
UNCENTRED_FUNCTION = """
def least_squares(x, y):
    slope = np.sum(x * (y - y.mean())) / np.sum(x**2)
    return y.mean() - slope * x.mean(), slope
"""


def edit_source(course, grade_id, old, new):
    path = course.get_source_path(KEYED_HOMEWORK) / f"{KEYED_HOMEWORK}.ipynb"
    source = nbformat.read(path, as_version=4)
    [node] = [node for node in source.cells if node.metadata.nbgrader.grade_id == grade_id]
    assert old in node.source
    node.source = node.source.replace(old, new)
    nbformat.write(source, path)


def test_correct_answers_earn_full_scores_in_a_damaged_notebook(keyed_course, grade):
    build_solution(keyed_course, "ann").submit("ann")
    build_solution(keyed_course, "bob").strip_metadata().submit("bob", "Untitled3.ipynb")
    shuffled = build_solution(keyed_course, "cat")
    random.Random(0).shuffle(shuffled.cells)
    shuffled.submit("cat")
    answers_only = build_solution(keyed_course, "dan")
    answers_only.cells[:] = [node for node in answers_only.cells if node.metadata.nbgrader.solution]
    answers_only.submit("dan")
    misplaced = build_solution(keyed_course, "")
    misplaced["setup"].source = misplaced["setup"].source.replace(
        "data =", "student_id = 'eve'\ndata ="
    )
    misplaced.submit("eve")
    NotebookBuilder(keyed_course, {}, KEYED_HOMEWORK).submit("blank")

    assert grade(keyed_course, KEYED_HOMEWORK).notes == []
    assert read_review_reasons(keyed_course, KEYED_HOMEWORK) == {}
    assert set(read_repairs(keyed_course, KEYED_HOMEWORK)) == {"bob", "cat", "dan", "eve"}
    for student in ("ann", "bob", "cat", "dan", "eve"):
        assert get_failed_questions(keyed_course, student) == set()
    assert {score.auto_score for score in read_scores(keyed_course, KEYED_HOMEWORK)["blank"]} == {0}
    for path in [
        *keyed_course.get_autograded_path("ann", KEYED_HOMEWORK).iterdir(),
        *keyed_course.get_feedback_path("ann", KEYED_HOMEWORK).parent.iterdir(),
    ]:
        assert "hw.key" not in path.read_text(encoding="utf-8")


def test_grade_carries_a_wrong_function_but_not_a_constant_one(keyed_course, grade):
    functions = dict.fromkeys(["ann", "bob", "cat", "dan"], UNCENTRED_FUNCTION)
    functions["eve"] = "def least_squares(x, y): return 100, 2"
    for student, function in functions.items():
        cells = {"function-answer": function, "tomorrow-answer": FUNCTION_CALL}
        build_solution(keyed_course, student, **cells).submit(student)
    grade(keyed_course, KEYED_HOMEWORK)
    assert get_failed_questions(keyed_course, "eve") == {"function", "tomorrow", "fahrenheit"}
    for student in ("ann", "bob", "cat", "dan"):
        assert get_failed_questions(keyed_course, student) == {"function"}


def test_mistyped_id_is_accepted_and_classmates_id_needs_attention(keyed_course, grade):
    build_solution(keyed_course, "annn").submit("ann")
    build_solution(keyed_course, " CAT").submit("bob")
    grade(keyed_course, KEYED_HOMEWORK)
    assert read_review_reasons(keyed_course, KEYED_HOMEWORK) == {}
    NotebookBuilder(keyed_course, {}, KEYED_HOMEWORK).submit("cat")
    assert grade(keyed_course, KEYED_HOMEWORK).unchanged == ["ann", "bob"]
    conflict = read_review_reasons(keyed_course, KEYED_HOMEWORK)["bob"][Code.ID_OF_CLASSMATE]
    assert conflict.values["owner"] == "cat"
    accept_student(keyed_course, KEYED_HOMEWORK, "bob")
    grade(keyed_course, KEYED_HOMEWORK)
    assert read_review_reasons(keyed_course, KEYED_HOMEWORK) == {}
    assert (
        get_failed_questions(keyed_course, "ann")
        == get_failed_questions(keyed_course, "bob")
        == set()
    )


def test_student_variable_named_hw_loses_no_points(keyed_course, grade):
    builder = build_solution(keyed_course, "ann")
    builder["unchanged-answer"].source += "\nhw = data.bus_r"
    builder["bus-slope-answer"].source = "bus_slope = hw * data.bus_y_sd / data.bus_x_sd"
    builder.submit("ann")
    grade(keyed_course, KEYED_HOMEWORK)
    assert get_failed_questions(keyed_course, "ann") == set()


def test_answer_without_id_needs_attention_despite_commented_stub(keyed_course, grade):
    answer = "# raise NotImplementedError()\nrule_score = 12.5"
    NotebookBuilder(keyed_course, {"rule-score-answer": answer}, KEYED_HOMEWORK).submit("ann")
    grade(keyed_course, KEYED_HOMEWORK)
    assert Code.NO_ID in read_review_reasons(keyed_course, KEYED_HOMEWORK)["ann"]


def test_key_that_raises_needs_attention_and_gives_no_score(keyed_course, grade, monkeypatch):
    build_solution(keyed_course, "ann").submit("ann")
    with monkeypatch.context() as patch:
        patch.setattr("slrtools.marking.answer_marker._build_verdict", lambda *_: 1 / 0)
        accept_student(keyed_course, KEYED_HOMEWORK, "ann")
        grade(keyed_course, KEYED_HOMEWORK)
        assert Code.KEY_FAILED in read_review_reasons(keyed_course, KEYED_HOMEWORK)["ann"]
    assert {score.auto_score for score in read_scores(keyed_course, KEYED_HOMEWORK)["ann"]} == {
        None
    }


def test_grade_rejects_unvalidated_key(keyed_course, grade):
    build_solution(keyed_course, "ann").submit("ann")
    grade(keyed_course, KEYED_HOMEWORK)
    edit_source(keyed_course, "rule-score", "Number(", "Number(100 + ")
    with pytest.raises(UserError, match=f"slr release {KEYED_HOMEWORK}"):
        grade(keyed_course, KEYED_HOMEWORK)
    with pytest.raises(UserError, match="the model solution gives"):
        release_homework(keyed_course, KEYED_HOMEWORK)
    assert get_failed_questions(keyed_course, "ann") == set()

    edit_source(keyed_course, "rule-score-answer", "rule_score = ", "rule_score = 100 + ")
    release_homework(keyed_course, KEYED_HOMEWORK)
    [change] = grade(keyed_course, KEYED_HOMEWORK).changes["ann"]
    assert str(change).endswith("because a key, test or supporting file changed (rule-score 2 → 0)")
