import numpy as np
import pytest
from numpy.testing import assert_allclose

from slrtools import plots
from tests.plots.artists import get_bars, get_points


def test_residual_bars_match_statsmodels(mpg_fit, mpg_ols):
    _, start, end = get_bars(plots.residual_bars(mpg_fit))
    assert_allclose([start, end - start], [mpg_ols.fittedvalues, mpg_ols.resid])


def test_sum_of_squares_curve_matches_direct_summation(ten_point_fit):
    slopes, sums = plots.sum_of_squares_curve(ten_point_fit).lines[0].get_data()
    x, y = ten_point_fit.x - ten_point_fit.x.mean(), ten_point_fit.y - ten_point_fit.y.mean()
    assert_allclose(sums, [np.sum((y - slope * x) ** 2) for slope in slopes])


@pytest.mark.parametrize(("row", "coefficient"), [(0, "intercept"), (1, "slope")])
def test_weights_match_pseudoinverse_of_design_matrix(mpg_fit, mpg_ols, row, coefficient):
    _, weights = get_points(plots.weights(mpg_fit, coefficient))
    assert_allclose(weights, np.linalg.pinv(mpg_ols.model.exog)[row])
