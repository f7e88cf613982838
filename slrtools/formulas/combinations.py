"""The rules for shifting and adding random variables, on which every later result rests."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas import lazy
from slrtools.formulas.inputs import InputError, validate_column, validate_number, validate_numbers


class Moments(NamedTuple):
    """The mean and variance of a random variable.

    Attributes
    ----------
    mean : float
        The expected value.
    variance : float
        The variance.
    """

    mean: float
    variance: float


def normal(mean: Any, variance: Any) -> Any:
    """Create the distribution N(mean, variance). SciPy's own `norm` takes σ, and not σ².

    Parameters
    ----------
    mean : float or array_like
        The mean μ.
    variance : float or array_like
        The variance σ², above 0.

    Returns
    -------
    scipy.stats distribution
        The normal distribution.

    Examples
    --------
    >>> float(normal(mean=10, variance=4).std())
    2.0
    """
    if np.any(np.less_equal(variance, 0)):
        raise InputError("A normal distribution needs some spread; give a variance above 0.")
    return lazy.stats.norm(loc=mean, scale=np.sqrt(variance))


def shift(c: float, mean: float, variance: float) -> Moments:
    """Compute E(c + Z) = c + E(Z) and Var(c + Z) = Var(Z). If Z is normal, so is c + Z.

    Parameters
    ----------
    c : float
        The constant that is added.
    mean : float
        The mean E(Z).
    variance : float
        The variance Var(Z).

    Returns
    -------
    Moments
        The mean and variance of c + Z.

    Examples
    --------
    >>> shift(10, mean=0, variance=4)
    Moments(mean=10.0, variance=4.0)
    """
    return linear_combination([1, 1], [validate_number(c, "c"), mean], [0, variance])


def linear_combination(weights: ArrayLike, means: ArrayLike, variances: ArrayLike) -> Moments:
    """Compute E(Σ a Z) = Σ a E(Z) and, for independent Z's, Var(Σ a Z) = Σ a² Var(Z).

    If the Z's are independent and normal, the sum is normal too.

    Parameters
    ----------
    weights : array_like
        The constants a.
    means : float or array_like
        The mean E(Z) for each Z, or one value for all.
    variances : float or array_like
        The variance Var(Z) for each Z, or one value for all.

    Returns
    -------
    Moments
        The mean and variance of Σ a Z.

    Examples
    --------
    The average of four has a quarter of the variance:

    >>> linear_combination([0.25, 0.25, 0.25, 0.25], means=10, variances=8)
    Moments(mean=10.0, variance=2.0)
    """
    a = validate_column(weights, "weights")
    mean, variance = validate_numbers(means, "means"), validate_numbers(variances, "variances")
    if {np.shape(mean), np.shape(variance)} - {(), a.shape}:
        raise InputError("The lengths differ; give one mean and one variance for each weight.")
    if np.any(variance < 0):
        raise InputError("A variance is negative; give variances of 0 or more.")
    return Moments(float(np.sum(a * mean)), float(np.sum(a**2 * variance)))
