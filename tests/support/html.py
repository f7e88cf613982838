"""Parse and check the HTML of feedback pages and class reports."""

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from slrtools.course.reports.class_report import write_report
from tests.support.operations import load_resolver, write_feedback

# VS Code's notebooks use markdown-it, of which this parser is the Python port.
_MARKDOWN_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def get_text(element):
    return " ".join(element.get_text().split())


def read_html(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def parse_markdown(source):
    return BeautifulSoup(_MARKDOWN_PARSER.render(source), "html.parser")


def render_feedback(course, homework, student):
    return read_html(write_feedback(course, homework, student).path)


def render_report(course, homework):
    write_report(load_resolver(course, homework), path := course.root / "report.html")
    return read_html(path)


def assert_accessible_on_mobile(page, path):
    """Assert no horizontal scrolling, request or axe violation, in both colour schemes."""
    from axe_playwright_python.sync_playwright import Axe

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert page.locator("script").count() == 0
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
