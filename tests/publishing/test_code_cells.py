import pandas as pd
import pytest
from bs4 import BeautifulSoup

from slrtools.errors import UserError
from slrtools.publishing.code_cells import typeset_table
from tests.support.book import format_code_cell


def test_typeset_table_gives_minus_signs_and_one_header_row():
    frame = pd.DataFrame({"q = -1": [-0.5, 2e-46]}, index=pd.Index([-2, 3], name="lag-1"))
    rows = BeautifulSoup(typeset_table(frame.to_html()), "html.parser").select("tr")
    assert [list(row.stripped_strings) for row in rows] == [
        ["lag-1", "q = −1"],
        ["−2", "−5.000000e-01"],
        ["3", "2.000000e-46"],
    ]


@pytest.mark.slow
def test_indented_or_included_code_cell_fails_build_with_message(small_book, capsys):
    small_book.write_page("01-first", "- Item\n\n  ```{code-cell} python\n  1\n  ```")
    small_book.write_page("02-second", "```{include} cell.txt\n```")
    (small_book.root / "book" / "cell.txt").write_text(format_code_cell("1"))
    with pytest.raises(UserError):
        small_book.build_site()
    assert capsys.readouterr().err.count("is indented or in an included file") == 2
