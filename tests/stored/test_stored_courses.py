"""Courses graded by each released format, as record.py describes them, open and grade as before."""

import csv
import json
import re
import sys
import tarfile
from pathlib import Path
from zipfile import ZipFile

import pytest

from slrtools.course.directory import Course
from slrtools.course.storage.gradebook import read_scores
from tests.stored.record import COMMENT, run_slr
from tests.support.courses import KEYED_HOMEWORK
from tests.support.operations import read_statuses

pytestmark = pytest.mark.slow

UNCONFINED = ["--unconfined"] * (sys.platform != "linux")
# Of 38, Bob lost 2 for his slope and 1 for his written answer, and then a tenth for lateness.
GRADES = {"1": "38", "2": "31.5", "4": "EX"}


@pytest.fixture(params=["format-1", "format-2", "format-3"])
def course(request, tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path / "course")
    return Course.open(Path())


def regrade_everyone():
    arguments = KEYED_HOMEWORK, "submissions.zip", "--everyone", *UNCONFINED
    return run_slr("grade", *arguments, exit_code=1)


def assert_exports_as_before():
    run_slr("export", KEYED_HOMEWORK, "--partial", "--out", "again")
    with Path("again/grades.csv").open(encoding="utf-8-sig") as sheet:
        rows = [row for row in csv.DictReader(sheet) if row["ID"]]
    assert {row["ID"]: row["Homework 3 (777)"] for row in rows} == GRADES
    with ZipFile("again/feedback.zip") as pages:
        (page,) = [pages.read(name).decode() for name in pages.namelist() if "bob" in name]
    assert COMMENT in page
    assert "swapped x and y" in page


def test_stored_course_gives_its_statuses_and_export_without_regrading(course):
    status = run_slr("status", KEYED_HOMEWORK)
    for text in ("2 graded", "1 needs attention", "1 missing", "1 excused", "1 late"):
        assert text in status
    assert "is damaged" in read_statuses(course, KEYED_HOMEWORK)["cat"].message
    assert_exports_as_before()


def test_stored_course_is_released_and_regraded_to_the_same_scores(course):
    scores, path = read_scores(course, KEYED_HOMEWORK), course.get_variants_path(KEYED_HOMEWORK)
    variants = json.loads(path.read_bytes())["variants"]
    run_slr("release", KEYED_HOMEWORK)
    assert json.loads(path.read_bytes())["variants"] == variants
    output = regrade_everyone()
    assert "Graded 3 submissions" in output
    assert read_scores(course, KEYED_HOMEWORK) == scores
    assert_exports_as_before()


@pytest.mark.parametrize(
    "name", ["course.toml", "roster.csv", "frozen/hw03.json", "collected/hw03/receipts.json"]
)
def test_file_in_a_newer_format_is_rejected_and_not_modified(course, name):
    path = course.root / name
    old = path.read_bytes()
    path.write_bytes(new := re.sub(rb'(format"? ?[=:] ?)\d', rb"\g<1>99", old, count=1))
    assert new != old
    output = regrade_everyone()
    assert path.name in output
    assert "Upgrade slrtools" in output
    assert path.read_bytes() == new


def test_lost_attempt_index_is_recovered_once_the_course_has_been_graded(course):
    run_slr("grade", KEYED_HOMEWORK, *UNCONFINED, exit_code=1)
    (course.root / "collected" / KEYED_HOMEWORK / "receipts.json").unlink()
    assert "receipts.json is missing" in run_slr("export", KEYED_HOMEWORK, "--partial", exit_code=1)
    run_slr("grade", KEYED_HOMEWORK, *UNCONFINED, exit_code=1)
    assert_exports_as_before()
