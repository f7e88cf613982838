"""Canvas's gradebook export: its students, its Test Student and its grade columns."""

import re
from itertools import zip_longest
from shlex import quote

from slrtools.course.roster import Roster, Student, require_unique_ids
from slrtools.course.spreadsheets import Spreadsheet, normalize_text, parse_number
from slrtools.course.storage.grade_sheet import GradeSheet, GradeSheetRow
from slrtools.errors import UserError

ORIGIN = "Canvas"
_GRADE_COLUMN = re.compile(r"(.*) \((\d+)\)")
_NAME_TITLES = "Student", "LastName", "FirstName"
_SYNONYMS = {"homework": "hw", "problemset": "ps", "pset": "ps"}


def is_sheet_header(row: list[str]) -> bool:
    titles = set(map(normalize_text, row))
    is_specific = "sisloginid" in titles or any(map(_GRADE_COLUMN.fullmatch, row))
    return is_specific and {"id", "section"} <= titles and bool(titles & {"student", "lastname"})


def parse_sheet(table: Spreadsheet, roster: Roster) -> tuple[GradeSheet, list[Student]]:
    """A user who is on ``roster`` is never taken for the Test Student."""
    ids, sections = table.get_column("ID"), table.get_column("Section")
    names = table.get_values(*_NAME_TITLES)
    other_ids = table.get_values("SIS Login ID", "SIS User ID", "Integration ID")
    points_rows = (r for r in table.rows.values() if "pointspossible" in map(normalize_text, r))
    columns = {
        title: parse_number(points)
        for title, points in zip_longest(table.header, next(points_rows, []), fillvalue="")
        if _GRADE_COLUMN.fullmatch(title) and normalize_text(points) != "readonly"
    }
    grade_indices = {title: table.header.index(title) for title in columns}
    test_ids = [id for id in _find_test_student_ids(table) if id not in roster.by_lms_id]
    header, students = ["Student", "ID", "Section"], {}
    sheet = GradeSheet(origin=ORIGIN, header=header, columns=columns, test_student_ids=test_ids)
    for line, row in table.rows.items():
        name = ", ".join(names[line])
        if not ids[line] and normalize_text(name) not in ("", "pointspossible"):
            message = f"{name} has no ID. Use the gradebook as Canvas exported it."
            raise table.create_error(line, message)
        if not ids[line] or ids[line] in test_ids:
            continue
        id, *more = other_ids[line] or [ids[line]]
        last, _, first = name.partition(", ")
        students[line] = Student(id, f"{first} {last}".strip(), "", ids[line], tuple(more))
        cells = [name, ids[line], sections[line]]
        grades = {title: row[index] for title, index in grade_indices.items() if row[index]}
        sheet.rows.append(GradeSheetRow(sender=ids[line], name=name, cells=cells, grades=grades))
    require_unique_ids(table, students, lambda student: student.lms_id)
    return sheet, list(students.values())


def is_test_student_name(name: str) -> bool:
    """Return whether ``name`` is the English name of the user that Student View creates."""
    return normalize_text(name) in ("studenttest", "teststudent")


def is_test_student_login(login: str) -> bool:
    """Return whether ``login`` is a SHA-1 digest, as the Test Student's is."""
    return bool(re.fullmatch(r"[0-9a-fA-F]{40}", login))


def _find_test_student_ids(table: Spreadsheet) -> list[str]:
    """Canvas gives the Test Student a translated name, no SIS id and a digest as its login."""
    ids, logins = table.get_column("ID"), table.get_column("SIS Login ID")
    names = table.get_values(*_NAME_TITLES)
    sis_ids = table.get_column("SIS User ID", "Integration ID")
    user_lines = [line for line in table.rows if ids[line]]
    candidates = [line for line in user_lines if not sis_ids[line]]
    hashed = [line for line in candidates if is_test_student_login(logins[line])]
    named = [
        line
        for line in candidates
        if is_test_student_name("".join(names[line])) and (line in hashed or not logins[line])
    ]
    # In another language it is the last row, unless real students have such logins too.
    return [ids[line] for line in named or (hashed if hashed == user_lines[-1:] else [])]


def select_column(sheet: GradeSheet, homework: str, query: str, saved_id: str) -> str:
    def is_match(column: str) -> bool:
        title, id = column.rpartition(" (")[0], get_column_id(column)
        if query:
            return normalize_text(query) in map(normalize_text, (column, id, title))
        if saved_id:
            return id == saved_id
        # "Homework 3: Slopes (777)" is the column of hw03.
        prefixes = title, re.split(r":| [-–—] ", title)[0]
        return _to_title_key(homework) in map(_to_title_key, prefixes)

    if len(matches := list(filter(is_match, sheet.columns))) == 1:
        return matches[0]
    listing = "".join(f"\n  {column}" for column in (matches or sheet.columns))
    raise UserError(
        f"It is not clear which column of the Canvas gradebook is {query or homework}:"
        f"{listing or ' it has no assignments.'}\nName it by the number in brackets, with "
        f"`slr export {quote(homework)} --column NUMBER`, or give a newer gradebook with --sheet."
    )


def get_column_id(column: str) -> str:
    return column.rpartition(" (")[2].rstrip(")")


def _to_title_key(title: str) -> list[str | int]:
    parts = map(normalize_text, re.split(r"(\d+)", title))
    return [int(part) if part.isdecimal() else _SYNONYMS.get(part, part) for part in parts]
