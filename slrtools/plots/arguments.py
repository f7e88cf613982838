"""Validation and conversion of the arguments that several plot functions accept."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray

from slrtools.formulas.arithmetic import Array
from slrtools.formulas.fitting import Fit
from slrtools.formulas.inputs import InputError, validate_column

Limits = tuple[float, float]


def require_fit(fit: object) -> None:
    """Raise `InputError` unless `fit` is a `Fit`, which, unlike a `SummaryFit`, has data."""
    if not isinstance(fit, Fit):
        raise InputError(
            f"This plot needs a fit to data, not a {type(fit).__name__}; pass slr.fit(x, y)."
        )


def resolve_positions(fit: Fit, positions: ArrayLike) -> NDArray[np.intp]:
    """Convert `positions`, integers or a Boolean mask, to non-negative row indices of `fit`."""
    require_fit(fit)
    try:
        return np.ravel(np.arange(fit.n)[np.atleast_1d(positions)])
    except IndexError:
        raise InputError(
            f"There is no point at {positions!r}; give positions from 0 to {fit.n - 1}."
        ) from None


def merge_style(
    style: dict[str, Any], artist_type: type[Artist] = Line2D, /, **defaults: Any
) -> Any:
    """Override `defaults` with `style`, resolving the property aliases of `artist_type`."""
    return normalize_kwargs(defaults, artist_type) | normalize_kwargs(style, artist_type)


def build_grid(over: Any, point_count: int = 201) -> Array:
    """Return `point_count` evenly spaced values from the minimum to the maximum of `over`."""
    values = validate_column(over, "over")
    return np.linspace(values.min(), values.max(), point_count)
