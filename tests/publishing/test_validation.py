import pytest

from slrtools.errors import UserError
from tests.support.book import format_code_cell

pytestmark = pytest.mark.slow

PRACTICE_CODE = """\
from slrtools.marking import Number, Practice
practice = Practice(lambda rng: {"x": 2})
practice.key("double")(lambda data: Number(2 * data.x, decimals=1))
data = practice.data()"""
INVALID_SOURCE_BY_MESSAGE = {
    "Cannot typeset": "$\\nonsense$",
    "needs both :caption: and :alt:": format_code_cell(
        "import pylab\npylab.plot([1])", ":caption: A."
    ),
    "no option or tag “hide”": format_code_cell("1", ":tags: [hide]"),
    "needs a solution": ":::{exercise} Unsolved\nWhy?\n:::",
    "with one ticked": ":::{quiz}\n1. Why?\n- [ ] A\n> No.\n- [ ] B\n> No.\n:::",
    "undefined label": "{ref}`nowhere`",
    "cannot show {term}": "{term}`slope`",
    "not marked right": format_code_cell(PRACTICE_CODE)
    + ":::{solution}\n"
    + format_code_cell("practice.check('double', 5)")
    + ":::",
}


def test_invalid_source_fails_repeated_builds_with_every_message(small_book, capsys):
    small_book.write_page("01-first", "\n\n".join(INVALID_SOURCE_BY_MESSAGE.values()))
    small_book.write_page("02-second", format_code_cell("import numpy\nnumpy.log(-1)"))
    for _ in range(2):
        with pytest.raises(UserError, match="did not build"):
            small_book.build_site()
        stderr = capsys.readouterr().err
        assert [message for message in INVALID_SOURCE_BY_MESSAGE if message not in stderr] == []
        assert "02-second.md:3" in stderr and "RuntimeWarning" in stderr
