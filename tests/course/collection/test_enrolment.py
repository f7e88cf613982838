"""Merging a sheet into the roster."""

import pytest

from slrtools.course.roster import read_roster
from slrtools.errors import UserError
from tests.support.classroom import CANVAS_SHEET, build_moodle_sheet

pytestmark = pytest.mark.slow


def test_later_sheet_updates_students_and_keeps_their_ids(classroom):
    classroom.collect(sheet="id,name\n00123,Ann Doe\nj1,José Núñez\ngone,Al Left\n")
    output = classroom.run("roster", classroom.write_file("canvas.csv", CANVAS_SHEET))
    roster = read_roster(classroom.course)
    expected = {"00123": "101", "j1": "103", "gone": "", "adoe2": "102", "eve": "104"}
    assert {id: student.lms_id for id, student in roster.items()} == expected
    assert roster.find_student("ADOE").id == "00123"
    assert "in common: José Núñez (j1)" in output
    assert "roster.csv): Al Left (gone)" in output
    with pytest.raises(UserError, match=r"could be Ann Doe \(00123\) or Ann Doe \(adoe2\)"):
        roster.find_student("Doe, Ann")


def test_namesakes_are_rejected_unless_their_addresses_match_their_logins(classroom):
    ids = list(classroom.collect(sheet=CANVAS_SHEET).enrolment.roster)
    before, sheet = classroom.take_snapshot(), build_moodle_sheet()
    output = classroom.run("roster", classroom.write_file("moodle.csv", sheet), fails=True)
    assert "may be Ann Doe (adoe) or Ann Doe (adoe2)" in output
    assert classroom.take_snapshot() == before

    sheet = sheet.replace("ann@", "adoe2@").replace("ann2@", "adoe@")
    classroom.run("roster", classroom.write_file("moodle.csv", sheet))
    roster = read_roster(classroom.course)
    assert list(roster) == ids
    assert roster["adoe2"].email == "adoe2@uni.example"


def test_namesakes_are_matched_by_other_ids(classroom):
    text = "id,name,other_ids\na1,Ann Doe,ann2@uni.example\na2,Ann Doe,ann@uni.example\n"
    classroom.write_file("course/roster.csv", text)
    classroom.collect(sheet=build_moodle_sheet())
    emails = [student.email for student in read_roster(classroom.course).values()]
    assert emails == ["ann2@uni.example", "ann@uni.example", "jose@uni.example"]


def test_sender_in_sheet_of_another_lms_does_not_identify_a_student(classroom):
    classroom.collect(sheet=CANVAS_SHEET.replace('"Doe, Ann"', '"Roe, Cy"'))
    enrolment = classroom.collect(sheet=build_moodle_sheet(first_id=101)).enrolment
    assert [student.name for student in enrolment.added] == ["Ann Doe", "Ann Doe"]
    assert enrolment.roster["adoe"].name == "Cy Roe"


def test_ids_that_pandas_wrote_as_floats_match_the_same_students(classroom):
    classroom.collect(sheet=CANVAS_SHEET)
    sheet = classroom.write_file("floats.csv", CANVAS_SHEET.replace('",101,', '",101.0,'))
    assert "4 students, 0 new" in classroom.run("roster", sheet)


def test_sheet_with_no_known_student_is_rejected(classroom):
    classroom.collect(sheet="id,name\n00123,José Núñez\n00124,Zoë O’Hara\n")
    sheet = classroom.write_file("b.csv", "id,name\njnunez,José Núñez\nzohara,Zoë O’Hara\n")
    assert "other_ids" in classroom.run("roster", sheet, fails=True)
    assert list(read_roster(classroom.course)) == ["00123", "00124"]


def test_id_cannot_name_a_directory_outside_the_course(classroom):
    classroom.collect(sheet="id,name\n../../up,Ann\n")
    assert list(read_roster(classroom.course)) == ["up"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("colour,size\nred,1\n", "no header"),
        (b"\xd0\xcf\x11\xe0" + bytes(range(256)), "no header"),
        ("id,name\n", "lists no students"),
        ("id,name\n7,Ann\n007,Bo\n", "line 3: 007 is on line 2 too"),
        ("name\nAnn Doe\nAnn Doe\n", "give each its own id"),
        ("id,name\n,Ann\n", "line 2: this row has no id"),
        ("id,name\n1,Doe, Ann\n", "more cells than the header"),
        ('id,name\n1,"Ann\n2,Bo\n', "damaged"),
        ("id,name\n1.23457E+11,Ann\n", "rounded the id"),
        ("format = 2\nid,name\n1,Ann\n", "newer format"),
    ],
)
def test_invalid_sheet_is_rejected_and_changes_nothing(classroom, content, message):
    before = classroom.take_snapshot()
    with pytest.raises(UserError, match=message):
        classroom.collect({"1.ipynb": ""}, content)
    assert classroom.take_snapshot() == before
