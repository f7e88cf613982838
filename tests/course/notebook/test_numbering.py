"""Every page and message refers to a question by the number in its heading."""

import shutil
from importlib.resources import files

import nbformat
import pytest
from msgspec.structs import replace

from slrtools.course.notebook.model import read_notebook
from slrtools.course.release.source import SourceNotebook
from tests.support.html import get_text, render_feedback, render_report
from tests.support.operations import load_state, read_result

pytestmark = pytest.mark.slow

HEADINGS = ("## Doubling", "## Explaining", "## Tidiness")


def replace_headings(path, replacements):
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        for old, new in replacements.items():
            cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (HEADINGS, ["1", "2", "3"]),
        (("### Question 1. A", "### Question 3. B", "### Question 5. C"), ["1", "3", "5"]),
        (("#### Problem 2", "#### Q4b: B", "#### **Exercise 7.1**"), ["2", "4b", "7.1"]),
        (("## 2. A", "## Aufgabe 4: B", "## 95% intervals"), ["2", "4", ""]),
        (("## Question 4\n\n### (a)", "### (b)", "## Question 6"), ["4", "4", "6"]),
    ],
)
def test_feedback_links_and_report_use_heading_numbers(feedback_course_copy, headings, expected):
    course = feedback_course_copy
    for directory in (course.get_source_path("ps"), course.get_autograded_path("ann", "ps")):
        replace_headings(directory / "ps.ipynb", dict(zip(HEADINGS, headings, strict=True)))
    # Grading again would only copy the new headings, so remove the fingerprint of the old notebook.
    result = replace(read_result(course, "ann", "ps"), notebooks=None)
    load_state(course, "ps").save_result("ann", result)
    links = render_feedback(course, "ps", "ann").select(".jumps a")
    assert [get_text(link)[:-1].strip() for link in links] == expected

    rows = render_report(course, "ps").select("tbody th")
    # The first question has two test cells, and so two rows.
    for row, number in zip(rows, [expected[0], *expected], strict=True):
        first_number = next(
            (word for word in get_text(row).split() if set(word) & set("1234567")), ""
        )
        assert first_number.strip("Q.:") == (number or "95%")


@pytest.mark.parametrize(
    ("heading", "expected"),
    [("Question 3b.", "Question 3b"), ("Problem 4:", "Problem 4"), ("5.", "Question 5")],
)
def test_carried_error_names_question_by_heading_number(tmp_path, heading, expected):
    path = tmp_path / "hw01.ipynb"
    shutil.copy(files("slrtools.demo") / "course" / "source" / "hw01" / "hw01.ipynb", path)
    replace_headings(path, {"Question 1.": heading})
    assert (
        SourceNotebook(path, read_notebook(path)).build_scheme("seed").get_title("slope")
        == expected
    )
