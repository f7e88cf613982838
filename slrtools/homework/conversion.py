"""Conversion of an answer's numbers to an array and to JSON, and the error of every parser."""

import re
from collections.abc import Iterator, Mapping, ValuesView
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MAX_VALUE_COUNT = 20_000


class AnswerFormatError(ValueError):
    """An answer is not of the required kind. The message gives the student the remedy."""


class StudentFunctionError(AnswerFormatError):
    """A function answer raised ``error`` when it was called."""

    def __init__(self, error: Exception) -> None:
        self.exception_name = type(error).__name__
        super().__init__(f"Your function stopped with {self.exception_name}: {error}")


def to_float_array(value: Any, expected: str) -> NDArray[np.float64]:
    """Convert nested numbers to an array. ``expected`` describes them in the error message."""
    if isinstance(value, Mapping):
        value = value.values()
    if isinstance(value, ValuesView | Iterator):
        value = list(value)
    if isinstance(value, str):
        value = value.replace("−", "-")
        if fraction := re.fullmatch(r"\s*([-+]?\d{1,15})\s*/\s*([1-9]\d{0,14})\s*", value):
            value = int(fraction[1]) / int(fraction[2])
    if isinstance(value, bool | np.bool_):
        raise AnswerFormatError(f"Give {expected}, not {value}.")
    if callable(value) and not hasattr(value, "__float__"):
        raise AnswerFormatError(
            f"Give {expected}. This is a function: did you leave out the () after it?"
        )
    try:
        if np.iscomplexobj(value):
            raise AnswerFormatError(
                f"Give {expected}. This is complex: did you take a root of a negative?"
            )
        array = np.asarray(value, dtype=float)
    except AnswerFormatError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise AnswerFormatError(f"Give {expected}{_describe_non_numeric(value)}") from None
    if array.size > MAX_VALUE_COUNT:
        raise AnswerFormatError(f"Give {expected}. This has {array.size:,} values.")
    return array


def _describe_non_numeric(value: Any) -> str:
    """Return the end of the error message for a ``value`` that cannot be converted."""
    if isinstance(value, str):
        return f", not the text {value[:40]!r}. Use no quotes or units, and a point for decimals."
    if isinstance(value, list | tuple | np.ndarray | pd.Series | pd.DataFrame):
        return ". This holds something else, such as text or rows of unequal length."
    return f", not a value of type {type(value).__name__}."


def to_json_list(array: NDArray[np.float64]) -> list[Any]:
    """Convert ``array`` to nested lists, with None for NaN and infinity."""
    return list(np.where(np.isfinite(array), array.astype(object), np.array(None)).tolist())
