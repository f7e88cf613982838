"""The values in the interactive figures, against statsmodels, SciPy and exact arithmetic."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

import slrtools as slr
from slrtools.plots import interactive
from tests.support.interactive_figures import (
    FIGURE_ARGUMENTS,
    MPG_FIT,
    SAMPLE_X,
    STACKLOSS_FIT,
    TEN_POINT_FIT,
    get_figure,
    sample_states,
)


def fit_ols(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


def click_button(scene, label):
    """Return the evaluator for the state after a click on the button `label`."""
    return scene.create_evaluator(
        **next(button.updates for button in scene.buttons if button.label == label)
    )


def test_figure_arguments_cover_public_api():
    assert {*FIGURE_ARGUMENTS, "InteractiveFigure"} == set(interactive.__all__)


@pytest.mark.slow
@pytest.mark.parametrize("name", FIGURE_ARGUMENTS)
def test_figure_html_is_under_150_kb(name):
    assert len(get_figure(name).html.encode()) < 150_000


@pytest.mark.parametrize("name", FIGURE_ARGUMENTS)
def test_handles_stay_within_axis_limits(name):
    scene = get_figure(name).scene
    for state in sample_states(scene, 20):
        evaluate = scene.create_evaluator(**state)
        for panel in scene.panels:
            for handle in panel.handles:
                for axis, position in (panel.x_axis, handle.x), (panel.y_axis, handle.y):
                    assert evaluate(axis.low) <= evaluate(position) <= evaluate(axis.high)


def test_fit_by_hand_best_line_button_matches_statsmodels():
    scene, expected = get_figure("fit_by_hand").scene, fit_ols(TEN_POINT_FIT.x, TEN_POINT_FIT.y)
    evaluate = click_button(scene, "Show the best line")
    assert [evaluate("intercept"), evaluate("slope"), evaluate("ss")] == approx(
        [*expected.params, expected.ssr]
    )
    assert evaluate(scene.message).startswith("This is the least-squares line")


def test_fit_by_hand_hint_reduces_sum_of_squares():
    scene = get_figure("fit_by_hand").scene
    directions = {"raising": (1, 1), "lowering": (-1, -1), " anticlock": (-1, 1), " clock": (1, -1)}
    for state in sample_states(scene, 50):
        evaluate = scene.create_evaluator(**state)
        [(left, right)] = [
            direction for keyword, direction in directions.items() if keyword in evaluate("hint")
        ]
        evaluate_after_step = scene.create_evaluator(
            left=state["left"] + 1e-4 * left, right=state["right"] + 1e-4 * right
        )
        assert evaluate_after_step("ss") < evaluate("ss")


def test_drag_a_point_influence_matches_statsmodels():
    evaluate = get_figure("drag_a_point").scene.create_evaluator(point_x=90, point_y=10)
    expected = fit_ols(
        np.append(STACKLOSS_FIT.x, 90), np.append(STACKLOSS_FIT.y, 10)
    ).get_influence()
    assert evaluate("leverage") == approx(expected.hat_matrix_diag[-1])
    assert evaluate("studentized") == approx(expected.resid_studentized_external[-1])
    assert evaluate("cooks_distance") == approx(expected.cooks_distance[0][-1])


@pytest.mark.parametrize("fit", [TEN_POINT_FIT, STACKLOSS_FIT], ids=["ten", "stackloss"])
@pytest.mark.parametrize(
    ("button", "expected_phrases"),
    [
        ("Ordinary", ["low leverage", "no outlier", "hardly moves"]),
        ("Outlier", ["low leverage", "an outlier", "not by much"]),
        ("High leverage", ["high leverage", "no outlier", "hardly moves"]),
        ("Influential", ["high leverage", "influential"]),
    ],
)
def test_drag_a_point_message_matches_preset_button(fit, button, expected_phrases):
    scene = interactive.drag_a_point(fit).scene
    message = click_button(scene, button)(scene.message)
    assert [phrase for phrase in expected_phrases if phrase not in message] == []


@pytest.mark.parametrize(("size", "level", "alpha"), [(0, 0, 0.5), (4, 4, 0.01), (9, 3, 0.05)])
def test_bands_match_statsmodels_for_visible_subset(size, level, alpha):
    scene = get_figure("bands").scene
    evaluate = scene.create_evaluator(size=size, level=level)
    [points] = [element for element in scene.panels[0].elements if element.kind == "points"]
    n = evaluate(points.count)
    expected = fit_ols(points.x[:n], points.y[:n]).get_prediction([1, evaluate("x0")])
    assert [evaluate("mean_lower"), evaluate("mean_upper")] == approx(
        expected.conf_int(False, alpha)[0]
    )
    assert [evaluate("new_lower"), evaluate("new_upper")] == approx(
        expected.conf_int(True, alpha)[0]
    )
    assert sorted(zip(points.x, points.y, strict=True)) == sorted(
        zip(MPG_FIT.x, MPG_FIT.y, strict=True)
    )


def test_bands_message_warns_only_outside_data():
    scene = get_figure("bands").scene
    assert "outside" in scene.create_evaluator(x0=8)(scene.message)
    assert "outside" not in scene.create_evaluator(x0=4)(scene.message)


def test_repeated_samples_intervals_and_coverage_match_statsmodels():
    scene, covered_count = get_figure("repeated_samples").scene, 0
    for sample_count in range(1, 31):
        evaluate = scene.create_evaluator(sample_count=sample_count, level=1)
        lower, upper = fit_ols(SAMPLE_X, evaluate("y")).conf_int(0.2)[1]
        covered_count += lower <= 0.5 <= upper
        assert [evaluate("lower"), evaluate("upper"), evaluate("covered_count")] == approx(
            [lower, upper, covered_count]
        )
        assert evaluate("coverage_text") == ("covers" if lower <= 0.5 <= upper else "misses")
    assert 0 < covered_count < 30


def test_sum_of_squares_matches_statsmodels_for_scaled_data():
    scene = get_figure("sum_of_squares").scene
    assert scene.create_evaluator()("y") == approx(TEN_POINT_FIT.y)
    evaluate = scene.create_evaluator(trend=0.5, scatter=1.7)
    expected = fit_ols(TEN_POINT_FIT.x, evaluate("y"))
    assert evaluate("fitted") == approx(expected.fittedvalues)
    assert [evaluate("sst"), evaluate("ssr"), evaluate("ssres"), evaluate("r_squared")] == approx(
        [expected.centered_tss, expected.ess, expected.ssr, expected.rsquared]
    )
    assert scene.create_evaluator(trend=0, scatter=0)("r_squared_text") == "undefined"


def test_normal_curves_moments_and_interval_match_scipy():
    scene = get_figure("normal_curves").scene
    evaluate = scene.create_evaluator(intercept=3, slope=-0.25, sigma=2, x=8)
    assert [evaluate("mean"), evaluate("variance")] == approx([1, 4])
    assert [evaluate("low"), evaluate("high")] == approx(stats.norm(1, 2).interval(0.95))
    assert "slides down" in evaluate(scene.message)
    assert "says nothing" in scene.create_evaluator(slope=0)(scene.message)


def test_likelihood_maximum_button_matches_statsmodels():
    scene = get_figure("likelihood").scene
    evaluate = click_button(scene, "Show the maximum")
    expected = fit_ols(TEN_POINT_FIT.x, TEN_POINT_FIT.y)
    assert evaluate("log_likelihood") == approx(expected.llf)
    assert evaluate("sigma") ** 2 == approx(expected.ssr / 10)
    assert evaluate(scene.message).startswith("This is the maximum")


def test_bernoulli_likelihood_matches_scipy_and_has_maximum_at_sample_proportion():
    scene = get_figure("bernoulli_likelihood").scene
    assert scene.create_evaluator(theta=0.3)("probabilities") == approx(
        stats.binom.pmf(range(21), 20, 0.3)
    )
    evaluate = click_button(scene, "Show the maximum")
    assert [evaluate("theta"), evaluate("log_likelihood")] == approx([0.6, -13.4602333401851])


def test_conditional_distribution_accepts_string_x_values():
    frame = pd.DataFrame({"no": [0.1, 0.5, 0.4], "{yes}": [0.4, 0.3, 0.3]}, index=[-1, 0, 1])
    scene = interactive.conditional_distribution(slr.ConditionalTable(frame)).scene
    evaluate = scene.create_evaluator(column=1)
    assert [evaluate("mean"), evaluate("variance")] == approx([-0.1, 0.69])
    assert evaluate(scene.message).startswith("Given x = {yes}, ")


def test_line_failures_mean_coverage_is_robust_only_to_skewness():
    scene = get_figure("line_failures").scene
    unviolated = scene.create_evaluator(severity=0)
    assert [unviolated("mean_coverage"), unviolated("new_coverage")] == approx(
        [0.95, 0.95], abs=0.012
    )
    curved, correlated, skewed, heteroscedastic = (
        scene.create_evaluator(violation=i)("mean_coverage") for i in range(4)
    )
    assert max(curved, correlated, heteroscedastic) < 0.85 < 0.93 < skewed


@pytest.mark.parametrize("seed", [0, 1])
def test_line_failures_each_violation_is_detectable_in_its_plot(seed):
    scene = interactive.line_failures(seed).scene
    for sample in range(3):
        curved, correlated, skewed, heteroscedastic = (
            scene.create_evaluator(violation=i, sample=sample) for i in range(4)
        )
        assert np.polyfit(curved("fitted"), curved("residuals"), 2)[0] > 0.05
        assert sm.stats.durbin_watson(correlated("residuals")) < 1.2
        assert stats.shapiro(skewed("residuals")).pvalue < 0.01
        assert (
            stats.spearmanr(heteroscedastic("fitted"), abs(heteroscedastic("residuals"))).pvalue
            < 0.01
        )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: interactive.fit_by_hand([1, 2, 3]), "slr.fit"),
        (lambda: interactive.likelihood(slr.fit([1, 2, 3], [2, 4, 6])), "on a line"),
        (lambda: interactive.sum_of_squares(slr.fit([1, 2, 3], [5, 5, 5])), "on a line"),
        (lambda: interactive.bands(slr.fit([1, 2, 3], [2, 4, 5])), "7 to 2,000 points"),
        (lambda: interactive.drag_a_point(slr.fit(range(9999), np.sin(range(9999)))), "9,999"),
        (lambda: interactive.repeated_samples(SAMPLE_X, 0, 1, 1, 10**6), "fewer repetitions"),
        (lambda: interactive.normal_curves(sigma=0), "positive sigma"),
        (lambda: interactive.normal_curves(x_range=(5, 1)), "lowest, highest"),
        (lambda: interactive.bernoulli_likelihood(0, 20), "one success"),
        (lambda: interactive.conditional_distribution(pd.DataFrame()), "ConditionalTable"),
    ],
)
def test_invalid_input_raises_input_error_with_reason(call, message):
    with pytest.raises(slr.InputError, match=message):
        call()
