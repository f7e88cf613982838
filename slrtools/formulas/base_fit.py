"""The worked calculations that every fit provides."""

from __future__ import annotations

from copy import copy
from typing import Self

from slrtools.formulas.fit_statistics import FitStatistics
from slrtools.formulas.inference import Alternative
from slrtools.formulas.prediction import IntervalKind
from slrtools.formulas.properties import Coefficient
from slrtools.formulas.worked import anova as worked_anova
from slrtools.formulas.worked import inference as worked_inference
from slrtools.formulas.worked import least_squares as worked_least_squares
from slrtools.formulas.worked.display import Worked
from slrtools.formulas.worked.notation import remove_noise_from_sums
from slrtools.formulas.worked.summary import build_summary


class BaseFit(FitStatistics):
    """The base class of `Fit` and `SummaryFit`."""

    def __repr__(self) -> str:
        fit = self._copy_for_display()
        sign = "-" if fit.slope < 0 else "+"
        line = f"{fit.y_name} = {fit.intercept:.6g} {sign} {abs(fit.slope):.6g} {fit.x_name}"
        return f"<{type(self).__name__}: {line}, n = {self.n}>"

    def _copy_for_display(self) -> Self:
        """Return the fit with 0 for each statistic that differs from 0 only by rounding error."""
        sums = remove_noise_from_sums(self._sums)
        if sums == self._sums:
            return self
        duplicate = copy(self)
        duplicate._sums = sums
        return duplicate

    def summary(self, level: float = 0.95) -> Worked:
        """Summarize the fit.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        Worked
            The coefficients with their tests and intervals, s, R² and the F test.
        """
        return build_summary(self._copy_for_display(), level)

    def worked_table(self) -> Worked:
        """Show the calculation of the line.

        Returns
        -------
        Worked
            The steps from the sums to b1 and b0.
        """
        return worked_least_squares.build_line_from_summary(self._copy_for_display())

    def worked_anova(self) -> Worked:
        """Show the calculation of `anova`.

        Returns
        -------
        Worked
            The sums of squares, the mean squares, the F test and R².
        """
        return worked_anova.build_anova(self._copy_for_display())

    def worked_test(
        self,
        coefficient: Coefficient = "slope",
        value: float = 0,
        alternative: Alternative = "two-sided",
        alpha: float = 0.05,
    ) -> Worked:
        """Show the calculation of `test`.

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
        Worked
            The hypotheses, the standard error, t, the p-value and the decision.
        """
        return worked_inference.build_test(
            self._copy_for_display(), coefficient, value, alternative, alpha
        )

    def worked_interval(self, coefficient: Coefficient = "slope", level: float = 0.95) -> Worked:
        """Show the calculation of `interval`.

        Parameters
        ----------
        coefficient : {"intercept", "slope"}, default "slope"
            The coefficient, β0 or β1.
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        Worked
            The standard error, the critical value and the interval.
        """
        return worked_inference.build_interval(self._copy_for_display(), coefficient, level)

    def worked_sigma2_interval(self, level: float = 0.95) -> Worked:
        """Show the calculation of `sigma2_interval`.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        Worked
            The two χ² quantiles and the interval.
        """
        return worked_inference.build_sigma2_interval(self, level)

    def worked_prediction(
        self, x0: float, interval: IntervalKind = "confidence", level: float = 0.95
    ) -> Worked:
        """Show the calculation of `predict`, at one `x0`.

        Parameters
        ----------
        x0 : float
            The value of x at which to predict.
        interval : {"confidence", "prediction"}, default "confidence"
            Whether the interval is for the mean response or for one new observation.
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        Worked
            The fitted value, the leverage, the standard error, the critical value and the interval.
        """
        return worked_inference.build_prediction(self._copy_for_display(), x0, interval, level)
