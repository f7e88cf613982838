"""`slr start`, driven in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.jupyterlab import replace_cell_source

pytestmark = pytest.mark.slow

TIMEOUT_MS = 90_000
EXECUTION_COUNT_PATTERN = re.compile(r"\d")


def test_start_serves_book_and_notebook_marks_practice_answer(lab_url, page):
    assert lab_url.startswith("http://127.0.0.1:")
    request_urls = []
    page.context.on("request", lambda request: request_urls.append(request.url))
    page.context.set_default_timeout(TIMEOUT_MS)
    page.goto(lab_url)
    with page.expect_popup() as book_popup:
        page.get_by_role("link", name="Open the book").click()
    book_popup.value.get_by_role("heading", name="Where to start").wait_for()
    book_popup.value.close()

    page.get_by_role("link", name="03-least-squares.ipynb").click()
    notebook = page.locator(".jp-NotebookPanel:visible")
    notebook.get_by_role("heading", name="Least squares").wait_for()
    page.get_by_text("| Idle").wait_for()
    assert page.get_by_text(re.compile("^(Validate|Nbgrader)$")).count() == 0
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    last_cell = notebook.locator(".jp-CodeCell", has_text="metric_slope = ")
    expect(last_cell.locator(".jp-InputPrompt")).to_contain_text(
        EXECUTION_COUNT_PATTERN, timeout=TIMEOUT_MS
    )

    inverted_slope = "report_data.r * report_data.sx / report_data.sy"
    replace_cell_source(
        last_cell, f'metric_slope = report_practice.check("slope", {inverted_slope})'
    )
    page.keyboard.press("Control+Enter")
    expect(last_cell).to_contain_text("The ratio is upside down", timeout=TIMEOUT_MS)
    assert [url for url in request_urls if not url.startswith(("http://127.0.0.1:", "data:"))] == []
