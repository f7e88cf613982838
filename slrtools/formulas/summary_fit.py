"""Fit a line from summary statistics alone, as an exam question gives them."""

import math

from slrtools.formulas import anova, least_squares
from slrtools.formulas.base_fit import BaseFit
from slrtools.formulas.design import require_sample_size
from slrtools.formulas.inputs import (
    InputError,
    VariableNames,
    validate_column,
    validate_integer,
    validate_number,
)
from slrtools.formulas.least_squares import Units, centred_sum
from slrtools.formulas.summation import Mean, Sums

# In a perfect fit, rounding error can make SSres negative by up to this fraction of Syy.
ROUNDING_TOLERANCE = 1e-10


class SummaryFit(BaseFit):
    """A least-squares line without its observations. Use `fit_from_summary` to create one.

    It has the members of `Fit` that do not need the individual observations.

    Attributes
    ----------
    x_name, y_name : str
        The names of the variables.
    x_label, y_label : str
        The axis labels, which equal the names.
    """

    def __init__(self, sums: Sums, names: VariableNames, x_limits: list[float]) -> None:
        super().__init__(sums, names)
        self._x_range = (min(x_limits), max(x_limits)) if x_limits else None

    @property
    def x_range(self) -> tuple[float, float] | None:
        """The minimum and maximum of x, or None if they were not given."""
        return self._x_range

    @property
    def syy(self) -> float:
        """Syy = Σ(y − ȳ)². It requires a statistic for the spread of y."""
        return _require_y_spread(self._sums.syy)

    @property
    def ss_residual(self) -> float:
        """SSres = Σe². It requires a statistic for the spread of y."""
        return _require_y_spread(self._sums.ss_residual)

    def change_units(
        self, x_factor: float = 1, y_factor: float = 1, x_shift: float = 0, y_shift: float = 0
    ) -> "SummaryFit":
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
        SummaryFit
            The fit in the new units.
        """
        units, old_sums = Units(x_factor, y_factor, x_shift, y_shift).validate(), self._sums
        intercept, slope = units.coefficients(old_sums.intercept, old_sums.slope)
        sums = Sums(
            n=old_sums.n,
            x_mean=Mean(units.x(self.x_mean)),
            y_mean=Mean(units.y(self.y_mean)),
            sxx=units.x_factor**2 * old_sums.sxx,
            sxy=units.x_factor * units.y_factor * old_sums.sxy,
            syy=units.y_factor**2 * old_sums.syy,
            intercept=intercept,
            slope=slope,
            ss_residual=units.y_factor**2 * old_sums.ss_residual,
        )
        x_limits = [units.x(limit) for limit in self.x_range or ()]
        return SummaryFit(sums, self._names, x_limits)


def fit_from_summary(
    n: int,
    *,
    x_mean: float | None = None,
    sum_x: float | None = None,
    y_mean: float | None = None,
    sum_y: float | None = None,
    intercept: float | None = None,
    sxx: float | None = None,
    sum_xx: float | None = None,
    x_sd: float | None = None,
    sxy: float | None = None,
    sum_xy: float | None = None,
    slope: float | None = None,
    r: float | None = None,
    syy: float | None = None,
    sum_yy: float | None = None,
    y_sd: float | None = None,
    ss_residual: float | None = None,
    s: float | None = None,
    x_range: tuple[float, float] | None = None,
    x_name: str = "x",
    y_name: str = "y",
) -> SummaryFit:
    """Fit a line from `n` and exactly one statistic from each group below.

    Parameters
    ----------
    n : int
        The number of observations.
    x_mean, sum_x : float, optional
        The centre of x: x̄ or Σx.
    y_mean, sum_y, intercept : float, optional
        The centre of y: ȳ, Σy or b0. `intercept` requires `slope`.
    sxx, sum_xx, x_sd : float, optional
        The spread of x: Sxx, Σx² or the standard deviation, with divisor n − 1.
    sxy, sum_xy, slope, r : float, optional
        The association: Sxy, Σxy, b1 or the correlation.
    syy, sum_yy, y_sd, ss_residual, s : float, optional
        The spread of y: Syy, Σy², the standard deviation, SSres or the residual standard error.
        Omit it if you need only the line and do not give `r`.
    x_range : tuple of float, optional
        The minimum and maximum of x. Without it, no prediction is marked as extrapolation.
    x_name : str, default "x"
        The name of the predictor.
    y_name : str, default "y"
        The name of the response.

    Returns
    -------
    SummaryFit
        The fitted line, with its tests and intervals.

    Raises
    ------
    InputError
        If a group has no statistic or several, or if no data could give these values.

    Examples
    --------
    >>> m = fit_from_summary(n=10, x_mean=3, y_mean=7, sxx=20, sxy=30, syy=77)
    >>> m.intercept, m.slope, m.s
    (2.5, 1.5, 2.0)
    >>> fit_from_summary(n=4, sum_x=10, sum_y=16, sum_xx=30, sum_xy=47).slope
    1.4
    """
    n = validate_integer(n, "n", minimum=0)
    require_sample_size(n)

    name, value = _select_statistic(x_mean=x_mean, sum_x=sum_x)
    x_mean = value / n if name == "sum_x" else value

    name, value = _select_statistic(sxx=sxx, sum_xx=sum_xx, x_sd=x_sd)
    sxx = _convert_to_sum_of_squares(name, value, n, x_mean)
    if sxx == 0:
        raise InputError(f"Sxx is 0, so x is constant and there is no slope; check {name}.")

    association_name, association = _select_statistic(sxy=sxy, sum_xy=sum_xy, slope=slope, r=r)
    centre_name, value = _select_statistic(y_mean=y_mean, sum_y=sum_y, intercept=intercept)
    if centre_name == "intercept":
        if association_name != "slope":
            raise InputError("intercept needs slope beside it; give that, or y_mean instead.")
        y_mean = least_squares.line(value, association, x_mean)
    else:
        y_mean = value / n if centre_name == "sum_y" else value

    y_spreads = {"syy": syy, "sum_yy": sum_yy, "y_sd": y_sd, "ss_residual": ss_residual, "s": s}
    syy = ss_residual = math.nan
    if association_name == "r" or any(given is not None for given in y_spreads.values()):
        name, value = _select_statistic(**y_spreads)
        if name in ("ss_residual", "s"):
            ss_residual = _convert_to_sum_of_squares(name, value, n, 0)
        else:
            syy = _convert_to_sum_of_squares(name, value, n, y_mean)

    if association_name == "r":
        if abs(association) > 1:
            raise InputError(f"r is {association:g}; give a correlation between -1 and 1.")
        if math.isnan(syy) and (abs(association) == 1 or ss_residual == 0):
            raise InputError(
                f"In a perfect fit r and {name} do not fix the slope; give syy or y_sd beside r."
            )
        syy = ss_residual / (1 - association**2) if math.isnan(syy) else syy
        sxy = association * math.sqrt(sxx) * math.sqrt(syy)
    elif association_name == "sum_xy":
        sxy = centred_sum(association, n, x_mean, y_mean)
    else:
        sxy = association * sxx if association_name == "slope" else association

    b1 = least_squares.slope(sxy, sxx)
    b0 = least_squares.intercept(x_mean, y_mean, b1)
    syy, ss_residual = _complete_y_sums(syy, ss_residual, b1, sxy)
    sums = Sums(n, Mean(x_mean), Mean(y_mean), sxx, sxy, syy, b0, b1, ss_residual)
    x_limits = [] if x_range is None else validate_column(x_range, "x_range").tolist()
    if x_limits and not min(x_limits) < x_mean < max(x_limits):
        raise InputError(f"The mean of x, {x_mean:g}, is not inside x_range; check both.")
    return SummaryFit(sums, VariableNames(x_name, y_name, x_name, y_name), x_limits)


def _select_statistic(**statistics: float | None) -> tuple[str, float]:
    """Return the name and value of the only item of `statistics` that is not None."""
    given = [name for name, value in statistics.items() if value is not None]
    if len(given) != 1:
        cause = f"{' and '.join(given)} overlap" if given else "A statistic is missing"
        raise InputError(f"{cause}; give exactly one of {', '.join(statistics)}.")
    return given[0], validate_number(statistics[given[0]], given[0])


def _convert_to_sum_of_squares(name: str, value: float, n: int, mean: float) -> float:
    """Convert `value`, the measure of spread called `name`, to a sum of squared deviations."""
    if value < 0:
        raise InputError(f"{name} is {value:g}; give a value of 0 or more.")
    if name in ("x_sd", "y_sd"):
        return (n - 1) * value**2
    if name == "s":
        return (n - 2) * value**2
    if name not in ("sum_xx", "sum_yy"):
        return value
    total = centred_sum(value, n, mean, mean)
    if total < -ROUNDING_TOLERANCE * value:
        raise InputError(
            f"{name} is less than n times the squared mean, which no data can give; if it is a sum "
            f"of squared deviations, pass it as s{name[-2:]}."
        )
    return total if total > 4 * math.ulp(value) else 0.0


def _complete_y_sums(
    syy: float, ss_residual: float, slope: float, sxy: float
) -> tuple[float, float]:
    """Derive whichever of `syy` and `ss_residual` is nan. Both stay nan if neither is known."""
    if math.isnan(syy):
        return anova.ss_regression(slope, sxy) + ss_residual, ss_residual
    ss_residual = anova.ss_residual(syy, slope, sxy)
    if ss_residual < -ROUNDING_TOLERANCE * syy:
        raise InputError(
            "These statistics imply a correlation beyond ±1, which no data can give; check them "
            "for a typing error or for too much rounding."
        )
    return syy, ss_residual if ss_residual > 4 * math.ulp(syy) else 0.0


def _require_y_spread(value: float) -> float:
    if math.isnan(value):
        raise InputError(
            "That needs the spread of y; give fit_from_summary one of syy, sum_yy, y_sd, "
            "ss_residual, s."
        )
    return value
