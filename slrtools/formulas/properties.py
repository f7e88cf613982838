"""Properties of the least-squares estimators.

b0, b1 and every fitted value are weighted sums of the y's, with weights that depend only on x.
Their means and variances therefore follow from the rules in `combinations`.
"""

from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas.arithmetic import Array, Numbers
from slrtools.formulas.combinations import linear_combination
from slrtools.formulas.design import build_design
from slrtools.formulas.inputs import InputError, elementwise, require_choice, validate_column

Coefficient: TypeAlias = Literal["intercept", "slope"]

MAX_HAT_MATRIX_ROW_COUNT = 10_000  # 800 MB


@elementwise
def slope_weights(x_deviations: Array, sxx: float) -> Array:
    """Compute c = (x − x̄)/Sxx, the weights in b1 = Σ c y.

    Parameters
    ----------
    x_deviations : array_like
        The deviations x − x̄, for every observation.
    sxx : float
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    ndarray
        The weights, which satisfy Σc = 0, Σcx = 1 and Σc² = 1/Sxx.

    Examples
    --------
    >>> slope_weights(np.array([-1, 0, 1]), sxx=2)
    array([-0.5,  0. ,  0.5])
    """
    return x_deviations / sxx


@elementwise
def intercept_weights(x_deviations: Array, x_mean: float, sxx: float) -> Array:
    """Compute d = 1/n − x̄ c, the weights in b0 = Σ d y.

    Parameters
    ----------
    x_deviations : array_like
        The deviations x − x̄, for every observation.
    x_mean : float
        The mean of x.
    sxx : float
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    ndarray
        The weights.

    Examples
    --------
    >>> intercept_weights(np.array([-1, -1, 1, 1]), x_mean=1, sxx=4)
    array([0.5, 0.5, 0. , 0. ])
    """
    return 1 / len(x_deviations) - x_mean * slope_weights(x_deviations, sxx)


@elementwise
def hat_value(deviation_i: Numbers, deviation_j: Numbers, n: int, sxx: Numbers) -> Numbers:
    """Compute h_ij = 1/n + (x_i − x̄)(x_j − x̄)/Sxx.

    Parameters
    ----------
    deviation_i : float or array_like
        The deviation x_i − x̄.
    deviation_j : float or array_like
        The deviation x_j − x̄.
    n : int
        The number of observations.
    sxx : float or array_like
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    float or ndarray
        The weight of y_j in ŷ_i.

    Examples
    --------
    >>> hat_value(-1, 1, n=4, sxx=4)
    0.0
    """
    return deviation_i * (deviation_j / sxx) + 1 / n


@elementwise
def leverage(x_deviation: Numbers, n: int, sxx: Numbers) -> Numbers:
    """Compute h = 1/n + (x − x̄)²/Sxx.

    Parameters
    ----------
    x_deviation : float or array_like
        The deviation x − x̄.
    n : int
        The number of observations.
    sxx : float or array_like
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    float or ndarray
        The leverage, which is the weight of an observation in its own fitted value.

    Examples
    --------
    >>> leverage(1, n=4, sxx=4)
    0.5
    """
    return hat_value(x_deviation, x_deviation, n, sxx)


@elementwise
def hat_matrix(x_deviations: Array, sxx: float) -> Array:
    """Compute every h_ij, so that ŷ = H y, for at most 10,000 observations.

    Parameters
    ----------
    x_deviations : array_like
        The deviations x − x̄, for every observation.
    sxx : float
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    ndarray
        The n × n hat matrix H.

    Examples
    --------
    >>> hat_matrix(np.array([-1, -1, 1, 1]), sxx=4)[0]
    array([0.5, 0.5, 0. , 0. ])
    """
    n = len(x_deviations)
    if n > MAX_HAT_MATRIX_ROW_COUNT:
        raise InputError(
            f"The hat matrix of {n:,} points would take {8 * n**2 / 1e9:,.1f} GB, and the limit is "
            f"{MAX_HAT_MATRIX_ROW_COUNT:,} points; use .leverage for its diagonal."
        )
    return np.asarray(hat_value(x_deviations[:, np.newaxis], x_deviations, n, sxx))


def slope_variance(sigma2: Numbers, sxx: Numbers) -> Numbers:
    """Compute Var(b1) = σ²/Sxx.

    Parameters
    ----------
    sigma2 : float or ndarray
        The error variance σ².
    sxx : float or ndarray
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    float or ndarray
        The variance of the slope.

    Examples
    --------
    >>> slope_variance(sigma2=9, sxx=4)
    2.25
    """
    return sigma2 / sxx


def intercept_variance(sigma2: Numbers, n: int, x_mean: Numbers, sxx: Numbers) -> Numbers:
    """Compute Var(b0) = σ²(1/n + x̄²/Sxx). The second factor is the leverage of x = 0.

    Parameters
    ----------
    sigma2 : float or ndarray
        The error variance σ².
    n : int
        The number of observations.
    x_mean : float or ndarray
        The mean of x.
    sxx : float or ndarray
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    float or ndarray
        The variance of the intercept.

    Examples
    --------
    >>> intercept_variance(sigma2=9, n=4, x_mean=1, sxx=4)
    4.5
    """
    return sigma2 * leverage(0 - x_mean, n, sxx)


def covariance(sigma2: Numbers, x_mean: Numbers, sxx: Numbers) -> Numbers:
    """Compute Cov(b0, b1) = −x̄ σ²/Sxx.

    Parameters
    ----------
    sigma2 : float or ndarray
        The error variance σ².
    x_mean : float or ndarray
        The mean of x.
    sxx : float or ndarray
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    float or ndarray
        The covariance, which is zero only if x̄ = 0.

    Examples
    --------
    >>> covariance(sigma2=9, x_mean=1, sxx=4)
    -2.25
    """
    return -x_mean / sxx * sigma2


class Rival(NamedTuple):
    """The comparison of a linear estimator Σ w y with least squares.

    Attributes
    ----------
    unbiased : bool
        Whether the estimator is unbiased.
    variance : float
        Its variance, as a multiple of σ².
    least_squares_variance : float
        The variance of the least-squares estimator, as a multiple of σ².
    """

    unbiased: bool
    variance: float
    least_squares_variance: float


def gauss_markov(x: ArrayLike, weights: ArrayLike, coefficient: Coefficient = "slope") -> Rival:
    """Compare the linear estimator Σ w y with least squares.

    By the Gauss–Markov theorem, no unbiased Σ w y has a smaller variance than least squares. E(Σ w
    y) = β0 Σw + β1 Σwx, so the weights are unbiased for the slope if Σw = 0 and Σwx = 1, and for
    the intercept if Σw = 1 and Σwx = 0.

    Parameters
    ----------
    x : array_like
        The values of the predictor.
    weights : array_like
        The weight w of each observation.
    coefficient : {"intercept", "slope"}, default "slope"
        The coefficient, β0 or β1.

    Returns
    -------
    Rival
        Whether the estimator is unbiased, and the two variances.

    Examples
    --------
    The slope of the line through the two end points:

    >>> gauss_markov(x=[0, 1, 2, 3, 4], weights=[-0.25, 0, 0, 0, 0.25])
    Rival(unbiased=True, variance=0.125, least_squares_variance=0.1)
    """
    require_choice(coefficient, "coefficient", get_args(Coefficient))
    design, w = build_design(x), validate_column(weights, "weights")
    if len(w) != design.n:
        raise InputError(
            f"x has {design.n:,} values but weights has {len(w):,}; give one for each."
        )
    if coefficient == "slope":
        targets, min_variance = (0, 1), slope_variance(1, design.sxx)
    else:
        targets, min_variance = (
            (1, 0),
            intercept_variance(1, design.n, design.mean.value, design.sxx),
        )
    unbiased = all(
        abs(terms.sum() - target) <= 1e-12 * np.abs(terms).sum()
        for terms, target in zip((w, w * design.x), targets, strict=True)
    )
    return Rival(unbiased, linear_combination(w, means=0, variances=1).variance, min_variance)


def error_variance(ss_residual: Numbers, n: int) -> Numbers:
    """Compute s² = MSres = SSres/(n − 2).

    Parameters
    ----------
    ss_residual : float or ndarray
        The residual sum of squares, SSres.
    n : int
        The number of observations.

    Returns
    -------
    float or ndarray
        The unbiased estimate of σ².

    Examples
    --------
    >>> error_variance(ss_residual=12, n=5)
    4.0
    """
    return ss_residual / (n - 2)


def residual_standard_error(ss_residual: Numbers, n: int) -> Numbers:
    """Compute s = √MSres.

    Parameters
    ----------
    ss_residual : float or ndarray
        The residual sum of squares, SSres.
    n : int
        The number of observations.

    Returns
    -------
    float or ndarray
        The estimate of σ, in the units of y.

    Examples
    --------
    >>> residual_standard_error(ss_residual=12, n=5)
    2.0
    """
    return error_variance(ss_residual, n) ** 0.5
