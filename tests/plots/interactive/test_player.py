"""The interactive figures in a browser, operated by keyboard, mouse and touch."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from slrtools.plots import interactive
from tests.support.interactive_figures import (
    FIGURE_ARGUMENTS,
    TEN_POINT_FIT,
    get_figure,
    get_message,
    get_readouts,
)

pytestmark = pytest.mark.slow

# Operates every control of each figure, and summarizes a snapshot taken after each action.
EXERCISE_CONTROLS = """hosts => hosts.map(({ shadowRoot: root }) => {
  const takeSnapshot = () => ({
    height: root.host.offsetHeight,
    svg: root.querySelector(".panels").innerHTML,
    text: root.querySelector(".figure").innerText,
  });
  const snapshots = [takeSnapshot()];
  const runAction = (action) => {
    action();
    const snapshot = takeSnapshot();
    snapshots.push({ ...snapshot, changed: snapshot.svg !== snapshots.at(-1).svg });
  };
  for (const input of root.querySelectorAll("[type=range]"))
    for (const value of input.value === "0" ? [input.max, 0] : [0, input.max])
      runAction(() => ((input.value = value), input.dispatchEvent(new Event("input"))));
  for (const input of root.querySelectorAll("[type=radio]:not(:checked), .buttons button"))
    runAction(() => input.click());
  runAction(() => root.querySelector(".heading button").click());
  const [first, last] = [snapshots[0], snapshots.at(-1)];
  return {
    heights: [...new Set(snapshots.map((s) => s.height))],
    unchangedCount: snapshots.slice(0, -1).filter((s) => s.changed === false).length,
    hasInvalidNumber: snapshots.some((s) => /NaN|Infinity|null/.test(s.svg + s.text)),
    isReset: first.svg === last.svg && first.text === last.text,
  };
})"""


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize(("width", "theme"), [(768, "light"), (390, "dark")])
def test_page_of_figures_is_accessible_and_has_no_layout_shift(open_figures, width, theme):
    page = open_figures(*map(get_figure, FIGURE_ARGUMENTS), width=width, theme=theme)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    count_layout_shifts = """() => new Promise(resolve =>
      requestAnimationFrame(() => requestAnimationFrame(() => {
        const observer = new PerformanceObserver(() => {});
        observer.observe({type: "layout-shift", buffered: true});
        resolve(observer.takeRecords().length);
    })))"""
    assert page.evaluate(count_layout_shifts) == 0
    assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []

    summaries = page.locator(".slr-figure").evaluate_all(EXERCISE_CONTROLS)
    for name, summary in zip(FIGURE_ARGUMENTS, summaries, strict=True):
        assert len(summary.pop("heights")) == 1, name
        assert summary == {"unchangedCount": 0, "hasInvalidNumber": False, "isReset": True}, name


def test_keyboard_input_updates_figure_and_live_region(open_figures):
    page = open_figures(get_figure("bernoulli_likelihood"), reduced_motion="no-preference")
    expect(page.get_by_role("group", name="Which θ")).to_have_accessible_description(
        get_figure("bernoulli_likelihood").scene.prompt
    )
    page.evaluate("void (document.onkeydown = (event) => { window.lastKey = event.key })")
    for key in "Tab", "Tab", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    assert page.evaluate("lastKey") == "Tab"  # Sphinx can navigate on an arrow key.
    expect(page.get_by_role("slider", name="Chance of success")).to_have_attribute(
        "aria-valuetext", "0.47"
    )
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert get_readouts(page)["Log-likelihood ℓ"] == "−13.46"
    expect(page.get_by_role("status")).to_contain_text("This is the top")


def test_mouse_drag_changes_only_target_figure(open_figures):
    page = open_figures(get_figure("drag_a_point"), get_figure("drag_a_point"))
    first, second = page.locator(".slr-figure").all()
    x, y = get_center(first.locator(".handle"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 450, y + 20, steps=3)
    page.mouse.up()
    page.mouse.move(x, y)
    assert get_center(first.locator(".handle")) == pytest.approx((x - 450, y + 20), abs=3)
    assert "low leverage" in get_message(first)
    assert "high leverage" in get_message(second)


def test_touch_drag_moves_handle_without_scrolling(open_figures):
    page = open_figures(
        get_figure("fit_by_hand"), get_figure("bands"), width=390, has_touch=True, is_mobile=True
    )
    handle = page.locator(".handle").nth(1)
    x, y = get_center(handle)
    session = page.context.new_cdp_session(page)
    for event_type, y_offset in (
        ("touchStart", 0),
        ("touchMove", 30),
        ("touchMove", 60),
        ("touchEnd", None),
    ):
        points = [] if y_offset is None else [{"x": x, "y": y - y_offset}]
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
    assert get_center(handle) == pytest.approx((x, y - 60), abs=2)
    assert page.evaluate("scrollY") == 0


def test_squares_have_equal_sides_and_area_proportional_to_sum_of_squares(open_figures):
    page = open_figures(get_figure("fit_by_hand"), width=500)
    squares = page.locator(".plot svg svg g").first.locator("path")
    area_ratios = []
    for _ in range(2):
        sides = squares.evaluate_all("all => all.map(s => [s.getBBox().width, s.getBBox().height])")
        assert [w for w, _ in sides] == pytest.approx([h for _, h in sides], abs=0.2)
        area_ratios.append(
            sum(w * h for w, h in sides) / float(get_readouts(page)["Sum of squares"])
        )
        page.get_by_role("button", name="Show the best line").click()
    assert area_ratios[0] == pytest.approx(area_ratios[1], rel=0.01)


def test_playback_stops_at_last_sample(open_figures):
    page = open_figures(get_figure("repeated_samples"))
    slider = page.get_by_role("slider", name="Samples drawn")
    slider.fill("96")
    page.get_by_role("button", name="Keep drawing").click()
    expect(slider).to_have_attribute("aria-valuetext", "100")
    expect(page.get_by_role("button", name="Keep drawing")).to_be_visible()


@pytest.mark.parametrize(
    "dark_theme_script",
    [
        "document.documentElement.dataset.theme = 'dark'",
        "document.body.dataset.jpThemeLight = false",
    ],
)
def test_background_follows_page_theme(open_figures, dark_theme_script):
    page = open_figures(get_figure("fit_by_hand"))
    expect(page.locator(".figure")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.evaluate(dark_theme_script)
    expect(page.locator(".figure")).to_have_css("background-color", "rgb(25, 30, 37)")


def test_static_image_is_visible_only_in_print_or_without_javascript(open_figures):
    figure = get_figure("bands")
    page = open_figures(figure)
    expect(page.locator("img")).to_be_hidden()
    page.emulate_media(media="print")
    expect(page.locator(".figure")).to_be_hidden()
    for static_page in page, open_figures(figure, java_script_enabled=False):
        expect(static_page.get_by_alt_text(figure.scene.description)).to_be_visible()
        expect(static_page.get_by_text("Mean response: 14.78 to 16.72")).to_be_visible()
        expect(static_page.get_by_text("Run this cell")).to_be_hidden()


def test_markup_in_label_is_displayed_as_text(open_figures):
    label = r"""</script><b>"cost"</b> {in} $\ or $ <!--"""
    page = open_figures(
        interactive.fit_by_hand(TEN_POINT_FIT, x_label=label, y_label=label, description=label)
    )
    assert page.locator(".x-label").inner_text() == label
    assert page.locator("img").get_attribute("alt") == label
    assert page.locator("b").count() == 0
