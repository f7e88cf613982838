"""``extensions.csv``: exceptions for single students, and the policy files read as one."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain
from typing import Any

from slrtools.course.directory import EXTENSIONS_FILE, Course
from slrtools.course.roster import Roster, read_roster
from slrtools.course.spreadsheets import encode_csv, normalize_text, read_spreadsheet
from slrtools.course.storage.inventory import require_policy_files
from slrtools.course.storage.locking import open_transaction
from slrtools.course.timestamps import format_time, parse_time
from slrtools.errors import UserError

HEADER = ("homework", "student", "due", "handed_in", "excused", "waived", "note")
_SYNONYMS = {
    "due": ("until", "due date", "deadline"),
    "note": ("notes", "comment", "comments", "reason", "remarks"),
}
_TRUE_TEXTS, _FALSE_TEXTS = ("yes", "y", "true", "x", "1"), ("no", "n", "false", "0", "")


@dataclass(frozen=True)
class Extension:
    due: datetime | None = None
    submission_time: datetime | None = None
    """When the work arrived, where the download does not say or is wrong."""
    is_excused: bool = False
    is_penalty_waived: bool = False
    note: str = ""


Extensions = dict[tuple[str, str], Extension]
"""By homework and student."""


class CoursePolicy:
    """The roster and the extensions, read once for any number of homeworks."""

    def __init__(self, course: Course) -> None:
        require_policy_files(course)
        self.roster = read_roster(course)
        self._extensions = read_extensions(course, self.roster)

    def get_extension(self, homework: str, student: str) -> Extension:
        return self._extensions.get((homework, student), Extension())


def read_extensions(course: Course, roster: Roster) -> Extensions:
    if not (path := course.root / EXTENSIONS_FILE).exists():
        return {}
    hint, required = f"Its columns are {', '.join(HEADER)}.", {"homework", "student"}
    table = read_spreadsheet(path, lambda row: required <= set(map(normalize_text, row)), hint)
    known_indices = table.find_columns(*HEADER, *chain(*_SYNONYMS.values()))
    for index, title in enumerate(table.header):
        if index not in known_indices and any(row[index] for row in table.rows.values()):
            raise UserError(f"{path} has a column “{title}”. {hint}")
    columns = {title: table.get_column(title, *_SYNONYMS.get(title, ())) for title in HEADER}
    homeworks = {homework.casefold(): homework for homework in course.list_homeworks()}
    extensions: Extensions = {}
    for line in table.rows:
        row = {title: column[line] for title, column in columns.items()}
        try:
            homework = homeworks.get(row["homework"].casefold(), row["homework"])
            if homework.casefold() not in homeworks:
                course.require_homework(homework)
            key = homework, roster.find_student(row["student"]).id
            if key in extensions:
                raise ValueError(f"{key[1]} has a row for {homework} already. Keep one.")
            extensions[key] = _parse_row(course, row)
        except (ValueError, UserError) as error:
            raise table.create_error(line, str(error)) from error
    return extensions


def update_extensions(course: Course, homework: str, *students: str, **changes: Any) -> None:
    """Set the fields in ``changes`` for ``students``, whether or not they have submitted."""
    course.require_homework(homework)
    with open_transaction(course) as transaction:
        roster = read_roster(course)
        extensions = read_extensions(course, roster)
        for student in students:
            key = homework, roster.find_student(student).id
            extensions[key] = replace(extensions.get(key, Extension()), **changes)
        changed = sorted(item for item in extensions.items() if item[1] != Extension())
        rows = [[*key, *_format_row(course, extension)] for key, extension in changed]
        content = encode_csv([["format = 1"], HEADER, *rows])
        transaction.stage_write(course.root / EXTENSIONS_FILE, content)


def _parse_row(course: Course, row: dict[str, str]) -> Extension:
    texts = row["due"], row["handed_in"]
    due, time = (parse_time(text, course.settings.zone) if text else None for text in texts)
    for title in ("excused", "waived"):
        if row[title].lower() not in _TRUE_TEXTS + _FALSE_TEXTS:
            raise ValueError(f"“{row[title]}” under {title} must be yes, no or blank.")
    is_excused, is_waived = (row[title].lower() in _TRUE_TEXTS for title in ("excused", "waived"))
    return Extension(due, time, is_excused, is_waived, row["note"])


def _format_row(course: Course, extension: Extension) -> list[str]:
    times = extension.due, extension.submission_time
    cells = [format_time(time, course.settings.zone) if time else "" for time in times]
    cells += ["yes" if flag else "" for flag in (extension.is_excused, extension.is_penalty_waived)]
    return [*cells, extension.note]
