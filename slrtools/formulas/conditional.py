"""Conditional distributions: one distribution of Y for each value of x."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas import lazy
from slrtools.formulas.arithmetic import Numbers, make_read_only, unwrap_scalar
from slrtools.formulas.inputs import (
    InputError,
    create_generator,
    elementwise,
    format_names,
    validate_column,
    validate_number,
    validate_numbers,
)
from slrtools.formulas.worked import conditional as worked_conditional
from slrtools.formulas.worked.display import Worked

if TYPE_CHECKING:
    import pandas as pd

# Accepts floating-point rounding error, but not 0.33 + 0.33 + 0.33.
PROBABILITY_SUM_TOLERANCE = 1e-6


@elementwise
def mean_terms(y: Numbers, p: Numbers) -> Numbers:
    """Compute the terms of E(Y | x) = Σ y p(y | x).

    Parameters
    ----------
    y : float or array_like
        The value of Y.
    p : float or array_like
        The probability p(y | x).

    Returns
    -------
    float or ndarray
        The product y p(y | x), for each y.
    """
    return y * p


@elementwise
def variance_terms(y: Numbers, p: Numbers, mean: Numbers) -> Numbers:
    """Compute the terms of Var(Y | x) = Σ (y − E(Y | x))² p(y | x).

    Parameters
    ----------
    y : float or array_like
        The value of Y.
    p : float or array_like
        The probability p(y | x).
    mean : float or array_like
        The conditional mean E(Y | x).

    Returns
    -------
    float or ndarray
        The product (y − E(Y | x))² p(y | x), for each y.
    """
    return (y - mean) ** 2 * p


class ConditionalTable:
    """A table of conditional probabilities p(y | x).

    Parameters
    ----------
    frame : DataFrame
        The probabilities, with a row for each y and a column for each x. Each column is a
        distribution, so it must sum to 1. The rows need not.

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({0: [0.1, 0.5, 0.4], 1: [0.4, 0.3, 0.3]}, index=[-1, 0, 1])
    >>> table = ConditionalTable(frame)
    >>> round(table.mean(0), 2), round(table.variance(0), 2)
    (0.3, 0.41)
    >>> table.variance().round(2).to_dict()
    {0: 0.41, 1: 0.69}
    """

    def __init__(self, frame: pd.DataFrame) -> None:
        if not isinstance(frame, lazy.pd.DataFrame) or frame.empty:
            raise InputError("There is no table; give a DataFrame with rows y and columns x.")
        y_labels = (
            frame.index if frame.index.dtype.kind in "biuf" else frame.index.map(_parse_label)
        )
        y = validate_column(y_labels, "The index (the values of y)").copy()
        if y_labels.has_duplicates or frame.columns.has_duplicates:
            raise InputError("A value of y or of x appears twice; give each one row or column.")
        self._y_labels, self._x_labels = frame.index.copy(), frame.columns.copy()
        self.y = make_read_only(y)
        self._probabilities = np.column_stack(
            [validate_column(p, f"The column x = {x}") for x, p in frame.items()]
        )
        self._require_distributions()

    def __repr__(self) -> str:
        return f"p(y | x), with rows y and columns x\n{self._build_display_frame()}"

    def _repr_html_(self) -> str:
        return self._build_display_frame().to_html(max_rows=60, max_cols=20)

    @property
    def frame(self) -> pd.DataFrame:
        """A copy of the probabilities, as a DataFrame."""
        return lazy.pd.DataFrame(
            self._probabilities, index=self._y_labels, columns=self._x_labels, copy=True
        )

    def pmf(self, y: float, x: Hashable) -> float:
        """Return P(Y = y | x).

        Parameters
        ----------
        y : float
            The value of Y.
        x : float or str
            A column label.

        Returns
        -------
        float
            The probability, which is 0 for a `y` that the table does not list.
        """
        is_y = self.y == validate_number(y, "y")
        return float(self._probabilities[is_y, self._find_column_position(x)].sum())

    def mean(self, x: Hashable = None) -> Any:
        """Compute E(Y | x).

        Parameters
        ----------
        x : float or str, optional
            A column label. By default, every column.

        Returns
        -------
        float or Series
            The conditional mean at `x`, or at every x.
        """
        return self._select_result(self._compute_means(), x, "mean")

    def variance(self, x: Hashable = None) -> Any:
        """Compute Var(Y | x).

        Parameters
        ----------
        x : float or str, optional
            A column label. By default, every column.

        Returns
        -------
        float or Series
            The conditional variance at `x`, or at every x.
        """
        terms = variance_terms(self.y[:, np.newaxis], self._probabilities, self._compute_means())
        return self._select_result(terms.sum(axis=0), x, "variance")

    def sd(self, x: Hashable = None) -> Any:
        """Compute √Var(Y | x).

        Parameters
        ----------
        x : float or str, optional
            A column label. By default, every column.

        Returns
        -------
        float or Series
            The conditional standard deviation at `x`, or at every x.
        """
        return self.variance(x) ** 0.5

    def worked_table(self, x: Hashable = None) -> Worked:
        """Show the calculation of the conditional mean and variance.

        Parameters
        ----------
        x : float or str, optional
            A column label. By default, every column.

        Returns
        -------
        Worked
            A table of terms and its two sums, for each x.
        """
        positions = range(len(self._x_labels)) if x is None else [self._find_column_position(x)]
        means = self._compute_means()
        terms: dict[Hashable, pd.DataFrame] = {}
        for position in positions:
            p, mean = self._probabilities[:, position], means[position]
            columns = {
                "p": p,
                "mean_term": mean_terms(self.y, p),
                "deviation": self.y - mean,
                "variance_term": variance_terms(self.y, p, mean),
            }
            terms[self._x_labels[position]] = lazy.pd.DataFrame(
                columns, index=lazy.pd.Index(self.y, name="y")
            )
        return worked_conditional.build_moments(terms, self._y_labels.name, self._x_labels.name)

    def _build_display_frame(self) -> pd.DataFrame:
        """Label the axes as in "x = 0", since pandas gives named axes a second header row."""
        x, y = self._x_labels.name or "x", self._y_labels.name or "y"
        return lazy.pd.DataFrame(
            self._probabilities,
            index=[f"{y} = {value}" for value in self._y_labels],
            columns=[f"{x} = {value}" for value in self._x_labels],
        )

    def _compute_means(self) -> Numbers:
        return mean_terms(self.y[:, np.newaxis], self._probabilities).sum(axis=0)

    def _select_result(self, values: Numbers, x: Hashable, name: str) -> Any:
        if x is None:
            return lazy.pd.Series(values, index=self._x_labels, name=name)
        return float(values[self._find_column_position(x)])

    def _find_column_position(self, x: Hashable) -> int:
        for position, label in enumerate(self._x_labels):
            if str(label) == str(x) or (
                isinstance(x, Hashable) and _parse_label(label) == _parse_label(x)
            ):
                return position
        choices = format_names(map(str, self._x_labels))
        raise InputError(f"The table has no column x = {x}; choose one of {choices}.")

    def _require_distributions(self) -> None:
        first = self._x_labels[0]
        if str(first).lower() == "y":
            raise InputError(f"The values of y are in a column; pass frame.set_index({first!r}).")
        for x, p in zip(self._x_labels, self._probabilities.T, strict=True):
            if p.min() < 0:
                raise InputError(
                    f"The column x = {x} holds {p.min():g}; give probabilities between 0 and 1."
                )
            if abs(p.sum() - 1) > PROBABILITY_SUM_TOLERANCE:
                raise InputError(
                    f"The column x = {x} sums to {p.sum():.7g}, not 1; {self._suggest_remedy()}."
                )

    def _suggest_remedy(self) -> str:
        if np.allclose(self._probabilities.sum(axis=1), 1):
            return "the rows do, so pass frame.T to make them the columns"
        if np.allclose(self._probabilities.sum(axis=0), 100):
            return "divide percentages by 100"
        if np.isclose(self._probabilities.sum(), 1):
            return "this looks like a joint table, so pass frame / frame.sum()"
        return "correct it, or pass frame / frame.sum() if these are counts or rounded"


class ConditionalFamily:
    """A family of distributions, discrete or continuous, whose parameters may depend on x.

    Parameters
    ----------
    family : scipy.stats.rv_discrete or scipy.stats.rv_continuous
        The family, such as `scipy.stats.geom`, without arguments.
    **parameters : float or callable
        Each parameter under its SciPy name, as a constant or a function of x.

    Examples
    --------
    >>> from scipy import stats
    >>> waiting = ConditionalFamily(stats.expon, scale=lambda x: 2 * x)
    >>> waiting.mean(3), waiting.variance(3)
    (6.0, 36.0)
    >>> round(waiting.expectation(lambda y: (y - 6) ** 2, x=3), 6)
    36.0
    """

    def __init__(self, family: Any, **parameters: float | Callable[[Any], Any]) -> None:
        if not isinstance(family, lazy.stats.rv_discrete | lazy.stats.rv_continuous):
            raise InputError("That is not a family; give one such as scipy.stats.geom, uncalled.")
        self.family, self.parameters = family, parameters
        self.discrete = isinstance(family, lazy.stats.rv_discrete)
        required = family.shapes.replace(",", " ").split() if family.shapes else []
        allowed = [*required, "loc"] if self.discrete else [*required, "loc", "scale"]
        if not set(required) <= set(parameters) <= set(allowed):
            raise InputError(
                f"The parameters of {family.name} are {', '.join(allowed)}; name only those, and "
                "leave out none but loc and scale."
            )

    def __repr__(self) -> str:
        return f"<ConditionalFamily: {self.family.name}({', '.join(self.parameters)})>"

    def given(self, x: ArrayLike) -> Any:
        """Return the distribution of Y at `x`.

        Parameters
        ----------
        x : float or array_like
            The value of x to condition on.

        Returns
        -------
        scipy.stats distribution
            The family, with its parameters evaluated at `x`.
        """
        x = validate_numbers(x, "x")
        values = {
            name: _evaluate_parameter(parameter, x, name)
            for name, parameter in self.parameters.items()
        }
        distribution = self.family(**{"loc": np.zeros(np.shape(x), dtype=int), **values})
        invalid_positions = np.flatnonzero(np.isnan(distribution.support()[0]))
        if len(invalid_positions):
            first = invalid_positions[0]
            settings = ", ".join(
                f"{name} = {value.flat[first]:g}" for name, value in values.items()
            )
            raise InputError(
                f"At x = {np.ravel(x)[first]:g}, {self.family.name} cannot have {settings}; "
                "keep each parameter within its range."
            )
        return distribution

    @elementwise
    def pmf(self, y: ArrayLike, x: ArrayLike) -> Numbers:
        """Compute P(Y = y | x), for a discrete family.

        Parameters
        ----------
        y : float or array_like
            The value of Y.
        x : float or array_like
            The value of x to condition on.

        Returns
        -------
        float or ndarray
            The probability.
        """
        if not self.discrete:
            raise InputError(f"{self.family.name} is continuous; use pdf for its density.")
        return unwrap_scalar(self.given(x).pmf(validate_numbers(y, "y")))

    @elementwise
    def pdf(self, y: ArrayLike, x: ArrayLike) -> Numbers:
        """Compute f(y | x), for a continuous family.

        Parameters
        ----------
        y : float or array_like
            The value of Y.
        x : float or array_like
            The value of x to condition on.

        Returns
        -------
        float or ndarray
            The density.
        """
        if self.discrete:
            raise InputError(f"{self.family.name} is discrete; use pmf for its probabilities.")
        return unwrap_scalar(self.given(x).pdf(validate_numbers(y, "y")))

    @elementwise
    def cdf(self, y: ArrayLike, x: ArrayLike) -> Numbers:
        """Compute P(Y ≤ y | x).

        Parameters
        ----------
        y : float or array_like
            The value of Y.
        x : float or array_like
            The value of x to condition on.

        Returns
        -------
        float or ndarray
            The cumulative probability.
        """
        with np.errstate(divide="ignore"):
            return unwrap_scalar(self.given(x).cdf(validate_numbers(y, "y")))

    def mean(self, x: ArrayLike) -> Numbers:
        """Compute E(Y | x) = Σ y p(y | x), or ∫ y f(y | x) dy.

        Parameters
        ----------
        x : float or array_like
            The value of x to condition on.

        Returns
        -------
        float or ndarray
            The conditional mean.
        """
        with np.errstate(divide="ignore"):  # SciPy also computes the skewness, which may not exist
            return unwrap_scalar(self.given(x).mean())

    def variance(self, x: ArrayLike) -> Numbers:
        """Compute Var(Y | x) = Σ (y − E(Y | x))² p(y | x), or ∫ (y − E(Y | x))² f(y | x) dy.

        Parameters
        ----------
        x : float or array_like
            The value of x to condition on.

        Returns
        -------
        float or ndarray
            The conditional variance.
        """
        with np.errstate(divide="ignore"):
            return unwrap_scalar(self.given(x).var())

    def expectation(self, g: Callable[[Any], Any], x: float) -> float:
        """Compute E(g(Y) | x) by numerical summation or integration.

        Parameters
        ----------
        g : callable
            A function of one value of Y.
        x : float
            The value of x to condition on.

        Returns
        -------
        float
            The conditional expectation.
        """
        distribution = self.given(validate_number(x, "x"))
        if self.discrete:
            vectorized = np.vectorize(g, otypes=[float])  # so that g may use `if` or `math`
            with np.errstate(divide="ignore"):
                return float(distribution.expect(vectorized, maxcount=10**7, chunksize=1024))
        # The integrator expects a width near 1, so integrate over z = (y − loc)/scale.
        shapes = dict(distribution.kwds)
        loc, scale = shapes.pop("loc"), shapes.pop("scale", 1)
        return float(self.family(**shapes).expect(lambda z: g(loc + scale * z)))

    def sample(self, x: ArrayLike, seed: int | np.random.Generator | None = None) -> Numbers:
        """Draw one Y at each `x`, independently.

        Parameters
        ----------
        x : float or array_like
            The value of x to condition on.
        seed : int, numpy.random.Generator or None, optional
            The random seed. None gives a different result on each call.

        Returns
        -------
        float or ndarray
            The values of Y, in the shape of `x`.
        """
        return unwrap_scalar(self.given(x).rvs(random_state=create_generator(seed)))


def geometric(g: float | Callable[[Any], Any]) -> ConditionalFamily:
    """Create the family of the number of trials up to and including the first success.

    P(Y = y | x) = g(x) (1 − g(x))^(y − 1) for y = 1, 2, …

    Parameters
    ----------
    g : float or callable
        The probability of success, 0 < g(x) ≤ 1, as a constant or a function of x.

    Returns
    -------
    ConditionalFamily
        The geometric distribution at each x.

    Examples
    --------
    >>> trials = geometric(lambda x: 0.2 if x == 0 else 0.9)
    >>> trials.pmf(5, x=[0, 1]).round(5).tolist()
    [0.08192, 9e-05]
    """
    return ConditionalFamily(lazy.stats.geom, p=g)


def _evaluate_parameter(parameter: float | Callable[[Any], Any], x: Numbers, name: str) -> Numbers:
    """Call `parameter` with one x at a time, so that it may use `if` or `math`."""
    values = [
        parameter(value) if callable(parameter) else parameter for value in np.ravel(x).tolist()
    ]
    if np.ndim(values) != 1 or np.asarray(values).dtype.kind not in "biuf":
        raise InputError(f"{name} is not a number; give one, or a function of x that returns one.")
    return np.reshape(values, np.shape(x))


def _parse_label(label: Any) -> Any:
    """Convert a numeric string to a float, since labels read from a CSV file are strings."""
    if isinstance(label, str):
        with suppress(ValueError):
            return float(label)
    return label
