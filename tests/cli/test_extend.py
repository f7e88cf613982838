"""`slr extend`."""

import pytest

from slrtools.course.status import State

pytestmark = pytest.mark.slow


def test_extension_before_submission_applies_and_does_not_change_gradebook(classroom):
    classroom.write_policy(percent=50)
    classroom.collect(sheet="id,name\nann,Ann Doe\nbo,Bo Li\n")
    gradebook = classroom.course.gradebook_path.read_bytes()
    output = classroom.run("extend", "hw01", "Ann Doe", "--days", "3")
    assert output == "Ann Doe (ann), hw01: due 8 Feb 2027 at 23:59.\n"
    classroom.run("extend", "hw01", "bo", "--excuse")
    assert [s.state for s in classroom.read_statuses().values()] == [State.MISSING, State.EXCUSED]
    assert classroom.course.gradebook_path.read_bytes() == gradebook
    classroom.submit("ann", "2027-02-08 12:00:00.000000 UTC")
    assert not classroom.read_status("ann").is_late


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ann", "nobody", "--excuse"], "No student has"),
        (["ann", "--until", "2026-02-09"], "before the class's deadline"),
        (["ann", "--until", "3/4/2027"], "could be 4 March or 3 April"),
        (["ann"], "Give --until"),
    ],
)
def test_invalid_arguments_change_nothing(classroom, arguments, message):
    classroom.write_policy()
    classroom.submit("ann")
    before = classroom.take_snapshot()
    assert message in classroom.run("extend", "hw01", *arguments, fails=True)
    assert classroom.take_snapshot() == before
