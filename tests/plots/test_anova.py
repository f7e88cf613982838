import numpy as np
import pytest
from numpy.testing import assert_allclose

import slrtools as slr
from slrtools import plots
from tests.plots.artists import get_bars, get_legend_labels, get_texts


@pytest.mark.parametrize(
    ("part", "ols_attribute", "label"),
    [
        ("total", "centered_tss", "SST = 8262"),
        ("regression", "ess", "SSR = 4848"),
        ("residual", "ssr", "SSres = 3414"),
    ],
)
def test_deviations_squared_sum_to_statsmodels_sum_of_squares(
    mpg_fit, mpg_ols, part, ols_attribute, label
):
    ax = plots.deviations(mpg_fit, part)
    _, start, end = get_bars(ax)
    assert np.sum((end - start) ** 2) == pytest.approx(getattr(mpg_ols, ols_attribute))
    assert get_legend_labels(ax) == [label]


def test_deviation_split_draws_residual_explained_and_total_bars():
    ax = plots.deviation_split(slr.fit(range(1, 8), [4, 4, 7, 8, 9, 19, 12]), 5)
    bars = [line.get_ydata() for line in ax.lines if line.get_linewidth() == 4]
    assert_allclose(bars, [(13, 19), (9, 13), (9, 19)])
    assert [text.split(" = ")[1] for text in get_texts(ax)[1:]] == ["6", "4", "10"]


def test_variation_bar_widths_match_statsmodels(mpg_fit, mpg_ols):
    extents = [(bar.get_x(), bar.get_width()) for bar in plots.variation_bar(mpg_fit).patches]
    assert_allclose(extents, [(0, mpg_ols.ess), (mpg_ols.ess, mpg_ols.ssr)])


def test_anova_table_shows_values_for_fit_and_formulas_otherwise(mpg_fit):
    assert get_texts(plots.anova_table(mpg_fit))[5:] == [
        *["Regression", "1", "4848", "4848", "329.5"],
        *["Residual", "232", "3414", "14.71", ""],
        *["Total", "233", "8262", "", ""],
    ]
    assert get_texts(plots.anova_table())[6::5] == ["1", "n − 2", "n − 1"]
