"""Files from no LMS, whose paths hold each student's id or name, and simple class lists."""

import re
from collections import defaultdict
from itertools import takewhile
from pathlib import PurePosixPath

from slrtools.course.diagnostics import Code
from slrtools.course.lms.adapter import LmsAdapter
from slrtools.course.lms.archive import IncomingAttempt, Member
from slrtools.course.lms.canvas_gradebook import is_test_student_login, is_test_student_name
from slrtools.course.lms.matching import MatchContext
from slrtools.course.roster import Roster, Student, parse_students, to_directory_name
from slrtools.course.spreadsheets import Spreadsheet, normalize_text
from slrtools.course.storage.attempts import GENERIC_ORIGIN, Attempt, is_notebook
from slrtools.course.storage.grade_sheet import GradeSheet

_NOT_AN_ID = re.compile(r"(untitled|copyof|notebook|homework|hw|submissions?|readme|final)?\d{0,2}")


class GenericAdapter(LmsAdapter):
    name = GENERIC_ORIGIN

    def select_members(self, members: list[Member]) -> list[Member]:
        return members

    def parse_attempts(self, members: list[Member], context: MatchContext) -> list[IncomingAttempt]:
        """Return an attempt for each student named, and for each path that names nobody."""
        notebooks = defaultdict(list)
        for member in members:
            if is_notebook(member.path.name):
                notebooks[member.path.parent].append(member.path)
        paths = [path for siblings in notebooks.values() for path in siblings]
        # Directories that contain the whole class name nobody, unless it is a class of one.
        prefix = _get_common_parts(paths) if len(paths) > 1 else ()
        groups = defaultdict(list)
        for member in members:
            # The files of a directory with one notebook belong to that notebook.
            parents = (parent for parent in member.path.parents if len(parent.parts) > len(prefix))
            siblings = next((notebooks[parent] for parent in parents if parent in notebooks), [])
            path = siblings[0] if len(siblings) == 1 else member.path
            if path.parts[: len(prefix)] == prefix:
                path = PurePosixPath(*path.parts[len(prefix) :])
            ids = context.find_students_in_path(path)
            ids = ids or context.find_students_in_path(member.path.parent)
            if context.is_enrolment_open and not ids and is_notebook(path.name):
                parts = context.clean_path(path)
                names = [part for part in parts if not _NOT_AN_ID.fullmatch(normalize_text(part))]
                ids = {to_directory_name(names[0])} if names else set()
            groups[(min(ids), "") if len(ids) == 1 else ("", str(path))].append(member)
        return [_build_attempt(sender, path, group) for (sender, path), group in groups.items()]

    def match_student(self, attempt: Attempt, context: MatchContext) -> str:
        ids = context.find_students_in_path(PurePosixPath(attempt.path))
        return attempt.sender or context.require_unique(ids, Code.SENDER_NOT_IN_PATH.create())

    def parse_sheet(self, table: Spreadsheet, roster: Roster) -> tuple[GradeSheet, list[Student]]:
        return GradeSheet(), [s for s in parse_students(table).values() if not _is_test_student(s)]


def _is_test_student(student: Student) -> bool:
    """A class list may have been cut from a Canvas gradebook."""
    return is_test_student_name(student.name) and any(map(is_test_student_login, student.ids))


def _get_common_parts(paths: list[PurePosixPath]) -> tuple[str, ...]:
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    return tuple(level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels))


def _build_attempt(sender: str, path: str, members: list[Member]) -> IncomingAttempt:
    path = path or str(min(members, key=lambda member: not is_notebook(member.path.name)).path)
    order = max(member.modification_time for member in members)
    attempt = Attempt(origin=GENERIC_ORIGIN, sender=sender, path=path, order=order)
    depth = len(_get_common_parts([member.path for member in members]))
    return IncomingAttempt(attempt, [(PurePosixPath(*m.path.parts[depth:]), m) for m in members])
