"""Fit a line to data."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas import influence, lazy, least_squares, properties, summation
from slrtools.formulas.arithmetic import Array, make_read_only
from slrtools.formulas.base_fit import BaseFit
from slrtools.formulas.design import (
    EQUALITY_TOLERANCE,
    require_representable,
    require_sample_size,
    require_variation,
)
from slrtools.formulas.inputs import InputError, PairedColumns, VariableNames, pair_columns
from slrtools.formulas.least_squares import Units
from slrtools.formulas.summation import MAX_SUM_OF_SQUARES, MIN_SUM_OF_SQUARES, Sums
from slrtools.formulas.worked import least_squares as worked_least_squares
from slrtools.formulas.worked.display import Worked
from slrtools.formulas.worked.summary import build_summary

if TYPE_CHECKING:
    import pandas as pd


def fit(
    x: ArrayLike | str, y: ArrayLike | str | None = None, *, data: Any = None, dropna: bool = False
) -> Fit:
    """Fit y = b0 + b1 x by least squares.

    Parameters
    ----------
    x : array_like or str
        The values of the predictor. With `data`, a column name, or a formula such as
        `"hwy ~ displ"`.
    y : array_like or str, optional
        The values of the response. With `data`, a column name. Omit it if `x` is a formula.
    data : DataFrame or dict, optional
        The table that holds the named columns.
    dropna : bool, default False
        If True, omit every row that lacks x or y. Otherwise a missing value is an error.

    Returns
    -------
    Fit
        The fitted line, with its tests, intervals and diagnostics.

    Raises
    ------
    InputError
        If the data is not numeric and finite, the lengths or indexes differ, there are fewer than 3
        observations, or x is constant.

    Examples
    --------
    >>> m = fit([1, 2, 3, 4], [2, 3, 5, 6])
    >>> m
    <Fit: y = 0.5 + 1.4 x, n = 4>
    >>> m.coefficients().round(3)
               estimate     se      t      p  lower  upper
    intercept       0.5  0.387  1.291  0.326 -1.166  2.166
    slope           1.4  0.141  9.899  0.010  0.792  2.008
    """
    columns = pair_columns(x, y, data)
    if dropna and (missing := np.isnan(columns.x) | np.isnan(columns.y)).any():
        return Fit(columns.drop_rows(missing), dropped=int(missing.sum()))
    return Fit(columns)


class Fit(BaseFit):
    """A least-squares line, with a read-only copy of its data. Use `fit` to create one.

    Attributes
    ----------
    x, y : ndarray
        The observations.
    x_name, y_name : str
        The names of the variables.
    x_label, y_label : str
        The axis labels, which may include units.
    dropped : int
        The number of rows that `dropna=True` omitted.
    """

    def __init__(self, data: PairedColumns, dropped: int = 0) -> None:
        require_sample_size(len(data.x), dropped)
        self.dropped = dropped
        values = make_read_only(np.array((data.x, data.y)))
        self.x, self.y, self._row_index = values[0], values[1], data.row_index
        sums = summation.compute_sums(self.x, self.y)
        rounding = EQUALITY_TOLERANCE * sums.x_mean.pivot
        min_sxx = MIN_SUM_OF_SQUARES + sums.n * rounding * rounding
        if not (
            min_sxx < sums.sxx < MAX_SUM_OF_SQUARES
            and MIN_SUM_OF_SQUARES < sums.syy < MAX_SUM_OF_SQUARES
        ):
            _validate_data(data, sums)
        super().__init__(sums, data.names)

    @cached_property
    def x_range(self) -> tuple[float, float]:
        """The minimum and maximum of x."""
        return float(self.x.min()), float(self.x.max())

    @cached_property
    def x_deviations(self) -> Array:
        """The deviations x − x̄."""
        return make_read_only(self._sums.x_mean.compute_deviations(self.x))

    @cached_property
    def y_deviations(self) -> Array:
        """The deviations y − ȳ."""
        return make_read_only(self._sums.y_mean.compute_deviations(self.y))

    @cached_property
    def fitted(self) -> Array:
        """The fitted values ŷ = b0 + b1 x."""
        return make_read_only(self.mean_at(self.x))

    @cached_property
    def residuals(self) -> Array:
        """The residuals e = y − ŷ."""
        return make_read_only(summation.compute_residuals(self.x, self.y, self._sums))

    @cached_property
    def slope_weights(self) -> Array:
        """The weights c in b1 = Σ c y."""
        return make_read_only(properties.slope_weights(self.x_deviations, self.sxx))

    @cached_property
    def intercept_weights(self) -> Array:
        """The weights d in b0 = Σ d y."""
        return make_read_only(
            properties.intercept_weights(self.x_deviations, self.x_mean, self.sxx)
        )

    def hat_matrix(self) -> Array:
        """Compute the matrix H in ŷ = H y, for at most 10,000 observations.

        Returns
        -------
        ndarray
            The n × n hat matrix.
        """
        return properties.hat_matrix(self.x_deviations, self.sxx)

    @cached_property
    def leverage(self) -> Array:
        """The diagonal of the hat matrix."""
        return make_read_only(
            np.minimum(properties.leverage(self.x_deviations, self.n, self.sxx), 1)
        )

    @cached_property
    def standardized_residuals(self) -> Array:
        """Each residual divided by its standard error, as in R's `rstandard`."""
        return make_read_only(
            influence.standardized_residual(self.residuals, self.s, self.leverage)
        )

    @cached_property
    def studentized_residuals(self) -> Array:
        """The standardized residuals with s estimated without each point, as in R's `rstudent`."""
        return make_read_only(influence.studentized_residual(self.standardized_residuals, self.n))

    @cached_property
    def cooks_distance(self) -> Array:
        """The scaled change in the fitted values when each point is omitted."""
        return make_read_only(influence.cooks_distance(self.standardized_residuals, self.leverage))

    def observations(self) -> pd.DataFrame:
        """Tabulate the fitted value and the diagnostics of each observation.

        Returns
        -------
        DataFrame
            Columns `fitted`, `residual`, `leverage`, `standardized_residual`,
            `studentized_residual` and `cooks_distance`, with the index of the data.
        """
        columns = {
            "fitted": self.fitted,
            "residual": self.residuals,
            "leverage": self.leverage,
            "standardized_residual": self.standardized_residuals,
            "studentized_residual": self.studentized_residuals,
            "cooks_distance": self.cooks_distance,
        }
        return lazy.pd.DataFrame(columns, index=self._row_index)

    def without(self, positions: ArrayLike) -> Fit:
        """Refit the line with some observations omitted.

        Parameters
        ----------
        positions : int or array_like
            The positions to omit, counted from 0 as in `x[0]`, or a Boolean mask.

        Returns
        -------
        Fit
            The fit to the remaining observations.

        Examples
        --------
        >>> fit([1, 2, 3, 10], [1, 2, 3, 0]).without(3).slope
        1.0
        """
        columns = PairedColumns(self.x, self.y, self._names, self._row_index)
        try:
            remaining = columns.drop_rows(positions)
        except (IndexError, ValueError):
            raise InputError(
                f"There is no point at {positions!r}; give positions from 0 to {self.n - 1}."
            ) from None
        return Fit(remaining)

    def change_units(
        self, x_factor: float = 1, y_factor: float = 1, x_shift: float = 0, y_shift: float = 0
    ) -> Fit:
        """Fit y_factor × y + y_shift on x_factor × x + x_shift.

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

        Returns
        -------
        Fit
            The fit in the new units.

        Examples
        --------
        >>> fit([1, 2, 3], [1, 3, 2]).change_units(x_factor=10)
        <Fit: y = 1 + 0.05 x, n = 3>
        """
        units = Units(x_factor, y_factor, x_shift, y_shift).validate()
        # A label may name the old units, so a transformed variable is labelled by its name.
        x_label = self.x_label if (x_factor, x_shift) == (1, 0) else self.x_name
        y_label = self.y_label if (y_factor, y_shift) == (1, 0) else self.y_name
        names = VariableNames(self.x_name, self.y_name, x_label, y_label)
        return Fit(
            PairedColumns(units.x(self.x), units.y(self.y), names, self._row_index), self.dropped
        )

    def identities(self) -> pd.DataFrame:
        """Evaluate the identities of the weights, the residuals and the sums of squares.

        Returns
        -------
        DataFrame
            A row for each identity, with its left side in `computed` and its right side in
            `theory`.
        """
        x, y, fitted, e = self.x, self.y, self.fitted, self.residuals
        c, d = self.slope_weights, self.intercept_weights
        explained, t = fitted - self.y_mean, self.test("slope").t
        sides = {
            "Σ(x − x̄)y = Sxy": (self.x_deviations @ y, self.sxy),
            "Σc = 0": (c.sum(), 0),
            "Σcx = 1": (c @ x, 1),
            "Σc² = 1/Sxx": (c @ c, 1 / self.sxx),
            "Σcy = b1": (c @ y, self.slope),
            "Σdy = b0": (d @ y, self.intercept),
            "Σe = 0": (e.sum(), 0),
            "Σxe = 0": (x @ e, 0),
            "Σŷe = 0": (fitted @ e, 0),
            "Σŷ = Σy": (fitted.sum(), y.sum()),
            "b0 + b1 x̄ = ȳ": (
                least_squares.line(self.intercept, self.slope, self.x_mean),
                self.y_mean,
            ),
            "Σ(ŷ − ȳ)e = 0": (explained @ e, 0),
            "Σ(ŷ − ȳ)² = b1 Sxy": (explained @ explained, self.ss_regression),
            "Σ(ŷ − ȳ)² + Σe² = SST": (explained @ explained + e @ e, self.ss_total),
            "t² = F": (t * t, self.f),
            "r² = R²": (self.r**2, self.r_squared),
            "Σh = 2": (self.leverage.sum(), 2),
        }
        return lazy.pd.DataFrame(
            list(sides.values()), index=list(sides), columns=["computed", "theory"]
        )

    def summary(self, level: float = 0.95) -> Worked:
        """Summarize the fit.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, between 0 and 1.

        Returns
        -------
        Worked
            All that R's `summary` reports, and the confidence intervals.
        """
        return build_summary(self._copy_for_display(), level, self.residuals, self.dropped)

    def worked_table(self) -> Worked:
        """Show the calculation of the line.

        Returns
        -------
        Worked
            The table of deviations and products, its totals, and the steps to b1 and b0.
        """
        shown = self._copy_for_display()
        return worked_least_squares.build_line(
            shown, self.x, self.y, shown.x_deviations, shown.y_deviations
        )

    def worked_residuals(self) -> Worked:
        """Show the calculation of the residuals.

        Returns
        -------
        Worked
            The table of fitted values and residuals, and the steps to s.
        """
        shown = self._copy_for_display()
        return worked_least_squares.build_residuals(
            shown, self.x, self.y, shown.fitted, shown.residuals
        )


def _validate_data(data: PairedColumns, sums: Sums) -> None:
    """Raise `InputError` for invalid `data`. Called only if `sums` is suspect, to save a pass."""
    data.require_finite("pass dropna=True to leave such rows out")
    require_variation(data.x, sums.sxx, data.names.x_name)
    require_representable(data.y, sums.syy, data.names.y_name)
