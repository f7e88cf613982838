"""Pairing of x with y."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from slrtools.formulas import lazy
from slrtools.formulas.arithmetic import Array
from slrtools.formulas.inputs.checks import require_finite, to_column
from slrtools.formulas.inputs.error import InputError, format_count, format_names
from slrtools.formulas.inputs.labels import get_trusted_label

if TYPE_CHECKING:
    import pandas as pd


class VariableNames(NamedTuple):
    """The names of the two variables, and their labels, which may add units."""

    x_name: str = "x"
    y_name: str = "y"
    x_label: str = "x"
    y_label: str = "y"


DEFAULT_NAMES = VariableNames()


class PairedColumns(NamedTuple):
    """Two columns of equal length, with their pandas index if they had one."""

    x: Array
    y: Array
    names: VariableNames
    row_index: pd.Index[Any] | None

    def drop_rows(self, positions: Any) -> PairedColumns:
        row_index = lazy.pd.RangeIndex(len(self.x)) if self.row_index is None else self.row_index
        kept_positions = np.delete(np.arange(len(row_index)), positions)
        return PairedColumns(
            self.x[kept_positions], self.y[kept_positions], self.names, row_index[kept_positions]
        )

    def require_finite(self, remedy: str = "remove those rows") -> None:
        missing = np.isnan(self.x), np.isnan(self.y)
        if missing[0].any() and missing[1].any():
            x_count = format_count(int(missing[0].sum()), "missing value")
            row_count = format_count(int((missing[0] | missing[1]).sum()), "row")
            raise InputError(
                f"{self.names.x_name} has {x_count} and {self.names.y_name} has "
                f"{missing[1].sum():,}, in {row_count}; {remedy}."
            )
        require_finite(self.x, self.names.x_name, remedy)
        require_finite(self.y, self.names.y_name, remedy)


def pair_columns(x: Any, y: Any = None, data: Any = None) -> PairedColumns:
    """Pair `x` with `y`, given as values, as two column names of `data` or as `"y ~ x"`."""
    if data is not None or isinstance(x, str) or isinstance(y, str):
        x, y = _find_columns(x, y, data)
    elif y is None:
        raise InputError('y is missing; give x and y, or a formula such as "y ~ x" with data=.')
    names, x_index, y_index = DEFAULT_NAMES, None, None
    if hasattr(x, "iloc") or hasattr(y, "iloc"):
        x_name, x_label, x_index = _get_column_metadata(x, "x", data is not None)
        y_name, y_label, y_index = _get_column_metadata(y, "y", data is not None)
        names = VariableNames(x_name, y_name, x_label, y_label)
    x_name, y_name = names.x_name, names.y_name
    x, y = to_column(x, x_name), to_column(y, y_name)
    if len(x) != len(y):
        raise InputError(
            f"{x_name} has {format_count(len(x), 'value')} but {y_name} has {len(y):,}; "
            f"give one {y_name} for each {x_name}."
        )
    if x_index is not None and y_index is not None and not x_index.equals(y_index):
        raise InputError(
            f"{x_name} and {y_name} have different indexes, so their rows may not belong together; "
            "take both from one DataFrame, or pass .to_numpy() to pair them by position."
        )
    return PairedColumns(x, y, names, y_index if x_index is None else x_index)


def pair_finite_columns(x: Any, y: Any) -> tuple[Array, Array]:
    columns = pair_columns(x, y)
    columns.require_finite()
    return columns.x, columns.y


def _get_column_metadata(
    values: Any, default: str, from_table: bool
) -> tuple[str, str, pd.Index[Any] | None]:
    """Return the name, label and index of `values`, or `default` and None if it is not pandas."""
    if not hasattr(values, "iloc"):
        return default, default, None
    if values.ndim == 2 and values.shape[1] == 1:
        values = values.iloc[:, 0]
    key = values.name if values.ndim == 1 else None
    name = default if key is None else str(key)
    label = None if key is None else get_trusted_label(values, from_table=from_table)
    return name, label or name, values.index


def _find_columns(x: Any, y: Any, data: Any) -> tuple[Any, Any]:
    if not hasattr(data, "keys") or getattr(data, "ndim", 2) != 2:
        raise InputError(
            'A column is named, so pass a DataFrame as data=, as in fit("y ~ x", data=table).'
        )
    if y is None:
        if not isinstance(x, str) or x.count("~") != 1:
            raise InputError('The formula needs one ~; write it as "response ~ predictor".')
        y, x = (side.strip() for side in x.split("~"))
    return find_column(x, data), find_column(y, data)


def find_column(name: Any, data: Any) -> Any:
    if not isinstance(name, str | int):
        raise InputError("With data=, x and y are column names; give names, or leave data= out.")
    # Spaces need no quoting, but R's backticks and ordinary quotes are accepted.
    keys_by_name = {str(key).strip(): key for key in data}
    key = name if name in data else keys_by_name.get(str(name).strip("`'\" "))
    if key is None:
        raise InputError(
            f"The data has no column {name!r}; {_suggest_remedy(str(name), keys_by_name)}."
        )
    values = data[key]
    if getattr(values, "ndim", 1) == 2 and values.shape[1] > 1:
        raise InputError(f"The data has {values.shape[1]} columns under {name!r}; keep only one.")
    return (
        values if hasattr(values, "iloc") else lazy.pd.Series(to_column(values, str(key)), name=key)
    )


def _suggest_remedy(name: str, columns: dict[str, Any]) -> str:
    """Suggest a remedy for the unknown column `name`: an R formula term, or a misspelling."""
    if any(term.strip() in columns for term in re.split(r"[()+*/^:-]", name)):
        return "a formula takes one column on each side, so compute any other as a new column first"
    return f"choose one of {format_names(map(repr, columns))}"
