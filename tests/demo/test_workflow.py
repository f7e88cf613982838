"""The results and the output of ``slr demo``."""

import csv
import re
from pathlib import Path
from zipfile import ZipFile

import pytest

from slrtools.course.diagnostics import Code
from slrtools.demo import students
from slrtools.demo.answers import CODE_ANSWERS, MEANING_ANSWERS
from tests.support.operations import read_result

pytestmark = pytest.mark.slow

UNSCORED_LOGINS = (students.EXCUSED, students.MISSING, students.TRUNCATED)
POINTS = {
    "slope": 2,
    "intercept": 2,
    "residuals": 2,
    "plot": 2,
    "meaning": 2,
    "scatter": 3,
    "interval": 3,
}


def compute_expected_score(student):
    """Compute the score of ``student`` from their generated answers, without the marking code."""
    total = student.written_answer.score
    for question, points in POINTS.items():
        grade_id = "meaning" if question == "meaning" else f"{question}-answer"
        pool = CODE_ANSWERS.get(grade_id, MEANING_ANSWERS)
        answer = student.choose_answer(grade_id, pool)
        is_unlabelled_plot = question == "plot" and answer == pool.incorrect[0]
        total += points * (1 if answer in pool.correct else 0.75 if is_unlabelled_plot else 0)
    return total * (0.9 if student.login == students.LATE else 1)


def test_exported_grades_match_generated_answers(demo):
    with (demo.course.root / "to-upload" / "grades.csv").open(encoding="utf-8-sig") as sheet:
        grades = {row["ID"]: row["Homework 1 (777)"] for row in csv.DictReader(sheet)}
    assert len(students.STUDENTS) == 30
    for student in students.STUDENTS:
        grade = grades.get(str(student.canvas_id), "")
        if student.login in UNSCORED_LOGINS:
            assert grade == ("EX" if student.login == students.EXCUSED else "")
        else:
            assert float(grade) == pytest.approx(compute_expected_score(student)), student


def test_feedback_archive_has_one_file_per_scored_student(demo):
    with ZipFile(demo.course.root / "to-upload" / "feedback.zip") as archive:
        assert len(archive.namelist()) == 30 - len(UNSCORED_LOGINS)


def test_damaged_notebooks_have_diagnostics(demo):
    def get_result(student):
        return read_result(demo.course, student, "hw01")

    for student in (students.RENAMED, students.STRIPPED, students.COPIED_CELL):
        assert get_result(student).repairs
    assert get_result(students.CRASHED).stopped_cells
    reasons = get_result(students.TRUNCATED).review_reasons
    assert [reason.code for reason in reasons] == [Code.FILE_DAMAGED, Code.CORRECT_OR_ACCEPT]
    assert "score it 0, to mark by hand" in str(reasons[-1])


def test_demo_prints_commands_and_existing_paths(demo):
    commands = re.findall(r"^\$ slr (\w+)", demo.output, re.MULTILINE)
    assert commands == ["release", "roster", "extend", "extend", "grade", "export", "report"]
    paths = re.findall(r"^  (\S.*\.(?:html|csv|zip|ipynb))$", demo.output.split("Done.")[1], re.M)
    assert len(paths) == 5
    assert all(Path(name).is_file() for name in paths)
