"""Sanitizing removes scripts and requests from a notebook, and preserves other content."""

import base64
import copy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from slrtools.course.notebook.markup import render_markdown
from slrtools.course.notebook.sanitization import sanitize_notebook
from tests.support.payloads import PNG_BASE64, build_cell_payloads


def sanitize_cells(*cells):
    notebook = new_notebook(cells=list(cells))
    sanitize_notebook(notebook)
    nbformat.validate(notebook)
    return notebook


def test_markdown_without_active_markup_is_unchanged():
    source = "The slope is **negative**, since $r < 0$.\n\n- one\n- two"
    assert sanitize_cells(new_markdown_cell(source)).cells[0].source == source


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("So $a<b$ and $c>d$.", "<mi>a</mi><mo>&lt;</mo><mi>b</mi>"),
        ("$a<b \\iff \\operatorname{Var}(x) \\ne \\dots$", "⟺"),
        ("$$x<y$$", 'display="block"'),
        ("\\begin{align}a&<b\\\\c&=d\\end{align}", "<mtable"),
        ("Use `x<y` here", "<code>x&lt;y</code>"),
        ("```python\nif a<b:\n\n    pass\n```", "if a&lt;b:\n\n    pass"),
        ("b<sub>1</sub> costs $5 or $6", "b<sub>1</sub> costs $5 or $6"),
        ("[the book](https://example.org/a)", 'href="https://example.org/a"'),
        ("| a | b |\n|--|--|\n| 1<br>2 | 3 |", "<td>1<br>2</td>"),
        ("$\\notacommand<x$", "<code>\\notacommand&lt;x</code>"),
        (
            f"![pasted](data:image/png;base64,{PNG_BASE64})",
            f'src="data:image/png;base64,{PNG_BASE64}"',
        ),
    ],
)
def test_harmless_markdown_is_preserved(source, expected):
    assert expected in render_markdown(source)
    assert expected in render_markdown(sanitize_cells(new_markdown_cell(source)).cells[0].source)


def test_large_attachment_is_preserved():
    photo = base64.b64encode(bytes(2_000_000)).decode()
    cell = new_markdown_cell("![work](attachment:my%20work.png)")
    cell.attachments = {"my work.png": {"image/png": photo}}
    assert photo in render_markdown(sanitize_cells(cell).cells[0].source)


def test_plot_table_and_answer_outputs_are_preserved():
    answer = {"application/vnd.slrtools+json": {"question": "slope"}, "text/plain": "Recorded"}
    bundles = [
        {"image/png": PNG_BASE64},
        {"text/html": "<table><tr><td>1</td></tr></table>"},
        answer,
    ]
    outputs = [new_output("display_data", copy.deepcopy(bundle)) for bundle in bundles]
    plot, table, recorded = sanitize_cells(new_code_cell(outputs=outputs)).cells[0].outputs
    assert (plot.data, recorded.data) == (bundles[0], answer)
    assert "<td>1</td>" in table.data["text/html"]


@pytest.mark.slow
@pytest.mark.parametrize("is_sanitized", [False, True])
def test_sanitized_notebook_runs_no_script_in_unprotected_viewer(
    page, payload_server, payload_requests, is_sanitized
):
    """The unsanitized case shows that the payloads execute and that the test detects them."""
    from nbconvert import HTMLExporter

    notebook = new_notebook(cells=build_cell_payloads(payload_server.url))
    if is_sanitized:
        sanitize_notebook(notebook)
    html, _ = HTMLExporter(
        template_name="classic", template_file="base.html.j2"
    ).from_notebook_node(notebook)
    page.set_content(html)
    executed = page.evaluate("window.ran || []")
    link_count = page.locator("a[href^='javascript' i], a[href^='data' i]").count()
    if is_sanitized:
        assert (executed, payload_requests, link_count) == ([], [], 0)
    else:
        assert {"markdown", "html", "onerror", "markdown output"} <= set(executed)
        assert {"/markdown-image", "/filenames"} <= set(payload_requests)
        assert link_count
