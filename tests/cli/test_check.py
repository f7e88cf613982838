"""``slr check``."""

import pytest
from click.testing import CliRunner

from slrtools.cli import main
from tests.support.courses import build_solution

pytestmark = pytest.mark.slow


def test_check_names_questions_by_their_headings(keyed_course, tmp_path):
    path = tmp_path / "mine.ipynb"
    wrong = {"derivative-answer": "derivative = '7*y'"}
    path.write_bytes(build_solution(keyed_course, "ann", **wrong).encode())
    result = CliRunner().invoke(main, ["check", str(path), "--course", str(keyed_course.root)])
    assert result.output.startswith("✓ Question 1: 2/2.")
    assert "✗ Question 2: 0/3. Not right.\n  Read Chapter 3" in result.output
    assert "Question 16: left for a person" in result.output
