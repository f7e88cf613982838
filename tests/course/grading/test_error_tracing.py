"""The explanation of a failed test names its root error."""

import pytest

from slrtools.course.diagnostics import Code
from tests.support.courses import (
    CORRECT_ANSWERS,
    FULL_SCORES,
    KEYED_HOMEWORK,
    STUB,
    NotebookBuilder,
    build_solution,
    get_auto_scores,
)
from tests.support.operations import read_repairs, read_result

pytestmark = pytest.mark.slow


def read_explanations(course, student):
    verdicts = read_result(course, student, "ps").verdicts["ps"]
    return {grade_id: verdict.explanation for grade_id, verdict in verdicts.items()}


def test_explanation_names_the_cell_that_failed_first(course, grade):
    builder = NotebookBuilder(
        course, mean="result = total / 3", top=STUB, spread="def spread(v) return 1"
    )
    builder.insert_cell(builder.get_index("mean"), "total = sum(x) / 0")
    builder.submit("ann")
    NotebookBuilder(course, {}).submit("blank")
    grade(course)
    explanations = read_explanations(course, "ann")
    assert "a cell below “setup”, which failed with ZeroDivisionError" in explanations["mean-test"]
    assert explanations["top-test"] == "This question was not answered."
    assert explanations["spread-test"].startswith("Your answer cell failed with SyntaxError")
    assert set(read_explanations(course, "blank").values()) == {"This question was not answered."}
    assert set(get_auto_scores(course, "blank").values()) == {0}


def test_explanation_of_missing_keyed_answer_names_the_exception(keyed_course, grade):
    build_solution(keyed_course, "ann", **{"rule-score-answer": "rule_score = np.summ(x)"}).submit(
        "ann"
    )
    grade(keyed_course, KEYED_HOMEWORK)
    verdict = read_result(keyed_course, "ann", KEYED_HOMEWORK).verdicts[KEYED_HOMEWORK][
        "rule-score"
    ]
    assert verdict.credit == 0
    assert "Your answer cell failed with AttributeError" in verdict.explanation
    assert "summ" in verdict.explanation


def test_cell_that_times_out_loses_only_its_question(course, grade):
    (course.root / "nbgrader_config.py").write_text("c.Execute.timeout = 1", encoding="utf-8")
    top = f"%pip install numpy\n%matplotlib widget\ninput('Ready?')\n{CORRECT_ANSWERS['top']}"
    NotebookBuilder(course, mean="while True: pass", top=top).submit("ann")
    grade(course)
    assert get_auto_scores(course, "ann") == FULL_SCORES | {"mean-test": 0}
    [stopped] = read_result(course, "ann", "ps").stopped_cells
    assert stopped.code is Code.CELL_STOPPED
    assert str(stopped).startswith("The cell “mean”")
    assert "1-second" in str(stopped)
    assert "1-second" in read_explanations(course, "ann")["mean-test"]
    assert set(read_repairs(course)["ann"]) == {Code.INSTALL_SKIPPED, Code.INPUT_EMPTY}
