"""Containment of errors in the stages, and checking one notebook."""

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.grading import pipeline, rebuild
from slrtools.course.grading.context import GradingContext
from slrtools.course.grading.pipeline import check_notebook
from tests.support.courses import (
    FULL_SCORES,
    KEYED_HOMEWORK,
    NotebookBuilder,
    build_solution,
    get_auto_scores,
)
from tests.support.operations import load_state, read_review_reasons

pytestmark = pytest.mark.slow


def test_internal_error_blocks_one_student_and_is_retried(course, grade, monkeypatch):
    NotebookBuilder(course).submit("ann")
    NotebookBuilder(course, mean="result = 4  # marker").submit("bob")
    original = rebuild.rebuild_notebook

    def fail_on_marker(released, cells):
        return (
            1 / 0 if any("marker" in cell.source for cell in cells) else original(released, cells)
        )

    monkeypatch.setattr(rebuild, "rebuild_notebook", fail_on_marker)
    grade(course)
    reason = read_review_reasons(course)["bob"][Code.INTERNAL_ERROR]
    assert "ZeroDivisionError" in reason.values["error"]
    assert get_auto_scores(course, "ann") == FULL_SCORES
    monkeypatch.setattr(rebuild, "rebuild_notebook", original)
    assert grade(course).graded == ["bob"]
    assert get_auto_scores(course, "bob") == FULL_SCORES


def test_check_notebook_scores_and_writes_nothing(keyed_course, runner, tmp_path):
    path = tmp_path / "mine.ipynb"
    path.write_bytes(build_solution(keyed_course, "ann").encode())
    before = set(keyed_course.root.rglob("*"))
    context = GradingContext(load_state(keyed_course, KEYED_HOMEWORK))
    verdicts = check_notebook(context, path, runner).verdicts[KEYED_HOMEWORK]
    assert {verdict.credit for verdict in verdicts.values()} == {1}
    assert set(keyed_course.root.rglob("*")) == before


@pytest.mark.parametrize("stage", ["rebuild_submission", "execute_submission"])
def test_check_notebook_reports_an_internal_error(course, runner, tmp_path, monkeypatch, stage):
    path = tmp_path / "ps.ipynb"
    path.write_bytes(NotebookBuilder(course).encode())
    monkeypatch.setattr(pipeline, stage, lambda *_: 1 / 0)
    result = check_notebook(GradingContext(load_state(course, "ps")), path, runner)
    assert [reason.code for reason in result.review_reasons] == [Code.INTERNAL_ERROR]
