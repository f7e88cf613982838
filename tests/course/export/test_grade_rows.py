"""The rows of grades.csv, for an LMS and for the whole term."""

import pytest

from slrtools.course.diagnostics import Code
from tests.support.classroom import CANVAS_SHEET

pytestmark = pytest.mark.slow


def test_lms_rows_have_one_grade_column_and_no_blank(classroom):
    files = {
        "doeann_101_9000_data.csv": "",
        "doeann_101_9001_work.ipynb": "a",
        "cmdeve_LATE_104_9004_work.ipynb": classroom.build_notebook("wrong", slope=3),
    }
    classroom.collect(files, CANVAS_SHEET)
    classroom.grade(essay_score=0)
    classroom.set_manual_score("adoe", score=2.5)
    classroom.run("extend", "hw01", "adoe2", "--excuse")
    classroom.export()
    expected = [
        ["Student", "ID", "Section", "Homework 1: Lines (777)"],
        ["Doe, Ann", "101", "A", "8.5"],
        ["Doe, Ann", "102", "A", "EX"],
        ["'=cmd(), Eve", "104", "B", "0"],
    ]
    assert classroom.read_exported_rows() == expected
    assert classroom.list_exported_pages() == list(files)[1:]
    classroom.export(missing_as_zero=True)
    assert ["Núñez, José", "103", "B", "0"] in classroom.read_exported_rows()
    classroom.run("extend", "hw01", "jnunez", "--until", "2099-01-01 12:00 UTC")
    classroom.export(missing_as_zero=True)
    assert classroom.read_exported_rows() == expected


def test_scores_are_scaled_to_maximum_in_sheet_of_earlier_homework(classroom):
    classroom.collect({"doeann_101_9001_work.ipynb": "a"}, CANVAS_SHEET)
    classroom.collect({"doeann_101_9100_work.ipynb": "c"}, homework="hw02")
    classroom.grade("hw02")
    notes = classroom.export("hw02").notes
    assert [row[-1] for row in classroom.read_exported_rows()] == ["HW 2 (779)", "80"]
    assert Code.SCORES_SCALED.create(max_score="10", lms="Canvas", lms_max_score="100") in notes


def test_class_list_gets_a_column_for_each_homework(classroom):
    files = {"01.ipynb": "a", "02.ipynb": classroom.build_notebook("wrong", slope=3)}
    classroom.collect(files, "id,name\n01,Ann\n02,+Bo\n03,Cy\n")
    classroom.collect({"01.ipynb": "c"}, homework="hw02")
    classroom.grade()
    classroom.set_manual_score("02", score=0)
    classroom.grade("hw02", essay_score=None)
    classroom.run("extend", "hw01", "03", "--excuse")
    classroom.export()
    assert classroom.read_exported_rows() == [
        ["id", "name", "email", "hw01", "hw02", "total", "out of"],
        ["01", "Ann", "", "8", "to mark", "8", "10"],
        ["02", "'+Bo", "", "0", "missing", "0", "20"],
        ["03", "Cy", "", "excused", "missing", "0", "10"],
    ]
    assert classroom.list_exported_pages() == ["01/hw01.html", "02/hw01.html"]
