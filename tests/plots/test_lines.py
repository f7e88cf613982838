import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

import slrtools as slr
from slrtools import plots
from tests.plots.artists import (
    compute_coefficients,
    find_by_label,
    get_legend_labels,
    get_points,
    get_texts,
)


def test_fitted_line_matches_statsmodels(mpg_fit, mpg_ols):
    ax = plots.fitted_line(mpg_fit, fitted_values=True)
    assert_allclose(get_points(ax), [mpg_ols.model.exog[:, 1], mpg_ols.model.endog])
    for line in ax.lines:
        assert_allclose(compute_coefficients(line), mpg_ols.params)
    assert get_legend_labels(ax) == ["ŷ = 35.7 − 3.53 x"]
    assert ax.get_xlabel() == "Engine displacement (litres)"
    assert ax.get_ylabel() == "Highway economy (mpg)"


def test_fitted_line_legend_lists_requested_statistics(mpg_fit):
    ax = plots.fitted_line(mpg_fit, show=["s", "s2", "r", "r_squared", "p"])
    assert get_legend_labels(ax) == ["s = 3.84, s² = 14.7, r = −0.766, R² = 0.587, p = 2 × 10⁻⁴⁶"]


def test_curve_defaults_to_range_of_existing_data():
    ax = plots.curve(np.square, ax=plots.scatter([1, 2, 5], [1, 4, 25]))
    x, y = ax.lines[0].get_data()
    assert (x[0], x[-1]) == (1, 5)
    assert_allclose(y, x**2)


def test_rival_lines_have_sums_of_squares_and_distinct_styles():
    ax = plots.rival_lines(slr.fit([1, 2, 3], [1, 3, 2]), [(0, 1), (3, 0)])
    assert get_legend_labels(ax) == [
        "ŷ = 0 + 1 x: SS = 2",
        "ŷ = 3: SS = 5",
        "Least squares: SS = 1.5",
    ]
    actual = [compute_coefficients(line) for line in ax.lines]
    assert_allclose(actual, [(0, 1), (3, 0), (1, 0.5)], atol=1e-12)
    assert len({line.get_linestyle() for line in ax.lines}) == 3


def test_with_and_without_matches_polyfit_and_marks_omitted_point():
    crime = slr.datasets.load("statecrime")
    is_capital = crime["state"] == "District of Columbia"
    ax = plots.with_and_without(slr.fit("murder ~ poverty", data=crime), is_capital, "DC")
    for prefix, rows in [("With:", crime), ("Without:", crime[~is_capital])]:
        expected = np.polyfit(rows["poverty"], rows["murder"], 1)[::-1]
        assert_allclose(compute_coefficients(find_by_label(ax, prefix)), expected)
    assert_allclose(ax.lines[-1].get_xydata(), crime.loc[is_capital, ["poverty", "murder"]])
    assert get_texts(ax) == ["DC"]


@pytest.mark.filterwarnings("error")
def test_fitted_line_keeps_existing_label_and_accepts_style_aliases(mpg_fit):
    ax = plt.figure().add_subplot()
    ax.set_xlabel("Size")
    plots.fitted_line(mpg_fit, ax=ax, lw=7, c="red", label="Mine")
    assert (ax.get_xlabel(), get_legend_labels(ax)) == ("Size", ["Mine"])
    assert (ax.lines[0].get_linewidth(), ax.lines[0].get_color()) == (7, "red")
