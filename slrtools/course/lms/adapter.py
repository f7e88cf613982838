"""The interface between slrtools and one LMS."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, Protocol

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.lms.archive import IncomingAttempt, Member
from slrtools.course.lms.matching import MatchContext
from slrtools.course.roster import Roster, Student
from slrtools.course.spreadsheets import CellValue, Spreadsheet
from slrtools.course.storage.attempts import Attempt
from slrtools.course.storage.grade_sheet import GradeSheet, GradeSheetRow


class LmsAdapter(Protocol):
    """An adapter subclasses this, and overrides the defaults that do not suit its LMS."""

    name: str
    """Stored as the origin of its attempts and sheets, and shown in messages."""
    description: str = ""
    """Completes "Collected hw01 from …"."""
    sheet_name: str = "class list"
    is_hosted: bool = False
    """Whether students upload to a server, which takes grades back only in its own sheet."""
    has_course_sheet: bool = False
    """Whether one sheet has a column for every homework, or each homework has its own."""
    has_late_flag: bool = False
    """Whether a download says if work is late but not when, and the LMS may deduct for it."""
    has_submission_times: bool = False
    """Whether every attempt should have a time, so that a missing one needs attention."""
    limits_grade_range: bool = False
    """Whether the import skips a grade that is negative or above the maximum."""
    excused_grade: str | None = None
    """The cell that excuses a student, if the import accepts one."""
    exempt_grades: Sequence[str] = ()
    """The cells with which a student who submitted nothing must not be given zero."""
    submission_time_hint: str = ""
    excusal_hint: str = ""
    attachment_hint: str = "by hand"
    upload_instructions: Sequence[str] = ("", "")
    """The LMS's menu items for ``grades.csv`` and for ``feedback.zip``."""

    def create_diagnostic(self, code: Code, **values: Any) -> Diagnostic:
        """Create a diagnostic whose message may name this ``{lms}`` and its ``{sheet}``."""
        return code.create(lms=self.name, sheet=self.sheet_name, **values)

    # Downloads

    def scan_directory(self, path: Path, context: MatchContext) -> list[IncomingAttempt]:
        """Return the attempts in ``path`` if the LMS maintains that directory itself."""
        return []

    def select_members(self, members: list[Member]) -> list[Member]:
        """Return the files that this LMS named. With over half of them, the download is its own."""
        return []

    def parse_attempts(self, members: list[Member], context: MatchContext) -> list[IncomingAttempt]:
        """Group the files from ``select_members`` by attempt."""
        return []

    def get_attempt_key(self, attempt: Attempt) -> Hashable:
        """Return what distinguishes two attempts by one sender that have identical files."""
        return None

    def match_student(self, attempt: Attempt, context: MatchContext) -> str:
        """Return the id of the student who sent ``attempt``, or raise ``DiagnosticError``."""

    def is_test_student(self, attempt: Attempt, context: MatchContext) -> bool:
        """Return whether ``attempt`` is from the LMS's test account, and from nobody enrolled."""
        return False

    # Grade sheets

    def is_sheet_header(self, row: list[str]) -> bool:
        return False

    def parse_sheet(self, table: Spreadsheet, roster: Roster) -> tuple[GradeSheet, list[Student]]:
        """Return the sheet, and the student in each of its rows, in the same order."""
        return GradeSheet(), []

    def validate_sheet(self, path: Path, attempts: list[Attempt], context: MatchContext) -> None:
        """Raise ``UserError`` if the new sheet at ``path`` is not the one for ``attempts``."""
        return

    def apply_sheet(self, context: MatchContext, reconfirmed_ids: set[str]) -> list[Diagnostic]:
        """Copy submission times and statuses from the sheet to the attempts, and return notes.

        ``reconfirmed_ids`` are the attempts that a later download has delivered again, unchanged.
        """
        return []

    # Export

    def select_column(self, sheet: GradeSheet, homework: str, query: str, saved_id: str) -> str:
        """Return the title of the grade column that ``--column query`` or ``saved_id`` names."""
        return next(iter(sheet.columns))

    def get_column_id(self, column: str) -> str:
        """Return the id by which the choice of ``column`` is stored."""
        return ""

    def build_grade_row(self, row: GradeSheetRow, grade: float) -> list[CellValue]:
        return [*row.cells, grade]

    def get_feedback_names(
        self, homework: str, sheet: GradeSheet, attempts: list[Attempt]
    ) -> dict[str, str]:
        """Return each student's name in ``feedback.zip``, given this LMS's attempts in order."""
        return {}
