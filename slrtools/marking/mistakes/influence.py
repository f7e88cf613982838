"""Mistakes in leverage, scaled residuals and Cook's distance."""

from slrtools.formulas import influence
from slrtools.formulas.fitting import Fit
from slrtools.marking.mistakes.entries import MistakeValues, build_mistakes


def leverage(m: Fit, x: float) -> MistakeValues:
    """Return the mistakes in the leverage at ``x``.

    Parameters
    ----------
    m : Fit
        The fitted line.
    x : float
        The value of the predictor.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    expected = m.leverage_at(x)
    return build_mistakes(
        "leverage",
        ("1/n left out", expected - 1 / m.n, "You probably left out 1/n, the leverage that every "
         "point has even at x̄."),
        ("variance for Sxx", 1 / m.n + (expected - 1 / m.n) * (m.n - 1),
         "You probably divided by the variance of x. Divide by Sxx, the sum of squared "
         "deviations."),
        ("deviation not squared", 1 / m.n + (x - m.x_mean) / m.sxx, "You probably did not square "
         "the distance from x̄."),
    )  # fmt: skip


def _build_ignored_leverage_mistake(m: Fit, e: float) -> MistakeValues:
    return build_mistakes(
        "standardized-residuals",
        ("leverage ignored", e / m.s, "You probably divided the residual by s alone, as "
         "resid_pearson does. Its standard deviation is smaller: s√(1 − h)."),
    )  # fmt: skip


def standardized_residual(
    m: Fit, row: int, *, e: float | None = None, h: float | None = None
) -> MistakeValues:
    """Return the mistakes in the standardized (internally studentized) residual.

    Parameters
    ----------
    m : Fit
        The fitted line.
    row : int
        The index of the observation, from 0.
    e : float, optional
        The student's residual, if it is carried forward.
    h : float, optional
        The student's leverage, if it is carried forward.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    e, h = m.residuals[row] if e is None else e, m.leverage[row] if h is None else h
    return _build_ignored_leverage_mistake(m, e) | build_mistakes(
        "standardized-residuals",
        ("studentized for standardized", m.studentized_residuals[row], "This is the studentized "
         "residual, which estimates σ without the point. The standardized one uses s itself."),
        ("no root on 1 − h", e / (m.s * (1 - h)), "You probably divided by 1 − h. Divide by its "
         "square root."),
        ("counted from 0", m.standardized_residuals[row + 1] if 0 <= row < m.n - 1 else None,
         "This belongs to the next row. Row number k is at position k − 1 in the arrays."),
    )  # fmt: skip


def studentized_residual(m: Fit, row: int, *, r: float | None = None) -> MistakeValues:
    """Return the mistakes in the externally studentized residual.

    Parameters
    ----------
    m : Fit
        The fitted line.
    row : int
        The index of the observation, from 0.
    r : float, optional
        The student's standardized residual, if it is carried forward.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    r = m.standardized_residuals[row] if r is None else r
    return _build_ignored_leverage_mistake(m, m.residuals[row]) | build_mistakes(
        "outliers",
        ("standardized for studentized", r, "This is the standardized residual. The studentized "
         "one estimates σ from the other points only."),
        ("1 − h left out", m.studentized_residuals[row] * (1 - m.leverage[row]) ** 0.5,
         "You probably divided the residual by the new s alone. Divide by √(1 − h) as well."),
    )  # fmt: skip


def cooks_distance(
    m: Fit, row: int, *, r: float | None = None, h: float | None = None
) -> MistakeValues:
    """Return the mistakes in Cook's distance.

    Parameters
    ----------
    m : Fit
        The fitted line.
    row : int
        The index of the observation, from 0.
    r : float, optional
        The student's standardized residual, if it is carried forward.
    h : float, optional
        The student's leverage, if it is carried forward.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    r, h = m.standardized_residuals[row] if r is None else r, m.leverage[row] if h is None else h
    expected = influence.cooks_distance(r, h)
    return build_mistakes(
        "influence",
        ("not divided by 2", 2 * expected,
         "You probably left out the 2, the number of coefficients, from the denominator."),
        ("studentized for standardized", influence.cooks_distance(m.studentized_residuals[row], h),
         "You probably used the studentized residual. Cook's distance uses the standardized one."),
        ("1 − h left out", expected * (1 - h), "You probably left 1 − h out of the denominator."),
    )  # fmt: skip
