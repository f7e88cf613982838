"""The statistics of a fitted line that depend only on its sums, and not on the observations."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, get_args

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas import (
    anova,
    inference,
    lazy,
    least_squares,
    likelihood,
    prediction,
    properties,
)
from slrtools.formulas.arithmetic import Numbers
from slrtools.formulas.inference import Alternative, Interval, TTest
from slrtools.formulas.inputs import (
    VariableNames,
    elementwise,
    find_column,
    require_choice,
    validate_column,
    validate_number,
    validate_numbers,
)
from slrtools.formulas.prediction import IntervalKind, Prediction
from slrtools.formulas.properties import Coefficient
from slrtools.formulas.summation import Sums, compute_rounding_scale

if TYPE_CHECKING:
    import pandas as pd


class FitStatistics:
    """Estimates, tests, intervals and predictions, computed from the sums of a fit."""

    def __init__(self, sums: Sums, names: VariableNames) -> None:
        self._sums, self._names = sums, names
        self.x_name, self.y_name, self.x_label, self.y_label = names

    # Least squares

    @property
    def n(self) -> int:
        """The number of observations."""
        return self._sums.n

    @property
    def intercept(self) -> float:
        """The least-squares intercept, b0 = ȳ − b1 x̄."""
        return self._sums.intercept

    @property
    def slope(self) -> float:
        """The least-squares slope, b1 = Sxy/Sxx."""
        return self._sums.slope

    @property
    def sxx(self) -> float:
        """Sxx = Σ(x − x̄)²."""
        return self._sums.sxx

    @property
    def sxy(self) -> float:
        """Sxy = Σ(x − x̄)(y − ȳ)."""
        return self._sums.sxy

    @property
    def syy(self) -> float:
        """Syy = Σ(y − ȳ)²."""
        return self._sums.syy

    @property
    def x_mean(self) -> float:
        """The mean of x."""
        return self._sums.x_mean.value

    @property
    def y_mean(self) -> float:
        """The mean of y."""
        return self._sums.y_mean.value

    @property
    def x_range(self) -> tuple[float, float] | None:
        """The minimum and maximum of x, or None if they are unknown."""
        return None

    @property
    def r(self) -> float:
        """The correlation of x and y."""
        r = least_squares.correlation(self.sxy, self.sxx, self.syy)
        return float(np.clip(r, -1, 1))  # rounding can put a perfect fit just outside ±1

    @elementwise
    def sum_of_squares(self, a0: ArrayLike, a1: ArrayLike) -> Numbers:
        """Compute SS(a0, a1) = Σ(y − a0 − a1 x)², in a time that does not depend on n.

        Parameters
        ----------
        a0 : float or array_like
            The intercept of the candidate line.
        a1 : float or array_like
            The slope of the candidate line.

        Returns
        -------
        float or ndarray
            The sum of squares of each candidate line.
        """
        a0, a1 = validate_numbers(a0, "a0"), validate_numbers(a1, "a1")
        gap = self._sums.y_mean.compute_deviations(least_squares.line(a0, a1, self.x_mean))
        excess = least_squares.excess_squares(gap, a1 - self.slope, self.n, self.sxx)
        return self.ss_residual + excess

    def log_likelihood_at(
        self, intercept: ArrayLike, slope: ArrayLike, sigma2: ArrayLike
    ) -> Numbers:
        """Compute ℓ(β0, β1, σ²) at candidate parameters, or on a grid of them.

        Parameters
        ----------
        intercept : float or array_like
            The candidate β0.
        slope : float or array_like
            The candidate β1.
        sigma2 : float or array_like
            The candidate σ², above 0.

        Returns
        -------
        float or ndarray
            The log-likelihood.
        """
        ss = self.sum_of_squares(intercept, slope)
        return likelihood.log_likelihood_of_errors(ss, self.n, sigma2)

    # Inference

    @property
    def df(self) -> int:
        """The residual degrees of freedom, n − 2."""
        return int(anova.degrees_of_freedom(self.n).residual)

    @property
    def s2(self) -> float:
        """The unbiased estimate of σ²."""
        return float(properties.error_variance(self.ss_residual, self.n))

    @property
    def s(self) -> float:
        """The residual standard error."""
        return float(properties.residual_standard_error(self.ss_residual, self._sums.n))

    @property
    def slope_se(self) -> float:
        """The standard error of b1."""
        return float(inference.slope_se(self.s, self._sums.sxx))

    @property
    def intercept_se(self) -> float:
        """The standard error of b0."""
        sums = self._sums
        return float(inference.intercept_se(self.s, sums.n, sums.x_mean.value, sums.sxx))

    @property
    def covariance(self) -> float:
        """The estimated covariance of b0 and b1."""
        return float(properties.covariance(self.s2, self.x_mean, self.sxx))

    def t_critical(self, level: float = 0.95) -> float:
        """Compute the t* of a two-sided interval.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        float
            The critical value, on n − 2 degrees of freedom.
        """
        return inference.t_critical(level, self.df)

    def interval(self, coefficient: Coefficient = "slope", level: float = 0.95) -> Interval:
        """Compute the confidence interval b ± t* se(b) for a coefficient.

        Parameters
        ----------
        coefficient : {"intercept", "slope"}, default "slope"
            The coefficient, β0 or β1.
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        Interval
            The lower and upper limits.
        """
        return inference.t_interval(
            *self._compute_estimate_and_se(coefficient, self.s), self.df, level
        )

    def sigma2_interval(self, level: float = 0.95) -> Interval:
        """Compute the confidence interval for σ².

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        Interval
            The lower and upper limits.
        """
        return inference.sigma2_interval(self.ss_residual, self.df, level)

    def test(
        self,
        coefficient: Coefficient = "slope",
        value: float = 0,
        alternative: Alternative = "two-sided",
        alpha: float = 0.05,
    ) -> TTest:
        """Test the null hypothesis that `coefficient` equals `value`.

        Parameters
        ----------
        coefficient : {"intercept", "slope"}, default "slope"
            The coefficient, β0 or β1.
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
        """
        estimate, se = self._compute_estimate_and_se(coefficient, self.s)
        if se == 0:  # rounding error must not make a perfect fit reject its own coefficient
            _, rounding = self._compute_estimate_and_se(
                coefficient, compute_rounding_scale(self._sums)
            )
            if abs(estimate - validate_number(value, "value")) <= rounding:
                estimate = float(value)
        return inference.t_test(estimate, se, self.df, value, alternative, alpha)

    def coefficients(self, level: float = 0.95) -> pd.DataFrame:
        """Tabulate each estimate with its standard error, two-sided test of zero and interval.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        DataFrame
            Rows `intercept` and `slope`; columns `estimate`, `se`, `t`, `p`, `lower` and `upper`.
        """
        names = get_args(Coefficient)
        tests = {name: self.test(name) for name in names}
        rows = [
            (test.estimate, test.se, test.t, test.p, *self.interval(name, level))
            for name, test in tests.items()
        ]
        return _build_table(np.array(rows), names, ("estimate", "se", "t", "p", "lower", "upper"))

    def _compute_estimate_and_se(self, coefficient: Coefficient, s: float) -> tuple[float, float]:
        require_choice(coefficient, "coefficient", get_args(Coefficient))
        if coefficient == "slope":
            return self.slope, inference.slope_se(s, self.sxx)
        return self.intercept, inference.intercept_se(s, self.n, self.x_mean, self.sxx)

    # Analysis of variance

    @property
    def ss_total(self) -> float:
        """SST = Σ(y − ȳ)²."""
        return self.syy

    @property
    def ss_regression(self) -> float:
        """SSR = Σ(ŷ − ȳ)²."""
        return abs(float(anova.ss_regression(self.slope, self.sxy)))

    @property
    def ss_residual(self) -> float:
        """SSres = Σe²."""
        return self._sums.ss_residual

    @property
    def ms_regression(self) -> float:
        """MSR = SSR/1."""
        return self.ss_regression / 1

    @property
    def ms_residual(self) -> float:
        """MSres = SSres/(n − 2), which is s²."""
        return self.s2

    @property
    def f(self) -> float:
        """The F statistic for β1 = 0."""
        return float(anova.f_statistic(self.ms_regression, self.ms_residual))

    @property
    def f_p(self) -> float:
        """The p-value of the F test."""
        return float(anova.f_p_value(self.f, self.df))

    def f_critical(self, level: float = 0.95) -> float:
        """Compute the critical value of the F test.

        Parameters
        ----------
        level : float, default 0.95
            The level 1 − α, between 0 and 1.

        Returns
        -------
        float
            The value of F above which the test rejects β1 = 0.
        """
        return anova.f_critical(level, self.df)

    @property
    def r_squared(self) -> float:
        """R² = SSR/SST, the proportion of the variation in y that the line explains."""
        return float(anova.r_squared(self.ss_regression, self.ss_regression + self.ss_residual))

    @property
    def adjusted_r_squared(self) -> float:
        """R² with each sum of squares divided by its degrees of freedom."""
        return float(anova.adjusted_r_squared(self.r_squared, self.n))

    def anova(self) -> pd.DataFrame:
        """Tabulate the analysis of variance.

        Returns
        -------
        DataFrame
            Rows `regression`, `residual` and `total`; columns `df`, `ss`, `ms`, `f` and `p`. Cells
            that a textbook leaves blank are nan.
        """
        rows = [
            (self.ss_regression, self.ms_regression, self.f, self.f_p),
            (self.ss_residual, self.ms_residual, np.nan, np.nan),
            (self.ss_total, np.nan, np.nan, np.nan),
        ]
        frame = _build_table(np.array(rows), anova.Parts._fields, ("ss", "ms", "f", "p"))
        frame.insert(0, "df", np.array(anova.degrees_of_freedom(self.n)))
        return frame

    # Prediction

    def mean_at(self, x0: ArrayLike) -> Numbers:
        """Compute ŷ0 = b0 + b1 x0.

        Parameters
        ----------
        x0 : float or array_like
            The value of x at which to predict.

        Returns
        -------
        float or ndarray
            The estimated mean response at each `x0`.
        """
        return prediction.estimated_mean(self.y_mean, self.slope, self._compute_x_deviation(x0))

    def leverage_at(self, x0: ArrayLike) -> Numbers:
        """Compute h0 = 1/n + (x0 − x̄)²/Sxx.

        Parameters
        ----------
        x0 : float or array_like
            The value of x at which to predict.

        Returns
        -------
        float or ndarray
            The leverage of each `x0`.
        """
        return properties.leverage(self._compute_x_deviation(x0), self.n, self.sxx)

    def predict_at(
        self, x0: ArrayLike, interval: IntervalKind = "confidence", level: float = 0.95
    ) -> Prediction:
        """Compute the same interval as `predict`, without building a DataFrame.

        Parameters
        ----------
        x0 : float or array_like
            The value of x at which to predict.
        interval : {"confidence", "prediction"}, default "confidence"
            Whether the interval is for the mean response or for one new observation.
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        Prediction
            Floats for one `x0`, or arrays for several.
        """
        x0 = validate_numbers(x0, "x0")
        fitted = self.mean_at(x0)
        se = prediction.standard_error(self.s, self.leverage_at(x0), interval)
        is_outside = prediction.is_extrapolation(x0, *self.x_range) if self.x_range else None
        return Prediction(fitted, se, *inference.t_interval(fitted, se, self.df, level), is_outside)

    def predict(
        self, x0: ArrayLike, interval: IntervalKind = "confidence", level: float = 0.95
    ) -> pd.DataFrame:
        """Tabulate intervals for the mean response or for a new observation.

        Parameters
        ----------
        x0 : float, array_like or DataFrame
            The values of x at which to predict, or a table with a column named as x is.
        interval : {"confidence", "prediction"}, default "confidence"
            Whether the interval is for the mean response or for one new observation.
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        DataFrame
            A row for each `x0`; columns `fitted`, `se`, `lower`, `upper` and `extrapolation`, which
            is True outside the observed range of x.
        """
        # Require the column `x_name`, unless x was unnamed: then any single column is accepted.
        if isinstance(x0, lazy.pd.DataFrame | Mapping) and (
            self.x_name in x0 or self.x_name != "x"
        ):
            x0 = find_column(self.x_name, x0)
        x_values = validate_column(np.atleast_1d(validate_numbers(x0, "x0")), "x0")
        original = np.ravel(x0)
        # Integers stay integers, so that the year 2001 is not shown as 2001.0.
        index = original if original.dtype.kind in "iu" else x_values
        columns = self.predict_at(x_values, interval, level)._asdict()
        return lazy.pd.DataFrame(
            columns, index=lazy.pd.Index(index, name=self.x_name, copy=True), copy=False
        )

    def _compute_x_deviation(self, x0: ArrayLike) -> Numbers:
        return self._sums.x_mean.compute_deviations(validate_numbers(x0, "x0"))


def _build_table(values: Numbers, rows: tuple[str, ...], columns: tuple[str, ...]) -> pd.DataFrame:
    return lazy.pd.DataFrame(values, index=list(rows), columns=list(columns), copy=False)
