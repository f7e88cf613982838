"""The values that player/values.js and player/formulas.js compute, against those of Python."""

import re
from importlib.resources import files

import numpy as np
import pytest

import slrtools as slr
from slrtools.plots import interactive
from tests.support.interactive_figures import (
    FIGURE_ARGUMENTS,
    MPG_FIT,
    STACKLOSS_FIT,
    TEN_POINT_FIT,
    get_figure,
    sample_states,
)

pytestmark = pytest.mark.slow

NILE_FIT = slr.fit("volume ~ year", data=slr.datasets.load("nile"))
NUMBER = re.compile(r"−?\d[\d,]*\.?\d*")


@pytest.fixture(scope="module")
def evaluate_in_browser(browser):
    """A function that evaluates a JavaScript `expression` for each control state of a figure.

    The scene comes from the figure's HTML. The expression can use `scene` and `evaluate`.
    """
    page = browser.new_page()
    for name in "values.js", "formulas.js":
        script = files(interactive) / "player" / name
        page.add_script_tag(content=script.read_text(encoding="utf-8"))

    def evaluate_expression(figure, states, expression):
        scene = re.search(r'parentElement, (\{.*\}), ":host', figure.html)[1]
        return page.evaluate(
            f"states => {{ const scene = {scene};"
            "return states.map(state => createEvaluator(scene, state))"
            f".map(evaluate => {expression}) }}",
            states,
        )

    yield evaluate_expression
    page.close()


@pytest.mark.parametrize("name", ["fit_by_hand", "drag_a_point", "likelihood"])
@pytest.mark.parametrize("fit", [TEN_POINT_FIT, MPG_FIT, NILE_FIT], ids=["ten", "mpg", "nile"])
def test_browser_formula_matches_reference(evaluate_in_browser, name, fit):
    figure = getattr(interactive, name)(fit)
    states = sample_states(figure.scene, 15)
    references = [figure.scene.formula.reference(state) for state in states]
    results = evaluate_in_browser(figure, states, f"{list(references[0])}.map(evaluate)")
    for reference, result in zip(references, results, strict=True):
        for (key, expected), actual in zip(reference.items(), result, strict=True):
            np.testing.assert_allclose(actual, expected, rtol=1e-8, atol=1e-9, err_msg=key)


@pytest.mark.parametrize("name", FIGURE_ARGUMENTS)
def test_browser_message_and_readouts_match_python(evaluate_in_browser, name):
    scene = get_figure(name).scene
    states = sample_states(scene, 40)
    expression = "[scene.message, ...scene.readouts.map(r => r.text)].map(evaluate).join(' | ')"
    results = evaluate_in_browser(get_figure(name), states, expression)
    texts = [scene.message, *(readout.text for readout in scene.readouts)]
    for state, actual_text in zip(states, results, strict=True):
        expected_text = " | ".join(map(scene.create_evaluator(**state), texts))
        assert NUMBER.sub("#", actual_text) == NUMBER.sub("#", expected_text)
        pairs = zip(NUMBER.findall(expected_text), NUMBER.findall(actual_text), strict=True)
        for expected, actual in pairs:
            # A tie can be rounded in either direction.
            last_digit_unit = 10.0 ** -len(expected.partition(".")[2])
            assert abs(parse_number(expected) - parse_number(actual)) <= 1.01 * last_digit_unit


@pytest.mark.parametrize("name", FIGURE_ARGUMENTS)
def test_frame_rounding_error_is_under_one_pixel(evaluate_in_browser, name):
    scene = get_figure(name).scene
    states = sample_states(scene, 3)
    expression = "scene.panels.map(p => p.elements.map(e => [evaluate(e.x), evaluate(e.y)]))"
    results = evaluate_in_browser(get_figure(name), states, expression)
    for state, result in zip(states, results, strict=True):
        evaluate = scene.create_evaluator(**state)
        for panel, coordinates in zip(scene.panels, result, strict=True):
            pixel_width, pixel_height = (
                (evaluate(axis.high) - evaluate(axis.low)) / 700
                for axis in (panel.x_axis, panel.y_axis)
            )
            for element, (x, y) in zip(panel.elements, coordinates, strict=True):
                np.testing.assert_allclose(x, evaluate(element.x), rtol=0, atol=pixel_width)
                np.testing.assert_allclose(y, evaluate(element.y), rtol=0, atol=pixel_height)


def test_every_browser_formula_is_used_by_a_tested_figure(evaluate_in_browser):
    scenes = [get_figure(name).scene for name in FIGURE_ARGUMENTS]
    used = {scene.formula.name for scene in scenes if scene.formula}
    figure = interactive.fit_by_hand(STACKLOSS_FIT)
    states = sample_states(figure.scene, 0)
    defined = evaluate_in_browser(figure, states, "Object.keys(formulas)")[0]
    assert set(defined) == used


def parse_number(text):
    return float(text.replace("−", "-").replace(",", ""))
