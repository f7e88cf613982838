"""Types and helpers for formulas that accept either a scalar or an array."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

# A float or an array of floats. Formulas broadcast, which Python's types cannot express.
Numbers: TypeAlias = Any


def unwrap_scalar(values: Numbers) -> Numbers:
    """Convert a NumPy scalar to a Python one, which prints as 0.5 and not np.float64(0.5)."""
    return values.item() if getattr(values, "ndim", None) == 0 else values


def divide(numerator: Numbers, denominator: Numbers) -> Numbers:
    """Divide with no warning for a zero `denominator`, which is valid in a perfect fit.

    >>> divide(1, 4), divide(-1, 0), divide(0, 0)
    (0.25, -inf, nan)
    """
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return unwrap_scalar(np.divide(numerator, denominator))


def make_read_only(values: Array) -> Array:
    values.setflags(write=False)
    return values
