"""Merge a grade sheet into the roster, so that each student keeps one identity."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import msgspec

from slrtools.course.directory import ROSTER_FILE, Course
from slrtools.course.hashing import compute_digest
from slrtools.course.lms import ADAPTERS, get_adapter
from slrtools.course.roster import (
    Roster,
    Student,
    count_known_titles,
    encode_roster,
    has_roster_file,
    read_roster,
    to_directory_name,
    to_id_key,
    to_name_key,
)
from slrtools.course.serialization import encode_record
from slrtools.course.spreadsheets import read_spreadsheet
from slrtools.course.storage.attempts import GENERIC_ORIGIN
from slrtools.course.storage.grade_sheet import GradeSheet, GradeSheetRow, read_test_student_ids
from slrtools.course.storage.state import HomeworkState
from slrtools.course.storage.transaction import FileTransaction
from slrtools.errors import UserError


@dataclass
class Enrolment:
    sheet: GradeSheet
    roster: Roster
    added: list[Student] = field(default_factory=list)
    matched_by_name: list[Student] = field(default_factory=list)
    """They share no id with their row of the sheet, but their name is unique in both."""
    absent: list[Student] = field(default_factory=list)
    """On the roster but not in the sheet. They stay until the instructor deletes them."""


def stage_enrolment(
    transaction: FileTransaction, course: Course, path: Path, state: HomeworkState | None = None
) -> Enrolment:
    """Stage the roster merged with the sheet at ``path``, and store the sheet in ``state``."""
    old = read_roster(course)
    sheet, students = _read_sheet(path, old)
    # Resetting the test account gives it a new id, and the old one's files may be on record.
    test_ids = {*read_test_student_ids(course), *sheet.test_student_ids}
    sheet.test_student_ids = sorted(test_ids - {row.sender for row in sheet.rows})
    if not has_roster_file(course):
        old = Roster((id, replace(student, is_listed=False)) for id, student in old.items())
    old_sheet = state.sheet if state else None
    old_rows = old_sheet.rows if old_sheet and old_sheet.origin == sheet.origin else []
    ids_by_sender = {row.sender: row.student for row in old_rows if row.student in old}
    result, used_keys = Enrolment(sheet, Roster(old)), set(map(to_id_key, old))
    matcher = _RowMatcher(old, students, path, is_from_lms=sheet.origin != GENERIC_ORIGIN)
    for index, student in enumerate(students):
        row = sheet.rows[index] if sheet.rows else None
        id = matcher.ids_by_index.get(index) or ids_by_sender.get(row.sender if row else "", "")
        if not id and (id := matcher.match_by_name(student)):
            result.matched_by_name += [old[id]] if student.ids else []
        if id:
            result.roster[id] = _merge_students(old[id], student)
        elif student.ids or to_name_key(student.name) not in old.by_name:
            id = _reserve_id(student.id or student.email or student.name, used_keys)
            result.roster[id] = _merge_students(Student(id), student)
            result.added.append(result.roster[id])
        if row:
            row.student = id
        matcher.matched_ids.add(id)
    result.absent = [s for s in old.values() if s.is_listed and s.id not in matcher.matched_ids]
    if result.absent and len(result.added) == len(students) > 1:
        raise UserError(
            f"{path} shares no id or email address with roster.csv, so it may be the wrong sheet. "
            f"It begins with {result.added[0].label}, and the roster with {result.absent[0].label}."
            " If it is this class under other ids, put those in roster.csv's other_ids column. If "
            "they are all new students, add their rows to roster.csv. Then give this sheet again."
        )
    if result.roster != old:
        transaction.stage_write(course.root / ROSTER_FILE, encode_roster(course, result.roster))
    has_course_sheet = get_adapter(sheet.origin).has_course_sheet
    if has_course_sheet:
        transaction.stage_write(course.get_sheet_path(), encode_record(sheet))
    if state:
        state.sheet = sheet if has_course_sheet else _merge_rows(old_rows, sheet)
        content = encode_record(state.sheet)
        transaction.stage_write(course.get_sheet_path(state.homework), content)
        state.attempt_index.sheet_digest = compute_digest(content)
    return result


def _merge_rows(old_rows: list[GradeSheetRow], new: GradeSheet) -> GradeSheet:
    """Keep the rows of students absent from ``new``, which may list only one group."""
    senders, students = {row.sender for row in new.rows}, {row.student for row in new.rows}
    kept = [row for row in old_rows if row.sender not in senders and row.student not in students]
    return msgspec.structs.replace(new, rows=kept + new.rows)


def _read_sheet(path: Path, roster: Roster) -> tuple[GradeSheet, list[Student]]:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Name the LMS's grade sheet, or a class list.")

    def score_header(row: list[str]) -> int:
        is_from_lms = any(adapter.is_sheet_header(row) for adapter in ADAPTERS)
        return len(row) if is_from_lms else count_known_titles(row)

    names = "".join(f"{lms.name}'s {lms.sheet_name}, " for lms in ADAPTERS if lms.is_hosted)
    table = read_spreadsheet(path, score_header, f"Give {names}or a list with columns id and name.")
    adapter = next((a for a in ADAPTERS if a.is_sheet_header(table.header)), ADAPTERS[-1])
    sheet, students = adapter.parse_sheet(table, roster)
    if not students:
        raise UserError(f"{path} lists no students. Clear any filter and download it again.")
    return sheet, students


class _RowMatcher:
    """Matches each row of a sheet to a student on the roster."""

    def __init__(self, roster: Roster, rows: list[Student], path: Path, is_from_lms: bool) -> None:
        self._roster, self._path, self._is_from_lms = roster, path, is_from_lms
        # LMS ids are a separate namespace: one may equal another student's school id.
        lms_ids = {row.lms_id for row in rows if row.lms_id}
        self._by_lms_id = roster.build_index(lambda student: [_get_lms_id(student)])
        self._by_school_id = roster.build_index(
            lambda student: [] if _get_lms_id(student) in lms_ids else _list_school_ids(student)
        )
        self._name_counts = Counter(to_name_key(row.name) for row in rows)
        self.ids_by_index: dict[int, str] = {}
        self.matched_ids: set[str] = set()
        for index, row in enumerate(rows):
            if id := self._match_by_id(row):
                self.ids_by_index[index] = id
                self.matched_ids.add(id)

    def _match_by_id(self, row: Student) -> str:
        ids = self._by_lms_id.get(row.lms_id) or {
            id
            for key in _list_school_ids(row)
            for id in self._by_school_id.get(key, ())
            if not (row.lms_id and self._roster[id].lms_id)
        }
        # An LMS may give logins but no addresses. With the name, adoe@… is evidence of adoe.
        login = to_id_key(row.email.partition("@")[0])
        ids = ids or self._find_namesakes(row) & self._by_school_id.get(login, set())
        labels = self._roster.format_alternatives(ids)
        if len(ids) > 1:
            raise UserError(
                f"{self._path}: the ids of {row.name or row.id} fit {labels}. If those are one "
                "student, delete the later row from roster.csv. If not, correct their ids."
            )
        if ids & self.matched_ids:
            raise UserError(
                f"{self._path}: two rows share an id or email address with {labels}. "
                "Correct the sheet or roster.csv."
            )
        return min(ids, default="")

    def match_by_name(self, row: Student) -> str:
        """Refuse a row that may or may not be a known student, who would be enrolled twice."""
        ids, key = self._find_namesakes(row) - self.matched_ids, to_name_key(row.name)
        if ids and len(self._roster.by_name[key]) == self._name_counts[key] == 1:
            return min(ids)
        if ids and row.ids:
            labels = self._roster.format_alternatives(ids)
            raise UserError(
                f"{self._path}: {row.name} ({row.ids[0]}) may be {labels}. In roster.csv, put "
                f"{row.ids[0]} under other_ids in that student's row, or as the id of a new row. "
                "Then give this sheet again."
            )
        return ""

    def _find_namesakes(self, row: Student) -> set[str]:
        """Return the students with the name of ``row``, and no id that contradicts it."""
        if row.id and not self._is_from_lms:
            return set()
        named = [self._roster[id] for id in self._roster.by_name.get(to_name_key(row.name), ())]
        return {s.id for s in named if not ((row.email and s.email) or (row.lms_id and s.lms_id))}


def _get_lms_id(student: Student) -> str:
    """Work collected before there was any sheet is stored under the LMS's user id."""
    return student.lms_id or ("" if student.name or student.is_listed else student.id)


def _list_school_ids(student: Student) -> list[str]:
    return [to_id_key(id) for id in student.ids if id != student.lms_id]


def _merge_students(old: Student, row: Student) -> Student:
    new = Student(old.id, row.name or old.name, row.email or old.email, row.lms_id or old.lms_id)
    others = {to_id_key(id): id.replace(" ", "") for id in (*old.ids, *row.ids)}
    known_keys = set(map(to_id_key, new.ids))
    return replace(new, other_ids=tuple(id for key, id in others.items() if key not in known_keys))


def _reserve_id(text: str, used_keys: set[str]) -> str:
    candidates = (to_directory_name(text) + (f"-{n}" if n > 1 else "") for n in count(1))
    id = next(candidate for candidate in candidates if to_id_key(candidate) not in used_keys)
    used_keys.add(to_id_key(id))
    return id
