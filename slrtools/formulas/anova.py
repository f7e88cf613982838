"""Analysis of variance: how much of the variation in y does the line account for?

The variation splits in two, and so do its degrees of freedom::

    Σ(y − ȳ)²  =  Σ(ŷ − ȳ)²  +  Σ(y − ŷ)²
       SST     =     SSR     +    SSres
      n − 1    =      1      +   (n − 2)
"""

from typing import NamedTuple

from slrtools.formulas import lazy
from slrtools.formulas.arithmetic import Numbers, divide, unwrap_scalar
from slrtools.formulas.inputs import (
    elementwise,
    validate_numbers,
    validate_positive,
    validate_proportion,
)


class Parts(NamedTuple):
    """A total and its two components.

    Attributes
    ----------
    regression : float or ndarray
        The component that the line explains.
    residual : float or ndarray
        The component that it leaves unexplained.
    total : float or ndarray
        The sum of the two.
    """

    regression: Numbers
    residual: Numbers
    total: Numbers


@elementwise
def split_deviation(y: Numbers, fitted: Numbers, y_mean: Numbers) -> Parts:
    """Split a deviation from the mean: y − ȳ = (ŷ − ȳ) + (y − ŷ).

    Parameters
    ----------
    y : float or array_like
        The observed response.
    fitted : float or array_like
        The fitted value ŷ.
    y_mean : float or array_like
        The mean of y.

    Returns
    -------
    Parts
        The components ŷ − ȳ and y − ŷ, and their total y − ȳ.

    Examples
    --------
    >>> split_deviation(y=19, fitted=13, y_mean=9)
    Parts(regression=4.0, residual=6.0, total=10.0)
    """
    y, fitted = validate_numbers(y, "y"), validate_numbers(fitted, "fitted")
    return Parts(regression=fitted - y_mean, residual=y - fitted, total=y - y_mean)


def degrees_of_freedom(n: int) -> Parts:
    """Split the degrees of freedom: n − 1 = 1 + (n − 2).

    Parameters
    ----------
    n : int
        The number of observations.

    Returns
    -------
    Parts
        The degrees of freedom: 1, n − 2 and n − 1.

    Examples
    --------
    >>> degrees_of_freedom(10)
    Parts(regression=1, residual=8, total=9)
    """
    return Parts(regression=1, residual=n - 2, total=n - 1)


def ss_regression(slope: Numbers, sxy: Numbers) -> Numbers:
    """Compute SSR = b1 Sxy, which is also b1² Sxx.

    Parameters
    ----------
    slope : float or ndarray
        The slope b1.
    sxy : float or ndarray
        The sum of products Sxy = Σ(x − x̄)(y − ȳ).

    Returns
    -------
    float or ndarray
        The regression sum of squares.

    Examples
    --------
    >>> ss_regression(slope=0.5, sxy=1)
    0.5
    """
    return slope * sxy


def ss_residual(ss_total: Numbers, slope: Numbers, sxy: Numbers) -> Numbers:
    """Compute SSres = SST − b1 Sxy. This shortcut loses digits if the fit is nearly perfect.

    Parameters
    ----------
    ss_total : float or ndarray
        The total sum of squares, SST.
    slope : float or ndarray
        The slope b1.
    sxy : float or ndarray
        The sum of products Sxy = Σ(x − x̄)(y − ȳ).

    Returns
    -------
    float or ndarray
        The residual sum of squares.

    Examples
    --------
    >>> ss_residual(ss_total=2, slope=0.5, sxy=1)
    1.5
    """
    return ss_total - ss_regression(slope, sxy)


def f_statistic(ms_regression: Numbers, ms_residual: Numbers) -> Numbers:
    """Compute F = MSR / MSres, the square of the slope's t statistic.

    Parameters
    ----------
    ms_regression : float or ndarray
        The regression mean square, MSR.
    ms_residual : float or ndarray
        The residual mean square, MSres.

    Returns
    -------
    float or ndarray
        The F statistic, which follows F(1, n − 2) if β1 = 0.

    Examples
    --------
    >>> f_statistic(ms_regression=12, ms_residual=3)
    4.0
    """
    return divide(ms_regression, ms_residual)


def f_p_value(f: Numbers, df: int) -> Numbers:
    """Compute the area above `f` under F(1, df).

    Parameters
    ----------
    f : float or ndarray
        The F statistic.
    df : int
        The residual degrees of freedom.

    Returns
    -------
    float or ndarray
        The p-value.

    Examples
    --------
    >>> round(f_p_value(4.0, df=8), 4)
    0.0805
    """
    return unwrap_scalar(lazy.special.fdtrc(1, validate_positive(df, "df"), f))


def f_critical(level: float, df: int) -> float:
    """Compute the critical value of the F test.

    Parameters
    ----------
    level : float
        The level 1 − α, between 0 and 1.
    df : int
        The residual degrees of freedom.

    Returns
    -------
    float
        The value with probability `level` below it under F(1, df).

    Examples
    --------
    >>> round(f_critical(0.95, df=8), 3)
    5.318
    """
    return float(
        lazy.special.fdtri(1, validate_positive(df, "df"), validate_proportion(level, "level"))
    )


def r_squared(ss_regression: Numbers, ss_total: Numbers) -> Numbers:
    """Compute R² = SSR / SST.

    Parameters
    ----------
    ss_regression : float or ndarray
        The regression sum of squares, SSR.
    ss_total : float or ndarray
        The total sum of squares, SST.

    Returns
    -------
    float or ndarray
        The proportion of the variation in y that the line explains, or nan if y is constant.

    Examples
    --------
    >>> r_squared(ss_regression=0.5, ss_total=2)
    0.25
    """
    return divide(ss_regression, ss_total)


def adjusted_r_squared(r_squared: Numbers, n: int) -> Numbers:
    """Compute 1 − (1 − R²)(n − 1)/(n − 2).

    Parameters
    ----------
    r_squared : float or ndarray
        The unadjusted R².
    n : int
        The number of observations.

    Returns
    -------
    float or ndarray
        The adjusted R².

    Examples
    --------
    >>> adjusted_r_squared(0.5, n=6)
    0.375
    """
    return 1 - (1 - r_squared) * (n - 1) / (n - 2)
