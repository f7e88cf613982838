"""Missing work gets no zero while it may still arrive."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from slrtools.course.diagnostics import Code
from tests.support.classroom import format_time_from_now, select_values
from tests.support.moodle import Row, build_download, build_worksheet

pytestmark = pytest.mark.slow

CANVAS_SHEET = "Student,ID,SIS Login ID,Section,HW 1 (7)\nAnn,101,ann,A,\nBo,102,bo,A,\n"


def collect_from_canvas(classroom, age_hours=0):
    """Collect a download that has Ann's work and not Bo's, and was saved ``age_hours`` ago."""
    download = classroom.write_zip({"ann_101_9001_a.ipynb": "ann"})
    saved = (datetime.now(UTC) - timedelta(hours=age_hours)).timestamp()
    os.utime(download, (saved, saved))
    classroom.collect(download, CANVAS_SHEET)
    classroom.grade()


def export_with_zeros(classroom, note_code=Code.ZERO_WITHHELD):
    """Return the students' rows, and the code of each reason for withholding a zero."""
    notes = select_values(classroom.export(missing_as_zero=True).notes, note_code)
    return classroom.read_exported_rows()[1:], [values["cause"].code for values in notes]


@pytest.mark.parametrize(
    ("due_in_hours", "grace_minutes", "expected"),
    [(1500, 0, ["8"]), (-1, 120, ["8"]), (-1, 30, ["8", "0"])],
)
def test_missing_as_zero_waits_for_deadline_and_grace(
    classroom, due_in_hours, grace_minutes, expected
):
    classroom.write_policy(format_time_from_now(hours=due_in_hours), grace_minutes=grace_minutes)
    collect_from_canvas(classroom)
    output = classroom.run_export("--missing-as-zero")
    assert [row[-1] for row in classroom.read_exported_rows()[1:]] == expected
    assert ("Spared a zero: Bo (bo). They still have time." in output) == ("0" not in expected)


@pytest.mark.filterwarnings("ignore:Object of type <Submitted")
def test_missing_as_zero_waits_for_nbgrader_extension(classroom):
    collect_from_canvas(classroom)
    with classroom.open_gradebook() as gradebook:
        gradebook.update_or_create_assignment("hw01", duedate=format_time_from_now(days=-1))
        gradebook.update_or_create_student("bo")
        gradebook.update_or_create_submission("hw01", "bo").extension = timedelta(days=2)
        gradebook.db.commit()
    assert [row[0] for row in export_with_zeros(classroom)[0]] == ["Ann"]


@pytest.mark.parametrize("dates", [{"extension_day": 8}, {"due_day": 8}])
@pytest.mark.parametrize(("year", "expected"), [(2098, ["ann"]), (2021, ["ann", "bo"])])
def test_missing_as_zero_waits_for_moodle_date_despite_slr_extend(classroom, dates, year, expected):
    classroom.write_policy("2021-02-05")
    worksheet = build_worksheet([Row("ann"), Row("bo", "no_submission", None, **dates)])
    sheet = worksheet.replace("February 8, 2021", f"February 8, {year}")
    classroom.collect(build_download("ann"), sheet)
    classroom.grade()
    assert f"until 8 Feb {year}" in classroom.run("status", "hw01")
    classroom.run("extend", "hw01", "bo", "--days", "1")
    assert [row[1] for row in export_with_zeros(classroom)[0]] == expected


def test_missing_as_zero_requires_download_made_after_deadline(classroom):
    classroom.write_policy(format_time_from_now(hours=-2))
    collect_from_canvas(classroom, age_hours=3)
    classroom.collect(classroom.write_file("ann.ipynb", "ann"))
    classroom.grade()
    rows, causes = export_with_zeros(classroom)
    assert ([row[0] for row in rows], causes) == (["Ann"], [Code.DOWNLOAD_OUTDATED])
    collect_from_canvas(classroom, age_hours=1)
    assert export_with_zeros(classroom)[0][1] == ["Bo", "102", "A", "0"]


def test_term_sheet_omits_open_homework_from_total(classroom):
    classroom.run("roster", classroom.write_file("class.csv", "id\nann\nbo\n"))
    classroom.write_policy(format_time_from_now(days=60))
    for homework in ("hw01", "hw02"):
        classroom.submit("ann", homework=homework)
        classroom.grade(homework=homework)
    rows, causes = export_with_zeros(classroom, Code.TERM_ZERO_WITHHELD)
    assert [row[3:] for row in rows] == [["8", "8", "16", "20"], ["pending", "missing", "0", "10"]]
    assert causes == [Code.DEADLINE_OPEN]
    classroom.export("hw02")
    assert classroom.read_exported_rows()[1:] == rows
