"""Collecting from nbgrader's exchange."""

import sys

import pytest

from slrtools.course.diagnostics import Code

pytestmark = pytest.mark.slow


def test_latest_attempt_of_each_student_is_collected_with_its_time(classroom):
    classroom.write_policy(percent=50)
    for name, essay in {
        "ann+hw01+2027-02-07 09:00:00.000000 UTC+AbC_-1": "second",
        "ann+hw01+2027-02-05 09:00:00.000000 UTC+zzz": "first",
        "bo+hw01+2027-02-05 23:59:30.000000 EST": "on time",
        "cy+hw02+2027-02-05 09:00:00.000000 UTC+x": "another homework",
    }.items():
        classroom.write_file(f"exchange/stats/inbound/{name}/hw01.ipynb", essay)
    summary = classroom.collect(classroom.directory / "exchange")
    assert (len(summary.new), summary.older) == (2, [])
    expected = {"ann": {"hw01.ipynb": "second"}, "bo": {"hw01.ipynb": "on time"}}
    assert classroom.read_submitted() == expected
    penalties = {id: s.lateness.penalty_percent for id, s in classroom.read_statuses().items()}
    assert penalties == {"ann": 50, "bo": 0}


@pytest.mark.skipif(sys.platform == "win32", reason="the exchange needs Unix accounts")
def test_attempt_owned_by_a_classmates_account_is_unresolved(classroom):
    path = classroom.write_file("inbound/ann+hw01+2027-02-05 09:00:00.000000 UTC/hw01.ipynb", "a")
    summary = classroom.collect(classroom.directory / "inbound", f"id\nann\n{path.owner()}\n")
    assert [attempt.problem.code for attempt in summary.unresolved] == [
        Code.SENT_FROM_OTHER_ACCOUNT
    ]
    assert classroom.read_submitted() == {}
