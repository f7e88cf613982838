"""Comparison with R on the ten data sets that reference/README.md describes."""

import numpy as np
import pytest

import slrtools as slr


def assert_close(actual, expected, atol=1e-11):
    expected = np.array(expected, dtype=float)
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=atol)


@pytest.fixture(params=["rows", "summary"])
def fit(request, reference):
    if request.param == "rows":
        return slr.fit(reference["x"], reference["y"])
    sums = {name: value for name, value in reference["sums"].items() if name != "r"}
    x_range = min(reference["x"]), max(reference["x"])
    return slr.fit_from_summary(reference["n"], **sums, x_range=x_range)


def test_sums_match_r(fit, reference):
    assert fit.n == reference["n"]
    for name, value in reference["sums"].items():
        assert_close(getattr(fit, name), value)


def test_coefficients_match_r(fit, reference):
    table, expected = fit.coefficients(), reference["coefficients"]
    assert list(table.columns) == ["estimate", "se", "t", "p", "lower", "upper"]
    assert list(table.index) == ["intercept", "slope"]
    for row in table.index:
        for name, value in expected[row].items():
            assert_close(
                table.loc[row, name.removeprefix("ci_")], value, 0 if name == "p" else 1e-11
            )
    assert_close(fit.covariance, expected["covariance"])
    assert_close(fit.t_critical(), expected["t_critical"])


def test_error_variance_and_r_squared_match_r(fit, reference):
    expected = reference["fit"]
    assert_close([fit.s, fit.s2], [expected["s"], expected["s2"]])
    assert_close(fit.sigma2_interval(), [expected["sigma2_ci_lower"], expected["sigma2_ci_upper"]])
    assert_close(
        [fit.r_squared, fit.adjusted_r_squared], [expected["r_squared"], expected["adj_r_squared"]]
    )


def test_regression_mle_matches_r(reference):
    estimate = slr.mle.regression(reference["x"], reference["y"])
    assert_close(estimate.intercept, reference["coefficients"]["intercept"]["estimate"])
    assert_close(estimate.slope, reference["coefficients"]["slope"]["estimate"])
    assert_close(estimate.sigma2, reference["fit"]["sigma2_mle"])
    assert_close(estimate.log_likelihood, reference["fit"]["log_likelihood"])


def test_anova_matches_r(fit, reference):
    table = fit.anova()
    assert list(table.columns) == ["df", "ss", "ms", "f", "p"]
    for name, value in reference["anova"].items():
        column, _, row = name.partition("_")
        assert_close(table.loc[row or "regression", column], value, 0 if name == "p" else 1e-11)


@pytest.mark.parametrize(
    ("interval", "se", "limits"), [("confidence", "mean", "ci"), ("prediction", "prediction", "pi")]
)
def test_predict_matches_r(fit, reference, interval, se, limits):
    expected = reference["prediction"]
    table = fit.predict(expected["x0"], interval)
    assert_close(table.fitted, expected["fit"])
    assert_close(table.se, expected[f"se_{se}"])
    assert_close(table.lower, expected[f"{limits}_lower"])
    assert_close(table.upper, expected[f"{limits}_upper"])
    assert list(table.extrapolation) == [x0 > max(reference["x"]) for x0 in expected["x0"]]
    assert fit.predict_at(expected["x0"][0], interval) == pytest.approx(tuple(table.iloc[0]))


def test_observations_match_r(reference):
    table = slr.fit(reference["x"], reference["y"]).observations()
    assert list(table.columns) == list(reference["observations"])
    for name, values in reference["observations"].items():
        assert_close(table[name], values)
