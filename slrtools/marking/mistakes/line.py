"""Mistakes in fitting the line and in using it."""

from typing import Any

from slrtools.formulas import least_squares
from slrtools.formulas.fitting import Fit
from slrtools.marking.mistakes.entries import MistakeValues, build_mistakes

_SWAPPED_MESSAGE = (
    "You probably swapped x and y. The slope of y on x divides Sxy by Sxx, not by Syy; "
    "check the order of the arguments too."
)
_POLYFIT_ORDER_MESSAGE = "np.polyfit returns the slope first and the intercept second."
_MIXED_DIVISORS_MESSAGE = (
    "You probably mixed divisors: np.cov divides by n − 1, but np.var and np.std divide by n "
    "unless you pass ddof=1."
)


def sum_of_squared_deviations(total: float, n: int, mean: float) -> MistakeValues:
    """Return the mistakes in Sxx or Syy.

    Parameters
    ----------
    total : float
        The correct sum of squared deviations.
    n : int
        The sample size.
    mean : float
        The sample mean of the variable.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "hand-calculation",
        ("variance for sum", total / (n - 1), "This is the sample variance. The sum of squared "
         "deviations is not divided by n − 1."),
        ("mean square for sum", total / n, "This is the mean of the squared deviations, as np.var "
         "gives. The question asks for their sum."),
        ("mixed divisors", total * n / (n - 1), "You probably multiplied the sample variance by "
         "n. It was divided by n − 1, so multiply by that."),
        ("not centred", total + n * mean**2, "You probably squared the values themselves. "
         "Subtract the mean from each one first."),
    )  # fmt: skip


def sum_of_products(m: Fit) -> MistakeValues:
    """Return the mistakes in Sxy.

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
        "hand-calculation",
        ("covariance for sum", m.sxy / (m.n - 1), "This is the sample covariance. Sxy is the sum "
         "of the products of deviations, not divided by n − 1."),
        ("mean product for sum", m.sxy / m.n, "This is the mean of the products of deviations. "
         "Sxy is their sum."),
        ("not centred", m.x @ m.y, "You probably multiplied x by y directly. Subtract each "
         "variable's mean first."),
    )  # fmt: skip


def slope(m: Fit) -> MistakeValues:
    """Return the mistakes in the least squares slope.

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
        "slope-and-intercept",
        ("x and y swapped", least_squares.slope(m.sxy, m.syy), _SWAPPED_MESSAGE),
        ("inverted slope of x on y", m.syy / m.sxy, "You probably fitted x on y and took the "
         "reciprocal. That line minimises horizontal misses, so it is a different line."),
        ("no intercept", (m.x @ m.y) / (m.x @ m.x), "This is the slope of a line forced through "
         "the origin. Subtract the means first or, in statsmodels, call add_constant."),
        ("mixed divisors", m.slope * m.n / (m.n - 1), _MIXED_DIVISORS_MESSAGE),
        ("correlation for slope", m.r, "This is the correlation r, which has no units. The slope "
         "is r times the ratio of the spreads of y and x."),
        ("intercept for slope", m.intercept, f"This is the intercept. {_POLYFIT_ORDER_MESSAGE}"),
    )  # fmt: skip


def intercept(m: Fit, slope: float | None = None) -> MistakeValues:
    """Return the mistakes in the least squares intercept.

    Parameters
    ----------
    m : Fit
        The fitted line.
    slope : float, optional
        The student's slope, if it is carried forward.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    slope = m.slope if slope is None else slope
    swapped_slope = least_squares.slope(m.sxy, m.syy)
    return build_mistakes(
        "slope-and-intercept",
        ("x and y swapped", least_squares.intercept(m.y_mean, m.x_mean, swapped_slope),
         _SWAPPED_MESSAGE),
        ("added the slope term", least_squares.intercept(m.x_mean, m.y_mean, -slope),
         "You probably added b₁x̄ to ȳ. The line passes through (x̄, ȳ), so b₀ = ȳ − b₁x̄."),
        ("means swapped", least_squares.intercept(m.y_mean, m.x_mean, slope),
         "You probably worked out x̄ − b₁ȳ. The intercept is a value of y: b₀ = ȳ − b₁x̄."),
        ("slope for intercept", slope, f"This is the slope. {_POLYFIT_ORDER_MESSAGE}"),
    )  # fmt: skip


def fitted(intercept: float, slope: float, x: Any) -> MistakeValues:
    """Return the mistakes in the fitted value at ``x``.

    Parameters
    ----------
    intercept, slope : float
        The coefficients of the line.
    x : float or ndarray
        One or more values of the predictor.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "fitted-and-residuals",
        ("intercept left out", slope * x, "You probably left out the intercept: ŷ = b₀ + b₁x."),
        ("coefficients swapped", least_squares.line(slope, intercept, x), "You probably swapped "
         "the coefficients. It is the slope, not the intercept, that multiplies x."),
    )  # fmt: skip


def residual(right: Any) -> MistakeValues:
    """Return the mistakes in a residual.

    Parameters
    ----------
    right : float or ndarray
        The correct residual or residuals.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "fitted-and-residuals",
        ("fitted minus observed", -right, "You probably subtracted the wrong way round. A residual "
         "is observed minus fitted, so it is positive above the line."),
    )  # fmt: skip


def correlation(m: Fit) -> MistakeValues:
    """Return the mistakes in the correlation coefficient r.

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
        "correlation",
        ("mixed divisors", m.r * m.n / (m.n - 1), _MIXED_DIVISORS_MESSAGE),
        ("R² for r", m.r_squared, "This is R², the square of the correlation."),
        ("sign of r lost", -m.r if m.r < 0 else None, "You probably took the positive root of R². "
         "The correlation has the sign of the slope."),
        ("no square root", m.sxy / (m.sxx * m.syy), "You probably divided by Sxx·Syy. The "
         "correlation divides by its square root."),
    )  # fmt: skip


def rescaled_slope(slope: float, x_factor: float) -> MistakeValues:
    """Return the mistakes in the slope after a change in the units of x.

    Parameters
    ----------
    slope : float
        The slope in the original units.
    x_factor : float
        The factor by which every x is multiplied.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "change-of-units",
        ("converted the wrong way", slope * x_factor, "You probably converted the slope as if it "
         "were an x. It is per unit of x, so it changes the opposite way."),
        ("slope not converted", slope, "This is the slope in the old units. One new unit of x is a "
         "step of a different size, so the slope changes."),
    )  # fmt: skip
