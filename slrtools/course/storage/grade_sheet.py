"""``sheet.json``: the part of an LMS's grade sheet that is needed to fill it in later."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from msgspec import Struct, field

from slrtools.course.directory import Course
from slrtools.course.serialization import read_record
from slrtools.course.storage.attempts import GENERIC_ORIGIN, AttemptIndex


class LmsStatus(StrEnum):
    """The status of a student's latest attempt in the LMS."""

    NO_ATTEMPT = "no attempt"
    DRAFT = "draft"
    SUBMITTED = "submitted"
    REOPENED = "reopened"
    UNKNOWN = "unknown"


class GradeSheetRow(Struct, kw_only=True):
    sender: str
    """The LMS's id for this student, as in the names of their files."""
    name: str
    cells: list[str]
    """What an upload must repeat beside the grade."""
    submission_time: datetime | None = field(default=None, name="handed_in")
    student: str = ""
    grades: dict[str, str] = {}
    """The non-blank grade cells, by column title."""
    is_locked: bool = False
    status: LmsStatus | None = field(default=None, name="state")
    status_label: str = field(default="", name="state_label")
    """``status`` as the sheet words it."""
    due: datetime | None = None
    """The student's extension or override in the LMS, as a naive time."""
    due_text: str = ""
    """The text that ``due`` is parsed from. It is kept even if parsing fails."""


class GradeSheet(Struct, kw_only=True):
    format: Literal[1, 2] = 2
    origin: str = GENERIC_ORIGIN
    """The name of the ``LmsAdapter`` that parsed it."""
    header: list[str] = []
    """The titles of each row's cells."""
    columns: dict[str, float | None] = {}
    """The maximum score of each grade column, by title."""
    rows: list[GradeSheetRow] = field(default_factory=list, name="entries")
    test_student_ids: list[str] = []
    """The LMS's id of each test account that any sheet has listed."""

    def index_by_student(self, index: AttemptIndex) -> dict[str, GradeSheetRow]:
        """Return the rows by student id. A match in ``index`` overrides the sheet's own."""
        current = index.get_current().values()
        matched = {a.sender: a.student for a in current if a.origin == self.origin}
        return {matched.get(row.sender, row.student): row for row in self.rows}


def read_test_student_ids(course: Course) -> list[str]:
    return (read_record(course.get_sheet_path(), GradeSheet) or GradeSheet()).test_student_ids
