import pytest

from tests.support.book import SmallBook


@pytest.fixture
def small_book(tmp_path, monkeypatch):
    """A SmallBook whose in-process builds omit the maths font, which is slow to subset."""
    monkeypatch.setattr("slrtools.publishing.font.build_font_stylesheet", str)
    return SmallBook(tmp_path)
