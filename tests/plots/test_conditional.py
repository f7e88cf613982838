import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import slrtools as slr
from slrtools import plots
from tests.plots.artists import compute_area, compute_coefficients, find_by_label


def test_conditional_pmf_of_table_draws_each_column_and_mean():
    frame = pd.DataFrame({0: [0.1, 0.5, 0.4], "old": [0.4, 0.3, 0.3]}, index=[-1, 0, 1])
    axes = plots.conditional_pmf(slr.ConditionalTable(frame))
    assert_allclose([[bar.get_height() for bar in ax.patches] for ax in axes], frame.T)
    assert_allclose([ax.lines[0].get_xdata()[0] for ax in axes], [0.3, -0.1])
    assert [ax.get_title() for ax in axes] == ["x = 0", "x = old"]


def test_conditional_pmf_of_family_draws_geometric_probabilities():
    axes = plots.conditional_pmf(slr.conditional.geometric(lambda x: x), at=[0.2, 0.9])
    assert_allclose([ax.patches[4].get_height() for ax in axes], [0.08192, 0.00009])


def test_conditional_densities_of_model_are_centered_on_line():
    ax = plots.conditional_densities(slr.Model(2, 0.5, 0.6), at=[2, 6])
    for x, curve in zip([2, 6], ax.lines[1:4:2], strict=True):
        outline, y = curve.get_data()
        assert_allclose(outline - x, 2.4 * np.exp(-((y - 2 - x / 2) ** 2) / 0.72))
    assert_allclose(compute_coefficients(find_by_label(ax, "Mean")), [2, 0.5])


def test_conditional_densities_with_unequal_variances_have_equal_areas():
    family = slr.ConditionalFamily(stats.norm, loc=lambda x: x, scale=lambda x: x)
    narrow, wide = plots.conditional_densities(family, at=[1, 3]).collections
    assert compute_area(narrow) == pytest.approx(compute_area(wide))
