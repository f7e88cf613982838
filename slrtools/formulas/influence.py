"""Unusual points.

A point has high leverage h if its x is unusual, and is an outlier if its y is unusual for that x.
It is influential if removing it moves the line, which requires some of each.

The line passes through a point of leverage 1 whatever its y, so its residual is uninformative and
the measures below are undefined (nan) for it. They are also undefined in a perfect fit.
"""

import numpy as np

from slrtools.formulas.arithmetic import Numbers, divide, unwrap_scalar
from slrtools.formulas.inputs import elementwise

# A difference this small relative to its terms is rounding error, and is treated as zero.
ROUNDING_TOLERANCE = 1e-14


@elementwise
def residual_variance(sigma2: Numbers, leverage: Numbers) -> Numbers:
    """Compute Var(e) = σ²(1 − h).

    A residual varies less than an error, because each point pulls the line towards itself.

    Parameters
    ----------
    sigma2 : float or array_like
        The error variance σ².
    leverage : float or array_like
        The leverage h.

    Returns
    -------
    float or ndarray
        The variance of the residual.

    Examples
    --------
    >>> residual_variance(sigma2=4, leverage=0.25)
    3.0
    """
    return sigma2 * (1 - leverage)


@elementwise
def standardized_residual(residual: Numbers, s: float, leverage: Numbers) -> Numbers:
    """Compute r = e / (s √(1 − h)).

    Parameters
    ----------
    residual : float or array_like
        The residual e.
    s : float
        The residual standard error.
    leverage : float or array_like
        The leverage h.

    Returns
    -------
    float or ndarray
        The standardized residual, or nan if h = 1.

    Examples
    --------
    >>> standardized_residual(3, s=2, leverage=0.75)
    3.0
    """
    leverage = np.where(leverage < 1 - ROUNDING_TOLERANCE, leverage, np.nan)
    return divide(residual, np.sqrt(residual_variance(s * s, leverage)))


@elementwise
def studentized_residual(standardized: Numbers, n: int) -> Numbers:
    """Compute t = r √((n − 3)/(n − 2 − r²)), which is r with s estimated without the point.

    Parameters
    ----------
    standardized : float or array_like
        The standardized residual r.
    n : int
        The number of observations.

    Returns
    -------
    float or ndarray
        The studentized residual. It is infinite if the other points lie exactly on a line, and nan
        if there are only two others.

    Examples
    --------
    >>> studentized_residual(2, n=7)
    4.0
    """
    remaining = n - 2 - standardized**2
    remaining = np.where(remaining < ROUNDING_TOLERANCE * n, 0, remaining)
    return unwrap_scalar(standardized * np.sqrt(divide(n - 3, remaining)))


@elementwise
def cooks_distance(standardized: Numbers, leverage: Numbers) -> Numbers:
    """Compute D = r² h / (2(1 − h)).

    Parameters
    ----------
    standardized : float or array_like
        The standardized residual r.
    leverage : float or array_like
        The leverage h.

    Returns
    -------
    float or ndarray
        Cook's distance, the scaled change in the fitted values when the point is omitted.

    Examples
    --------
    >>> cooks_distance(2, leverage=0.5)
    2.0
    """
    return divide(standardized**2 * leverage, 2 * (1 - leverage))
