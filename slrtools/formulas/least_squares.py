"""The least-squares line: of all lines, the one with the smallest sum of squared residuals.

Everything follows from the two means and three sums of deviations from them::

    Sxx = Σ(x − x̄)²      Syy = Σ(y − ȳ)²      Sxy = Σ(x − x̄)(y − ȳ)
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas.arithmetic import Array, Numbers, divide, unwrap_scalar
from slrtools.formulas.inputs import (
    InputError,
    elementwise,
    pair_finite_columns,
    validate_number,
    validate_numbers,
)


@elementwise
def line(intercept: Numbers, slope: Numbers, x: Numbers) -> Numbers:
    """Evaluate a line: ŷ = b0 + b1 x.

    Parameters
    ----------
    intercept : float or array_like
        The intercept b0.
    slope : float or array_like
        The slope b1.
    x : float or array_like
        The value of the predictor.

    Returns
    -------
    float or ndarray
        The value of the line at `x`.

    Examples
    --------
    >>> line(1, 2, x=3)
    7
    """
    return intercept + slope * x


@elementwise
def misses(a0: ArrayLike, a1: ArrayLike, x: ArrayLike, y: ArrayLike) -> Array:
    """Compute y − a0 − a1 x, the residuals from a candidate line.

    Parameters
    ----------
    a0 : float or array_like
        The intercept of the candidate line.
    a1 : float or array_like
        The slope of the candidate line.
    x : array_like
        The values of the predictor.
    y : array_like
        The values of the response.

    Returns
    -------
    ndarray
        The residuals. For a grid of candidates, the observations are on the last axis.

    Examples
    --------
    >>> misses(0, 1, x=[1, 2, 3], y=[1, 3, 2])
    array([ 0.,  1., -1.])
    """
    x, y = pair_finite_columns(x, y)
    a0, a1 = (
        np.expand_dims(validate_numbers(a0, "a0"), -1),
        np.expand_dims(validate_numbers(a1, "a1"), -1),
    )
    return np.asarray(y - line(a0, a1, x))


def sum_of_squares(a0: ArrayLike, a1: ArrayLike, x: ArrayLike, y: ArrayLike) -> Numbers:
    """Compute SS(a0, a1) = Σ(y − a0 − a1 x)², which least squares minimizes.

    Parameters
    ----------
    a0 : float or array_like
        The intercept of the candidate line.
    a1 : float or array_like
        The slope of the candidate line.
    x : array_like
        The values of the predictor.
    y : array_like
        The values of the response.

    Returns
    -------
    float or ndarray
        The sum of squares of each candidate line.

    Examples
    --------
    >>> sum_of_squares(0, 1, x=[1, 2, 3], y=[1, 3, 2])
    2.0
    >>> sum_of_squares(1, [0, 0.5, 1], x=[1, 2, 3], y=[1, 3, 2])
    array([5. , 1.5, 5. ])
    """
    return unwrap_scalar(np.sum(misses(a0, a1, x, y) ** 2, axis=-1))


def excess_squares(gap_at_mean: Numbers, slope_gap: Numbers, n: int, sxx: float) -> Numbers:
    """Compute SS(a0, a1) − SSres = n (a0 + a1 x̄ − ȳ)² + Sxx (a1 − b1)².

    This is never negative, which proves that the least-squares line has the smallest SS.

    Parameters
    ----------
    gap_at_mean : float or ndarray
        The difference between the two lines at x̄, a0 + a1 x̄ − ȳ.
    slope_gap : float or ndarray
        The difference between their slopes, a1 − b1.
    n : int
        The number of observations.
    sxx : float
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    float or ndarray
        The candidate line's sum of squares minus SSres.

    Examples
    --------
    >>> excess_squares(gap_at_mean=0, slope_gap=0.5, n=3, sxx=2)
    0.5
    """
    return n * gap_at_mean * gap_at_mean + sxx * slope_gap * slope_gap


def gradient(a0: ArrayLike, a1: ArrayLike, x: ArrayLike, y: ArrayLike) -> tuple[Numbers, Numbers]:
    """Compute ∂SS/∂a0 = −2 Σ(y − a0 − a1 x) and ∂SS/∂a1 = −2 Σ x (y − a0 − a1 x).

    Parameters
    ----------
    a0 : float or array_like
        The intercept of the candidate line.
    a1 : float or array_like
        The slope of the candidate line.
    x : array_like
        The values of the predictor.
    y : array_like
        The values of the response.

    Returns
    -------
    tuple
        The derivatives with respect to `a0` and `a1`.

    Examples
    --------
    >>> gradient(0, 0, x=[1, 2, 3], y=[1, 3, 2])
    (-12.0, -26.0)
    """
    x, y = pair_finite_columns(x, y)
    u = misses(a0, a1, x, y)
    return unwrap_scalar(-2 * np.sum(u, axis=-1)), unwrap_scalar(-2 * np.sum(x * u, axis=-1))


def normal_equations(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Build the two equations that set the gradient to zero::

        n b0  + Σx  b1 = Σy
        Σx b0 + Σx² b1 = Σxy

    Parameters
    ----------
    x : array_like
        The values of the predictor.
    y : array_like
        The values of the response.

    Returns
    -------
    tuple of ndarray
        The 2 × 2 matrix and the right side.

    Examples
    --------
    >>> np.linalg.solve(*normal_equations(x=[1, 2, 3], y=[1, 3, 2]))
    array([1. , 0.5])
    """
    x, y = pair_finite_columns(x, y)
    return np.array([[len(x), x.sum()], [x.sum(), x @ x]]), np.array([y.sum(), x @ y])


def centred_sum(sum_of_products: Numbers, n: int, x_mean: Numbers, y_mean: Numbers) -> Numbers:
    """Compute Sxy = Σxy − n x̄ ȳ, or likewise Sxx = Σx² − n x̄².

    Parameters
    ----------
    sum_of_products : float or ndarray
        The sum Σxy, or Σx².
    n : int
        The number of observations.
    x_mean : float or ndarray
        The mean of x.
    y_mean : float or ndarray
        The mean of y. For Sxx, the mean of x again.

    Returns
    -------
    float or ndarray
        The sum of products of deviations from the means.

    Examples
    --------
    >>> centred_sum(13, n=3, x_mean=2, y_mean=2)
    1
    """
    return sum_of_products - n * x_mean * y_mean


def slope(sxy: Numbers, sxx: Numbers) -> Numbers:
    """Compute b1 = Sxy / Sxx.

    Parameters
    ----------
    sxy : float or ndarray
        The sum of products Sxy = Σ(x − x̄)(y − ȳ).
    sxx : float or ndarray
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    float or ndarray
        The least-squares slope.

    Examples
    --------
    >>> slope(sxy=1, sxx=2)
    0.5
    """
    return sxy / sxx


def intercept(x_mean: Numbers, y_mean: Numbers, slope: Numbers) -> Numbers:
    """Compute b0 = ȳ − b1 x̄, so that the line passes through (x̄, ȳ).

    Parameters
    ----------
    x_mean : float or ndarray
        The mean of x.
    y_mean : float or ndarray
        The mean of y.
    slope : float or ndarray
        The slope b1.

    Returns
    -------
    float or ndarray
        The least-squares intercept.

    Examples
    --------
    >>> intercept(x_mean=2, y_mean=2, slope=0.5)
    1.0
    """
    return y_mean - slope * x_mean


def correlation(sxy: Numbers, sxx: Numbers, syy: Numbers) -> Numbers:
    """Compute r = Sxy / √(Sxx Syy).

    Parameters
    ----------
    sxy : float or ndarray
        The sum of products Sxy = Σ(x − x̄)(y − ȳ).
    sxx : float or ndarray
        The sum of squares Sxx = Σ(x − x̄)².
    syy : float or ndarray
        The sum of squares Syy = Σ(y − ȳ)².

    Returns
    -------
    float or ndarray
        The correlation, or nan if y is constant.

    Examples
    --------
    >>> correlation(sxy=3, sxx=4, syy=9)
    0.5
    """
    if np.any(np.minimum(sxx, syy) < 0):
        raise InputError("Sxx and Syy are sums of squares; give values of 0 or more.")
    return divide(sxy, sxx**0.5 * syy**0.5)


class Units(NamedTuple):
    """A change of units: x′ = x_factor x + x_shift and y′ = y_factor y + y_shift.

    Parameters
    ----------
    x_factor : float, default 1
        The factor that multiplies x. It must not be 0.
    y_factor : float, default 1
        The factor that multiplies y. It must not be 0.
    x_shift : float, default 0
        The constant that is then added to x.
    y_shift : float, default 0
        The constant that is then added to y.

    Examples
    --------
    A slope of 10 per pound is 10/16 per ounce, and the intercept is unchanged:

    >>> Units(x_factor=16).coefficients(intercept=2, slope=10)
    (2.0, 0.625)
    """

    x_factor: float = 1
    y_factor: float = 1
    x_shift: float = 0
    y_shift: float = 0

    def validate(self) -> "Units":
        """Check that every field is a finite number and that neither factor is 0.

        Returns
        -------
        Units
            The same units, as floats.
        """
        units = Units(*map(validate_number, self, self._fields))
        if units.x_factor == 0 or units.y_factor == 0:
            raise InputError("A factor of 0 would erase the data; give any other factor.")
        return units

    def x(self, x: Numbers) -> Numbers:
        """Convert `x` to the new units.

        Parameters
        ----------
        x : float or ndarray
            Values in the old units.

        Returns
        -------
        float or ndarray
            The values x′.
        """
        return self.x_factor * x + self.x_shift

    def y(self, y: Numbers) -> Numbers:
        """Convert `y` to the new units.

        Parameters
        ----------
        y : float or ndarray
            Values in the old units.

        Returns
        -------
        float or ndarray
            The values y′.
        """
        return self.y_factor * y + self.y_shift

    def coefficients(self, intercept: float, slope: float) -> tuple[float, float]:
        """Convert the coefficients of a line to the new units.

        Parameters
        ----------
        intercept : float
            The intercept b0.
        slope : float
            The slope b1.

        Returns
        -------
        tuple of float
            The new intercept and slope.
        """
        new_slope = slope * self.y_factor / self.x_factor
        return self.y(intercept) - new_slope * self.x_shift, new_slope
