"""Mistakes in the error variance, the sums of squares, F and R²."""

from math import sqrt

from slrtools.formulas.fitting import Fit
from slrtools.marking.mistakes.entries import MistakeValues, build_mistakes


def _build_divisor_mistakes(ss_residual: float, n: int) -> MistakeValues:
    return build_mistakes(
        "error-variance",
        ("divided by n", ss_residual / n, "You probably divided by n, as np.var, np.std and "
         "mean_squared_error do. Fitting the line uses two degrees of freedom: divide by n − 2."),
        ("divided by n − 1", ss_residual / (n - 1), "You probably divided by n − 1, as for one "
         "mean. The line has two estimated coefficients: divide by n − 2."),
    )  # fmt: skip


def s2(m: Fit) -> MistakeValues:
    """Return the mistakes in s², the unbiased estimate of the error variance.

    Parameters
    ----------
    m : Fit
        The fitted line.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return _build_divisor_mistakes(m.ss_residual, m.n) | build_mistakes(
        "error-variance",
        ("s for s²", m.s, "This is s. The estimate of the variance is its square."),
        ("not divided", m.ss_residual, "This is the residual sum of squares. Divide it by its "
         "n − 2 degrees of freedom."),
    )  # fmt: skip


def s(m: Fit) -> MistakeValues:
    """Return the mistakes in s, the residual standard error.

    Parameters
    ----------
    m : Fit
        The fitted line.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    roots = {
        mistake: sqrt(value)
        for mistake, value in _build_divisor_mistakes(m.ss_residual, m.n).items()
    }
    return roots | build_mistakes(
        "error-variance",
        ("no square root", m.s2, "This is the variance s². Take its square root."),
        ("slope's standard error for s", m.slope_se, "This is the standard error of the slope, "
         "which is what linregress calls stderr. It is s divided by √Sxx."),
    )  # fmt: skip


def ss_regression(m: Fit) -> MistakeValues:
    """Return the mistakes in the regression sum of squares.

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
        "sums-of-squares",
        ("residual for regression", m.ss_residual, "This is the residual sum of squares. Beware: "
         "statsmodels calls that ssr, and the regression sum of squares ess."),
        ("total for regression", m.ss_total, "This is the total sum of squares. The regression "
         "sum of squares measures the fitted values, not the observations, from ȳ."),
        ("slope not squared", m.slope * m.sxx, "You probably worked out b₁·Sxx. The regression sum "
         "of squares is b₁²·Sxx, or b₁·Sxy."),
    )  # fmt: skip


def f_statistic(ss_regression: float, ss_residual: float, n: int) -> MistakeValues:
    """Return the mistakes in the F statistic.

    Parameters
    ----------
    ss_regression, ss_residual : float
        The regression and residual sums of squares.
    n : int
        The sample size.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    ratio = ss_regression / ss_residual
    return build_mistakes(
        "f-test",
        ("no degrees of freedom", ratio, "You probably divided the sums of squares. F divides the "
         "mean squares: each sum over its degrees of freedom."),
        ("divided by n − 1", ratio * (n - 1), "You probably gave the residuals n − 1 degrees of "
         "freedom. They have n − 2."),
        ("F upside down", 1 / (ratio * (n - 2)), "You probably divided the wrong way round. The "
         "regression mean square goes on top."),
    )  # fmt: skip


def r_squared(m: Fit) -> MistakeValues:
    """Return the mistakes in R².

    Parameters
    ----------
    m : Fit
        The fitted line.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    uncentred = (m.x @ m.y) ** 2 / ((m.x @ m.x) * (m.y @ m.y))
    root_message = "This is the correlation, or its size. R² is its square."
    return build_mistakes(
        "r-squared",
        ("r for R²", m.r, root_message),
        ("size of r for R²", -m.r if m.r < 0 else None, root_message),
        ("unexplained share", 1 - m.r_squared, "This is the share left unexplained. R² is 1 minus "
         "that."),
        ("adjusted R²", m.adjusted_r_squared, "This is the adjusted R², which is printed next to "
         "R² in a summary."),
        ("r2_score backwards", 2 - 1 / m.r_squared, "You probably called r2_score with the fitted "
         "values first. It wants the observed values first."),
        ("no intercept", uncentred, "This is the uncentred R² of a line through the origin. In "
         "statsmodels, call add_constant."),
    )  # fmt: skip
