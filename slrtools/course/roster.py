"""The students: ``roster.csv``, and anyone else whose work the course holds."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from pathvalidate import sanitize_filename

from slrtools.course.directory import ROSTER_FILE, Course
from slrtools.course.spreadsheets import Spreadsheet, encode_csv, normalize_text, read_spreadsheet
from slrtools.course.storage import gradebook
from slrtools.course.storage.grade_sheet import read_test_student_ids
from slrtools.errors import UserError

LMS_ID_TITLE = "canvas_id"
HEADER = ("id", "name", "email", LMS_ID_TITLE, "other_ids")

# The first of these that a student has names their directories.
ID_TITLES = (
    "id", "student id", "username", "login", "login id", "user id", "netid",
    "id number", "student number", "student no", "sis user id", "sis login id", "sid",
)  # fmt: skip
EMAIL_TITLES = ("email", "email address", "mail")
_NAME_TITLES = ("name", "full name", "student name", "student")
_FIRST_NAME_TITLES = ("first name", "given name", "forename", "first")
_LAST_NAME_TITLES = ("last name", "surname", "family name", "last")
_TITLES = set(map(normalize_text, (*ID_TITLES, *_NAME_TITLES, *_LAST_NAME_TITLES, *EMAIL_TITLES)))


@dataclass(frozen=True)
class Student:
    id: str
    """The name of their directories and their id in the gradebook. It never changes."""
    name: str = ""
    email: str = ""
    lms_id: str = ""
    """Their user id in an LMS that keeps it the same for every homework."""
    other_ids: tuple[str, ...] = ()
    is_listed: bool = True
    """False for someone who has work in the course but is not in ``roster.csv``."""

    @property
    def ids(self) -> tuple[str, ...]:
        ids = (self.id, self.email, self.lms_id, *self.other_ids)
        return tuple(dict.fromkeys(filter(None, ids)))

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


def to_id_key(text: str) -> str:
    """Normalize an id for comparison. A spreadsheet drops the leading zeros of a number."""
    key = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return (key.lstrip("0") or "0") if key.isdecimal() else key


def to_name_key(name: str) -> str:
    """Normalize a name for comparison: "Doe, Ann" equals "Ann Doe"."""
    last, _, first = name.partition(",")
    return normalize_text(first + last)


def to_directory_name(text: str) -> str:
    """Return an id that every file system, and nbgrader's patterns and URLs, accept."""
    return sanitize_filename(re.sub(r"[^\w.@-]+", "-", text).strip(".-")[:60]) or "student"


class Roster(dict[str, Student]):
    """The students, by id. Its indexes are cached, so create a new one to change it."""

    def build_index(self, get_keys: Callable[[Student], Iterable[str]]) -> dict[str, set[str]]:
        index = defaultdict(set)
        for student in self.values():
            for key in filter(None, get_keys(student)):
                index[key].add(student.id)
        return dict(index)

    @cached_property
    def by_id(self) -> dict[str, set[str]]:
        return self.build_index(lambda student: map(to_id_key, student.ids))

    @cached_property
    def by_name(self) -> dict[str, set[str]]:
        return self.build_index(lambda student: [to_name_key(student.name)])

    @cached_property
    def by_lms_id(self) -> dict[str, set[str]]:
        return self.build_index(lambda student: [student.lms_id])

    def format_alternatives(self, ids: Iterable[str]) -> str:
        return " or ".join(self[id].label for id in sorted(ids))

    def find_student(self, text: str) -> Student:
        """Return the one student whose id or full name is ``text``."""
        if text in self:
            return self[text]
        ids = self.by_id.get(to_id_key(text)) or self.by_name.get(to_name_key(text), set())
        if len(ids) > 1:
            labels = self.format_alternatives(ids)
            raise UserError(f"“{text}” could be {labels}. Give the id in brackets.")
        if not ids:
            near = [id for id, s in self.items() if normalize_text(text) in normalize_text(s.label)]
            hint = f"Did you mean {self.format_alternatives(near)}? " if 0 < len(near) <= 3 else ""
            raise UserError(
                f"No student has the id or full name “{text}”. {hint}"
                "List the class with `slr roster`, or add to it with `slr roster FILE`."
            )
        return self[min(ids)]


def has_roster_file(course: Course) -> bool:
    return (course.root / ROSTER_FILE).exists()


def read_roster(course: Course) -> Roster:
    directories, has_file = _list_student_directories(course), has_roster_file(course)
    if has_file:
        students = list(_read_roster_file(course, directories)[1].values())
    else:
        students = [
            Student(id, name, email, other_ids=(lms_id,) if lms_id else ())
            for id, name, email, lms_id in gradebook.read_students(course)
        ]
    roster = Roster((student.id, student) for student in students)
    if unlisted := [id for id in directories if id not in roster]:
        # Work collected before the first sheet may be the test account's, under its LMS id.
        test_ids = read_test_student_ids(course)
        roster |= {id: Student(id, is_listed=not has_file) for id in unlisted if id not in test_ids}
    return roster


def _list_student_directories(course: Course) -> list[str]:
    submitted = course.root / "submitted"
    entries = list(os.scandir(submitted)) if submitted.is_dir() else []
    return sorted(entry.name for entry in entries if entry.is_dir() and entry.name[0] != ".")


def _read_roster_file(course: Course, names: list[str]) -> tuple[Spreadsheet, dict[int, Student]]:
    hint = "It needs the columns id and name."
    table = read_spreadsheet(course.root / ROSTER_FILE, count_known_titles, hint)
    # A spreadsheet saves 007 as 7, which must still match the directory 007 in ``names``.
    spellings = {to_id_key(name): name for name in names} | {name: name for name in names}
    students = parse_students(table)
    for line, student in students.items():
        id = student.id or student.email or student.name
        id = spellings.get(id) or spellings.get(to_id_key(id)) or to_directory_name(id)
        students[line] = replace(student, id=id)
    require_unique_ids(table, students, lambda student: student.id)
    return table, students


def count_known_titles(row: list[str]) -> int:
    return len(_TITLES.intersection(map(normalize_text, row)))


def parse_students(table: Spreadsheet) -> dict[int, Student]:
    """Parse a class list, by line number. The id is empty where the list gives none."""
    ids, other_ids = table.get_values(*ID_TITLES), table.get_column("other ids")
    names, emails = table.get_column(*_NAME_TITLES), table.get_column(*EMAIL_TITLES)
    firsts, lasts = table.get_column(*_FIRST_NAME_TITLES), table.get_column(*_LAST_NAME_TITLES)
    lms_ids, students = table.get_column(LMS_ID_TITLE), {}
    for line in table.rows:
        id, *more = ids[line] or [""]
        name = f"{firsts[line]} {lasts[line] or names[line]}".strip()
        more += other_ids[line].split()
        students[line] = Student(id, name, emails[line], lms_ids[line], tuple(more))
        if not (id or emails[line] or (name and not table.find_columns(*ID_TITLES))):
            raise table.create_error(line, "this row has no id. Give it one, or delete it.")
    require_unique_ids(table, students, lambda s: to_id_key(s.id or s.email) or to_name_key(s.name))
    return students


def require_unique_ids(
    table: Spreadsheet, students: dict[int, Student], get_key: Callable[[Student], str]
) -> None:
    lines: dict[str, int] = {}
    for line, student in students.items():
        if rounded := [id for id in student.ids if re.fullmatch(r"\d[.,]\d+E\+\d+", id)]:
            message = f"a spreadsheet has rounded the id {rounded[0]}. Use the file as downloaded."
            raise table.create_error(line, message)
        if (key := get_key(student)) and lines.setdefault(key, line) != line:
            name = student.id or student.email or student.name
            message = f"{name} is on line {lines[key]} too. Delete one, or give each its own id."
            raise table.create_error(line, message)


def encode_roster(course: Course, roster: Roster) -> bytes:
    """Encode ``roster`` as CSV, keeping any columns that the instructor added to the file."""
    titles, extra_cells = [], {}
    if has_roster_file(course):
        table, students = _read_roster_file(course, _list_student_directories(course))
        known = table.find_columns(*_TITLES, *_FIRST_NAME_TITLES, *HEADER)
        indices = [index for index in range(len(table.header)) if index not in known]
        titles = [table.header[index] for index in indices]
        extra_cells = {s.id: [table.rows[line][i] for i in indices] for line, s in students.items()}
    rows = [
        [s.id, s.name, s.email, s.lms_id, " ".join(s.other_ids), *extra_cells.get(s.id, ())]
        for s in roster.values()
        if s.is_listed
    ]
    return encode_csv([["format = 1"], [*HEADER, *titles], *rows])
