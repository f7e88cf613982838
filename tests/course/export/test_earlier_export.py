"""Export replaces only the files that an export wrote, and loses no grade in doing so."""

import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from slrtools.course.directory import Course
from tests.support.classroom import CANVAS_SHEET, DAMAGED_NOTEBOOK, build_moodle_sheet
from tests.support.courses import KEYED_HOMEWORK, REPOSITORY
from tests.support.operations import run_export

pytestmark = pytest.mark.slow

CANVAS_FILES = {"doeann_101_9001_work.ipynb": "a"}
MOODLE_FILES = {"Ann Doe_5501_assignsubmission_file/a.ipynb": "a"}
GENERIC_FILES = {"ann.ipynb": "a"}


def collect_and_grade(classroom, files=CANVAS_FILES, sheet=CANVAS_SHEET, homework="hw01"):
    classroom.collect(files, sheet, homework)
    classroom.grade(homework)


def read_output_files(classroom):
    directory = classroom.output_directory
    return {
        path.relative_to(directory).as_posix(): path.read_bytes()
        for path in directory.rglob("*")
        if path.is_file()
    }


def assert_export_rejected(classroom, *options):
    files_before = read_output_files(classroom)
    output = classroom.run_export(*options, fails=True)
    assert read_output_files(classroom) == files_before
    assert "not replaced" in output


def test_export_keeps_sheet_in_output_directory(classroom):
    collect_and_grade(classroom)
    assert_export_rejected(
        classroom, "--sheet", classroom.write_file("out/grades.csv", CANVAS_SHEET)
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("grades.csv", CANVAS_SHEET + "\n"),
        ("grades.csv", "\ufeffStudent,ID,Section,HW 1 (777)\r\nPoints Possible,,,10\r\n"),
        ("grades.csv", b"\xef\xbb\xbf\xff\x00"),
        ("grades.csv/notes.txt", "a directory of that name"),
        ("feedback.zip", "not a zip"),
        ("feedback.zip/notes.txt", "a directory of that name"),
    ],
)
def test_export_keeps_foreign_file(classroom, name, content):
    collect_and_grade(classroom)
    classroom.write_file(f"out/{name}", content)
    assert_export_rejected(classroom)


def test_export_keeps_download_named_feedback_zip(classroom):
    collect_and_grade(classroom)
    classroom.write_file("out/feedback.zip", classroom.write_zip(CANVAS_FILES).read_bytes())
    assert_export_rejected(classroom)


def test_export_keeps_earlier_export_given_as_sheet(classroom):
    collect_and_grade(classroom, GENERIC_FILES, "id,name\nann,Ann\n")
    classroom.run_export()
    classroom.set_manual_score("ann", score=4)
    assert_export_rejected(classroom, "--sheet", classroom.output_directory / "grades.csv")


def test_export_keeps_edited_grades(classroom):
    collect_and_grade(classroom)
    classroom.run_export()
    grades = classroom.output_directory / "grades.csv"
    grades.write_bytes(grades.read_bytes().replace(b",8\r", b",9\r"))
    assert_export_rejected(classroom)


def test_export_keeps_archive_with_added_file(classroom):
    collect_and_grade(classroom)
    classroom.run_export()
    with zipfile.ZipFile(classroom.output_directory / "feedback.zip", "a") as archive:
        archive.writestr("doeann_101_9001_notes.pdf", "%PDF")
    assert_export_rejected(classroom)


@pytest.mark.parametrize("keeps_archive", [True, False])
@pytest.mark.parametrize(
    ("files", "sheet"),
    [
        (CANVAS_FILES, CANVAS_SHEET),
        (MOODLE_FILES, build_moodle_sheet()),
        (GENERIC_FILES, "id\nann\n"),
    ],
    ids=["Canvas", "Moodle", "generic"],
)
def test_export_replaces_earlier_export(classroom, files, sheet, keeps_archive):
    collect_and_grade(classroom, files, sheet)
    classroom.run_export()
    if not keeps_archive:
        (classroom.output_directory / "feedback.zip").unlink()
    classroom.set_manual_score(*classroom.course.list_submitters("hw01"), score=3)
    classroom.run_export()
    assert set(read_output_files(classroom)) == {"grades.csv", "feedback.zip"}
    assert "9" in classroom.read_exported_rows()[1]


def assert_earlier_export_kept(classroom, earlier_files):
    (directory,) = (classroom.output_directory).glob("replaced-*")
    assert {path.name: path.read_bytes() for path in directory.iterdir()} == earlier_files


def test_export_of_another_homework_keeps_copy_of_earlier_export(classroom):
    collect_and_grade(classroom)
    collect_and_grade(classroom, {"doeann_101_9100_work.ipynb": "c"}, homework="hw02")
    classroom.run_export()
    earlier_files = read_output_files(classroom)
    classroom.run_export(homework="hw02")
    assert classroom.read_exported_rows()[0][-1] == "HW 2 (779)"
    assert_earlier_export_kept(classroom, earlier_files)


def test_partial_export_with_fewer_scores_keeps_copy_of_earlier_export(classroom):
    collect_and_grade(classroom, CANVAS_FILES | {"cmdeve_104_9004_work.ipynb": "b"})
    classroom.run_export()
    earlier_files = read_output_files(classroom)
    collect_and_grade(classroom, {"cmdeve_104_9005_work.ipynb": DAMAGED_NOTEBOOK})
    classroom.run_export("--partial")
    assert [row[1] for row in classroom.read_exported_rows()] == ["ID", "101"]
    assert_earlier_export_kept(classroom, earlier_files)


@pytest.mark.parametrize("lost_directory", ["release/hw01", "submitted"])
def test_partial_export_without_scores_keeps_earlier_grades(classroom, lost_directory):
    collect_and_grade(classroom)
    classroom.run("extend", "hw01", "adoe2", "--excuse")
    classroom.run_export()
    earlier_files = read_output_files(classroom)
    shutil.rmtree(classroom.root / lost_directory)
    classroom.run_export("--partial", fails=True)
    assert read_output_files(classroom) == earlier_files


def test_export_replaces_format_1_export(tmp_path):
    with tarfile.open(REPOSITORY / "tests" / "stored" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course = Course(tmp_path / "course")
    feedback_path = course.root / "to-upload" / "feedback.zip"
    assert feedback_path.exists()
    run_export(course, KEYED_HOMEWORK, feedback_path.parent, partial=True)
    with zipfile.ZipFile(feedback_path) as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".ipynb"}
