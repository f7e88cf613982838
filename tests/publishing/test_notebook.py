import json

import pytest

from tests.support.book import format_code_cell, format_plot_cell

pytestmark = pytest.mark.slow


def test_notebook_has_site_numbering_and_no_executable_solution(small_book):
    small_book.write_page("01-first", "(far)=\n## Far away")
    small_book.write_page(
        "02-second",
        "See {eq}`eq-a`, {numref}`fig-a`, {numref}`ex-a` and {ref}`far`.\n\n$$\na\n$$ (eq-a)\n\n"
        f"{format_plot_cell(':label: fig-a')}\n"
        f":::{{exercise}} Add\n:label: ex-a\n{format_code_cell('total = ...')}:::\n\n"
        f":::{{solution}}\n{format_code_cell('total = 2')}:::",
    )
    small_book.build_site()
    assert 'href="#fig-a">Figure\xa02.1</a>' in small_book.read_output("02-second.html")
    cells = json.loads(small_book.read_output("02-second.ipynb"))["cells"]
    prose = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    prose = prose.replace("\xa0", " ")
    assert "See (2.1), Figure 2.1, Exercise 2.1 and [Far away](01-first.ipynb#Far-away)." in prose
    assert "\\tag{2.1}" in prose and "**Figure 2.1** A." in prose
    assert "total = 2" in prose
    assert [cell["source"] for cell in cells if cell["cell_type"] == "code"][-1] == "total = ..."
