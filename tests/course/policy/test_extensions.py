"""Reading an extensions.csv that was typed in a spreadsheet."""

import pytest

pytestmark = pytest.mark.slow


def test_extension_applies_despite_case_delimiter_and_lost_zeros(classroom):
    classroom.write_policy(percent=50)
    classroom.submit("007", "2027-02-20 12:00:00.000000 UTC")
    assert classroom.read_status("007").is_late
    text = "Homework;Student;Due;Excused\nHW01;7;25.02.2027;FALSE\n"
    classroom.write_file("course/extensions.csv", text)
    assert not classroom.read_status("007").is_late


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("homework,student,excused\nhw01,7,maybe", "line 2: “maybe” under excused"),
        ("homework,student,extended\nhw01,7,2027-02-25", "column “extended”"),
        ("homework,student\nhw01,7\nhw01,007", "line 3: 007 has a row"),
    ],
)
def test_invalid_extensions_are_rejected(classroom, text, message):
    classroom.submit("007")
    classroom.write_file("course/extensions.csv", text)
    assert message in classroom.run("status", fails=True)
