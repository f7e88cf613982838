"""Reading sheets as spreadsheet programs save them, and writing CSV that they open safely."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slrtools.course.collection.enrolment import stage_enrolment
from slrtools.course.directory import Course
from slrtools.course.roster import read_roster
from slrtools.course.spreadsheets import encode_csv, parse_number, read_spreadsheet
from slrtools.course.storage.transaction import FileTransaction
from tests.support.classroom import CANVAS_SHEET, build_moodle_sheet, read_csv

CLASS_LIST = 'ID,Name,Email\n00123,"Núñez, José",jose@uni.example\n00124,Zoë O’Hara,\n'


def rewrite_csv(text, delimiter, step=1):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(
        row[::step] for row in csv.reader(io.StringIO(text))
    )
    return output.getvalue()


def encode_workbook(text):
    workbook, output = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Notes for myself"])
    sheet = workbook.create_sheet()
    for line, row in enumerate(csv.reader(io.StringIO(text)), 3):
        for column, value in enumerate(row, 2):
            cell = sheet.cell(line, column, int(value) if value.isdecimal() else value)
            cell.data_type = "n" if value.isdecimal() else "s"
            cell.number_format = "0" * len(value) if value.isdecimal() else "General"
    workbook.save(output)
    return output.getvalue()


def capitalize_header(text):
    header, _, rest = text.partition("\n")
    return f"{header.upper()}\n{rest}"


ENCODERS = {
    "semicolons": lambda text: rewrite_csv(text, ";"),
    "tabs in UTF-16": lambda text: rewrite_csv(text, "\t").encode("utf-16"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "title and blanks": lambda text: "Stats 101; spring\n\n" + text.replace("\n", "\n,,\n\n"),
    "title with a column's name": lambda text: "Name,Regression 101\n\n" + text,
    "columns reversed": lambda text: rewrite_csv(text, ",", step=-1),
    "capitals": capitalize_header,
    "workbook": encode_workbook,
}


@pytest.mark.parametrize("encode", ENCODERS.values(), ids=ENCODERS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CLASS_LIST, {"00123": "Núñez, José", "00124": "Zoë O’Hara"}),
        (
            CANVAS_SHEET,
            {"adoe": "Ann Doe", "adoe2": "Ann Doe", "jnunez": "José Núñez", "eve": "Eve =cmd()"},
        ),
        (
            build_moodle_sheet(),
            {
                "ann@uni.example": "Ann Doe",
                "ann2@uni.example": "Ann Doe",
                "jose@uni.example": "José Núñez",
            },
        ),
    ],
    ids=["class list", "Canvas", "Moodle"],
)
def test_every_encoding_of_a_sheet_gives_the_same_roster(tmp_path, text, expected, encode):
    content, path = encode(text), tmp_path / "sheet"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with FileTransaction(tmp_path) as transaction:
        stage_enrolment(transaction, Course(tmp_path), path)
    assert {id: student.name for id, student in read_roster(Course(tmp_path)).items()} == expected


@given(st.text("=+-@'a1é,;\"", min_size=1, max_size=6))
def test_encode_csv_escapes_formulas_and_round_trips(tmp_path_factory, name):
    path = tmp_path_factory.getbasetemp() / "names.csv"
    path.write_bytes(encode_csv([["id", "name"], ["1", name]]))
    cell = read_csv(path)[1][1]
    assert len(cell) == 1 or cell[0] not in "=+-@"
    assert read_spreadsheet(path, lambda row: "id" in row, "").rows[2] == ["1", name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("10", 10), ("10.00", 10), ("12,50", 12.5), ("1.000,00", 1000), ("(read only)", None)],
)
def test_parse_number_accepts_point_or_comma(text, expected):
    assert parse_number(text) == expected
