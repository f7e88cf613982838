"""Which of a student's attempts is current, and the archive of the others."""

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.status import State
from tests.support.classroom import CANVAS_SHEET, DAMAGED_NOTEBOOK, get_codes

pytestmark = pytest.mark.slow


def test_latest_attempt_is_current_and_every_version_is_archived(classroom):
    first = b"\xef\xbb\xbfone\r\n"
    classroom.collect({"doeann_101_9001_hw01.ipynb": first}, CANVAS_SHEET)
    classroom.write_file("course/submitted/adoe/hw01/hw01.ipynb", b"edited")
    assert len(classroom.collect({"doeann_101_9500_hw01-1.ipynb": "three"}).resubmitted) == 1
    for older in ({"doeann_101_9001_hw01.ipynb": first}, {"doeann_101_9200_hw01.ipynb": "two"}):
        assert len(classroom.collect(older, day=9).older) == 1
        assert classroom.read_submitted() == {"adoe": {"hw01-1.ipynb": "three"}}
    archived = {path.read_bytes() for path in classroom.root.glob("collected/hw01/originals/*/*")}
    assert archived == {first, b"edited", *map(classroom.build_notebook, ("two", "three"))}
    classroom.run("roster", "--match", "hw01", "doeann_101_9200_hw01.ipynb", "adoe")
    assert classroom.read_submitted() == {"adoe": {"hw01.ipynb": "two"}}


def test_attempt_that_may_be_older_is_unresolved_until_instructor_decides(classroom):
    classroom.collect({"doeann_LATE_101_9001_hw01.ipynb": "from Canvas"}, CANVAS_SHEET)
    [emailed] = classroom.collect(classroom.write_file("adoe.ipynb", "by email")).unresolved
    assert emailed.problem.code is Code.MAY_BE_OLDER
    assert classroom.read_submitted() == {"adoe": {"hw01.ipynb": "from Canvas"}}
    status = classroom.read_status("adoe")
    assert (status.state, get_codes(status.reasons)) == (State.ATTENTION, [Code.UNRESOLVED_ATTEMPT])
    classroom.run("roster", "--match", "hw01", emailed.id, "adoe")
    assert classroom.read_submitted() == {"adoe": {"adoe.ipynb": "by email"}}
    assert classroom.read_status("adoe").is_late
    classroom.run("roster", "--ignore", "hw01", emailed.id)
    assert classroom.read_submitted() == {"adoe": {"hw01.ipynb": "from Canvas"}}


def test_emailed_file_replaces_attempt_that_needs_attention(classroom):
    classroom.collect({"doeann_101_9001_hw01.ipynb": DAMAGED_NOTEBOOK}, CANVAS_SHEET)
    classroom.grade(essay_score=None)
    assert classroom.collect(classroom.write_file("adoe.ipynb", "corrected")).resubmitted
    assert classroom.read_submitted() == {"adoe": {"adoe.ipynb": "corrected"}}
