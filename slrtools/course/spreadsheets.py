"""CSV and .xlsx input, as spreadsheet programs save it, and CSV output."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from slrtools.course.serialization import require_known_format
from slrtools.errors import UserError

MAX_FILE_SIZE = 50_000_000
MAX_ROW_COUNT = 100_000
_MAX_HEADER_LINE = 30
_FORMULA = re.compile(r"'*\s*[-=+@].")

CellValue = str | float
Grid = Iterable[Sequence[str]]
HeaderScorer = Callable[[list[str]], int]
"""Scores how closely a row resembles the expected header; 0 if not at all."""


def normalize_text(text: str) -> str:
    """Remove case, accents, spaces and punctuation, for comparing headers and names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


@dataclass(frozen=True)
class Spreadsheet:
    path: Path
    header: list[str]
    rows: dict[int, list[str]]
    """By line number. Each is as wide as the header, and none is blank."""

    def find_columns(self, *titles: str) -> list[int]:
        """Return the indices of the columns with ``titles``, in the order of ``titles``."""
        names = list(enumerate(map(normalize_text, self.header)))
        return [i for title in map(normalize_text, titles) for i, name in names if name == title]

    def get_values(self, *titles: str) -> dict[int, list[str]]:
        """Return each row's non-blank values under ``titles``, by line number."""
        indices = self.find_columns(*titles)
        return {line: [row[i] for i in indices if row[i]] for line, row in self.rows.items()}

    def get_column(self, *titles: str) -> dict[int, str]:
        """Return each row's first non-blank value under ``titles``, by line number."""
        return {line: next(iter(values), "") for line, values in self.get_values(*titles).items()}

    def create_error(self, line: int, message: str) -> UserError:
        return UserError(f"{self.path}, line {line}: {message}")


def read_spreadsheet(path: Path, score_header: HeaderScorer, header_hint: str) -> Spreadsheet:
    """Read the table under the row with the highest ``score_header``, ignoring rows above it."""
    if path.stat().st_size > MAX_FILE_SIZE:
        raise UserError(f"{path} is over {MAX_FILE_SIZE // 10**6} MB, too large for a class list.")
    try:
        grids = _read_xlsx(path) if zipfile.is_zipfile(path) else [_read_csv(path, score_header)]
        tables = [table for grid in grids if (table := _find_table(path, grid, score_header))]
    except (csv.Error, zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise UserError(f"{path} is damaged ({error}). Save it again as CSV or .xlsx.") from error
    if not tables:
        raise UserError(f"{path} has no header that can be used. {header_hint}")
    if len(tables) > 1:
        raise UserError(f"{path} has several such tables. Save the one that you mean as CSV.")
    return tables[0]


def _find_table(path: Path, grid: Grid, score_header: HeaderScorer) -> Spreadsheet | None:
    rows = [list(map(_clean_cell, cells)) for cells in islice(grid, MAX_ROW_COUNT + 1)]
    if len(rows) > MAX_ROW_COUNT:
        raise UserError(f"{path} has over {MAX_ROW_COUNT:,} rows. Save the class's rows alone.")
    header = max(rows[:_MAX_HEADER_LINE], key=score_header, default=[])
    if not score_header(header):
        return None
    if version := re.fullmatch(r"format=(\d{1,9})", "".join(rows[0]).replace(" ", "")):
        require_known_format(path, int(version[1]))
    table, start = Spreadsheet(path, header, {}), rows.index(header)
    for line, row in enumerate(rows[start:], start + 1):
        if any(row[len(header) :]):
            message = "this row has more cells than the header. Put quotes round any with a comma."
            raise table.create_error(line, message)
        if any(row) and row != header:
            table.rows[line] = (row + [""] * len(header))[: len(header)]
    return table


def _clean_cell(cell: str) -> str:
    text = re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", unicodedata.normalize("NFC", cell)).strip()
    # pandas writes the id 101 as 101.0 if its column has a blank.
    text = re.sub(r"^(\d+)\.0$", r"\1", text)
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _read_csv(path: Path, score_header: HeaderScorer) -> Grid:
    decoded = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "cp1252", "utf_16"], threshold=9)
    text = str(decoded.best() or "")

    def parse_rows(delimiter: str, strict: bool = False) -> Iterator[list[str]]:
        lines = io.StringIO(text, newline="")
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)

    # A title or a name may contain any delimiter: the real one is the one that yields a header.
    def score_delimiter(delimiter: str) -> int:
        return max(map(score_header, islice(parse_rows(delimiter), _MAX_HEADER_LINE)), default=0)

    # An unclosed quote would merge all later rows into one cell.
    return parse_rows(max(",;\t|", key=score_delimiter), strict=text.count('"') % 2 == 1)


def _read_xlsx(path: Path) -> Iterator[Grid]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise UserError(f"{path} is not a CSV file or an .xlsx workbook. Save it as one.")
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_SIZE:
            raise UserError(f"{path} unpacks to over {MAX_FILE_SIZE // 10**6} MB. Save it as CSV.")
    workbook = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()
        yield ([_format_xlsx_cell(c.value, c.number_format) for c in row] for row in sheet.rows)


def _format_xlsx_cell(value: object, number_format: str | None) -> str:
    """Format ``value`` as the spreadsheet shows it, leading zeros included."""
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        zeros = number_format if number_format and set(number_format) == {"0"} else ""
        return str(int(value)).zfill(len(zeros))
    # A spreadsheet stores a date as midnight, but a deadline means the end of that day.
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def encode_csv(rows: Iterable[Sequence[CellValue]]) -> bytes:
    """Encode ``rows`` so that a spreadsheet keeps their accents, and runs no text as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_format_csv_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _format_csv_cell(value: CellValue) -> str:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return format_points(value)


def format_points(points: float) -> str:
    """Format ``points`` with at most two decimal places, as an LMS stores them."""
    return f"{points:z.2f}".rstrip("0").rstrip(".")


def parse_number(text: str) -> float | None:
    """Parse a number in any locale: the last point or comma is the decimal mark."""
    match = re.fullmatch(r"(\d[\d.,' ]*?)(?:[.,](\d+))?", text)
    return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0")) if match else None
