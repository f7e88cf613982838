"""Mistakes in standard errors, tests and intervals."""

from math import sqrt
from typing import Any

from scipy.special import ndtr, ndtri

from slrtools.formulas import inference
from slrtools.formulas.fitting import Fit
from slrtools.marking.mistakes.entries import MistakeValues, build_mistakes

_NO_ROOT_MESSAGE = "This is the variance of the estimate. A standard error is its square root."
_DF_MESSAGE = "You probably used {} degrees of freedom. Fitting the line leaves n − 2."


def slope_se(m: Fit) -> MistakeValues:
    """Return the mistakes in the standard error of the slope.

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
        "standard-errors",
        ("no square root", m.slope_se**2, _NO_ROOT_MESSAGE),
        ("divided by the spread of x", m.slope_se * sqrt(m.n - 1), "You probably divided s by the "
         "standard deviation of x. Divide by √Sxx, which also grows with n."),
        ("divided by Sxx", m.s / m.sxx, "You probably divided s by Sxx. Divide by its root."),
        ("s for standard error", m.s, "This is s, the scatter about the line. The slope's standard "
         "error is s/√Sxx."),
    )  # fmt: skip


def intercept_se(m: Fit) -> MistakeValues:
    """Return the mistakes in the standard error of the intercept.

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
        "standard-errors",
        ("no square root", m.intercept_se**2, _NO_ROOT_MESSAGE),
        ("standard error of ȳ", m.s / sqrt(m.n), "This is s/√n, which holds only at x̄. The "
         "intercept is at x = 0, so x̄²/Sxx joins 1/n under the root."),
        ("slope's standard error", m.slope_se, "This is the standard error of the slope."),
    )  # fmt: skip


def t_statistic(estimate: float, se: float, value: float = 0) -> MistakeValues:
    """Return the mistakes in the t statistic of a coefficient.

    Parameters
    ----------
    estimate, se : float
        The estimate and its standard error.
    value : float, default 0
        The coefficient under the null hypothesis.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    return build_mistakes(
        "t-tests",
        ("tested against 0", estimate / se if value else None, "This tests whether the coefficient "
         "is 0, as printed output does. Subtract the value in the null hypothesis first."),
        ("subtracted backwards", (value - estimate) / se, "The sign is wrong: t is the estimate "
         "minus the null value, over the standard error."),
        ("divided by the variance", (estimate - value) / se**2, "You probably divided by the "
         "variance. Divide by the standard error."),
    )  # fmt: skip


def p_value(t: float, df: int, alternative: inference.Alternative = "two-sided") -> MistakeValues:
    """Return the mistakes in the p-value of a t test.

    Parameters
    ----------
    t : float
        The t statistic.
    df : int
        The residual degrees of freedom, n − 2.
    alternative : {"two-sided", "less", "greater"}, default "two-sided"
        The alternative hypothesis.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    p = inference.p_value(t, df, alternative)
    is_two_sided = alternative == "two-sided"
    normal_p = {"two-sided": 2 * ndtr(-abs(t)), "less": ndtr(t), "greater": ndtr(-t)}[alternative]
    return build_mistakes(
        "t-tests",
        ("one tail for two", p / 2 if is_two_sided else None, "This is the area of one tail. A "
         "two-sided test counts both."),
        ("two tails for one", None if is_two_sided else inference.p_value(t, df, "two-sided"),
         "This is the two-sided p-value. A one-sided test counts one tail only."),
        ("the other tail", None if is_two_sided else 1 - p, "This is the area of the other tail. "
         "Take the tail that the alternative hypothesis points to."),
        ("doubled the large tail", 2 - p if is_two_sided else None,
         "You probably doubled the large side of the curve; a p-value cannot exceed 1. Double the "
         "area beyond the size of t."),
        ("normal for t", normal_p or None, "You probably used the normal distribution. Since σ is "
         "estimated, use t with n − 2 degrees of freedom."),
        ("n − 1 degrees of freedom", inference.p_value(t, df + 1, alternative),
         _DF_MESSAGE.format("n − 1")),
        ("n degrees of freedom", inference.p_value(t, df + 2, alternative),
         _DF_MESSAGE.format("n")),
    )  # fmt: skip


def t_critical(level: float, df: int) -> MistakeValues:
    """Return the mistakes in the critical value of t for a two-sided interval.

    Parameters
    ----------
    level : float
        The confidence level.
    df : int
        The residual degrees of freedom, n − 2.

    Returns
    -------
    dict
        The value that each mistake produces.
    """
    z = float(ndtri((1 + level) / 2))
    normal_message = (
        "You probably used {}, from the normal distribution. Since σ is estimated, the multiplier "
        "comes from t with n − 2 degrees of freedom."
    )
    return build_mistakes(
        "coefficient-intervals",
        ("z for t", z, normal_message.format(f"{z:.3g}")),
        ("2 for t", 2.0 if level == 0.95 else None, normal_message.format("the rule of thumb 2")),
        ("all of α in one tail", inference.t_critical(2 * level - 1, df), "You probably took the "
         "quantile at 1 − α. An interval leaves α/2 in each tail, so take it at 1 − α/2."),
        ("95% for another level", None if level == 0.95 else inference.t_critical(0.95, df),
         "This is for 95%, the usual default. The question asks for another level."),
        ("n − 1 degrees of freedom", inference.t_critical(level, df + 1),
         _DF_MESSAGE.format("n − 1")),
        ("n degrees of freedom", inference.t_critical(level, df + 2), _DF_MESSAGE.format("n")),
    )  # fmt: skip


def confidence_interval(estimate: float, se: float, df: int, level: float = 0.95) -> MistakeValues:
    """Return the mistakes in the interval ``estimate`` ± t* · ``se``.

    Parameters
    ----------
    estimate, se : float
        The estimate and its standard error.
    df : int
        The residual degrees of freedom, n − 2.
    level : float, default 0.95
        The confidence level.

    Returns
    -------
    dict
        The (lower, upper) limits that each mistake produces.
    """
    multipliers = t_critical(level, df) | build_mistakes(
        "coefficient-intervals",
        ("no multiplier", 1.0, "This is the estimate ± one standard error. Multiply the standard "
         "error by the t quantile."),
    )  # fmt: skip
    return {mistake: _build_interval(estimate, k * se) for mistake, k in multipliers.items()}


def mean_interval(
    m: Fit, x0: float, level: float = 0.95, centre: float | None = None
) -> MistakeValues:
    """Return the mistakes in the confidence interval for the mean response at ``x0``.

    Parameters
    ----------
    m : Fit
        The fitted line.
    x0 : float
        The value of the predictor.
    level : float, default 0.95
        The confidence level.
    centre : float, optional
        The student's fitted value at ``x0``, if it is carried forward.

    Returns
    -------
    dict
        The (lower, upper) limits that each mistake produces.
    """
    centre = m.mean_at(x0) if centre is None else centre
    leverage, margin = m.leverage_at(x0), m.t_critical(level) * m.s
    return confidence_interval(centre, m.s * sqrt(leverage), m.df, level) | build_mistakes(
        "mean-response",
        ("prediction for mean", _build_interval(centre, margin * sqrt(1 + leverage)), "This is the "
         "prediction interval for one new observation. For the mean, leave out the 1 under the "
         "root."),
        ("distance from x̄ ignored", _build_interval(centre, margin / sqrt(m.n)),
         "You probably used s/√n, which holds only at x̄. Add (x₀ − x̄)²/Sxx under the root."),
    )  # fmt: skip


def prediction_interval(
    m: Fit, x0: float, level: float = 0.95, centre: float | None = None
) -> MistakeValues:
    """Return the mistakes in the prediction interval for a new observation at ``x0``.

    Parameters
    ----------
    m : Fit
        The fitted line.
    x0 : float
        The value of the predictor.
    level : float, default 0.95
        The confidence level.
    centre : float, optional
        The student's fitted value at ``x0``, if it is carried forward.

    Returns
    -------
    dict
        The (lower, upper) limits that each mistake produces.
    """
    centre = m.mean_at(x0) if centre is None else centre
    leverage, margin = m.leverage_at(x0), m.t_critical(level) * m.s
    return confidence_interval(centre, m.s * sqrt(1 + leverage), m.df, level) | build_mistakes(
        "new-observation",
        ("mean for prediction", _build_interval(centre, margin * sqrt(leverage)),
         "This is the interval for the mean response. A new observation has its own error too: "
         "add 1 under the root."),
        ("line taken as known", _build_interval(centre, margin),
         "You probably used ŷ ± t*·s, which treats the line as known. Multiply s by √(1 + h₀)."),
    )  # fmt: skip


def sigma2_interval(ss_residual: float, df: int, level: float = 0.95) -> MistakeValues:
    """Return the mistakes in the confidence interval for σ².

    Parameters
    ----------
    ss_residual : float
        The residual sum of squares.
    df : int
        The residual degrees of freedom, n − 2.
    level : float, default 0.95
        The confidence level.

    Returns
    -------
    dict
        The (lower, upper) limits that each mistake produces.
    """
    lower, upper = inference.sigma2_interval(ss_residual, df, level)
    return build_mistakes(
        "variance-interval",
        ("interval for σ", (sqrt(lower), sqrt(upper)), "This is the interval for σ. Square both "
         "ends for σ²."),
        ("s² for the sum of squares", (lower / df, upper / df), "You probably divided s² by the "
         "quantiles. Divide the residual sum of squares, (n − 2)s²."),
        ("all of α in one tail", inference.sigma2_interval(ss_residual, df, 2 * level - 1),
         "You probably left α in each tail. Leave α/2."),
        ("n − 1 degrees of freedom", inference.sigma2_interval(ss_residual, df + 1, level),
         _DF_MESSAGE.format("n − 1")),
        ("n degrees of freedom", inference.sigma2_interval(ss_residual, df + 2, level),
         _DF_MESSAGE.format("n")),
    )  # fmt: skip


def own_sample_size(value: Any) -> MistakeValues:
    """Return the mistake of using the student's own n in a question about another study.

    Parameters
    ----------
    value : array_like
        The answer computed with the sample size of the student's data.

    Returns
    -------
    dict
        One mistake, which produces ``value``.
    """
    return build_mistakes(
        "error-variance",
        ("n of the wrong study", value, "You probably used the n of your own data. This question "
         "is about another study, which has its own sample size."),
    )  # fmt: skip


def _build_interval(centre: float, half_width: float) -> tuple[float, float]:
    return centre - half_width, centre + half_width
