"""``nbgrader export`` gives the scores that ``slr export`` gives."""

import csv

import pytest

from tests.support.nbgrader_commands import run_nbgrader

pytestmark = pytest.mark.slow


def test_export_applies_penalties_and_gives_unresolved_work_no_score(graded_quiz):
    result = run_nbgrader(graded_quiz.course, "export")
    assert result.returncode == 0, result.stderr
    with (graded_quiz.root / "grades.csv").open(encoding="utf-8") as sheet:
        rows = {row["student_id"]: row for row in csv.DictReader(sheet)}
    scores = {student: row["score"] for student, row in rows.items()}
    assert scores == {"ann": "5", "bob": "4.5", "cat": "", "dan": ""}
    assert (rows["bob"]["raw_score"], rows["bob"]["late_submission_penalty"]) == ("5", "0.5")
    assert (rows["cat"]["status"], rows["dan"]["status"]) == ("needs attention", "missing")


def test_export_does_not_replace_a_sheet_called_grades_csv(quiz):
    (quiz.root / "grades.csv").write_text("Student,ID", encoding="utf-8")
    assert "--to" in run_nbgrader(quiz.course, "export").stderr
    assert (quiz.root / "grades.csv").read_text(encoding="utf-8") == "Student,ID"


def test_export_writes_through_a_symbolic_link(quiz, tmp_path):
    (link := quiz.root / "grades.csv").symlink_to(tmp_path / "shared.csv")
    assert run_nbgrader(quiz.course, "export").returncode == 0
    assert link.is_symlink()
    assert (tmp_path / "shared.csv").read_text(encoding="utf-8").startswith("assignment,")
