"""Saving one student, and what an interruption leaves."""

import os
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.directory import Course
from slrtools.course.status import State
from slrtools.course.storage.nbgrader_api import open_gradebook
from tests.support.courses import (
    FULL_SCORES,
    NotebookBuilder,
    get_auto_scores,
    get_flagged_grade_ids,
    submit_file,
)
from tests.support.operations import index_by_code, read_status

pytestmark = pytest.mark.slow


def test_kill_at_any_rename_gives_no_wrong_score_and_loses_no_message(
    marked_course, grade, tmp_path, monkeypatch
):
    """A copy of the course at any moment is what a kill at that moment would leave."""
    snapshots = []

    def snapshot_before(rename):
        def wrapper(source, target):
            if Path(target).is_relative_to(marked_course.root):
                copy = tmp_path / f"snapshot-{len(snapshots)}"
                snapshots.append(Course(shutil.copytree(marked_course.root, copy)))
            rename(source, target)

        return wrapper

    grade(marked_course)
    NotebookBuilder(marked_course, top="result = 0", why="Rewritten.").submit("ann")
    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(os, name, snapshot_before(getattr(os, name)))
        grade(marked_course)

    states = [read_status(snapshot, "ps", "ann").state for snapshot in snapshots]
    assert states[:5] == [State.UNGRADED] * 5
    assert set(states[5:]) == {State.UNMARKED}
    for snapshot in snapshots:
        changes = index_by_code(grade(snapshot).changes["ann"])
        assert changes[Code.AUTO_SCORE_CHANGED].values["changes"] == ["top-test 2 → 0"]
        assert get_flagged_grade_ids(snapshot, "ann") == {"why"}
        assert read_status(snapshot, "ps", "ann").raw_score == 1 + 3 + 1.5
        assert snapshot.get_feedback_path("ann", "ps").exists()
        assert not list(snapshot.root.glob("autograded/**/.slr-*"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2020-02-01 10:00:00+02:00", datetime(2020, 2, 1, 8)),
        ("0999-02-01 10:00:00 UTC", datetime(999, 2, 1, 10)),
        ("0001-01-01 00:00:00+14:00", None),
        ("yesterday", None),
    ],
)
def test_gradebook_gets_the_utc_timestamp_or_none_if_invalid(course, grade, text, expected):
    NotebookBuilder(course).submit("ann")
    submit_file(course, "ann", "timestamp.txt", text.encode())
    grade(course)
    with open_gradebook(course) as gradebook:
        assert gradebook.find_submission("ps", "ann").timestamp == expected


@pytest.mark.parametrize("directory", ["ps.ipynb", "outcome.json"])
def test_image_in_a_directory_named_like_a_saved_file_is_skipped(course, grade, directory):
    NotebookBuilder(course).submit("ann", "final.ipynb")
    for name in (f"{directory}/plot.png", "images/plot.png"):
        submit_file(course, "ann", name, b"image")
    grade(course)
    assert get_auto_scores(course, "ann") == FULL_SCORES
    assert (course.get_autograded_path("ann", "ps") / "images" / "plot.png").exists()
