import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import slrtools as slr
from slrtools import plots
from tests.plots.artists import get_points, get_texts


def test_diagnostics_panels_match_statsmodels(mpg_fit, mpg_ols):
    standardized = mpg_ols.get_influence().resid_studentized_internal
    linear, independent, normal, equal = plots.diagnostics(mpg_fit)
    assert_allclose(get_points(linear), [mpg_ols.fittedvalues, mpg_ols.resid])
    assert_allclose(get_points(independent), [np.arange(1, 235), mpg_ols.resid])
    quantiles = stats.norm.ppf((np.arange(234) + 0.5) / 234)
    assert_allclose(get_points(normal), [quantiles, np.sort(standardized)])
    assert_allclose(get_points(equal), [mpg_ols.fittedvalues, abs(standardized)])
    assert "".join(ax.get_title()[0] for ax in linear.figure.axes) == "LINE"


def test_normal_qq_uses_blom_quantiles_for_small_sample(ten_point_fit):
    quantiles, _ = get_points(plots.normal_qq(ten_point_fit))
    assert_allclose(quantiles, stats.norm.ppf((np.arange(1, 11) - 0.375) / 10.25))


def test_studentized_residuals_against_x_match_statsmodels(mpg_fit, mpg_ols):
    ax = plots.residuals(mpg_fit, "x", kind="studentized")
    assert_allclose(get_points(ax), [mpg_fit.x, mpg_ols.get_influence().resid_studentized_external])


def test_residuals_trend_connects_bin_means():
    x = np.repeat([0, 1, 2], 12)
    ax = plots.residuals(slr.fit(x, 3 * (x - 1) ** 2 + np.tile([-1, 1], 18)), "x", trend=True)
    assert_allclose(ax.lines[-1].get_xydata(), [(0, 1), (1, -2), (2, 1)])


def test_influence_points_contours_and_label_match_statsmodels(mpg_fit, mpg_ols):
    expected = mpg_ols.get_influence()
    ax = plots.influence(mpg_fit, contours=[0.1])
    assert_allclose(get_points(ax), [expected.hat_matrix_diag, expected.resid_studentized_internal])
    h, r = ax.lines[1].get_data()
    assert_allclose(r**2 * h / (2 * (1 - h)), 0.1)
    distances = expected.cooks_distance[0]
    assert f"Row {distances.argmax()} (D = {distances.max():.2g})" in get_texts(ax)


def test_influence_label_does_not_round_distance_to_threshold():
    crime = slr.datasets.load("statecrime")
    ax = plots.influence(slr.fit("murder ~ poverty", data=crime), crime.state)
    assert "District of Columbia (D = 0.996)" in get_texts(ax)


@pytest.mark.filterwarnings("error")
def test_normal_qq_reports_count_of_undefined_residuals():
    ax = plots.normal_qq(slr.fit("y4 ~ x4", data=slr.datasets.load("anscombe")))
    assert get_texts(ax) == ["Undefined for 1 of 11 points"]


@pytest.mark.filterwarnings("error")
def test_diagnostics_accepts_two_dimensional_axes_array(ten_point_fit):
    _, grid = plt.subplots(2, 2)
    assert plots.diagnostics(ten_point_fit, axes=grid) == list(grid.flat)
