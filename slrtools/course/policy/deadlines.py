"""Whether work was late, and the penalty. An unknown submission time is never estimated."""

import math
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from slrtools.course.diagnostics import Code, Diagnostic, DiagnosticError
from slrtools.course.lms import get_adapter
from slrtools.course.lms.adapter import LmsAdapter
from slrtools.course.policy.extensions import CoursePolicy
from slrtools.course.storage import gradebook
from slrtools.course.storage.attempts import Attempt
from slrtools.course.storage.grade_sheet import GradeSheet
from slrtools.course.storage.state import HomeworkState
from slrtools.course.timestamps import format_time, read_timestamp_file
from slrtools.errors import UserError

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


@dataclass(frozen=True)
class Lateness:
    description: str = ""
    """For the student to read; empty if the work was on time."""
    penalty_percent: float = 0
    problem: Diagnostic | None = None
    """Why the penalty cannot be computed."""


class Deadline:
    """One homework's due times, under the course's late rule."""

    def __init__(self, state: HomeworkState, policy: CoursePolicy) -> None:
        course, homework, sheet = state.course, state.homework, state.sheet or GradeSheet()
        self._state, self._policy, self._homework = state, policy, homework
        self._rule, self._zone = course.settings.late, course.settings.zone
        self.due = read_class_due(state)
        self._nbgrader_dues = gradebook.read_extended_due_times(course, homework)
        self.sheet_lms = get_adapter(sheet.origin)
        self.sheet_rows = sheet.index_by_student(state.attempt_index)
        dues = {id: row.due for id, row in self.sheet_rows.items() if row.due and self._zone}
        self._lms_dues = {id: due.replace(tzinfo=self._zone) for id, due in dues.items()}
        self._lms_due_counts = Counter(self._lms_dues.values())

    def get_due(self, student: str) -> datetime | None:
        """Return the time after which work from ``student`` is late."""
        return self.get_extended_due(student) or self.due

    def get_extended_due(self, student: str) -> datetime | None:
        """Return the due time in ``extensions.csv``, else the later of nbgrader's and the LMS's."""
        dues = self._nbgrader_dues.get(student), self._get_lms_override(student)
        extension = self._policy.get_extension(self._homework, student)
        return extension.due or max(filter(None, dues), default=None)

    def _get_lms_override(self, student: str) -> datetime | None:
        due = self._lms_dues.get(student)
        # With no class deadline nobody is late, so an extension must not make a student late.
        if due is None or self.due is None or due == self.due:
            return None
        # Rows with no override repeat the LMS's class deadline, which ours replaces. So an earlier
        # date is an override only if our class deadline is in at least as many rows.
        counts = self._lms_due_counts
        return due if due > self.due or counts[self.due] >= counts[due] else None

    def diagnose_unreadable_due(self, student: str) -> Diagnostic | None:
        """Return why the student's due time in the LMS is needed but unknown, if it is."""
        row, homework = self.sheet_rows.get(student), self._homework
        is_known = student in self._lms_dues or self._policy.get_extension(homework, student).due
        if not (row and row.due_text) or is_known:
            return None
        if self._zone is None:
            return Code.NO_TIME_ZONE.create()
        return self.sheet_lms.create_diagnostic(
            Code.DUE_TIME_UNREADABLE, text=row.due_text, homework=homework, student=student
        )

    def is_open(self, student: str, time: datetime | None = None) -> bool:
        """Return whether any deadline lets ``student`` submit at ``time``, by default now.

        False if no deadline is set, and True if their due time in the LMS is unreadable.
        """
        time = time or datetime.now(UTC)
        granted_due = self._policy.get_extension(self._homework, student).due
        dues = self.due, granted_due, self._nbgrader_dues.get(student), self._lms_dues.get(student)
        is_on_time = any(not self._compare_times(time, due).description for due in dues if due)
        return is_on_time or bool(self.diagnose_unreadable_due(student))

    def compute_lateness(self, student: str, attempt: Attempt | None) -> Lateness:
        due, extension = self.get_due(student), self._policy.get_extension(self._homework, student)
        try:
            if due and (time := extension.submission_time or self._read_time(student, attempt)):
                lateness = self._compare_times(time, due)
            else:
                lateness = self._infer_lateness(student, attempt, due) if attempt else Lateness()
        except DiagnosticError as error:
            lateness = _require_time(student, error.diagnostic)
        if lateness.description and (problem := self.diagnose_unreadable_due(student)):
            lateness = Lateness(problem=problem)
        description = lateness.description
        if extension.is_penalty_waived:
            return Lateness(description and f"{description}; no penalty")
        if self._rule.compute_penalty_percent(1) == 0 or self._rule.lms_deducts:
            return Lateness(description)
        lms = self._find_flagging_lms(attempt) if attempt and description else None
        if lms and self._rule.lms_deducts is None:
            return Lateness(description, problem=Code.LMS_MAY_DEDUCT.create(lms=lms.name))
        return lateness

    def _find_flagging_lms(self, attempt: Attempt) -> LmsAdapter | None:
        """A file sent by email inherits the late flag of the attempt that it replaces."""
        is_inherited = attempt.is_generic and attempt.is_late
        attempts = self._state.attempt_index.attempts if is_inherited else [attempt]
        return next((lms for a in attempts if (lms := get_adapter(a.origin)).has_late_flag), None)

    def _read_time(self, student: str, attempt: Attempt | None) -> datetime | None:
        """Return when ``student`` submitted, or raise ``DiagnosticError`` if that is unreadable."""
        time = attempt.submission_time if attempt else None
        if time and time.tzinfo is None:
            if self._zone is None:
                raise DiagnosticError(Code.NO_TIME_ZONE.create())
            time = time.replace(tzinfo=self._zone)
        # nbgrader's own collect may have brought later work than the index knows of.
        try:
            timestamp = read_timestamp_file(self._state.get_submitted_path(student), self._zone)
        except ValueError as error:
            raise DiagnosticError(Code.TIMESTAMP_UNREADABLE.create(error=str(error))) from error
        return max(filter(None, (time, timestamp)), default=None)

    def _compare_times(self, time: datetime, due: datetime) -> Lateness:
        # A deadline of 23:59 includes all of that minute.
        minutes = (time.astimezone(UTC) - due.astimezone(UTC)) // MINUTE
        if minutes <= self._rule.grace_minutes:
            return Lateness()
        # Times in one zone subtract by the wall clock, so a day stays a day when clocks change.
        local_delay = time.astimezone(self._zone or UTC) - due.astimezone(self._zone or UTC)
        day_count = max(1, math.ceil(local_delay // MINUTE * MINUTE / DAY))
        description = f"{_format_duration(minutes)} late (due {format_time(due, self._zone)})"
        return Lateness(description, self._rule.compute_penalty_percent(day_count))

    def _infer_lateness(self, student: str, attempt: Attempt, due: datetime | None) -> Lateness:
        """Use the late flag and the collection time, where there are no two times to compare."""
        is_extended, lms = due != self.due, get_adapter(attempt.origin)
        was_collected_by_due = due and attempt.collection_time and attempt.collection_time <= due
        if lms.has_submission_times and due and not was_collected_by_due:
            return _require_time(student, Code.TIME_UNKNOWN.create(hint=lms.submission_time_hint))
        if not attempt.is_late or (is_extended and was_collected_by_due):
            return Lateness()
        lms, rule = self._find_flagging_lms(attempt) or lms, self._rule
        description, percent = f"marked late by {lms.name}", rule.compute_penalty_percent(1)
        if not (is_extended or rule.grace_minutes or rule.compute_penalty_percent(2) > percent):
            return Lateness(description, percent)
        need, hint = "their extension" if is_extended else "the late rule", lms.submission_time_hint
        cause = Code.LATE_TIME_UNKNOWN.create(lms=lms.name, purpose=need, hint=hint)
        if due is None:
            cause = Code.NO_DEADLINE.create(cause=cause, homework=self._homework)
        return _require_time(student, cause, description)


def read_class_due(state: HomeworkState) -> datetime | None:
    course, homework = state.course, state.homework
    # A deadline under a misspelt name would silently leave all late work unpenalized.
    if unknown := course.settings.deadlines.keys() - {p.name for p in course.root.glob("source/*")}:
        raise UserError(
            f"course.toml has a deadline for {min(unknown)}, but source has no such directory. "
            f"Remove it, or choose from: {', '.join(course.list_homeworks())}."
        )
    return course.settings.get_deadline(homework) or gradebook.read_due_time(course, homework)


def _require_time(student: str, cause: Diagnostic, description: str = "") -> Lateness:
    return Lateness(description, problem=Code.TIME_REQUIRED.create(cause=cause, student=student))


def _format_duration(minutes: int) -> str:
    counts = {"day": minutes // 1440, "hour": minutes // 60 % 24, "minute": minutes % 60}
    return " ".join(f"{n} {unit}{'s' * (n > 1)}" for unit, n in counts.items() if n)
