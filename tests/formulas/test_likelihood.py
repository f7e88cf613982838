import math

import numpy as np
import pytest
from scipy import optimize, stats

import slrtools as slr
from slrtools import likelihood

X, Y = np.array([1, 2, 4, 7.0]), np.array([2, 1, 5, 6.0])


def test_bernoulli_mle_matches_reference_values():
    estimate = slr.mle.bernoulli(successes=12, n=20)
    assert estimate == slr.mle.bernoulli([True] * 12 + [False] * 8 + [None], dropna=True)
    assert estimate.theta == 0.6
    assert estimate.likelihood == pytest.approx(1.42657607172096e-6, rel=1e-12, abs=0)
    assert estimate.log_likelihood == pytest.approx(-13.4602333401851, rel=1e-12)
    assert likelihood.bernoulli_score(0.6, 12, 20) == pytest.approx(0)


def test_bernoulli_likelihood_is_defined_at_theta_zero_and_one():
    assert list(likelihood.bernoulli_likelihood([0, 1], 1, 3)) == [0, 0]
    assert list(likelihood.bernoulli_score([0, 1], 0, 3)) == [-3, -math.inf]
    assert slr.mle.bernoulli([0, 0]).likelihood == slr.mle.bernoulli([1, 1]).likelihood == 1


def test_normal_likelihoods_are_products_of_densities():
    densities = stats.norm(3, 2).pdf(Y)
    assert likelihood.normal_density(Y, 3, 4) == pytest.approx(densities)
    assert likelihood.normal_likelihood(3, 4, Y) == pytest.approx(densities.prod())
    expected = stats.norm(1 + 0.5 * X, 2).pdf(Y).prod()
    assert likelihood.regression_likelihood(1, 0.5, 4, X, Y) == pytest.approx(expected)
    mu, sigma = stats.norm.fit(Y)
    assert slr.mle.normal(Y).log_likelihood == pytest.approx(stats.norm(mu, sigma).logpdf(Y).sum())


@pytest.mark.parametrize(
    ("model", "parameters", "data"),
    [("bernoulli", [0.3], (12, 20)), ("normal", [1, 3], (Y,)), ("regression", [1, 2, 3], (X, Y))],
)
def test_score_equals_numerical_derivative_of_log_likelihood(model, parameters, data):
    log_likelihood = getattr(likelihood, f"{model}_log_likelihood")
    numerical = optimize.approx_fprime(parameters, lambda point: log_likelihood(*point, *data))
    score = getattr(likelihood, f"{model}_score")(*parameters, *data)
    assert np.ravel(score) == pytest.approx(numerical, rel=1e-5)


def test_log_likelihood_broadcasts_over_parameter_grid():
    intercepts, slopes = np.meshgrid([0, 1, 2], [0.5, 1])
    surface = likelihood.regression_log_likelihood(intercepts, slopes, 4, X, Y)
    assert surface[1, 2] == pytest.approx(stats.norm(2 + X, 2).logpdf(Y).sum())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: slr.mle.bernoulli([0, 2]), "y holds 2"),
        (lambda: slr.mle.bernoulli(successes=3), "both successes= and n="),
        (lambda: slr.mle.bernoulli(successes=3, n=2), "3 successes in 2 trials"),
        (lambda: slr.mle.normal([1]), "at least 2"),
        (lambda: slr.mle.normal([1, 2, None]), "1 missing value; pass dropna"),
        (lambda: likelihood.bernoulli_score(60, 1, 2), "from 0 to 1"),
        (lambda: likelihood.normal_log_likelihood(0, 0, Y), "above 0"),
    ],
)
def test_likelihood_and_mle_reject_invalid_arguments(call, message):
    with pytest.raises(slr.InputError, match=message):
        call()
