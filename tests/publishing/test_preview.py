import pytest

from slrtools.errors import UserError
from slrtools.publishing.preview import build_page
from tests.support.book import format_code_cell


@pytest.mark.slow
def test_build_page_succeeds_when_another_page_fails(small_book, tmp_path):
    small_book.write_page("01-first", format_code_cell("1 / 0") + "(far)=\n## Far away")
    small_book.write_page("02-second", "Valid. See {ref}`far`.")
    html_path = build_page(small_book.root, "02", tmp_path / "output")
    assert "Valid." in html_path.read_text(encoding="utf-8")


def test_build_page_rejects_ambiguous_prefix(small_book, tmp_path):
    with pytest.raises(UserError, match="01-first, 02-second"):
        build_page(small_book.root, "0", tmp_path / "output")
