"""Canvas's gradebook: its Test Student, its excusals and its grade columns."""

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.roster import read_roster
from slrtools.errors import UserError
from tests.support.classroom import CANVAS_SHEET, get_codes, select_values

pytestmark = pytest.mark.slow

DIGEST = "5f" * 20
HEADER = "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (7),HW 2 (8)\n"
ANN_ROW = '"Doe, Ann",101,s1,adoe,A,,\n'
TEST_ROW = f'"Student, Test",199,,{DIGEST},A,,\n'
TRANSLATED_ROW = f"Testteilnehmer,199,,{DIGEST},A,,\n"
ANN_FILE = {"doeann_101_9001_a.ipynb": "ann"}
TEST_FILE = {"studenttest_199_9002_a.ipynb": "test"}
TRANSLATED_FILE = {"testteilnehmer_LATE_199_9002_a.ipynb": "test"}


def get_exported_grades(classroom):
    return {row[1]: row[-1] for row in classroom.read_exported_rows()[1:]}


def export_grades(classroom, **options):
    classroom.export(**options)
    return get_exported_grades(classroom)


def list_roster_names(classroom):
    return [student.name for student in read_roster(classroom.course).values()]


@pytest.mark.parametrize(
    ("sheet", "test_file"),
    [
        (HEADER + ANN_ROW + TEST_ROW, TEST_FILE),
        (HEADER + TEST_ROW + ANN_ROW, TEST_FILE),
        (HEADER + ANN_ROW, TEST_FILE),
        (HEADER + ANN_ROW + TEST_ROW.replace(DIGEST, ""), TEST_FILE),
        (HEADER + ANN_ROW + TRANSLATED_ROW, TRANSLATED_FILE),
        ('Student,ID,Section,HW 1 (7)\n"Doe, Ann",101,A,\nTest Student,199,A,\n', TEST_FILE),
        (
            "LastName,FirstName,ID,SIS Login ID,Section,HW 1 (7)\n"
            f"Doe,Ann,101,adoe,A,\nStudent,Test,199,{DIGEST},A,\n",
            TEST_FILE,
        ),
    ],
    ids=["last", "sorted", "no row", "no login", "translated", "minimal", "split names"],
)
def test_test_student_is_not_enrolled_and_does_not_block_export(classroom, sheet, test_file):
    summary = classroom.collect(ANN_FILE | test_file, sheet)
    classroom.grade()
    assert get_codes(summary.notes) == [Code.TEST_STUDENT_IGNORED]
    assert list_roster_names(classroom) == ["Ann Doe"]
    assert export_grades(classroom, missing_as_zero=True) == {"101": "8"}


def test_test_student_is_omitted_from_class_list_cut_from_gradebook(classroom):
    sheet = f'Student,ID,SIS Login ID\n"Doe, Ann",101,adoe\n"Student, Test",199,{DIGEST}\n'
    summary = classroom.collect(ANN_FILE | TEST_FILE, sheet)
    assert (list_roster_names(classroom), summary.unresolved) == (["Doe, Ann"], [])


@pytest.mark.parametrize(
    ("row", "test_file"), [(TEST_ROW, TEST_FILE), (TRANSLATED_ROW, TRANSLATED_FILE)]
)
def test_test_student_collected_before_any_sheet_does_not_block_export(classroom, row, test_file):
    classroom.collect(ANN_FILE | test_file)
    classroom.grade()
    classroom.collect(ANN_FILE, HEADER + ANN_ROW + row, "hw02")
    assert export_grades(classroom) == {"101": "8"}
    assert list_roster_names(classroom) == ["Ann Doe"]


def test_test_student_is_recognized_after_reset_gives_it_new_id(classroom):
    classroom.collect(ANN_FILE, HEADER + ANN_ROW + TRANSLATED_ROW)
    sheet = HEADER + ANN_ROW + TRANSLATED_ROW.replace("199", "200")
    assert classroom.collect(ANN_FILE | TRANSLATED_FILE, sheet).unresolved == []


@pytest.mark.parametrize(
    "rows",
    [
        [ANN_ROW, '"Student, Test",199,,tstudent,A,,\n'],
        [ANN_ROW, f'"Student, Test",199,s2,{DIGEST},A,,\n'],
        [ANN_ROW, f'"Li, Bo",199,,{"a1" * 16},A,,\n'],
        [f'"Li, Bo",199,,{DIGEST},A,,\n', ANN_ROW],
        [f'"Doe, Ann",101,,{"a1" * 20},A,,\n', f'"Li, Bo",199,,{DIGEST},A,,\n'],
        [ANN_ROW, f'"Li, Bo",199,,{"a1" * 20},A,,\n', TEST_ROW.replace("199", "200")],
    ],
    ids=["namesake", "sis id", "uuid login", "not last", "hashed logins", "before test student"],
)
def test_real_student_resembling_test_student_is_graded(classroom, rows):
    classroom.collect(ANN_FILE | TEST_FILE, HEADER + "".join(rows))
    classroom.grade()
    assert export_grades(classroom) == {"101": "8", "199": "8"}


def test_file_ignored_by_name_is_matched_when_sheet_lists_real_student(classroom):
    classroom.collect(ANN_FILE | TEST_FILE)
    assert list(classroom.read_submitted()) == ["101"]
    classroom.run(
        "roster",
        classroom.write_file("s.csv", HEADER + ANN_ROW + '"Student, Test",199,s2,ts,A,,\n'),
    )
    assert list(classroom.read_submitted()) == ["101", "ts"]


def test_student_with_canvas_id_in_roster_is_never_taken_for_test_student(classroom):
    classroom.write_file("course/roster.csv", "id,name,canvas_id\nadoe,Ann Doe,101\nbo,Bo Li,199\n")
    classroom.collect(ANN_FILE | TRANSLATED_FILE, HEADER + ANN_ROW + TRANSLATED_ROW)
    assert list(classroom.read_submitted()) == ["adoe", "bo"]


def test_export_does_not_overwrite_excusal_or_zero_unassigned_student(classroom):
    cells = {102: "EX", 103: "EX", 104: "N/A", 105: ""}
    rows = "".join(f"User {id},{id},s{id},u{id},A,{cell},\n" for id, cell in cells.items())
    classroom.collect(ANN_FILE | {"user_102_9003_a.ipynb": "b"}, HEADER + ANN_ROW + rows)
    classroom.grade()
    notes = classroom.export(missing_as_zero=True).notes
    assert get_exported_grades(classroom) == {"101": "8", "105": "0"}
    assert [v["student"] for v in select_values(notes, Code.EXCUSED_IN_LMS)] == ["User 102 (u102)"]
    causes = [values["cause"] for values in select_values(notes, Code.ZERO_WITHHELD)]
    assert [values["cell"] for values in select_values(causes, Code.EXEMPT_IN_LMS)] == ["EX", "N/A"]


def test_gradebook_with_parenthesized_custom_columns_is_not_detected_as_moodle(classroom):
    header = HEADER.replace("HW 1 (7)", "Notes (TA),Notes (private),HW 1 (7)")
    assert classroom.collect(sheet=header + ANN_ROW).enrolment.sheet.origin == "Canvas"


@pytest.mark.parametrize(
    "titles", [("Lines", "Quiz 1"), ("HW 1", "HW 1: second try"), ("HW 10", "HW 1 corrections")]
)
def test_ambiguous_column_must_be_selected_once(classroom, titles):
    sheet = CANVAS_SHEET.replace("Homework 1: Lines", titles[0]).replace("Quiz 1", titles[1])
    classroom.collect(ANN_FILE, sheet)
    classroom.grade()
    with pytest.raises(UserError, match="--column NUMBER"):
        classroom.export()
    assert not classroom.output_directory.exists()
    for column in ("777", ""):
        classroom.export(column=column)
        assert classroom.read_exported_rows()[0][-1] == f"{titles[0]} (777)"
