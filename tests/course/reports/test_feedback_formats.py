"""The feedback notebook that a Canvas student receives: its content and its resubmission."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup

from slrtools.course.diagnostics import Code
from slrtools.course.notebook.model import read_notebooks
from slrtools.course.repair.selection import select_notebooks
from slrtools.course.reports.feedback_formats import render_notebook
from tests.support.html import parse_markdown
from tests.support.operations import write_feedback

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("student", ["ann", "bob"])
def test_notebook_has_every_word_of_the_page(feedback_course, student):
    html = write_feedback(feedback_course, "ps", student).html
    notebook = nbformat.reads(render_notebook(html).decode(), as_version=4)
    page = BeautifulSoup(html, "html.parser").main
    for formula in page.select("math"):
        formula.string = f"${formula['alttext']}$"
    rendered = parse_markdown("\n\n".join(cell.source for cell in notebook.cells))
    remaining_words = iter(re.findall(r"\w+", rendered.get_text(" ")))
    page_words = re.findall(r"\w+", page.get_text(" "))
    assert [word for word in page_words if word not in remaining_words] == []
    assert "SECRET" not in rendered.get_text()


@pytest.mark.parametrize("includes_homework", [False, True])
def test_resubmitted_feedback_is_not_selected_for_grading(
    feedback_course, tmp_path, includes_homework
):
    notebook = nbformat.reads(render_notebook(write_feedback(feedback_course, "ps", "ann").html), 4)
    # An editor may drop the metadata, and a student the first cell.
    notebook.metadata, notebook.cells = {}, notebook.cells[1:]
    nbformat.write(notebook, tmp_path / "ps.ipynb")
    files = {"ps.ipynb": tmp_path / "ps.ipynb"}
    if includes_homework:
        files["ps-1.ipynb"] = feedback_course.get_submitted_path("ann", "ps") / "ps.ipynb"
    selection = select_notebooks(files, read_notebooks(feedback_course.get_release_path("ps")), {})
    assert bool(selection.notebooks) == includes_homework
    rejection = Code.FILE_IS_FEEDBACK.create(file="ps.ipynb")
    assert selection.review_reasons == ([] if includes_homework else [rejection])
    assert (Code.FILE_NOT_USED.create(cause=rejection) in selection.repairs) == includes_homework
