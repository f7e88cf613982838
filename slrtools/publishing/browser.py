"""Loading of a built page in headless Chromium, for the PDF and for screenshots."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Error, Page, sync_playwright

from slrtools.errors import UserError

_EXECUTABLE_NAMES = ("chromium", "chromium-browser", "google-chrome")
_EXPAND_AND_LOAD_SCRIPT = """async () => {
    for (const details of document.querySelectorAll(".proof, .solution")) details.open = true;
    for (const image of document.images) image.loading = "eager";
    await Promise.all([...document.images].map(image => image.decode()));
    await document.fonts.ready;
}"""


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    """Launch the Chromium on ``PATH``, or Playwright's own if there is none."""
    executable_path = next(filter(None, map(shutil.which, _EXECUTABLE_NAMES)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=executable_path)
        except Error as error:
            raise UserError(
                "This needs Chromium. Install it, or run: python -m playwright install chromium"
            ) from error
        yield browser


@contextmanager
def open_page(html_path: Path) -> Iterator[Page]:
    """Open `html_path` with every image loaded and every proof and solution expanded."""
    with launch_chromium() as browser:
        page = browser.new_page()
        page.goto(html_path.resolve().as_uri(), timeout=0)
        page.evaluate(_EXPAND_AND_LOAD_SCRIPT)
        yield page
