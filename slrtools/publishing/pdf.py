"""Concatenation of the site's pages into one document, which Chromium prints to PDF."""

import io
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, PackageLoader
from playwright.sync_api import Page
from pypdf import PdfReader

from slrtools.publishing.browser import open_page
from slrtools.publishing.site import read_page_names

# The width of A4 minus the page margins in book.css, in CSS pixels.
TEXT_WIDTH_PIXELS = 642
_SHRINK_TO_FIT_SCRIPT = """() => {
    for (const container of document.querySelectorAll(".formula, .output, .table-wrapper")) {
        const scale = container.clientWidth / container.scrollWidth;
        if (scale < 1) for (const child of container.children) child.style.zoom = 0.98 * scale;
    }
}"""
_SET_PAGE_NUMBERS_SCRIPT = """pageNumbers => {
    for (const link of document.querySelectorAll(".contents-page a"))
        link.lastChild.textContent = pageNumbers[link.hash.slice(1)];
}"""


class ContentsEntry(NamedTuple):
    level: int
    heading: str
    anchor: str


def write_pdf(source_directory: Path, html_directory: Path, pdf_path: Path) -> None:
    """Print the site in `html_directory` to `pdf_path`, in the order of ``_toc.yml``."""
    # In the pages' directory, so that their relative image URLs resolve.
    joined_path = html_directory / "book" / "print.html"
    html = join_pages(html_directory, read_page_names(source_directory))
    joined_path.write_text(html, encoding="utf-8")
    try:
        with open_page(joined_path) as page:
            apply_print_layout(page)
            # Page numbers are known only after printing, so print twice.
            page_numbers = _read_page_numbers(page.pdf(prefer_css_page_size=True))
            page.evaluate(_SET_PAGE_NUMBERS_SCRIPT, page_numbers)
            page.pdf(path=pdf_path, prefer_css_page_size=True, outline=True, tagged=True)
    finally:
        joined_path.unlink()


def apply_print_layout(page: Page) -> None:
    """Apply the print styles to `page`, and scale down content that exceeds the text width."""
    page.emulate_media(media="print")
    page.set_viewport_size({"width": TEXT_WIDTH_PIXELS, "height": 1000})
    page.evaluate(_SHRINK_TO_FIT_SCRIPT)


def join_pages(html_directory: Path, page_names: list[str]) -> str:
    """Return one HTML document with a cover, a table of contents and each of `page_names`."""
    pages = [
        BeautifulSoup((html_directory / "book" / f"{name}.html").read_bytes(), "html.parser")
        for name in page_names
    ]
    articles = [_extract_article(page, name) for page, name in zip(pages, page_names, strict=True)]
    contents = [
        ContentsEntry(int(heading.name[1]), heading.get_text(), str(section["id"]))
        for article in articles[1:]
        for section in article.select("section")
        for heading in section.select(":scope > :is(h1, h2)")
    ]
    environment = Environment(loader=PackageLoader("slrtools.publishing"), autoescape=True)
    return environment.get_template("print.html").render(
        title=articles[0].select("h1")[0].get_text(),
        styles=pages[0].select("head > :is(link[rel=stylesheet], style)"),
        contents=contents,
        articles=articles,
    )


def _extract_article(page: BeautifulSoup, page_name: str) -> Tag:
    """Return the ``<article>`` of `page`, with ids and internal links prefixed by page name."""
    article = page.select("article")[0]
    for element in article.select("script, .headerlink, .download, details.code"):
        element.decompose()
    _move_answers_to_end(page, article)
    for element in article.select("[id]"):
        element["id"] = f"{page_name}--{element['id']}"
    article["id"] = f"{page_name}--"
    for link in article.select("a[href]"):
        url = urlsplit(str(link["href"]))
        if not url.scheme:
            link["href"] = f"#{Path(url.path).stem or page_name}--{url.fragment}"
    return article


def _move_answers_to_end(page: BeautifulSoup, article: Tag) -> None:
    """Move quiz feedback and solutions to a last section, since a PDF cannot collapse them."""
    answers = []
    for number, question in enumerate(article.select(".quiz fieldset"), start=1):
        answer = page.new_tag("div", attrs={"class": "quiz-answer"})
        answer.append(page.new_tag("p", attrs={"class": "box-title"}, string=f"Question {number}"))
        answer.extend(feedback.extract() for feedback in question.select(".reason"))
        answers.append(answer)
    for solution in article.select(".exercise + .solution"):
        exercise = solution.find_previous_siblings(class_="exercise")[0]
        solution.select("summary")[0].string = exercise.select(".caption-number")[0].get_text()
        answers.append(solution)
    if answers:
        section = page.new_tag("section", id="answers")
        section.extend([page.new_tag("h2", string="Answers"), *answers])
        article.append(section)


def _read_page_numbers(pdf: bytes) -> dict[str, int]:
    """Return the one-based page number of each anchor in `pdf`."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        anchor.lstrip("/"): (reader.get_destination_page_number(destination) or 0) + 1
        for anchor, destination in reader.named_destinations.items()
    }
