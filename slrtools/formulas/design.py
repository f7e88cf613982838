"""The values of x, which the model treats as fixed, and the checks on them."""

from typing import Any, NamedTuple

import numpy as np

from slrtools.formulas import summation
from slrtools.formulas.arithmetic import Array, Numbers
from slrtools.formulas.inputs import InputError, format_count, validate_column
from slrtools.formulas.summation import EPSILON, MAX_SUM_OF_SQUARES, MIN_SUM_OF_SQUARES, Mean

# Values within this relative distance differ only by rounding error, as 0.1 + 0.2 and 0.3 do.
EQUALITY_TOLERANCE = 2 * EPSILON


class Design(NamedTuple):
    """The values of x, with their mean, deviations and Sxx."""

    x: Array
    mean: Mean
    deviations: Array
    sxx: float

    @property
    def n(self) -> int:
        return len(self.x)

    def standardize(self, x: Numbers) -> Numbers:
        """Return the distance of `x` from the design's mean, in standard deviations."""
        return self.mean.compute_deviations(x) / (self.sxx / self.n) ** 0.5


def build_design(values: Any) -> Design:
    """Validate `values` as the x of a regression, and compute its sums."""
    x = validate_column(values, "x")
    require_sample_size(len(x))
    mean, sxx = summation.compute_mean_and_squares(x)
    require_variation(x, sxx, "x")
    return Design(x, mean, mean.compute_deviations(x), sxx)


def require_sample_size(n: int, dropped_count: int = 0) -> None:
    if n < 3:
        qualifier = (
            f" without its {format_count(dropped_count, 'incomplete row')}" if dropped_count else ""
        )
        raise InputError(
            f"The data has {format_count(n, 'point')}{qualifier}, which leaves nothing to "
            "estimate the scatter about a line from; give at least 3."
        )


def require_variation(x: Array, sxx: float, name: str) -> None:
    if float(x.max()) - float(x.min()) <= EQUALITY_TOLERANCE * abs(x[0]):
        raise InputError(
            f"Every {name} is {x[0]:g}, so no slope can be estimated; give at least two different "
            f"values of {name}."
        )
    require_representable(x, sxx, name)


def require_representable(values: Array, sum_of_squares: float, name: str) -> None:
    """Raise `InputError` if `sum_of_squares` has overflowed or underflowed."""
    if not MIN_SUM_OF_SQUARES < sum_of_squares < MAX_SUM_OF_SQUARES and np.any(values != values[0]):
        raise InputError(
            f"The squares of {name} are too {'small' if sum_of_squares < 1 else 'large'} for "
            f"floating-point numbers; express {name} in other units."
        )
