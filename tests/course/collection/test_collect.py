"""Collection is idempotent and atomic, and remembers the files that it cannot match."""

from pathlib import Path

import pytest

from slrtools.course.diagnostics import Code
from slrtools.errors import UserError
from tests.support.classroom import CANVAS_SHEET, select_values

pytestmark = pytest.mark.slow


def test_repeated_collection_changes_nothing_and_keeps_edited_file(classroom):
    download = classroom.write_zip({"doeann_101_9001_hw01.ipynb": "original"})
    classroom.collect(download, CANVAS_SHEET)
    classroom.write_file("course/submitted/adoe/hw01/hw01.ipynb", "edited")
    before = classroom.take_snapshot()
    assert len(classroom.collect(download, CANVAS_SHEET).unchanged) == 1
    assert classroom.take_snapshot() == before


def test_unmatched_file_stays_unresolved_until_matched_or_ignored(classroom):
    files = {"all/Ann Doe/hw01.ipynb": "a", "all/Ann Doe/x.csv": "b", "all/notes.txt": "c"}
    classroom.collect(files, "id,name\n00123,Ann Doe\n00124,Ann Doe\n")
    output = classroom.run("status", "hw01")
    assert "could be from Ann Doe (00123) or Ann Doe (00124)" in output
    attempt_id = output.splitlines()[-1].split()[5]
    classroom.run("roster", "--match", "hw01", attempt_id, "124")
    classroom.run("roster", "--ignore", "hw01", "notes.txt")
    assert classroom.collect(files).unresolved == []
    assert classroom.read_submitted() == {"00124": {"hw01.ipynb": "a", "x.csv": "b"}}


def test_unmatched_file_is_matched_when_its_student_is_enrolled(classroom):
    [attempt] = classroom.collect({"newkim_105_9001_hw01.ipynb": "a"}, CANVAS_SHEET).unresolved
    assert attempt.problem.code is Code.USER_NOT_ON_ROSTER
    sheet = classroom.write_file("new.csv", CANVAS_SHEET + '"New, Kim",105,9,knew,A,,,,\n')
    classroom.run("roster", sheet)
    assert list(classroom.read_submitted()) == ["knew"]


def test_late_flag_follows_the_latest_download(classroom):
    classroom.collect({"doeann_LATE_101_9001_hw01.ipynb": "a"}, CANVAS_SHEET)
    notes = classroom.collect({"doeann_101_9001_hw01.ipynb": "a"}).notes
    assert [values["flag"] for values in select_values(notes, Code.LATE_FLAG_CHANGED)] == [
        "on time"
    ]
    assert not classroom.read_status("adoe").is_late


def test_download_of_another_homework_is_rejected(classroom):
    before = classroom.take_snapshot()
    with pytest.raises(UserError, match="called hw02"):
        classroom.collect({"ann.ipynb": "", "x/hw02.ipynb": "", "y/hw02.ipynb": ""}, "id\nann\n")
    assert classroom.take_snapshot() == before


def test_error_during_commit_rolls_back_collection(classroom, monkeypatch):
    classroom.collect({"ann.ipynb": "one"})
    before, replace = classroom.take_snapshot(), Path.replace
    errors = [OSError("disk full")]

    def replace_or_fail(path, target):
        if target.name == "receipts.json" and errors:
            raise errors.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_or_fail)
    with pytest.raises(OSError, match="disk full"):
        classroom.collect({"ann.ipynb": "two", "bo.ipynb": "new"}, day=2)
    assert classroom.take_snapshot() == before
