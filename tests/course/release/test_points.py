"""The points in the headings of a release."""

import nbformat
import pytest

from tests.support.author_guide import build_guide_notebook, release_and_read
from tests.support.courses import build_cell

pytestmark = pytest.mark.slow


def test_release_sets_heading_points_to_section_total(tmp_path):
    notebook = build_guide_notebook()
    notebook.cells[3].source = f"## Part A (9 marks)\n\n{notebook.cells[3].source}"
    notebook.cells[5].metadata.nbgrader.points = 5
    notebook.cells += [
        build_cell("markdown", "### Question 2 (4 points)\n\n```\n# A comment (7 points)\n```"),
        build_cell("markdown", "Because.", "why", grade=True, solution=True, points=1),
    ]
    cells = nbformat.reads(release_and_read(tmp_path, notebook), 4).cells
    headings = [line for node in cells[3::3] for line in node.source.split("\n") if "#" in line]
    assert headings == [
        "## Part A (6 marks)",
        "### Question 1. Half an hour more (5 points)",
        "### Question 2 (1 point)",
        "# A comment (7 points)",
    ]
