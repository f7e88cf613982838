"""A model of Moodle's worksheet export and import, written from the behaviour of mod_assign."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime

from tests.support.classroom import read_csv


@dataclass(frozen=True)
class Language:
    header: str
    """Column titles. The three dates after Status appear only if there are overrides."""
    participant: str
    submitted: str
    draft: str
    reopened: str
    no_submission: str
    extension: str
    date_format: str
    """A template for a day of February 2021."""
    decimal_mark: str = ","

    def format_date(self, day, time="23:59"):
        return self.date_format.format(day=day, time=time) if day else ""


ENGLISH = Language(
    "Identifier|Full name|Email address|Status|Allow submissions from|Due date|Cut-off date|Grade|"
    "Maximum grade|Grade can be changed|Last modified (submission)|Last modified (grade)",
    "Participant ",
    "Submitted for grading",
    "Draft (not submitted)",
    "Reopened",
    "No submission",
    "Extension granted until: {}",
    "February {day}, 2021, {time}",
    decimal_mark=".",
)
GERMAN = Language(
    "ID|Vollständiger Name|E-Mail-Adresse|Status|Abgabebeginn|Fälligkeitsdatum|Letzte Abgabe|"
    "Bewertung|Bestwertung|Änderbar|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)",
    "Teilnehmer/in",
    "Zur Bewertung abgegeben",
    "Entwurf (nicht abgegeben)",
    "Erneut geöffnet",
    "Keine Abgabe",
    "Erweiterung der Abgabe möglich bis: {}",
    "{day}. Februar 2021, {time}",
)
PORTUGUESE = Language(
    "Identificador|Nome|E-mail|Estado|Início|Data limite|Data de fecho|Nota|Nota máxima|Alterável|"
    "Última atualização (submissão)|Última atualização (avaliação)",
    "Participante ",
    "Submetido para avaliação",
    "Trabalho em curso (não submetido)",
    "Reaberta",
    "Não submetido",
    "Prazo prolongado até {}",
    "{day} de fevereiro de 2021 às {time}",
)
# The package has no Swedish labels, and these are not copied from Moodle's language pack.
SWEDISH = Language(
    "Identifierare|Namn|E-post|Läge|Öppnar|Förfaller|Stänger|Betyg|Maxbetyg|Ändringsbart|"
    "Senast ändrad (inlämning)|Senast ändrad (betyg)",
    "Deltagare ",
    "Inlämnad för bedömning",
    "Utkast (ej inlämnat)",
    "Öppnad igen",
    "Ingen inlämning",
    "Förlängd till: {}",
    "{day} februari 2021, {time}",
)
LANGUAGES = {"en": ENGLISH, "de": GERMAN, "pt": PORTUGUESE, "sv": SWEDISH}
PARTICIPANTS = {"ann": 11, "bo": 12, "cy": 13, "di": 14, "ed": 15}


@dataclass(frozen=True)
class Row:
    """One participant. Dates are days of February 2021."""

    name: str
    status: str = "submitted"
    modified_day: int | None = 4
    extension_day: int | None = None
    due_day: int | None = None


def build_worksheet(rows, language=ENGLISH, status_suffix=" -  - "):
    """``status_suffix`` is what Moodle 4.5 and later leave at the end of each Status."""
    lines = [language.header.split("|")]
    for row in rows:
        segments = [getattr(language, row.status)]
        if row.extension_day:
            segments.append(language.extension.format(language.format_date(row.extension_day)))
        identity = [
            f"{language.participant}{PARTICIPANTS[row.name]}",
            row.name,
            f"{row.name}@u.example",
        ]
        dates = [language.format_date(1), language.format_date(row.due_day), ""]
        grades = ["", f"10{language.decimal_mark}00", "Yes"]
        times = [language.format_date(row.modified_day, "09:00") or "-", "-"]
        lines.append([*identity, " - ".join(segments) + status_suffix, *dates, *grades, *times])
    if not any(row.due_day for row in rows):
        lines = [line[:4] + line[7:] for line in lines]
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue()


def build_download(*names):
    return {f"{name}_{PARTICIPANTS[name]}_assignsubmission_file/a.ipynb": name for name in names}


def parse_php_time(text):
    """Model strtotime for the inputs in these tests: false, which adds as 0, unless ISO 8601."""
    try:
        return datetime.fromisoformat(text).timestamp()
    except ValueError:
        return 0


class MoodleAssignment:
    """The grade records of one assignment, by participant number."""

    def __init__(self, language):
        self.language, self.grades, self.modified_times = language, {}, {}

    def import_feedback(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                participant = int(name.split("_")[1])
                self.modified_times.setdefault(participant, datetime.now(UTC).timestamp())

    def import_worksheet(self, path):
        header, *rows = read_csv(path)
        titles = self.language.header.split("|")
        indices = [header.index(titles[index]) for index in (0, 7, 11)]
        for identifier, text, modified in ([row[index] for index in indices] for row in rows):
            participant = int(identifier[len(self.language.participant) :])
            grade = float(re.match(r"[-\d.]+", text.replace(self.language.decimal_mark, "."))[0])
            is_stale = self.modified_times.get(participant, 0) > parse_php_time(modified) + 60
            # A float zero is falsy in PHP. The database column is DECIMAL(10, 5).
            if not is_stale and grade and 0 <= grade <= 10:
                self.grades[participant] = round(grade, 5)
                self.modified_times[participant] = datetime.now(UTC).timestamp()
