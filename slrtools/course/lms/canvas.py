"""Canvas: "Download Submissions", the gradebook's CSV, and "Re-Upload Submissions"."""

import re
from pathlib import PurePosixPath

from slrtools.course.diagnostics import Code
from slrtools.course.lms import canvas_gradebook
from slrtools.course.lms.adapter import LmsAdapter
from slrtools.course.lms.archive import IncomingAttempt, Member
from slrtools.course.lms.matching import MatchContext
from slrtools.course.storage.attempts import Attempt, is_notebook
from slrtools.course.storage.grade_sheet import GradeSheet
from slrtools.errors import UserError

_FILE = re.compile(
    r"(?P<name>[^A-Z\s]*?)(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*)_"
    r"(?:(?P<file>[1-9]\d*)_(?P<original>.+)|(?P<entry>(?:text|link)\.html))"
)
_ANONYMOUS = re.compile(r"(LATE_)?anon_\w{5}_\d+_")


class CanvasAdapter(LmsAdapter):
    name = description = canvas_gradebook.ORIGIN
    sheet_name = "gradebook"
    is_hosted = has_course_sheet = has_late_flag = True
    excused_grade, exempt_grades = "EX", ("EX", "N/A")
    submission_time_hint = "SpeedGrader shows it."
    attachment_hint = "to a comment in SpeedGrader"
    upload_instructions = "Grades › Import", "the assignment › Re-Upload Submissions"

    is_sheet_header = staticmethod(canvas_gradebook.is_sheet_header)
    parse_sheet = staticmethod(canvas_gradebook.parse_sheet)
    select_column = staticmethod(canvas_gradebook.select_column)
    get_column_id = staticmethod(canvas_gradebook.get_column_id)

    def select_members(self, members: list[Member]) -> list[Member]:
        matches = {member: _FILE.fullmatch(member.path.name) for member in members}
        senders = {(match["user"], match["name"]) for match in matches.values() if match}
        # One number with two names is no user's id, but perhaps the year in ann_2027_11_05.ipynb.
        if len(dict(senders)) < len(senders):
            return []
        return [m for m, match in matches.items() if match or _ANONYMOUS.match(m.path.name)]

    def parse_attempts(self, members: list[Member], context: MatchContext) -> list[IncomingAttempt]:
        by_user: dict[str, IncomingAttempt] = {}
        # Notebooks first, so that the attempt, and so the feedback, is named after one.
        for member in sorted(members, key=_rank_main_file):
            if not (match := _FILE.fullmatch(path := member.path.name)):
                raise UserError(
                    "This Canvas download is anonymous, so its files cannot be matched to students."
                    " Turn off anonymous grading for the assignment and download it again."
                )
            user, name = match.group("user", "name")
            new = Attempt(origin=self.name, sender=user, sender_name=name, path=path)
            incoming = by_user.setdefault(user, IncomingAttempt(new, []))
            incoming.attempt.is_late |= bool(match["late"])
            incoming.attempt.order = max(incoming.attempt.order, float(match["file"] or 0))
            incoming.members.append((PurePosixPath(match["original"] or match["entry"]), member))
        return list(by_user.values())

    def get_attempt_key(self, attempt: Attempt) -> float:
        return attempt.order

    def match_student(self, attempt: Attempt, context: MatchContext) -> str:
        if student := context.students_by_sender.get((self.name, attempt.sender)):
            return student
        if context.is_enrolment_open:
            return min(context.roster.by_id.get(attempt.sender, {attempt.sender}))
        problem = self.create_diagnostic(Code.USER_NOT_ON_ROSTER, sender=attempt.sender)
        return context.require_unique(_find_users(attempt, context), problem)

    def is_test_student(self, attempt: Attempt, context: MatchContext) -> bool:
        is_named = canvas_gradebook.is_test_student_name(attempt.sender_name)
        if not is_named and attempt.sender not in context.test_student_ids:
            return False
        known = context.roster.get(context.students_by_sender.get((self.name, attempt.sender), ""))
        return not (known and known.is_listed) and not _find_users(attempt, context)

    def get_feedback_names(
        self, homework: str, sheet: GradeSheet, attempts: list[Attempt]
    ) -> dict[str, str]:
        # Canvas accepts only the ids of the latest attempt, which overwrites the earlier ones here.
        return {attempt.student: _get_feedback_name(attempt.path) for attempt in attempts}


def _find_users(attempt: Attempt, context: MatchContext) -> set[str]:
    # A class list may use Canvas's user ids as its own; then the name has to agree too.
    named = context.find_students_in_path(PurePosixPath(attempt.sender_name))
    numbered = context.roster.by_id.get(attempt.sender, set())
    return context.roster.by_lms_id.get(attempt.sender) or numbered & named


def _get_feedback_name(path: str) -> str:
    """Return the name under which Canvas attaches a file to the submitted file ``path``, or "".

    Canvas reads only the two ids. The student gets the file under the name that they submitted,
    so its content must suit this name's suffix.
    """
    match = _FILE.fullmatch(path)
    if match is None or match["file"] is None:
        return ""
    # Canvas ignores such a name, which it takes for a submitted URL's.
    if path.rpartition("_")[2].startswith("link"):
        return f"{path[: match.start('original')]}feedback{PurePosixPath(match['original']).suffix}"
    return path


def _rank_main_file(member: Member) -> tuple[bool, bool, bool]:
    """Sort key: a notebook, then a renamed one, then any file; a PDF cannot carry feedback."""
    suffix = member.path.suffix.lower()
    return suffix != ".ipynb", suffix == ".pdf", not is_notebook(member.path.name)
