"""Validation of single arguments. `name` is the name of the argument in error messages."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from slrtools.formulas.arithmetic import Array, Numbers, unwrap_scalar
from slrtools.formulas.inputs.error import InputError, format_count
from slrtools.formulas.inputs.floats import FLOAT_DTYPE, MAX_EXACT_INTEGER, to_floats

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_SEQUENCE_TYPES = frozenset({list, tuple, range})


def to_column(values: Any, name: str) -> Array:
    """Convert `values` to a 1-D float array, with no check for missing or infinite values."""
    is_float_array = type(values) is np.ndarray and values.dtype is FLOAT_DTYPE
    array: Array = values if is_float_array else to_floats(values, name)
    if array.ndim == 1:
        return array
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    description = f"has shape {array.shape}" if array.ndim else "is a single value"
    raise InputError(f"{name} {description}; give one list or column of numbers.")


def require_finite(array: Array, name: str, remedy: str = "remove or fill in each") -> None:
    if np.isfinite(array).all():
        return
    if missing_count := int(np.isnan(array).sum()):
        raise InputError(f"{name} has {format_count(missing_count, 'missing value')}; {remedy}.")
    description = format_count(int(np.isinf(array).sum()), "infinite value")
    raise InputError(f"{name} has {description}; correct or remove each.")


def validate_column(values: Any, name: str, *, dropna: bool | None = None) -> Array:
    """Return `values` as a non-empty 1-D array of finite floats.

    `dropna` is None if the caller has no such option; otherwise the error message suggests it.
    """
    array = to_column(values, name)
    if dropna:
        array = array[~np.isnan(array)]
    if dropna is None:
        require_finite(array, name)
    else:
        require_finite(array, name, "pass dropna=True to leave such values out")
    if not len(array):
        raise InputError(f"{name} is empty; give at least one value.")
    return array


def validate_numbers(values: Any, name: str) -> Numbers:
    """Return `values` as a finite float, or as an array of them."""
    if isinstance(values, float | int) and abs(values) < MAX_EXACT_INTEGER:
        return float(values)
    array = to_floats(values, name)
    require_finite(array, name)
    return unwrap_scalar(array)


def validate_number(value: Any, name: str) -> float:
    """Return `value` as one finite float."""
    if value is None or isinstance(value, str):
        raise InputError(f"{name} cannot be {value!r}; give a number.")
    result = validate_numbers(value, name)
    if not isinstance(result, float):
        raise InputError(f"{name} has several values; give a single number.")
    return result


def validate_positive(values: Numbers, name: str) -> Numbers:
    """Return `values` if all exceed 0. Infinity is valid, since t(∞) is the normal distribution."""
    if (minimum := np.asarray(values).min()) <= 0:
        raise InputError(f"{name} is {minimum:g}; give a number above 0.")
    return values


def validate_integer(value: Any, name: str, minimum: int) -> int:
    result = validate_number(value, name)
    if not result.is_integer() or result < minimum:
        raise InputError(f"{name} is {result:g}; give a whole number of at least {minimum}.")
    return int(result)


def validate_proportion(value: Any, name: str) -> float:
    """Return `value`, a confidence level or an α, if it is strictly between 0 and 1."""
    result = validate_number(value, name)
    if 0 < result < 1:
        return result
    percent = result if 1 < result < 100 else 5 if name == "alpha" else 95
    example = f"write {percent:g}% as {percent / 100:g}"
    raise InputError(f"{name} is {result:g} but must lie between 0 and 1; {example}.")


def require_choice(value: object, name: str, choices: Collection[str]) -> None:
    if not (isinstance(value, str) and value in choices):
        raise InputError(f"{name} cannot be {value!r}; use {' or '.join(map(repr, choices))}.")


def create_generator(seed: int | np.random.Generator | None) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"seed cannot be {seed!r}; give a whole number of 0 or more.") from None


def elementwise(formula: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make `formula` accept a list for any array, and raise `InputError` if shapes mismatch."""

    def convert_sequence(value: Any) -> Any:
        if type(value) in _SEQUENCE_TYPES:
            return to_floats(value, f"A list given to {formula.__name__}")
        return value

    @wraps(formula)
    def wrapper(*args: Any, **kwargs: Any) -> Result:
        try:
            if kwargs or not _SEQUENCE_TYPES.isdisjoint(map(type, args)):
                converted = {name: convert_sequence(value) for name, value in kwargs.items()}
                return formula(*map(convert_sequence, args), **converted)
            return formula(*args, **kwargs)
        except ValueError as error:
            if isinstance(error, InputError) or _can_broadcast(*args, *kwargs.values()):
                raise
            raise InputError(
                "The lists or arrays have different lengths; give each the same length, or a "
                "single number in its place."
            ) from None

    return wrapper


def _can_broadcast(*values: Any) -> bool:
    try:
        np.broadcast_shapes(*map(np.shape, values))
    except ValueError:
        return False
    return True
