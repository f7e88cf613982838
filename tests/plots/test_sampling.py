import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import slrtools as slr
from slrtools import plots
from tests.plots.artists import compute_coefficients, find_by_label


@pytest.fixture(scope="module")
def simulated_fits():
    return slr.simulate(range(10), 2, 0.5, 1, repetitions=2000)


def test_sampling_distribution_normalizes_by_total_including_omitted_values():
    ax = plots.sampling_distribution([0.5, 1.5, 1.6, 99], stats.expon(), over=(0, 2), bins=2)
    assert_allclose(ax.patches[0].get_data().values, [0.25, 0.5])
    x, y = find_by_label(ax, "Theory").get_data()
    assert_allclose(y, np.exp(-x))


def test_sample_lines_draws_first_fits_and_true_line(simulated_fits):
    ax = plots.sample_lines(simulated_fits, (0, 10), truth=(2, 0.5), first=7)
    endpoints = np.array(ax.collections[0].get_segments())[:, :, 1]
    b0, b1 = simulated_fits["intercept"][:7], simulated_fits["slope"][:7]
    assert_allclose(endpoints.T, [b0, b0 + 10 * b1])
    assert_allclose(compute_coefficients(find_by_label(ax, "True")), [2, 0.5])
