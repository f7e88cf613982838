import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import slrtools as slr
from slrtools import plots
from tests.plots.artists import find_by_label, get_bars


@pytest.mark.parametrize("log", [False, True])
def test_bernoulli_likelihood_matches_formula_and_marks_maximum(log):
    ax = plots.bernoulli_likelihood(12, 20, log=log)
    theta, heights = ax.lines[0].get_data()
    assert_allclose(np.exp(heights) if log else heights, theta**12 * (1 - theta) ** 8)
    maximum = -13.4602333401851 if log else 1.42657607172096e-6
    assert_allclose(find_by_label(ax, "Peak").get_xydata(), [(0.6, maximum)])


@pytest.mark.parametrize("parameter", ["intercept", "slope", "sigma2"])
def test_likelihood_curve_matches_scipy(ten_point_fit, parameter):
    values, heights = plots.likelihood_curve(ten_point_fit, parameter).lines[0].get_data()
    parameters = {
        "intercept": 0.885508506616257,
        "slope": 0.640525213304041,
        "sigma2": 0.0128776770040362,
    }
    parameters[parameter] = values[:, None]
    if parameter == "slope":
        parameters["intercept"] = (
            ten_point_fit.y.mean() - parameters["slope"] * ten_point_fit.x.mean()
        )
    distribution = stats.norm(
        parameters["intercept"] + parameters["slope"] * ten_point_fit.x, parameters["sigma2"] ** 0.5
    )
    assert_allclose(heights, distribution.logpdf(ten_point_fit.y).sum(axis=1))


def test_density_heights_match_scipy():
    x, _, heights = get_bars(plots.density_heights([1, 2, 4], mu=2, sigma2=4))
    assert_allclose([x, heights], [[1, 2, 4], stats.norm(2, 2).pdf([1, 2, 4])])


def test_density_heights_drops_unit_label_of_transformed_column():
    mass = slr.datasets.load("penguins").body_mass_g
    assert plots.density_heights(mass, 4000, 1e6).get_xlabel() == "Body mass (g)"
    assert plots.density_heights(np.log(mass), 8, 1).get_xlabel() == "body_mass_g"
