"""The content of the built book."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from slrtools.marking.sections import SECTIONS
from tests.support.book import CHAPTER_NAMES, PAGE_NAMES, read_page_source

pytestmark = pytest.mark.slow


@cache
def parse_html(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def select_in_chapters(site_directory, selector):
    pages = [parse_html(site_directory / "book" / f"{name}.html") for name in CHAPTER_NAMES]
    return [element for page in pages for element in page.select(selector)]


def test_feedback_sections_exist_with_expected_headings(site_directory):
    for section in SECTIONS.values():
        target = parse_html(site_directory / "book" / f"{section.page}.html").find(id=section.label)
        assert target is not None, section
        heading = target.find_next(["h2", "h3"]).get_text()
        assert heading.strip("0123456789. ¶") == section.heading


def test_mpg_coefficients_are_computed_at_build_time(site_directory):
    equations = parse_html(site_directory / "book" / "03-least-squares.html").select(".equation")
    assert any("35.6977−3.5306⋅displ" in equation.get_text() for equation in equations)
    source = read_page_source("03-least-squares")
    assert "35.69" not in source and "3.53" not in source


def test_internal_links_and_images_resolve(site_directory):
    get_ids = cache(lambda path: {element["id"] for element in parse_html(path).select("[id]")})
    broken_links = []
    for page in site_directory.rglob("*.html"):
        for element in parse_html(page).select("[href], [src]"):
            url = urlsplit(element.get("href", element.get("src")))
            if url.scheme:
                continue
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            if not target.is_file() or (url.fragment and url.fragment not in get_ids(target)):
                broken_links.append((page.name, url.geturl()))
    assert broken_links == []


def test_book_meets_minimum_content_counts(site_directory):
    assert (
        len(select_in_chapters(site_directory, "figure"))
        == len(select_in_chapters(site_directory, "figure > figcaption"))
        >= 70
    )
    assert len(select_in_chapters(site_directory, "figure .slr-figure")) >= 8
    assert (
        len(select_in_chapters(site_directory, ".exercise + .solution"))
        == len(select_in_chapters(site_directory, ".exercise"))
        >= 110
    )
    alt_texts = [image["alt"] for image in select_in_chapters(site_directory, "figure > img")]
    alt_texts += [
        figure["aria-label"] for figure in select_in_chapters(site_directory, ".interactive-figure")
    ]
    assert len(alt_texts) == len(select_in_chapters(site_directory, "figure"))
    assert [text for text in alt_texts if len(text) < 30] == []


@pytest.mark.parametrize("name", CHAPTER_NAMES)
def test_chapter_meets_minimum_content_counts(site_directory, name):
    page = parse_html(site_directory / "book" / f"{name}.html")
    body_selector = "article p:not(:is(#check-yourself, #exercises, .cell) *)"
    assert (
        sum(len(paragraph.get_text().split()) for paragraph in page.select(body_selector)) >= 2000
    )
    assert len(page.select(".quiz fieldset")) >= 5
    assert len(page.select(".exercise")) >= 10
    assert page.select(".solution .slr-right")


def test_plots_do_not_exceed_maximum_width(site_directory):
    # When 630 pixels are scaled to 380, a 10-point tick label is still over 8 pixels high.
    assert [
        image["alt"]
        for image in select_in_chapters(site_directory, "figure > img")
        if int(image["width"]) > 630
    ] == []


def test_appendix_figure_numbers_start_at_one(site_directory):
    first_number = parse_html(site_directory / "book" / "refresher.html").select_one(
        "figcaption .caption-number"
    )
    assert first_number.get_text().split() == ["Figure", "1"]


def test_api_reference_omits_named_tuple_field_aliases(site_directory):
    assert "Alias for field" not in parse_html(site_directory / "book" / "api.html").get_text()


def test_site_contains_only_toc_pages(site_directory):
    pages = {f"book/{name}" for name in PAGE_NAMES}
    published = {
        path.relative_to(site_directory).with_suffix("").as_posix()
        for path in site_directory.rglob("*")
        if path.is_file() and not {"_images", "_static"} & set(path.parts)
    }
    assert published - pages == {
        ".buildinfo", ".nojekyll", "index", "objects", "search", "searchindex",
    }  # fmt: skip


@pytest.mark.parametrize("name", CHAPTER_NAMES)
def test_notebook_is_valid_and_has_no_myst_syntax(site_directory, name):
    notebook = nbformat.read(site_directory / "book" / f"{name}.ipynb", as_version=4)
    nbformat.validate(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    myst_pattern = r"\{\w+\}`|^:::|```\{|^\([\w-]+\)=|\$\$ \(|^:\w+:|- \[[ x]\]"
    assert re.findall(myst_pattern, prose, flags=re.MULTILINE) == []
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    assert ".check(" in code and "fresh=True" in code
