"""Moodle's grading worksheet: parsing the download, and formatting the rows to upload."""

import re
from typing import NamedTuple

from slrtools.course.lms import canvas_gradebook, moodle_status
from slrtools.course.lms.moodle_status import get_known_status, get_status_label
from slrtools.course.roster import EMAIL_TITLES, ID_TITLES, Roster, Student, require_unique_ids
from slrtools.course.spreadsheets import CellValue, Spreadsheet, normalize_text, parse_number
from slrtools.course.storage.grade_sheet import GradeSheet, GradeSheetRow, LmsStatus
from slrtools.course.timestamps import contains_time, parse_localized_time
from slrtools.errors import UserError

ORIGIN = "Moodle"
# The importer skips a row whose "Last modified (grade)" is older than the student's grade record,
# or is not parsed by PHP's strtotime. Uploading feedback files creates that record.
_FUTURE_TIMESTAMP = "2099-12-31T00:00:00Z"
# Some versions skip a grade that is falsy in PHP. The database rounds this one to 0.00000.
_TRUTHY_ZERO = "0.000001"

_MODIFIED_TITLE = re.compile(r"(.+?) ?[(（].+[)）]")
_REMEDY = "Use the worksheet as Moodle saved it."
_ENGLISH_TITLES = (
    "Identifier", "Full name", "Grade", "Maximum Grade",
    "Last modified (submission)", "Last modified (grade)",
)  # fmt: skip
_NO_TRANSLATIONS = ("no", "nein", "non", "nee", "nao")


class _Columns(NamedTuple):
    identifier: int
    name: int
    grade: int
    maximum: int
    submitted: int
    modified: int


def is_sheet_header(row: list[str]) -> bool:
    is_english = {"identifier", "lastmodifiedgrade"} <= set(map(normalize_text, row))
    # Two of a Canvas gradebook's custom columns can resemble the "Last modified" pair.
    is_translated = _find_modified_columns(row) and not canvas_gradebook.is_sheet_header(row)
    return is_english or bool(is_translated)


def _find_modified_columns(header: list[str]) -> tuple[int, int] | None:
    """Find "Last modified (submission)" and "Last modified (grade)", in any language."""
    first_indices: dict[str, int] = {}
    for index, title in enumerate(header):
        if (match := _MODIFIED_TITLE.fullmatch(title)) and not re.search(r"\d", title):
            first = first_indices.setdefault(normalize_text(match[1]), index)
            if first < index and first >= 4:
                return first, index
    return None


def _find_columns(table: Spreadsheet) -> _Columns:
    """Moodle translates the titles, so in other languages the columns are found by position."""
    if len(english := table.find_columns(*_ENGLISH_TITLES)) == len(_ENGLISH_TITLES):
        return _Columns(*english)
    times = _find_modified_columns(table.header)
    if times is None:
        titles = ", ".join(_ENGLISH_TITLES)
        raise UserError(f"{table.path} lacks some of the columns {titles}. {_REMEDY}")
    # The grade, its maximum, perhaps a workflow state, and a lock come before the first time.
    has_workflow = not any(parse_number(row[times[0] - 2]) for row in table.rows.values())
    grade = next(iter(table.find_columns("Grade")), times[0] - 3 - has_workflow)
    start = next(index for index, title in enumerate(table.header) if title)
    if grade <= start + 2:
        raise UserError(
            f"{table.path} has no names, so its students cannot be followed from one homework to "
            "the next. Reveal their identities in Moodle, and download both files again."
        )
    return _Columns(start, start + 1, grade, grade + 1, *times)


def _get_cells(table: Spreadsheet, index: int) -> list[str]:
    return [row[index] for row in table.rows.values()]


def _is_date_column(table: Spreadsheet, index: int) -> bool:
    return all(contains_time(cell) for cell in _get_cells(table, index) if cell)


def _find_status_column(table: Spreadsheet, columns: _Columns) -> int:
    """Status follows the identity fields, and precedes any dates, group, marker and the grade."""
    if indices := table.find_columns("Status"):
        return indices[0]

    def rank_column(index: int) -> tuple[bool, bool, bool, int]:
        cells = _get_cells(table, index)
        statuses = {get_known_status(get_status_label(cell)) for cell in cells}
        has_known_label = bool(statuses & {LmsStatus.SUBMITTED, LmsStatus.REOPENED})
        has_separator = all(cell.endswith(" -") for cell in cells)
        return has_known_label, has_separator, not _is_date_column(table, index), index

    candidates = [
        index
        for index in range(columns.name + 1, columns.grade)
        if all(cell and not _is_email(cell) for cell in _get_cells(table, index))
    ]
    if not candidates:
        raise UserError(
            f"{table.path} has no Status column, which shows drafts and extensions. {_REMEDY}"
        )
    return max(candidates, key=rank_column)


def _find_due_column(table: Spreadsheet, status_index: int, grade_index: int) -> int | None:
    """If the assignment has overrides, the opening, due and cut-off dates follow Status."""
    if indices := table.find_columns("Due date"):
        return indices[0]
    dates = range(status_index + 1, status_index + 4)
    has_dates = dates.stop <= grade_index and all(_is_date_column(table, i) for i in dates)
    return dates[1] if has_dates else None


def parse_sheet(table: Spreadsheet, roster: Roster) -> tuple[GradeSheet, list[Student]]:
    columns = _find_columns(table)
    status_index = _find_status_column(table, columns)
    due_index = _find_due_column(table, status_index, columns.grade)
    editable_index = next(iter(table.find_columns("Grade can be changed")), columns.submitted - 1)
    id_indices = [index for index in table.find_columns(*ID_TITLES) if index != columns.identifier]
    email_indices = table.find_columns(*EMAIL_TITLES) or range(columns.name + 1, columns.grade)
    upload_indices = columns.identifier, columns.name, columns.modified, columns.grade
    *header, grade = (_restore_title(table.header[index]) for index in upload_indices)
    attempt_rows = [row for row in table.rows.values() if contains_time(row[columns.submitted])]
    labels = [get_status_label(row[status_index]) for row in attempt_rows]
    submitted_label = moodle_status.infer_submitted_label(labels)
    students, rows = {}, []
    for line, row in table.rows.items():
        participant = re.fullmatch(r"\D+(\d+)", row[columns.identifier])
        if participant is None:
            raise table.create_error(line, f"this is not a participant's row. {_REMEDY}")
        # Moodle wraps a suspended student's name in HTML.
        name = re.sub(r"<[^<>]*>", "", row[columns.name]).strip()
        email = next((row[index] for index in email_indices if _is_email(row[index])), "")
        id, *more = [row[index] for index in id_indices if row[index]] or [""]
        students[line] = Student(id, name, email, other_ids=tuple(more))
        label = get_status_label(row[status_index])
        override_text = "" if due_index is None else row[due_index]
        due_text = moodle_status.get_extension_text(row[status_index]) or override_text
        rows.append(
            GradeSheetRow(
                sender=participant[1],
                name=name,
                cells=[row[columns.identifier], name, row[columns.modified]],
                submission_time=parse_localized_time(row[columns.submitted]),
                status=_get_status(label, row[columns.submitted], submitted_label),
                status_label=label,
                due=moodle_status.parse_embedded_time(due_text),
                due_text=due_text,
                grades={grade: row[columns.grade]} if row[columns.grade] else {},
                is_locked=normalize_text(row[editable_index]) in _NO_TRANSLATIONS,
            )
        )
    require_unique_ids(table, students, lambda student: student.id or student.email.casefold())
    # A scale's items are in this column instead, and "1 2 3" is not the number 123.
    maxima = (parse_number(cell) for cell in _get_cells(table, columns.maximum) if " " not in cell)
    max_score = next(filter(None, maxima), None)
    sheet = GradeSheet(origin=ORIGIN, header=header, columns={grade: max_score}, rows=rows)
    return sheet, list(students.values())


def _get_status(label: str, time_text: str, submitted_label: str | None) -> LmsStatus:
    if known_status := get_known_status(label):
        return known_status
    if label == submitted_label:
        return LmsStatus.SUBMITTED
    return LmsStatus.UNKNOWN if contains_time(time_text) else LmsStatus.NO_ATTEMPT


def _restore_title(title: str) -> str:
    """Moodle compares titles exactly, so undo any change of case."""
    return next((exact for exact in _ENGLISH_TITLES if exact.casefold() == title.casefold()), title)


def _is_email(text: str) -> bool:
    return bool(re.fullmatch(r"[^@\s]+@[^@\s]+", text))


def select_column(sheet: GradeSheet, homework: str, query: str, saved_id: str) -> str:
    [(column, max_score)] = sheet.columns.items()
    if max_score is None:
        raise UserError(
            "This Moodle assignment is graded on a scale. Set its grade type to Point, "
            "and give the new worksheet with --sheet."
        )
    return column


def build_grade_row(row: GradeSheetRow, grade: float) -> list[CellValue]:
    """Build a row that Moodle imports in any language, before or after the feedback files."""
    identifier, name, _ = row.cells
    return [identifier, name, _FUTURE_TIMESTAMP, grade if round(grade, 2) else _TRUTHY_ZERO]
