"""Mistakes with likelihoods, their maxima, and logarithms."""

from math import exp, log, sqrt

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas import mle
from slrtools.formulas.fitting import Fit
from slrtools.marking.mistakes.entries import MistakeValues, build_mistakes

_BASE_TEN_MESSAGE = (
    "You probably took logarithms to base 10. Here log means the natural one, np.log."
)
_SIGMA_MESSAGE = "This estimates σ, as scipy's norm.fit does. The estimate of σ² is its square."


def bernoulli_mle(successes: int, n: int) -> MistakeValues:
    """Return the mistakes in the maximum likelihood estimate of a Bernoulli probability.

    Parameters
    ----------
    successes : int
        The number of successes, which must be less than ``n``.
    n : int
        The number of trials.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "bernoulli-mle",
        ("share of failures", 1 - successes / n, "This is the share of failures. θ is the "
         "probability of a 1."),
        ("odds for probability", successes / (n - successes), "This is the odds: successes over "
         "failures. Divide by the number of trials."),
    )  # fmt: skip


def log_likelihood(right: float) -> MistakeValues:
    """Return the mistakes in a log-likelihood.

    Parameters
    ----------
    right : float
        The correct log-likelihood.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "likelihood",
        ("base 10", right / log(10), _BASE_TEN_MESSAGE),
        ("negative log-likelihood", -right, "This is the negative of the log-likelihood, which is "
         "what an optimiser minimises."),
    )  # fmt: skip


def normal_variance_mle(y: ArrayLike) -> MistakeValues:
    """Return the mistakes in the maximum likelihood estimate of a normal variance.

    Parameters
    ----------
    y : array_like
        The sample.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    expected, n = mle.normal(y).sigma2, np.size(y)
    return build_mistakes(
        "normal-mle",
        ("divided by n − 1", expected * n / (n - 1), "This is the unbiased sample variance, as "
         "pandas gives. Maximum likelihood divides by n."),
        ("σ for σ²", sqrt(expected), _SIGMA_MESSAGE),
    )  # fmt: skip


def regression_variance_mle(m: Fit) -> MistakeValues:
    """Return the mistakes in the maximum likelihood estimate of the error variance.

    Parameters
    ----------
    m : Fit
        The fitted line.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "regression-mle",
        ("s² for the MLE", m.s2, "This is the unbiased estimate s², which divides by n − 2. "
         "Maximum likelihood divides by n."),
        ("divided by n − 1", m.ss_residual / (m.n - 1), "You probably divided by n − 1. Maximum "
         "likelihood divides by n."),
        ("σ for σ²", sqrt(m.ss_residual / m.n), _SIGMA_MESSAGE),
        ("line ignored", m.syy / m.n, "This is the variance of y about its mean. Measure it about "
         "the fitted line."),
    )  # fmt: skip


def log_model_slope(right: float) -> MistakeValues:
    """Return the mistakes in a coefficient of the line fitted to log y.

    Parameters
    ----------
    right : float
        The correct coefficient, for the natural logarithm.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes("transformations", ("base 10", right / log(10), _BASE_TEN_MESSAGE))


def log_model_prediction(fitted_log: float) -> MistakeValues:
    """Return the mistakes in a prediction of y from the line fitted to log y.

    Parameters
    ----------
    fitted_log : float
        The fitted value of the natural logarithm of y.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "transformations",
        ("not transformed back", fitted_log, "This is the prediction of log y. Apply exp to "
         "return to the units of y."),
        ("bases mixed", exp(fitted_log / log(10)), "You probably fitted to log10 and went back "
         "with exp. Use one base for both."),
    )  # fmt: skip
