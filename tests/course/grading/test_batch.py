"""Which submissions a run grades, and which feedback pages it writes."""

from unittest.mock import Mock

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.reports.feedback import FeedbackWriter
from slrtools.course.roster import read_roster
from tests.support.courses import NotebookBuilder, set_manual_score

pytestmark = pytest.mark.slow


def test_only_outdated_results_are_graded(marked_course, grade):
    assert grade(marked_course).graded == []
    NotebookBuilder(marked_course).submit("ann")
    assert grade(marked_course).graded == []
    NotebookBuilder(marked_course).submit("bob")
    summary = grade(marked_course)
    assert summary.graded == ["bob"]
    assert list(summary.changes) == ["bob"]
    assert list(map(str, summary.changes["bob"])) == [
        "automatic score 4 → 6 because the submission changed (top-test 0 → 2)"
    ]
    assert grade(marked_course).changes == {}
    (marked_course.root / "course.toml").write_text("[limits]\ncell_seconds = 60", encoding="utf-8")
    assert grade(marked_course).graded == ["ann", "bob"]


def test_comment_reaches_the_feedback_without_regrading(marked_course, grade):
    assert grade(marked_course).graded == []
    page = marked_course.get_feedback_path("ann", "ps")
    assert "Say which value." in page.read_text(encoding="utf-8")


def test_comment_saved_during_a_run_reaches_the_feedback(marked_course, grade):
    def comment_on_each(students, _):
        for student in students:
            yield student
            set_manual_score(marked_course, student, "why", 1.5, "Saved during the run.")

    grade(marked_course, force=True, track_progress=comment_on_each)
    page = marked_course.get_feedback_path("ann", "ps")
    assert "Saved during the run." in page.read_text(encoding="utf-8")


def test_feedback_error_does_not_stop_the_batch_and_is_retried(course, grade, monkeypatch):
    NotebookBuilder(course).submit("ann")
    with monkeypatch.context() as patch:
        patch.setattr(FeedbackWriter, "write_page", lambda *_: 1 / 0)
        [note] = grade(course).notes
    assert (note.code, note.values["student"]) == (Code.FEEDBACK_FAILED, "ann")
    assert grade(course).notes == []
    assert course.get_feedback_path("ann", "ps").exists()


def test_roster_is_read_once_for_a_batch(course, grade, monkeypatch):
    spy = Mock(wraps=read_roster)
    monkeypatch.setattr("slrtools.course.policy.extensions.read_roster", spy)
    for student in ("ann", "bob", "cat"):
        NotebookBuilder(course).submit(student)
    grade(course)
    assert spy.call_count == 1
