"""Conversion of numbers in any container to a float array."""

import math
import struct
from collections.abc import Iterator, Mapping, Set, ValuesView
from datetime import date, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from slrtools.formulas import lazy
from slrtools.formulas.arithmetic import Array
from slrtools.formulas.inputs.error import InputError

FLOAT_DTYPE = np.dtype(float)
# Above this value, some integers have no exact float representation.
MAX_EXACT_INTEGER = 2.0**53
_NUMBER_TYPES = float, int, Real, Decimal, np.bool_  # common types first: Real is slow


def to_floats(values: Any, name: str) -> Array:
    """Convert `values` to floats, with nan for missing ones. The result may share their memory."""
    if type(values) is list and values and type(values[0]) in (int, float):
        floats = _pack_list(values, name)
    elif type(values) is np.ndarray and values.dtype.kind in "biuf":
        floats = values.astype(float, copy=False)
    elif isinstance(values, Iterator | ValuesView):
        return to_floats(list(values), name)
    else:
        floats = _convert_container(values, name)
    # A sum of squares is the fastest test that no value is large.
    was_converted = getattr(values, "dtype", None) is not FLOAT_DTYPE
    if was_converted and not np.vdot(floats, floats) < MAX_EXACT_INTEGER**2:
        _require_exact_integers(values, floats, name)
    return floats


def _pack_list(values: list[Any], name: str) -> Array:
    """Convert a list with `struct.pack`, which takes a third of the time that NumPy does."""
    try:
        return np.frombuffer(struct.pack(f"{len(values)}d", *values))
    except struct.error:
        return _convert_container(values, name)


def _require_exact_integers(values: Any, floats: Array, name: str) -> None:
    is_large = np.abs(floats) >= MAX_EXACT_INTEGER
    originals = values.astype(object) if hasattr(values, "iloc") else values
    for item in np.asarray(originals, dtype=object)[is_large]:
        if isinstance(item, Integral) and int(item) != float(item):
            raise InputError(
                f"{name} holds {item}, which has more digits than a float can keep; subtract a "
                "starting value, such as the first timestamp, or convert to float to accept the "
                "rounding."
            )


def _convert_container(values: Any, name: str) -> Array:
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, to_floats(values.data, name))
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} has rows of different lengths; give one flat list.") from None
    if array.dtype.kind in "biuf":
        return array.astype(float, copy=False)
    if array.dtype.kind in "mM" or (array.size and isinstance(array.flat[0], date | timedelta)):
        raise InputError(
            f"{name} holds dates or durations; convert them to numbers, such as days since the "
            "first observation."
        )
    if isinstance(values, Set | Mapping):
        raise InputError(f"{name} is a {type(values).__name__}; give its values in a list.")
    array = np.asarray(values, dtype=object)
    return np.array([_convert_item(item, name) for item in array.flat]).reshape(array.shape)


def _convert_item(item: Any, name: str) -> float:
    if isinstance(item, _NUMBER_TYPES):
        try:
            return float(item)
        except OverflowError:
            raise InputError(
                f"{name} holds a number too large for a float; express it in other units."
            ) from None
    if item is None or item is lazy.pd.NA:
        return math.nan
    if isinstance(item, str):
        raise InputError(
            f"{name} holds text ({str(item)[:40]!r}); convert it to numbers, for example with "
            "pandas.to_numeric."
        )
    raise InputError(f"{name} holds a value of type {type(item).__name__}; give real numbers.")
