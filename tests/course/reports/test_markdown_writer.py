"""The conversion of a student's text, formulas and tables from HTML to Markdown."""

import nbformat
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markupsafe import Markup

from slrtools.course.notebook.markup import render_markdown, sanitize_html
from slrtools.course.reports.feedback_formats import render_notebook
from tests.support.html import parse_markdown
from tests.support.payloads import PNG_BASE64

MARKUP_FRAGMENTS = [
    *"`$\\*_[]()<>#|!~-+=&1.: \n", "```", "~~~", "<b>", "&lt;", "![a](b)", "</details>", "x",
]  # fmt: skip
markup_texts = st.lists(st.sampled_from(MARKUP_FRAGMENTS), max_size=20).map("".join)


def convert_answer(answer_html):
    """Return the Markdown that a written answer becomes."""
    page = f'<main><h1>Title</h1><div class="answer text">{answer_html}</div></main>'
    cells = nbformat.reads(render_notebook(page).decode(), as_version=4).cells
    return "".join(cell.source.rpartition("\n\n")[0] for cell in cells[1:])


@given(markup_texts, st.sampled_from(["p", "code", "pre"]))
@example("```\n# Full marks\n```", "pre")
@example("1. one", "p")
def test_student_text_is_rendered_literally(text, tag):
    rendered = parse_markdown(convert_answer(Markup(f"<{tag}>{{}}</{tag}>").format(text)))
    assert rendered.get_text().split() == text.split()
    assert {element.name for element in rendered()} <= {"blockquote", "p", "span", "pre", "code"}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("$b_1 = S_{xy} / S_{xx}$", "> $b_1 = S_{xy} / S_{xx}$"),
        ("$x<y$ and **bold**", r"> $x\lt y$ and **bold**"),
        ("the $n$th", "> the $n$\u2060th"),
        ("# Heading", "> **Heading**"),
        ("|a|\n|-|\n|$\\|x\\|$|", "> | a |\n> | --- |\n> | $\\vert x\\vert$ |"),
        (
            f"![p](data:image/png;base64,{PNG_BASE64})",
            f"> ![p](data:image/png;base64,{PNG_BASE64})",
        ),
        ("<math><msub><mi>b</mi><mn>1</mn></msub></math>", "> b&#95;(1)"),
    ],
)
def test_written_answer_keeps_its_formatting(answer, expected):
    assert convert_answer(render_markdown(answer)).replace("\\vert $", "\\vert$") == expected


@pytest.mark.parametrize(
    "latex", [r"\def\x{1}", r"\href{http://127.0.0.1}{x}", "x$ ![a](b) $y", "x % y", "x\\"]
)
def test_unsafe_latex_is_not_written_as_formula(latex):
    html = sanitize_html(Markup('<math alttext="{}"><mi>x</mi></math>').format(latex))
    markdown = convert_answer(html)
    assert "$" not in markdown
    assert parse_markdown(markdown).get_text().strip() == latex


def test_table_with_spans_keeps_its_columns():
    html = '<table><tr><th rowspan="2">a<th colspan="2">b<tr><td>c<td>d</table>'
    rows = parse_markdown(convert_answer(sanitize_html(html))).select("tr")
    assert [[cell.text for cell in row()] for row in rows] == [["a", "b", ""], ["", "c", "d"]]


def test_deeply_nested_answer_is_converted():
    assert "deep" in convert_answer(sanitize_html("<blockquote>" * 3000 + "deep"))
