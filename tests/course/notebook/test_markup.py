"""The limits on untrusted Markdown."""

import pytest

from slrtools.course.notebook.markup import render_markdown


@pytest.mark.parametrize(
    "source",
    [
        "<div>" * 200_000,
        "<div>" * 15_000,
        "$" + "{" * 40_000 + "x" + "}" * 40_000 + "$",
        "$" + "\\sqrt" * 15_000 + " x$",
        "$" + "x^{" * 20_000 + "$",
        "$\\def\\a{" + "\\sqrt" * 300 + "\\a}\\a$",
        "[" * 20_000,
        "> " * 40_000,
    ],
    ids=range(8),
)
def test_render_markdown_bounds_output_of_deeply_nested_source(source):
    assert len(render_markdown(source)) < 1_000_000
