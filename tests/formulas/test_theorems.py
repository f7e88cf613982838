"""The identities of the course, on generated data."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import slrtools as slr

hundredths = st.integers(-2000, 2000).map(lambda value: value / 100)
factors = hundredths.filter(bool)


@st.composite
def generate_fits(draw):
    x, y = np.array(draw(st.lists(st.tuples(hundredths, hundredths), min_size=5, max_size=25))).T
    assume(len(set(x)) > 2 and np.ptp(x) > 1)
    fit = slr.fit(x, y)
    assume(fit.s > 0.1)
    return fit


def approx(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-8)


@given(generate_fits())
def test_both_sides_of_every_identity_agree(fit):
    table = fit.identities()
    assert table.computed.to_numpy() == approx(table.theory.to_numpy())


@given(generate_fits())
def test_coefficients_solve_normal_equations(fit):
    solution = np.linalg.solve(*slr.least_squares.normal_equations(fit.x, fit.y))
    assert solution == approx([fit.intercept, fit.slope])
    assert slr.least_squares.gradient(fit.intercept, fit.slope, fit.x, fit.y) == approx((0, 0))
    assert fit.slope == approx(fit.r * (fit.syy / fit.sxx) ** 0.5)


@given(generate_fits(), hundredths, hundredths)
def test_fitted_line_minimizes_sum_of_squares(fit, a0, a1):
    direct = slr.least_squares.sum_of_squares(a0, a1, fit.x, fit.y)
    assert direct >= fit.ss_residual * (1 - 1e-12)
    assert fit.sum_of_squares(a0, a1) == approx(direct)
    assert fit.log_likelihood_at(a0, a1, 4) == approx(
        stats.norm(a0 + a1 * fit.x, 2).logpdf(fit.y).sum()
    )


@given(generate_fits())
def test_hat_matrix_projects_y_onto_fitted_values(fit):
    hat = fit.hat_matrix()
    assert hat @ fit.y == approx(fit.fitted)
    assert hat @ hat == approx(hat)
    assert hat.diagonal() == approx(fit.leverage)


@given(generate_fits(), factors, factors, hundredths, hundredths)
def test_change_units_agrees_between_fit_and_summary_fit(fit, x_factor, y_factor, x_shift, y_shift):
    units = x_factor, y_factor, x_shift, y_shift
    refitted = fit.change_units(*units)
    summary = slr.fit_from_summary(
        fit.n,
        x_mean=fit.x_mean,
        y_mean=fit.y_mean,
        sxx=fit.sxx,
        sxy=fit.sxy,
        syy=fit.syy,
        x_range=fit.x_range,
    ).change_units(*units)
    assert refitted.slope == approx(fit.slope * y_factor / x_factor)
    assert refitted.r_squared == approx(fit.r_squared)
    for name in "intercept", "slope", "intercept_se", "slope_se", "r", "x_range":
        assert getattr(summary, name) == approx(getattr(refitted, name))


@given(generate_fits())
def test_influence_measures_match_leave_one_out_refit(fit):
    refitted = fit.without(0)
    assume(refitted.s > 0.1 and fit.leverage[0] < 0.99)
    assert fit.cooks_distance[0] == approx(
        np.sum((fit.fitted - refitted.mean_at(fit.x)) ** 2) / (2 * fit.s2)
    )
    prediction = refitted.predict_at(fit.x[0], "prediction")
    assert fit.studentized_residuals[0] == approx((fit.y[0] - prediction.fitted) / prediction.se)


@given(generate_fits(), st.sampled_from(["intercept", "slope"]))
def test_gauss_markov_gives_larger_variance_for_other_unbiased_weights(fit, coefficient):
    # Residuals are orthogonal to 1 and x, so weights stay unbiased when they are added.
    weights = getattr(fit, f"{coefficient}_weights")
    least_squares = slr.properties.gauss_markov(fit.x, weights, coefficient)
    alternative = slr.properties.gauss_markov(fit.x, weights + fit.residuals, coefficient)
    assert least_squares.unbiased and alternative.unbiased
    assert least_squares.variance == approx(least_squares.least_squares_variance)
    assert alternative.variance == approx(least_squares.variance + fit.ss_residual)
    assert not slr.properties.gauss_markov(fit.x, weights / 2, coefficient).unbiased


@given(generate_fits(), st.sampled_from(["intercept", "slope"]), st.sampled_from([0.5, 0.9, 0.999]))
def test_p_value_equals_alpha_at_interval_limits(fit, coefficient, level):
    lower, upper = fit.interval(coefficient, level)
    assert fit.test(coefficient, lower).p == approx(1 - level)
    assert fit.test(coefficient, lower, "greater").p == approx((1 - level) / 2)
    assert fit.test(coefficient, upper, "less").p == approx((1 - level) / 2)
    assert fit.f_critical(level) == approx(fit.t_critical(level) ** 2)


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_t_test_matches_scipy_for_each_alternative(five_points, alternative):
    fit = five_points
    expected = stats.linregress(fit.x, fit.y + 0.5 * fit.x, alternative=alternative).pvalue
    test = fit.test("slope", -0.5, alternative, alpha=0.1)
    quantile = {"two-sided": 0.95, "less": 0.1, "greater": 0.9}[alternative]
    assert (test.p, test.reject) == (approx(expected), expected < 0.1)
    assert test.critical == approx(stats.t(3).ppf(quantile))


@given(generate_fits())
def test_score_is_zero_at_mle(fit):
    estimate = slr.mle.regression(fit.x, fit.y)
    score = slr.likelihood.regression_score(
        estimate.intercept, estimate.slope, estimate.sigma2, fit.x, fit.y
    )
    assert score == approx((0, 0, 0))
    assert estimate.sigma2 == approx(estimate.bias_factor * fit.s2)
    estimate = slr.mle.normal(fit.y)
    assert slr.likelihood.normal_score(estimate.mu, estimate.sigma2, fit.y) == approx((0, 0))
    assert (estimate.s2, estimate.sigma2) == approx(
        (np.var(fit.y, ddof=1), estimate.bias_factor * estimate.s2)
    )
