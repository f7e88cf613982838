"""Degenerate fits. conftest.py turns NumPy's warnings into errors."""

import math

import numpy as np
import pytest

import slrtools as slr

TENTHS = np.arange(1, 8) / 10


@pytest.mark.parametrize("x", [np.arange(7), TENTHS, 1e4 + np.arange(7), np.arange(30_000)])
def test_perfect_fit_has_zero_error_and_infinite_statistics(x):
    fit = slr.fit(x, 100 + 0.3 * x)
    assert (fit.s, fit.slope_se, fit.r_squared, fit.f, fit.f_p) == (0, 0, 1, math.inf, 0)
    assert fit.r == pytest.approx(1)
    assert fit.interval() == (fit.slope, fit.slope)
    assert (fit.test().t, fit.test().p, fit.test().reject) == (math.inf, 0, True)
    assert not fit.residuals.any()
    assert fit.observations().iloc[:, 3:].isna().all(axis=None)
    assert slr.mle.regression(fit.x, fit.y).log_likelihood == math.inf


def test_perfect_fit_does_not_reject_its_own_coefficients():
    fit = slr.fit(TENTHS, 3 * TENTHS)
    assert not fit.test("intercept", 0).reject
    assert not fit.test("slope", 3).reject
    fit = slr.fit(TENTHS, 0.7 + 0.3 * TENTHS)
    assert not fit.test("intercept", 0.7).reject
    assert not fit.test("slope", 0.3).reject
    assert fit.test("slope", 0.3001).reject


def test_constant_y_gives_zero_slope_and_undefined_correlation():
    fit = slr.fit(TENTHS, [0.1] * 7)
    assert (fit.intercept, fit.slope, fit.s, fit.ss_total) == (0.1, 0, 0, 0)
    assert all(map(math.isnan, [fit.r, fit.r_squared, fit.adjusted_r_squared, fit.f, fit.test().p]))
    assert not fit.test().reject
    assert fit.predict_at(5, "prediction")[:4] == (0.1, 0, 0.1, 0.1)


@pytest.mark.parametrize("offset", [0, 0.1, 1.7e9])
def test_diagnostics_are_nan_for_leverage_of_one(offset):
    table = slr.fit(np.array([1, 1, 1, 1, 7.3]) + offset, [1, 2, 3, 5, 9]).observations()
    assert table.leverage.iloc[-1] == pytest.approx(1)
    assert table.iloc[-1, 3:].isna().all()
    assert table.iloc[:-1].notna().all(axis=None)


def test_studentized_residual_is_infinite_for_single_outlier():
    y = 1 + 2 * TENTHS
    y[2] -= 1
    studentized = slr.fit(TENTHS, y).studentized_residuals
    assert studentized[2] == -math.inf
    assert np.isfinite(np.delete(studentized, 2)).all()


def test_studentized_residuals_are_nan_for_three_points():
    assert np.isnan(slr.fit([0.1, 0.2, 0.7], [1, 3, 2]).studentized_residuals).all()
