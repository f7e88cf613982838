"""Mistakes with conditional distributions."""

from typing import Any

import numpy as np
from scipy.special import ndtr

from slrtools.formulas.conditional import ConditionalTable
from slrtools.marking.mistakes.entries import MistakeValues, build_mistakes


def _get_values_and_probabilities(table: ConditionalTable, x: Any) -> tuple[Any, Any]:
    """Return y as a column vector, and the probabilities at ``x`` (at every x if None)."""
    frame = table.frame if x is None else table.frame[[x]]
    return frame.index.to_numpy(dtype=float)[:, None], frame.to_numpy(dtype=float)


def conditional_mean(table: ConditionalTable, x: Any = None) -> MistakeValues:
    """Return the mistakes in the conditional mean E(Y | x).

    Parameters
    ----------
    table : ConditionalTable
        The conditional distributions.
    x : object, optional
        The column of ``table``. By default each value is an array with one element per column.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    y, p = _get_values_and_probabilities(table, x)
    return build_mistakes(
        "conditional-mean",
        ("probabilities ignored", np.full(p.shape[1], y.mean()), "This is the plain average of the "
         "possible values. Weight each by its probability."),
        ("divided again", (y * p).mean(axis=0), "You probably averaged the products y·p. The "
         "probabilities already sum to 1, so just add them up."),
    )  # fmt: skip


def conditional_variance(table: ConditionalTable, x: Any = None) -> MistakeValues:
    """Return the mistakes in the conditional variance Var(Y | x).

    Parameters
    ----------
    table : ConditionalTable
        The conditional distributions.
    x : object, optional
        The column of ``table``. By default each value is an array with one element per column.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    y, p = _get_values_and_probabilities(table, x)
    mean, variance = np.asarray(table.mean(x)), np.asarray(table.variance(x))
    return build_mistakes(
        "conditional-variance",
        ("mean not subtracted", variance + mean**2, "This is E(Y²|x). Subtract the square of the "
         "conditional mean."),
        ("mean not squared", variance + mean**2 - mean, "You probably subtracted the mean from "
         "E(Y²|x). Subtract its square."),
        ("standard deviation for variance", np.sqrt(variance), "This is the standard deviation. "
         "The variance is its square."),
        ("probabilities ignored", ((y - mean) ** 2).mean(axis=0), "You probably averaged the "
         "squared deviations. Weight each by its probability."),
        ("np.var of the probabilities", p.var(axis=0), "This is the variance of the probabilities "
         "themselves. They are weights: the values that vary are the y."),
    )  # fmt: skip


def geometric_probability(g: float, y: int) -> MistakeValues:
    """Return the mistakes in P(Y = y), where Y counts the trials up to the first success.

    Parameters
    ----------
    g : float
        The probability of success.
    y : int
        The number of trials, including the success.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "conditional-families",
        ("one failure too many", g * (1 - g) ** y, "You probably counted y failures. The last of "
         "the y trials is the success, so there are y − 1."),
        ("success and failure swapped", (1 - g) * g ** (y - 1), "You probably swapped g and 1 − g. "
         "It is the failures, of probability 1 − g, that repeat."),
        ("success left out", (1 - g) ** (y - 1), "This is the chance of y − 1 failures. Multiply "
         "by g for the success that ends them."),
    )  # fmt: skip


def normal_probability(y: float, mean: float, sigma: float, *, above: bool) -> MistakeValues:
    """Return the mistakes in the probability that a normal response is above or below ``y``.

    Parameters
    ----------
    y : float
        The threshold.
    mean, sigma : float
        The mean and the standard deviation of the response.
    above : bool
        True for P(Y > y), False for P(Y < y).

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    z = (mean - y if above else y - mean) / sigma
    return build_mistakes(
        "model-probabilities",
        ("the other tail", ndtr(-z), "This is the area on the other side. A cdf gives the area "
         "below a value; the area above is 1 minus that."),
        ("variance for standard deviation", ndtr(z / sigma), "You probably gave the variance as "
         "the scale. N(μ, σ²) names the variance, but SciPy wants σ."),
        ("density for probability", np.exp(-(z**2) / 2) / (sigma * np.sqrt(2 * np.pi)),
         "This is the height of the density. A probability is an area under it: use the cdf."),
    )  # fmt: skip
