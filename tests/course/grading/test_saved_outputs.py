"""A notebook that gives other answers at grading than its saved outputs show."""

import pytest

from slrtools.course.diagnostics import Code
from slrtools.homework.notices import REPORT_MIME_TYPE
from tests.support.courses import (
    KEYED_HOMEWORK,
    STUB,
    NotebookBuilder,
    build_answer_cell,
    build_cell,
    build_solution,
    build_test_cell,
    create_course,
    get_failed_questions,
    wrap_hidden_tests,
)
from tests.support.operations import read_result, read_review_reasons

pytestmark = pytest.mark.slow


STALE_MESSAGE = "Your saved file shows another answer"


@pytest.fixture
def execute_notebook(runner):
    """A function that stores the outputs of a notebook in it, as a student's run would."""

    def execute_notebook(builder):
        cells = [cell for cell in builder.cells if cell.cell_type == "code"]
        for cell, result in zip(cells, runner.run_cells([c.source for c in cells]), strict=True):
            cell.outputs = result.outputs
        return builder

    return execute_notebook


def read_explanation(course, student, test):
    return read_result(course, student, KEYED_HOMEWORK).verdicts[KEYED_HOMEWORK][test].explanation


def build_reordered_notebook(course, student, divisor):
    """Move a late answer up. In the released order, a name that it uses is reassigned first."""
    builder = build_solution(course, student)
    builder["slope-answer"].source += "\nt = b1"
    builder["tomorrow-answer"].source += "\nt = 5"
    builder["fahrenheit-answer"].source = f"slope_f = t / {divisor}"
    builder.move_cell("fahrenheit-answer", builder.get_index("slope") + 1)
    builder.move_cell("fahrenheit", builder.get_index("slope") + 2)
    return builder


def test_answer_that_depends_on_the_cell_order_needs_attention(
    keyed_course, grade, execute_notebook
):
    execute_notebook(build_reordered_notebook(keyed_course, "ann", 1.8)).submit("ann")
    build_reordered_notebook(keyed_course, "bob", 1.8).submit("bob")
    execute_notebook(build_reordered_notebook(keyed_course, "cat", 7)).submit("cat")
    execute_notebook(build_reordered_notebook(keyed_course, "dan", "typo")).submit("dan")
    grade(keyed_course, KEYED_HOMEWORK)
    reasons = read_review_reasons(keyed_course, KEYED_HOMEWORK)
    assert reasons["ann"][Code.SAVED_ANSWERS_BETTER].values["grade_ids"] == ["fahrenheit"]
    assert Code.ORDER_CHANGED in reasons["bob"]
    assert set(reasons) == {"ann", "bob"}
    assert get_failed_questions(keyed_course, "cat") == {"fahrenheit"}
    assert get_failed_questions(keyed_course, "dan") == {"fahrenheit"}


def test_stale_answers_earn_nothing_and_are_explained(keyed_course, grade, execute_notebook):
    builder = execute_notebook(build_solution(keyed_course, "ann"))
    builder["fahrenheit-answer"].source = "slope_f = b1 / deleted"
    builder["function-answer"].source = "def least_squares(x, y):\n    return deleted(x, y)"
    builder.strip_metadata().submit("ann", "renamed.ipynb")
    wrong = {"fahrenheit-answer": "slope_f = 77", "function-answer": "least_squares = max"}
    execute_notebook(build_solution(keyed_course, "bob", **wrong)).submit("bob")
    summary = grade(keyed_course, KEYED_HOMEWORK)
    assert read_review_reasons(keyed_course, KEYED_HOMEWORK) == {}
    assert summary.notes == [Code.STALE_OUTPUTS.create(students=["ann"])]
    for test in ("fahrenheit", "function"):
        assert STALE_MESSAGE in read_explanation(keyed_course, "ann", test)
        assert STALE_MESSAGE not in read_explanation(keyed_course, "bob", test)
    assert get_failed_questions(keyed_course, "ann") == {"fahrenheit", "function"}
    assert get_failed_questions(keyed_course, "bob") == {"fahrenheit", "function"}
    page = keyed_course.get_feedback_path("ann", KEYED_HOMEWORK)
    assert STALE_MESSAGE in page.read_text(encoding="utf-8")


def test_function_error_that_only_mentions_name_error_is_not_stale(
    keyed_course, grade, execute_notebook
):
    builder = execute_notebook(build_solution(keyed_course, "ann"))
    builder["function-answer"].source = "def least_squares(x, y): raise ValueError('NameError')"
    builder.submit("ann")
    assert grade(keyed_course, KEYED_HOMEWORK).notes == []
    assert "ValueError" in read_explanation(keyed_course, "ann", "function")
    assert STALE_MESSAGE not in read_explanation(keyed_course, "ann", "function")


def test_id_changed_after_execution_needs_attention(keyed_course, grade, execute_notebook):
    builder = execute_notebook(build_solution(keyed_course, "ann"))
    builder["student-id"].source = "student_id = 12345"
    builder["fahrenheit-answer"].source = "slope_f = 77"
    builder.submit("ann")
    grade(keyed_course, KEYED_HOMEWORK)
    assert Code.ID_CHANGED in read_review_reasons(keyed_course, KEYED_HOMEWORK)["ann"]


def test_malformed_saved_outputs_change_no_score(keyed_course, grade):
    builder = build_solution(keyed_course, "ann", **{"plot-answer": STUB})
    plot = {"points": [], "lines": [], "x_label": "\ud800", "y_label": 3}
    values = {"slope": 10**400, "derivative": [[]], "working": {"a": None}, "plot": plot}
    builder["plot"].outputs = [3, {"data": 4}, {"ename": []}] + [
        {"data": {REPORT_MIME_TYPE: {"question": name, "answer": {"value": value}}}}
        for name, value in values.items()
    ]
    builder.submit("ann")
    grade(keyed_course, KEYED_HOMEWORK)
    assert read_review_reasons(keyed_course, KEYED_HOMEWORK) == {}
    assert get_failed_questions(keyed_course, "ann") == {"plot"}


def test_import_that_fails_only_at_grading_needs_attention_if_it_loses_points(
    keyed_course, grade, execute_notebook
):
    cells = {"fahrenheit-answer": "import absent\nslope_f = absent.convert(b1)"}
    build_solution(keyed_course, "ann", **cells).submit("ann")
    execute_notebook(build_solution(keyed_course, "bob", **cells)).submit("bob")
    unrelated = build_solution(keyed_course, "cat", **{"fahrenheit-answer": "slope_f = 77"})
    unrelated.insert_cell(unrelated.get_index("slope") + 1, "import absent\nabsent.plot(x, y)")
    unrelated.submit("cat")
    grade(keyed_course, KEYED_HOMEWORK)
    reasons = read_review_reasons(keyed_course, KEYED_HOMEWORK)
    assert set(reasons) == {"ann"}
    assert "No module named 'absent'" in reasons["ann"][Code.IMPORT_FAILED].values["error"]


def test_path_on_the_students_machine_needs_attention_if_it_loses_points(
    keyed_course, grade, execute_notebook
):
    open_call = "\nopen('/Users/me/notes.txt', 'w')\n"
    for student, saved_prefix, answer in [
        ("ann", "", "slope_f = b1 / 1.8"),
        ("bob", "", "slope_f = 77"),
        ("cat", open_call, "slope_f = 1"),
    ]:
        cells = {"fahrenheit-answer": saved_prefix + answer}
        builder = execute_notebook(build_solution(keyed_course, student, **cells))
        builder["fahrenheit-answer"].source = open_call + answer
        builder.submit(student)
    grade(keyed_course, KEYED_HOMEWORK)
    reasons = read_review_reasons(keyed_course, KEYED_HOMEWORK)
    assert set(reasons) == {"ann"}
    assert "/Users/me/notes.txt" in reasons["ann"][Code.ACCESS_FAILED].values["error"]


def test_answer_typed_into_its_test_needs_attention(keyed_course, grade):
    builder = build_solution(keyed_course, "ann", **{"fahrenheit-answer": "slope_f = b1"})
    builder["fahrenheit"].source = builder["fahrenheit"].source.replace("slope_f", "slope_f / 1.8")
    builder.submit("ann")
    grade(keyed_course, KEYED_HOMEWORK)
    assert Code.TEST_EDITED in read_review_reasons(keyed_course, KEYED_HOMEWORK)["ann"]


@pytest.mark.parametrize(
    ("setup", "test", "code"),
    [
        ("x = open('/home/teacher/x.txt').read()", "assert x", Code.ACCESS_FAILED),
        ("import socket\nx = socket.socket()", "assert x", Code.ACCESS_FAILED),
        ("x = 1", wrap_hidden_tests("import absent\nassert x"), Code.IMPORT_FAILED),
    ],
)
def test_environment_error_in_the_instructors_cell_needs_attention(
    tmp_path, grade, setup, test, code
):
    cells = [
        build_cell("code", setup, "setup", locked=True),
        build_answer_cell("a"),
        build_test_cell("t", test),
    ]
    course = create_course(tmp_path, cells)
    NotebookBuilder(course, {"a": "y = 1"}).submit("ann")
    grade(course)
    assert code in read_review_reasons(course)["ann"]
