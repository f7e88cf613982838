import pytest

from tests.support.book import SmallBook

pytestmark = pytest.mark.slow

# For each root, the pixels between its radicand and its own bottom and right edges.
MEASURE_MARGINS_SCRIPT = """roots => roots.flatMap(root => ["bottom", "right"].map(edge =>
    root.getBoundingClientRect()[edge]
    - Math.max(...[...root.children].map(child => child.getBoundingClientRect()[edge]))))"""


def test_radical_leaves_no_space_below_or_after_radicand(page, tmp_path):
    book = SmallBook(tmp_path)
    book.write_page("01-first", r"$\sqrt{S_{yy}}$, $\sqrt{3}$, $\sqrt{1 + k^2}$, $\sqrt{w_1^2}$")
    page.goto((book.build_site() / "book" / "01-first.html").as_uri())
    page.evaluate("document.fonts.ready")
    margins = page.locator("msqrt").evaluate_all(MEASURE_MARGINS_SCRIPT)
    assert len(margins) == 8 and max(margins) < 3
