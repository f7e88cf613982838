import re
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from slrtools.publishing.pdf import TEXT_WIDTH_PIXELS, apply_print_layout, join_pages
from tests.support.book import PAGE_NAMES

pytestmark = pytest.mark.slow

FIND_CLIPPED_SCRIPT = """width => [...document.querySelectorAll("math, table, pre, img")]
    .filter(element => element.getBoundingClientRect().right > width + 1
        || (element.tagName == "PRE" && element.scrollWidth > element.clientWidth + 1))
    .map(element => element.textContent.slice(0, 60) || element.alt)"""


def test_print_layout_fits_all_content_in_text_width(page, site_directory, site_url):
    html = join_pages(site_directory, PAGE_NAMES)
    page.route("**/print.html", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.goto(site_url + "book/print.html")
    page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true")
    apply_print_layout(page)
    assert page.evaluate(FIND_CLIPPED_SCRIPT, TEXT_WIDTH_PIXELS) == []
    assert page.locator(".slr-figure img:visible").count() == page.locator(".slr-figure").count()


def test_join_pages_moves_answers_to_end_of_chapter(site_directory):
    chapter = BeautifulSoup(
        join_pages(site_directory, ["index", "03-least-squares"]), "html.parser"
    )
    answers = chapter.select("article > section")[-1]
    assert answers.select(".solution, .reason") == chapter.select(".solution, .reason")
    titles = [summary.get_text().split() for summary in answers.select(".solution > summary")]
    exercise_count = len(chapter.select(".exercise"))
    assert titles == [["Exercise", f"3.{index + 1}"] for index in range(exercise_count)] != []


def test_pdf_has_page_numbers_in_contents_and_no_clipped_text(small_book, chromium):
    small_book.write_page("01-first", f"```python\nx = [{'1000, ' * 60}'the end']\n```")
    long_sum = " + ".join(["1000"] * 40)
    small_book.write_page(
        "02-second", f"## Later\n\n:::{{proof}}\nExpanded.\n\n$$\n{long_sum} = 777\n$$\n:::"
    )
    subprocess.run(
        [sys.executable, "-m", "slrtools", "book", "--pdf"], cwd=small_book.root, check=True
    )
    page_texts = [
        page.extract_text() for page in PdfReader(small_book.root / "_build/book.pdf").pages
    ]
    page_number = int(re.search(r"Later\s*(\d+)", page_texts[1])[1])
    assert "Expanded." in page_texts[page_number - 1] and "777" in page_texts[page_number - 1]
    assert re.search(r"the\s+end", page_texts[page_number - 2])
