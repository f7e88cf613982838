"""A new LMS needs one adapter and one entry in ADAPTERS, and no other module names it."""

import re
from datetime import datetime
from pathlib import PurePosixPath

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.lms import ADAPTERS
from slrtools.course.lms.adapter import LmsAdapter
from slrtools.course.lms.archive import IncomingAttempt
from slrtools.course.roster import Student
from slrtools.course.storage.attempts import Attempt
from slrtools.course.storage.grade_sheet import GradeSheet, GradeSheetRow
from tests.support.classroom import get_codes
from tests.support.courses import REPOSITORY

FILE_NAME = re.compile(r"(?P<seat>seat\d+)~(?P<time>\d{8}T\d{4})~(?P<original>.+)")
SHEET = "Seat,Learner,Result\nseat1,Ann Doe,\nseat2,Bo Li,\nseat3,Cy Roe,\nseat4,Di Fox,\n"


class FictitiousAdapter(LmsAdapter):
    """Unlike the real ones, it has times in its file names and one id column in its upload."""

    name = description = "Fictitious"
    sheet_name = "register"
    is_hosted = has_submission_times = True
    excused_grade = "OMIT"
    upload_instructions = "Load results", "Load replies"

    def select_members(self, members):
        return [member for member in members if FILE_NAME.fullmatch(member.path.name)]

    def parse_attempts(self, members, context):
        incoming = []
        for member in members:
            seat, time, original = FILE_NAME.fullmatch(member.path.name).groups()
            attempt = Attempt(origin=self.name, sender=seat, path=member.path.name)
            attempt.submission_time = datetime.fromisoformat(time)
            incoming.append(IncomingAttempt(attempt, [(PurePosixPath(original), member)]))
        return incoming

    def match_student(self, attempt, context):
        row = context.rows_by_sender.get((self.name, attempt.sender))
        problem = self.create_diagnostic(Code.SENDER_NOT_IN_SHEET, sender=attempt.sender)
        return context.require_unique({row.student} if row else set(), problem)

    def is_sheet_header(self, row):
        return row == ["Seat", "Learner", "Result"]

    def parse_sheet(self, table, roster):
        cells = table.rows.values()
        rows = [GradeSheetRow(sender=seat, name=name, cells=[seat]) for seat, name, _ in cells]
        sheet = GradeSheet(origin=self.name, header=["Seat"], columns={"Result": 100}, rows=rows)
        return sheet, [Student(row.sender, row.name) for row in rows]

    def get_feedback_names(self, homework, sheet, attempts):
        return {attempt.student: f"{attempt.sender}~reply.html" for attempt in attempts}


@pytest.fixture
def adapter():
    ADAPTERS.insert(0, FictitiousAdapter())
    yield
    del ADAPTERS[0]


@pytest.mark.slow
@pytest.mark.usefixtures("adapter")
def test_registered_adapter_serves_collection_grading_and_export(classroom):
    classroom.write_policy("2021-02-05 23:59", percent_per_day=10)
    files = {
        "seat1~20210205T0900~hw01.ipynb": "on time",
        "seat2~20210204T0900~hw01.ipynb": "first attempt",
        "seat2~20210207T0900~hw01.ipynb": "two days late",
        "seat9~20210205T0900~hw01.ipynb": "not enrolled",
    }
    download, sheet = classroom.write_zip(files), classroom.write_file("register.csv", SHEET)
    output = classroom.run("grade", "hw01", download, "--sheet", sheet, fails=True)
    assert "Collected hw01 from Fictitious: 2 new, 1 unresolved." in output
    assert "from Fictitious participant seat9, whom no register identifies" in output
    classroom.run("roster", "--ignore", "hw01", "seat9~20210205T0900~hw01.ipynb")
    classroom.set_manual_score("seat1", "seat2", score=2)
    classroom.run("extend", "hw01", "Cy Roe", "--excuse")

    assert "grades.csv  (Fictitious: Load results)" in classroom.run_export("--missing-as-zero")
    assert dict(classroom.read_exported_rows()) == {
        "Seat": "Result",
        "seat1": "80",
        "seat2": "64",
        "seat3": "OMIT",
        "seat4": "0",
    }
    assert classroom.list_exported_pages() == ["seat1~reply.html", "seat2~reply.html"]

    classroom.run("extend", "hw01", "Cy Roe", "--clear", "--until", "2099-01-01")
    assert Code.EARLIER_EXPORT_KEPT in get_codes(classroom.export(missing_as_zero=True).notes)


def test_no_module_outside_lms_names_a_hosted_lms():
    names = [adapter.name for adapter in ADAPTERS if adapter.is_hosted]
    pattern = re.compile("|".join(names), re.IGNORECASE)
    package = REPOSITORY / "slrtools"
    paths = {*package.glob("course/**/*.py"), *package.glob("cli/**/*.py")}
    mentions = [
        (path.relative_to(package).as_posix(), line)
        for path in paths - set(package.glob("course/lms/*.py"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if pattern.search(line)
    ]
    # The title of this column in roster.csv is part of a released format.
    assert mentions == [("course/roster.py", 'LMS_ID_TITLE = "canvas_id"')]
