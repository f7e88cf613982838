"""Reading and rewriting roster.csv."""

from slrtools.course.directory import Course
from slrtools.course.roster import Student, encode_roster, read_roster
from tests.support.classroom import read_csv


def test_roster_saved_by_spreadsheet_keeps_directory_names_and_added_columns(tmp_path):
    course, path = Course(tmp_path), tmp_path / "roster.csv"
    course.get_submitted_path("007", "hw01").mkdir(parents=True)
    path.write_bytes(b"format = 1;;\r\nid;name;Seat\r\n7;Ann;B2\r\n")
    roster = read_roster(course)
    roster["8"] = Student("8", "@Bo")
    path.write_bytes(encode_roster(course, roster))
    assert read_csv(path)[2:] == [["007", "Ann", "", "", "", "B2"], ["8", "'@Bo", "", "", ""]]
    assert read_roster(course)["8"].name == "@Bo"
