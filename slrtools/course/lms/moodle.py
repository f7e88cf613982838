"""Moodle: "Download all submissions", the grading worksheet, and the zip of feedback files."""

import re
from pathlib import Path, PurePosixPath

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.lms import moodle_worksheet
from slrtools.course.lms.adapter import LmsAdapter
from slrtools.course.lms.archive import IncomingAttempt, Member
from slrtools.course.lms.matching import MatchContext
from slrtools.course.lms.moodle_status import get_known_status
from slrtools.course.roster import to_name_key
from slrtools.course.spreadsheets import normalize_text
from slrtools.course.storage.attempts import Attempt, AttemptState
from slrtools.course.storage.grade_sheet import GradeSheet, GradeSheetRow, LmsStatus
from slrtools.errors import UserError

_FILE = re.compile(
    r"(?:.*?/)??(?P<directory>(?P<name>[^/]*?)_(?P<participant>\d+)_assignsubmission_[a-z]+)"
    r"[_/]+(?P<original>.+)"
)


class MoodleAdapter(LmsAdapter):
    name = description = moodle_worksheet.ORIGIN
    sheet_name = "grading worksheet"
    is_hosted = has_submission_times = limits_grade_range = True
    submission_time_hint = "On Moodle, give a fresh worksheet."
    excusal_hint = "tick “Excluded” for them in Moodle's gradebook."
    upload_instructions = "Upload grading worksheet", "Upload multiple feedback files in a zip"

    is_sheet_header = staticmethod(moodle_worksheet.is_sheet_header)
    parse_sheet = staticmethod(moodle_worksheet.parse_sheet)
    select_column = staticmethod(moodle_worksheet.select_column)
    build_grade_row = staticmethod(moodle_worksheet.build_grade_row)

    def select_members(self, members: list[Member]) -> list[Member]:
        return [member for member in members if _FILE.fullmatch(str(member.path))]

    def parse_attempts(self, members: list[Member], context: MatchContext) -> list[IncomingAttempt]:
        if not any(student.name for student in context.roster.values()):
            raise UserError(
                "This download is from Moodle, whose numbers for students change with each "
                "assignment. Download its grading worksheet too, and give it with --sheet."
            )
        by_participant: dict[str, IncomingAttempt] = {}
        for member in members:
            if match := _FILE.fullmatch(str(member.path)):
                sender, name, directory = match.group("participant", "name", "directory")
                new = Attempt(origin=self.name, sender=sender, sender_name=name, path=directory)
                incoming = by_participant.setdefault(sender, IncomingAttempt(new, []))
                incoming.attempt.order = max(incoming.attempt.order, member.modification_time)
                incoming.members.append((PurePosixPath(match["original"]), member))
        return list(by_participant.values())

    def match_student(self, attempt: Attempt, context: MatchContext) -> str:
        row, name = _find_row(attempt, context), to_name_key(attempt.sender_name)
        student = context.students_by_sender.get((self.name, attempt.sender))
        if student := student or (row.student if row else ""):
            return student
        ids = context.roster.by_name.get(name, set())
        has_namesake = context.sender_counts_by_name[self.name, name] > 1
        if len(ids) == 1 and (context.sheet.origin == self.name or has_namesake):
            ids = set()
        problem = self.create_diagnostic(Code.SENDER_NOT_IN_SHEET, sender=attempt.sender)
        return context.require_unique(ids, problem)

    def validate_sheet(self, path: Path, attempts: list[Attempt], context: MatchContext) -> None:
        rows = [_find_row(attempt, context) for attempt in attempts if attempt.origin == self.name]
        if rows and not any(rows):
            raise UserError(
                f"{path} has none of the participants in the download. Each Moodle assignment has "
                "its own worksheet: download this one's. Team submissions cannot be matched."
            )

    def apply_sheet(self, context: MatchContext, reconfirmed_ids: set[str]) -> list[Diagnostic]:
        """The download has no times or statuses, and a row has those of the latest attempt."""
        claimed = {(attempt.sender, attempt.submission_time) for attempt in context.attempts}
        for attempt in reversed(context.attempts):
            row = _find_row(attempt, context)
            if not row or attempt.state is AttemptState.SUPERSEDED:
                continue
            _update_status(attempt, row)
            # The time in a reopened row is when it was reopened, not when anything was submitted.
            time = row.submission_time
            if not time or row.status in (LmsStatus.REOPENED, LmsStatus.UNKNOWN):
                continue
            if (row.sender, time) not in claimed:
                claimed.add((row.sender, time))
                if attempt.submission_time is None:
                    attempt.submission_time = time
                elif time > attempt.submission_time:
                    attempt.revision_time = time
            if attempt.revision_time and attempt.id in reconfirmed_ids:
                attempt.submission_time, attempt.revision_time = attempt.revision_time, None

        submitted = [row for row in context.sheet.rows if row.status is LmsStatus.SUBMITTED]
        labels = {row.status_label for row in submitted if not get_known_status(row.status_label)}
        notes = [self.create_diagnostic(Code.STATUS_INFERRED, label=label) for label in labels]
        senders = {attempt.sender for attempt in context.attempts if attempt.origin == self.name}
        if names := [row.name for row in submitted if row.sender not in senders]:
            notes.append(Code.NOT_DOWNLOADED.create(lms=self.name, students=names))
        return notes

    def get_feedback_names(
        self, homework: str, sheet: GradeSheet, attempts: list[Attempt]
    ) -> dict[str, str]:
        rows = sheet.rows if sheet.origin == self.name else []
        senders = [(row.student, row.name, row.sender) for row in rows]
        senders += [(a.student, a.sender_name, a.sender) for a in attempts]
        # Moodle reads the participant's number from between the first two underscores.
        return {
            student: re.sub(r'[_/\\:*?"<>|]', " ", name).lstrip(". ")
            + f"_{participant}_assignsubmission_file/{homework}-feedback.html"
            for student, name, participant in senders
        }


def _find_row(attempt: Attempt, context: MatchContext) -> GradeSheetRow | None:
    """The name must agree, since a team's directory has a number that may be a participant's."""
    row = context.rows_by_sender.get((attempt.origin, attempt.sender))
    return row if row and normalize_text(row.name) in normalize_text(attempt.sender_name) else None


def _update_status(attempt: Attempt, row: GradeSheetRow) -> None:
    label = "" if row.status in (None, LmsStatus.SUBMITTED) else row.status_label
    if label != attempt.unsubmitted_label:
        attempt.unsubmitted_label, attempt.is_accepted = label, False
        if not label and attempt.state is AttemptState.IGNORED:
            # The instructor ignored a draft, which the student has since submitted.
            attempt.state = AttemptState.UNRESOLVED
