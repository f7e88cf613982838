"""Likelihood: how probable the observed data is under each value of the parameters.

For independent observations L(θ) = Π f(y | θ). Its logarithm ℓ(θ) peaks at the same θ and is
easier to differentiate; the derivative of ℓ is the score, which is zero at an interior peak.

Parameters may be arrays, to evaluate a curve or a surface in one call.
"""

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas import lazy, least_squares
from slrtools.formulas.arithmetic import Numbers, divide, unwrap_scalar
from slrtools.formulas.inputs import (
    InputError,
    elementwise,
    pair_finite_columns,
    validate_column,
    validate_integer,
    validate_numbers,
)

# Bernoulli: k successes in n trials


def bernoulli_log_likelihood(theta: ArrayLike, successes: int, n: int) -> Numbers:
    """Compute ℓ(θ) = k log θ + (n − k) log(1 − θ).

    Parameters
    ----------
    theta : float or array_like
        The probability of success θ, from 0 to 1.
    successes : int
        The number of successes, k.
    n : int
        The number of trials.

    Returns
    -------
    float or ndarray
        The log-likelihood.

    Examples
    --------
    >>> round(bernoulli_log_likelihood(0.6, successes=12, n=20), 4)
    -13.4602
    """
    p, (k, n) = _validate_theta(theta), trials(successes, n)
    # xlogy and xlog1py take 0 log 0 as 0.
    return unwrap_scalar(lazy.special.xlogy(k, p) + lazy.special.xlog1py(n - k, -p))


def bernoulli_likelihood(theta: ArrayLike, successes: int, n: int) -> Numbers:
    """Compute L(θ) = θ^k (1 − θ)^(n − k).

    Parameters
    ----------
    theta : float or array_like
        The probability of success θ, from 0 to 1.
    successes : int
        The number of successes, k.
    n : int
        The number of trials.

    Returns
    -------
    float or ndarray
        The likelihood.

    Examples
    --------
    >>> round(bernoulli_likelihood(0.5, successes=2, n=3), 6)
    0.125
    """
    return from_log(bernoulli_log_likelihood(theta, successes, n))


def bernoulli_score(theta: ArrayLike, successes: int, n: int) -> Numbers:
    """Compute ℓ′(θ) = k/θ − (n − k)/(1 − θ).

    Parameters
    ----------
    theta : float or array_like
        The probability of success θ, from 0 to 1.
    successes : int
        The number of successes, k.
    n : int
        The number of trials.

    Returns
    -------
    float or ndarray
        The score.

    Examples
    --------
    >>> bernoulli_score(0.5, successes=12, n=20)
    8.0
    """
    p, (k, n) = _validate_theta(theta), trials(successes, n)
    # A term with a count of zero is absent from ℓ, so it is zero even where θ is 0 or 1.
    return divide(k, np.where(k, p, 1)) - divide(n - k, np.where(n - k, 1 - p, 1))


# Normal: every Y has the same mean μ and variance σ²


@elementwise
def normal_density(y: ArrayLike, mu: ArrayLike, sigma2: ArrayLike) -> Numbers:
    """Compute f(y) = (2πσ²)^(−1/2) exp(−(y − μ)²/(2σ²)).

    Parameters
    ----------
    y : float or array_like
        The value of Y.
    mu : float or array_like
        The mean μ.
    sigma2 : float or array_like
        The variance σ², above 0.

    Returns
    -------
    float or ndarray
        The density, which is the likelihood of one observation.

    Examples
    --------
    >>> round(normal_density(0, mu=0, sigma2=1), 4)
    0.3989
    """
    squared_error = (validate_numbers(y, "y") - validate_numbers(mu, "mu")) ** 2
    return from_log(log_likelihood_of_errors(squared_error, 1, sigma2))


@elementwise
def log_likelihood_of_errors(sum_of_squares: Numbers, n: int, sigma2: ArrayLike) -> Numbers:
    """Compute ℓ = −(n/2) log(2πσ²) − SS/(2σ²), for n independent normal errors.

    ℓ falls as SS rises, which is why maximum likelihood and least squares choose the same line.

    Parameters
    ----------
    sum_of_squares : float or array_like
        The sum of the squared errors, SS.
    n : int
        The number of observations.
    sigma2 : float or array_like
        The variance σ², above 0.

    Returns
    -------
    float or ndarray
        The log-likelihood.
    """
    variance = _validate_sigma2(sigma2)
    return unwrap_scalar(-n / 2 * np.log(2 * np.pi * variance) - sum_of_squares / (2 * variance))


def normal_log_likelihood(mu: ArrayLike, sigma2: ArrayLike, y: ArrayLike) -> Numbers:
    """Compute ℓ(μ, σ²) = −(n/2) log(2πσ²) − Σ(y − μ)²/(2σ²), as for a regression with no slope.

    Parameters
    ----------
    mu : float or array_like
        The mean μ.
    sigma2 : float or array_like
        The variance σ², above 0.
    y : array_like
        The observed values of Y.

    Returns
    -------
    float or ndarray
        The log-likelihood.

    Examples
    --------
    >>> round(normal_log_likelihood(mu=2, sigma2=1, y=[1, 2, 3]), 4)
    -3.7568
    """
    y = validate_column(y, "y")
    return regression_log_likelihood(validate_numbers(mu, "mu"), 0, sigma2, np.zeros(len(y)), y)


def normal_likelihood(mu: ArrayLike, sigma2: ArrayLike, y: ArrayLike) -> Numbers:
    """Compute L(μ, σ²), the product of the densities.

    Parameters
    ----------
    mu : float or array_like
        The mean μ.
    sigma2 : float or array_like
        The variance σ², above 0.
    y : array_like
        The observed values of Y.

    Returns
    -------
    float or ndarray
        The likelihood.
    """
    return from_log(normal_log_likelihood(mu, sigma2, y))


def normal_score(mu: ArrayLike, sigma2: ArrayLike, y: ArrayLike) -> tuple[Numbers, Numbers]:
    """Compute ∂ℓ/∂μ = Σ(y − μ)/σ² and ∂ℓ/∂σ² = −n/(2σ²) + Σ(y − μ)²/(2σ⁴).

    Parameters
    ----------
    mu : float or array_like
        The mean μ.
    sigma2 : float or array_like
        The variance σ², above 0.
    y : array_like
        The observed values of Y.

    Returns
    -------
    tuple
        The derivatives with respect to μ and σ².

    Examples
    --------
    >>> normal_score(mu=1, sigma2=1, y=[1, 2, 3])
    (3.0, 1.0)
    """
    y = validate_column(y, "y")
    by_mu, _, by_sigma2 = regression_score(
        validate_numbers(mu, "mu"), 0, sigma2, np.zeros(len(y)), y
    )
    return by_mu, by_sigma2


# Regression: the mean of Y is β0 + β1 x


def regression_log_likelihood(
    intercept: ArrayLike, slope: ArrayLike, sigma2: ArrayLike, x: ArrayLike, y: ArrayLike
) -> Numbers:
    """Compute ℓ(β0, β1, σ²) = −(n/2) log(2πσ²) − SS(β0, β1)/(2σ²).

    Parameters
    ----------
    intercept : float or array_like
        The intercept β0.
    slope : float or array_like
        The slope β1.
    sigma2 : float or array_like
        The variance σ², above 0.
    x : array_like
        The values of the predictor.
    y : array_like
        The observed values of Y.

    Returns
    -------
    float or ndarray
        The log-likelihood.

    Examples
    --------
    >>> round(regression_log_likelihood(0, 1, sigma2=1, x=[1, 2, 3], y=[1, 3, 2]), 4)
    -3.7568
    """
    x, y = pair_finite_columns(x, y)
    ss = least_squares.sum_of_squares(intercept, slope, x, y)
    return log_likelihood_of_errors(ss, len(y), sigma2)


def regression_likelihood(
    intercept: ArrayLike, slope: ArrayLike, sigma2: ArrayLike, x: ArrayLike, y: ArrayLike
) -> Numbers:
    """Compute L(β0, β1, σ²), the product of the densities.

    Parameters
    ----------
    intercept : float or array_like
        The intercept β0.
    slope : float or array_like
        The slope β1.
    sigma2 : float or array_like
        The variance σ², above 0.
    x : array_like
        The values of the predictor.
    y : array_like
        The observed values of Y.

    Returns
    -------
    float or ndarray
        The likelihood.
    """
    return from_log(regression_log_likelihood(intercept, slope, sigma2, x, y))


@elementwise
def regression_score(
    intercept: ArrayLike, slope: ArrayLike, sigma2: ArrayLike, x: ArrayLike, y: ArrayLike
) -> tuple[Numbers, Numbers, Numbers]:
    """Compute the gradient of ℓ. With u = y − β0 − β1 x::

        ∂ℓ/∂β0 = Σu/σ²      ∂ℓ/∂β1 = Σxu/σ²      ∂ℓ/∂σ² = −n/(2σ²) + Σu²/(2σ⁴)

    The first two are the gradient of SS times −1/(2σ²).

    Parameters
    ----------
    intercept : float or array_like
        The intercept β0.
    slope : float or array_like
        The slope β1.
    sigma2 : float or array_like
        The variance σ², above 0.
    x : array_like
        The values of the predictor.
    y : array_like
        The observed values of Y.

    Returns
    -------
    tuple
        The derivatives with respect to β0, β1 and σ².

    Examples
    --------
    >>> regression_score(0, 0, sigma2=1, x=[1, 2, 3], y=[1, 3, 2])
    (6.0, 13.0, 5.5)
    """
    x, y = pair_finite_columns(x, y)
    variance, n = _validate_sigma2(sigma2), len(y)
    ss = least_squares.sum_of_squares(intercept, slope, x, y)
    ss_by_intercept, ss_by_slope = least_squares.gradient(intercept, slope, x, y)
    return (
        -ss_by_intercept / (2 * variance),
        -ss_by_slope / (2 * variance),
        (-n + ss / variance) / (2 * variance),
    )


def from_log(log_likelihood: Numbers) -> Numbers:
    """Compute L = exp(ℓ).

    Parameters
    ----------
    log_likelihood : float or ndarray
        The log-likelihood ℓ.

    Returns
    -------
    float or ndarray
        The likelihood. With a few hundred observations it underflows to 0; compare ℓ instead.
    """
    with np.errstate(over="ignore"):
        return unwrap_scalar(np.exp(log_likelihood))


def trials(successes: object, n: object) -> tuple[int, int]:
    """Check that `successes` and `n` are valid counts.

    Parameters
    ----------
    successes : int
        The number of successes, from 0 to `n`.
    n : int
        The number of trials, at least 1.

    Returns
    -------
    tuple of int
        `successes` and `n`.
    """
    k, n = validate_integer(successes, "successes", minimum=0), validate_integer(n, "n", minimum=1)
    if k > n:
        raise InputError(f"There cannot be {k} successes in {n} trials; give at most {n}.")
    return k, n


def _validate_theta(theta: ArrayLike) -> Numbers:
    p = validate_numbers(theta, "theta")
    if np.any((p < 0) | (p > 1)):
        raise InputError("theta is a probability; give values from 0 to 1.")
    return p


def _validate_sigma2(sigma2: ArrayLike) -> Numbers:
    variance = validate_numbers(sigma2, "sigma2")
    if np.any(variance <= 0):
        raise InputError("sigma2 is a variance; give values above 0.")
    return variance
