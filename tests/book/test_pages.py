"""Every page of the built book, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.book import PAGE_NAMES

pytestmark = pytest.mark.slow

PAGE_PATHS = [f"book/{name}.html" for name in PAGE_NAMES] + ["search.html"]
PHONE_VIEWPORT = {"width": 390, "height": 800}
DESKTOP_VIEWPORT = {"width": 1400, "height": 900}
EXPAND_SCRIPT = (
    "for (const details of document.querySelectorAll('.proof, .solution')) details.open = true"
)
WAIT_TWO_FRAMES_SCRIPT = (
    "new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)))"
)
# Axe's run time grows with the number of elements, and it has no rule for those inside a formula.
FLATTEN_MATHS_SCRIPT = """() => {
    const formulas = [...document.querySelectorAll("math")].map(math => [math, math.clientWidth]);
    for (const [math, width] of formulas) math.innerHTML = `<mspace width="${width}px"/>`;
}"""
# A wide table may scroll, but a formula or a line of code must not overflow.
FIND_OVERFLOW_SCRIPT = """[...document.querySelectorAll(".formula, .highlight pre")]
    .filter(element => element.scrollWidth > element.clientWidth + 4)
    .map(element => element.textContent)"""
MEASURE_LAYOUT_SHIFT_SCRIPT = """() => {
    const observer = new PerformanceObserver(() => {});
    observer.observe({type: "layout-shift", buffered: true});
    return observer.takeRecords().reduce((total, shift) => total + shift.value, 0);
}"""


def find_serious_violations(page, **options):
    results = Axe().run(page, options={"resultTypes": ["violations"], **options})
    return [
        (violation["id"], node["html"][:120], node["failureSummary"])
        for violation in results.response["violations"]
        for node in violation["nodes"]
        if violation["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("path", PAGE_PATHS)
def test_page_has_no_layout_or_accessibility_error_on_phone_or_in_dark_mode(page, site_url, path):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on(
        "request",
        lambda request: request.url.startswith((site_url, "data:")) or errors.append(request.url),
    )
    page.set_viewport_size(PHONE_VIEWPORT)
    page.goto(site_url + path)
    page.evaluate(WAIT_TWO_FRAMES_SCRIPT)
    assert page.evaluate(MEASURE_LAYOUT_SHIFT_SCRIPT) < 0.02

    page.evaluate(EXPAND_SCRIPT)
    page.evaluate(WAIT_TWO_FRAMES_SCRIPT)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]
    assert page.evaluate(FIND_OVERFLOW_SCRIPT) == []
    page.evaluate(FLATTEN_MATHS_SCRIPT)
    assert find_serious_violations(page) == []

    page.emulate_media(color_scheme="dark")
    page.set_viewport_size(DESKTOP_VIEWPORT)
    page.wait_for_function("document.documentElement.dataset.theme == 'dark'")
    page.wait_for_function("document.getAnimations().length == 0")
    assert find_serious_violations(page, runOnly=["color-contrast"]) == []
    assert errors == []


def test_search_links_to_matching_section(page, site_url):
    page.goto(site_url)
    page.get_by_role("textbox", name="Search").fill("normal equations")
    page.keyboard.press("Enter")
    page.locator("#search-results a[href*='03-least-squares.html#']").first.click()
    page.wait_for_url("**/03-least-squares.html*")


def test_search_ranks_definition_of_term_first(page, site_url):
    page.goto(site_url + "search.html?q=Cook's distance")
    page.get_by_text("Search finished").wait_for()
    first_result = page.locator("#search-results li a").first
    assert first_result.get_attribute("href").endswith("09-cautions.html#influence")
    assert "s" not in page.locator(".highlighted").all_inner_texts()


def test_quiz_and_solution_respond_to_keyboard(page, site_url):
    page.goto(site_url + "book/03-least-squares.html")
    question = page.locator(".quiz fieldset").nth(1)
    visible_feedback = question.locator(".reason:visible")
    assert visible_feedback.count() == 0
    question.get_by_role("radio").first.press("Space")
    assert visible_feedback.inner_text().startswith("Yes.")
    page.keyboard.press("ArrowDown")
    assert visible_feedback.inner_text().startswith("Not quite.")

    solution = page.locator(".solution").first
    assert not solution.locator("p").first.is_visible()
    solution.locator("summary").press("Enter")
    assert solution.locator("p").first.is_visible()


def test_page_loads_only_embedded_maths_font(page, site_url):
    page.goto(site_url + "book/03-least-squares.html")
    fonts = page.evaluate(
        "document.fonts.ready.then(fonts => [...fonts].map(font => font.family + font.status))"
    )
    assert [font.replace('"', "") for font in fonts] == ["Book Mathsloaded"]
