import itertools

import numpy as np
import pytest
from scipy import stats

import slrtools as slr

X, Y = np.array([1, 2, 4, 7, 8.0]), np.array([9, 8, 8, 3, 4.0])
LINE = stats.linregress(X, Y)
SS_RESIDUAL = np.sum((Y - LINE.intercept - LINE.slope * X) ** 2)
STATISTIC_GROUPS = [
    {"x_mean": X.mean(), "sum_x": X.sum()},
    {"y_mean": Y.mean(), "sum_y": Y.sum()},
    {"sxx": 5 * X.var(), "sum_xx": X @ X, "x_sd": X.std(ddof=1)},
    {"sxy": 4 * np.cov(X, Y)[0, 1], "sum_xy": X @ Y, "slope": LINE.slope, "r": LINE.rvalue},
    {
        "syy": 5 * Y.var(),
        "sum_yy": Y @ Y,
        "y_sd": Y.std(ddof=1),
        "ss_residual": SS_RESIDUAL,
        "s": (SS_RESIDUAL / 3) ** 0.5,
    },
]
STATISTICS = {"n": 10, "x_mean": 3, "y_mean": 7, "sxx": 20, "sxy": 30}


def test_every_combination_of_statistics_matches_linregress():
    expected = LINE.intercept, LINE.slope, LINE.intercept_stderr, LINE.stderr, LINE.rvalue
    for statistics in itertools.product(*(group.items() for group in STATISTIC_GROUPS)):
        fit = slr.fit_from_summary(5, **dict(statistics))
        assert (fit.intercept, fit.slope, fit.intercept_se, fit.slope_se, fit.r) == pytest.approx(
            expected
        )


def test_fit_from_summary_accepts_intercept_and_slope():
    fit = slr.fit_from_summary(10, intercept=2.5, slope=1.5, x_mean=3, sxx=20, s=2)
    assert (fit.y_mean, fit.ss_total) == (7, 77)
    assert fit.predict_at(100).extrapolation is None


def test_fit_without_y_spread_gives_line_and_rejects_inference():
    fit = slr.fit_from_summary(**STATISTICS)
    assert fit.mean_at(5) == 10
    assert "7 - 1.5 × 3 = 2.5" in str(fit.worked_table())
    with pytest.raises(slr.InputError, match="needs the spread of y"):
        fit.coefficients()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"n": 2}, "at least 3"),
        ({"n": 4.5}, "whole number"),
        ({"sxx": 0}, "x is constant"),
        ({"sxx": -1}, "0 or more"),
        ({"sxx": None}, "exactly one of sxx, sum_xx, x_sd"),
        ({"sum_x": 30}, "x_mean and sum_x overlap"),
        ({"sxx": None, "sum_xx": 20}, "pass it as sxx"),
        ({"syy": 44}, "correlation beyond"),
        ({"sxy": None, "r": 1.2, "syy": 9}, "between -1 and 1"),
        ({"y_mean": None, "intercept": 1}, "needs slope"),
    ],
)
def test_fit_from_summary_rejects_invalid_statistics(overrides, message):
    with pytest.raises(slr.InputError, match=message):
        slr.fit_from_summary(**STATISTICS | overrides)
