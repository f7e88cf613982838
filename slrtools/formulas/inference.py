"""Standard errors, confidence intervals and tests.

With normal errors, (b − β)/se(b) follows t(n − 2) for either coefficient, and SSres/σ² follows
χ²(n − 2). Every interval and test here rearranges one of those two facts.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from slrtools.formulas import lazy
from slrtools.formulas.arithmetic import Numbers, divide, unwrap_scalar
from slrtools.formulas.inputs import (
    InputError,
    elementwise,
    require_choice,
    validate_number,
    validate_positive,
    validate_proportion,
)

Alternative: TypeAlias = Literal["two-sided", "less", "greater"]


class Interval(NamedTuple):
    """A confidence or prediction interval.

    Attributes
    ----------
    lower : float or ndarray
        The lower limit.
    upper : float or ndarray
        The upper limit.
    """

    lower: Numbers
    upper: Numbers

    def covers(self, value: Numbers) -> Numbers:
        """Check whether lower ≤ `value` ≤ upper.

        Parameters
        ----------
        value : float or ndarray
            The value to check.

        Returns
        -------
        bool or ndarray
            True where the interval contains `value`.
        """
        return (self.lower <= value) & (value <= self.upper)


def slope_se(s: Numbers, sxx: Numbers) -> Numbers:
    """Compute se(b1) = s / √Sxx.

    Parameters
    ----------
    s : float or ndarray
        The residual standard error.
    sxx : float or ndarray
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    float or ndarray
        The standard error of the slope.

    Examples
    --------
    >>> slope_se(s=3, sxx=16)
    0.75
    """
    return s / sxx**0.5


def intercept_se(s: Numbers, n: int, x_mean: Numbers, sxx: Numbers) -> Numbers:
    """Compute se(b0) = s √(1/n + x̄²/Sxx).

    Parameters
    ----------
    s : float or ndarray
        The residual standard error.
    n : int
        The number of observations.
    x_mean : float or ndarray
        The mean of x.
    sxx : float or ndarray
        The sum of squares Sxx = Σ(x − x̄)².

    Returns
    -------
    float or ndarray
        The standard error of the intercept.

    Examples
    --------
    >>> intercept_se(s=3, n=4, x_mean=0, sxx=16)
    1.5
    """
    return s * (1 / n + x_mean * (x_mean / sxx)) ** 0.5


@elementwise
def t_statistic(estimate: Numbers, value: Numbers, se: Numbers) -> Numbers:
    """Compute t = (b − β)/se(b).

    Parameters
    ----------
    estimate : float or array_like
        The estimate b.
    value : float or array_like
        The coefficient's value under the null hypothesis.
    se : float or array_like
        The standard error of the estimate.

    Returns
    -------
    float or ndarray
        The number of standard errors by which `estimate` exceeds `value`.

    Examples
    --------
    >>> t_statistic(estimate=2.5, value=1, se=0.5)
    3.0
    """
    return divide(estimate - value, se)


def t_quantile(p: float, df: int) -> float:
    """Compute a quantile of t(df).

    Parameters
    ----------
    p : float
        The probability, between 0 and 1.
    df : int
        The degrees of freedom.

    Returns
    -------
    float
        The value with probability `p` below it.
    """
    return float(lazy.special.stdtrit(validate_positive(df, "df"), validate_proportion(p, "p")))


def t_critical(level: float, df: int) -> float:
    """Compute the critical value t* of a two-sided interval.

    Parameters
    ----------
    level : float
        The confidence level, between 0 and 1.
    df : int
        The degrees of freedom.

    Returns
    -------
    float
        The t* for which t(df) lies between −t* and t* with probability `level`.

    Examples
    --------
    >>> round(t_critical(0.95, df=8), 3)
    2.306
    """
    alpha = 1 - validate_proportion(level, "level")
    return -t_quantile(alpha / 2, df)


@elementwise
def t_interval(estimate: Numbers, se: Numbers, df: int, level: float = 0.95) -> Interval:
    """Compute estimate ± t* se.

    Parameters
    ----------
    estimate : float or array_like
        The estimate b.
    se : float or array_like
        The standard error of the estimate.
    df : int
        The degrees of freedom.
    level : float, default 0.95
        The confidence level, between 0 and 1.

    Returns
    -------
    Interval
        The lower and upper limits.

    Examples
    --------
    >>> [round(end, 3) for end in t_interval(10, se=1, df=8)]
    [7.694, 12.306]
    """
    margin = t_critical(level, df) * se
    return Interval(estimate - margin, estimate + margin)


def chi2_quantile(p: float, df: int) -> float:
    """Compute a quantile of χ²(df).

    Parameters
    ----------
    p : float
        The probability, between 0 and 1.
    df : int
        The degrees of freedom.

    Returns
    -------
    float
        The value with probability `p` below it.

    Examples
    --------
    >>> round(chi2_quantile(0.975, df=8), 3)
    17.535
    """
    return 2 * float(
        lazy.special.gammaincinv(validate_positive(df, "df") / 2, validate_proportion(p, "p"))
    )


def sigma2_interval(ss_residual: Numbers, df: int, level: float = 0.95) -> Interval:
    """Compute the interval for σ², from SSres / χ²(1 − α/2) to SSres / χ²(α/2).

    Parameters
    ----------
    ss_residual : float or ndarray
        The residual sum of squares, SSres.
    df : int
        The degrees of freedom.
    level : float, default 0.95
        The confidence level, between 0 and 1.

    Returns
    -------
    Interval
        The lower and upper limits. The larger quantile gives the lower limit.

    Examples
    --------
    >>> [round(end, 3) for end in sigma2_interval(ss_residual=8, df=8)]
    [0.456, 3.67]
    """
    alpha = 1 - validate_proportion(level, "level")
    return Interval(
        ss_residual / chi2_quantile(1 - alpha / 2, df), ss_residual / chi2_quantile(alpha / 2, df)
    )


def p_value(t: Numbers, df: int, alternative: Alternative = "two-sided") -> Numbers:
    """Compute the p-value of a t statistic.

    Parameters
    ----------
    t : float or ndarray
        The observed t statistic.
    df : int
        The degrees of freedom.
    alternative : {"two-sided", "less", "greater"}, default "two-sided"
        The direction of the alternative hypothesis.

    Returns
    -------
    float or ndarray
        The probability, under the null hypothesis, of a t at least this far towards the
        alternative.

    Examples
    --------
    >>> round(p_value(2, df=8), 4), round(p_value(2, df=8, alternative="greater"), 4)
    (0.0805, 0.0403)
    """
    require_choice(alternative, "alternative", get_args(Alternative))
    validate_positive(df, "df")
    if alternative == "less":
        return unwrap_scalar(lazy.special.stdtr(df, t))  # P(T < t)
    if alternative == "greater":
        return unwrap_scalar(lazy.special.stdtr(df, np.negative(t)))  # P(T > t)
    return unwrap_scalar(2 * lazy.special.stdtr(df, -np.abs(t)))  # 2 P(T > |t|)


@dataclass(frozen=True)
class TTest:
    """The result of a t test of the null hypothesis that a coefficient equals `value`.

    Attributes
    ----------
    estimate : float
        The estimate b.
    value : float
        The coefficient's value under the null hypothesis.
    se : float
        The standard error of the estimate.
    t : float
        The t statistic.
    df : int
        The degrees of freedom.
    p : float
        The p-value.
    alternative : {"two-sided", "less", "greater"}
        The direction of the alternative hypothesis.
    alpha : float
        The significance level, between 0 and 1.
    """

    estimate: float
    value: float
    se: float
    t: float
    df: int
    p: float
    alternative: Alternative
    alpha: float

    @property
    def reject(self) -> bool:
        """Whether the test rejects the null hypothesis, which it does if p < α."""
        return self.p < self.alpha

    @property
    def critical(self) -> float:
        """The critical value.

        The test rejects if abs(t) is above it (two-sided), t is above it (`"greater"`) or t is
        below it (`"less"`).
        """
        if self.alternative == "two-sided":
            return -t_quantile(self.alpha / 2, self.df)
        lower_tail = t_quantile(self.alpha, self.df)
        return lower_tail if self.alternative == "less" else -lower_tail


def t_test(
    estimate: float,
    se: float,
    df: int,
    value: float = 0,
    alternative: Alternative = "two-sided",
    alpha: float = 0.05,
) -> TTest:
    """Test the null hypothesis that the coefficient estimated by `estimate` equals `value`.

    Parameters
    ----------
    estimate : float
        The estimate b.
    se : float
        The standard error of the estimate.
    df : int
        The degrees of freedom.
    value : float, default 0
        The coefficient's value under the null hypothesis.
    alternative : {"two-sided", "less", "greater"}, default "two-sided"
        The direction of the alternative hypothesis.
    alpha : float, default 0.05
        The significance level, between 0 and 1.

    Returns
    -------
    TTest
        The t statistic, the p-value and the decision.

    Examples
    --------
    >>> test = t_test(estimate=2.5, se=0.5, df=8, value=1)
    >>> test.t, round(test.p, 4), test.reject
    (3.0, 0.0171, True)
    """
    value, alpha = validate_number(value, "value"), validate_proportion(alpha, "alpha")
    if validate_number(se, "se") < 0:
        raise InputError(f"se is {se:g}; give a standard error of 0 or more.")
    t = t_statistic(estimate, value, se)
    return TTest(estimate, value, se, t, df, p_value(t, df, alternative), alternative, alpha)
