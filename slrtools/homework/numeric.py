"""Parsers for a number, an interval, a vector and a table.

Each returns a JSON value and accepts that value again: marking parses every answer a second time,
because it does not trust the process that the answer came from.
"""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slrtools.homework.alignment import Alignment, align_grid
from slrtools.homework.conversion import AnswerFormatError, to_json_list
from slrtools.homework.grids import Grid, is_text, to_grid
from slrtools.homework.labels import Label, QuestionAxis, format_labels, match_labels
from slrtools.homework.vocabulary import parse_numbers

_ENDPOINTS = QuestionAxis("endpoints", 2, ("lower", "upper"))


class ParsedValue(NamedTuple):
    """The result of a parser that may have notes for the student."""

    value: Any
    """A JSON value."""
    notes: Sequence[str] = ()
    """Assumptions that the parser made, for the student to check."""


def parse_scalar(value: Any) -> ParsedValue:
    """Parse one finite number, which may be inside a one-element container."""
    grid = to_grid(list(value) if isinstance(value, set) else value, "one number")
    if grid.cells.size != 1:
        names = _get_text_labels(grid)
        remedy = f" Select one of {format_labels(names)}." if names else ""
        if type(value) is tuple:
            remedy = " Write a decimal with a point, not a comma."
        raise AnswerFormatError(f"Give one number, not {grid.cells.size} of them.{remedy}")
    return ParsedValue(_check_finite(grid.to_floats("one number").item()))


def _get_text_labels(grid: Grid) -> list[Hashable]:
    return [label for label in grid.columns or grid.rows or () if is_text(label)]


def _check_finite(number: float) -> float:
    if not math.isfinite(number):
        raise AnswerFormatError(
            f"Give a finite number, not {number}. Look for a division by zero, "
            "or the root or logarithm of a negative number."
        )
    return number


def parse_interval(value: Any, quantity: Label = ()) -> ParsedValue:
    """Parse two endpoints. ``quantity`` labels the row to select from a table of intervals."""
    expected = "an interval, as (lower, upper)"
    if isinstance(value, set):
        value = list(value)
    elif not isinstance(value, pd.DataFrame | pd.Series) and hasattr(value, "left"):
        value = (value.left, value.right)  # The Interval of pandas or SymPy
    grid = to_grid(value, expected)
    if grid.cells.size != 2:
        grid = _select_interval(grid, quantity)
    return ParsedValue(sorted(_check_finite(float(end)) for end in grid.to_floats(expected).flat))


def _select_interval(grid: Grid, quantity: Label) -> Grid:
    """Select the two endpoints from a record or table that has further values."""
    for oriented in (grid, grid.transpose()):
        names = oriented.columns or []
        endpoint_indexes = [
            index for index, name in enumerate(names) if len(_ENDPOINTS.find_contained(name)) == 1
        ]
        if len(endpoint_indexes) > 2:
            endpoint_names = format_labels([names[index] for index in endpoint_indexes])
            raise AnswerFormatError(
                f"This holds more than one interval: {endpoint_names}. "
                "Select the two endpoints that the question asks for."
            )
        if len(endpoint_indexes) == 2:
            intervals = oriented.select_columns(endpoint_indexes)
            break
    else:
        # The conf_int() of statsmodels names its rows, and numbers its two columns.
        intervals = grid if any(map(is_text, grid.rows or ())) else grid.transpose()
        if len(intervals.cells.T) != 2 or not any(map(is_text, intervals.rows or ())):
            raise AnswerFormatError(f"Give two numbers, as (lower, upper), not {grid.cells.size}.")
    if len(intervals.cells) == 1:
        return intervals
    row = QuestionAxis("rows", 1, [quantity] if quantity else ())
    if any(map(is_text, intervals.rows or ())) and (
        match := match_labels(intervals.rows, intervals.cells, row)
    ):
        return intervals.select_rows(match.indexes)
    raise AnswerFormatError(
        f"This holds {len(intervals.cells)} intervals. Select the one that the question asks for."
    )


def get_vector_labels(
    size: int | None = None, labels: Sequence[Label] = (), numbered: str = ""
) -> Sequence[Label]:
    """Return ``labels``, or the labels that ``numbered`` generates; see ``parse_vector``."""
    return [f"{numbered} {index + 1}" for index in range(size or 0)] if numbered else labels


def parse_vector(
    value: Any,
    size: int | None = None,
    labels: Sequence[Label] = (),
    *,
    numbered: str = "",
    quantity: Label = (),
    predictor: str = "",
    predictor_values: Sequence[float] = (),
    ordered: bool = False,
) -> ParsedValue:
    """Parse one number for each of ``labels``, or else ``size`` numbers.

    ``numbered="day"`` generates the labels ``"day 1"`` to ``"day <size>"``. ``quantity`` labels
    the column to select from a wider table. ``predictor_values``, the data named ``predictor``, may
    label the entries too. If ``ordered``, the order is the answer and labels are ignored.
    """
    expected = "a list or array of numbers"
    grid = to_grid(value, expected)
    labels = get_vector_labels(size, labels, numbered)
    rows = QuestionAxis(
        "values", len(labels) or size or max(*grid.cells.shape, 1), labels, predictor_values
    )
    columns = QuestionAxis("columns", 1, [quantity] if quantity else ())
    alignment = align_grid(grid, rows, columns, (numbered, predictor))
    if alignment is None:
        if min(grid.cells.shape) > 1:
            names = _get_text_labels(grid)
            remedy = f" Select one of {format_labels(names)}." if names else ""
            raise AnswerFormatError(
                f"Give one row of numbers, not a table of shape {grid.cells.shape}.{remedy}"
            )
        raise AnswerFormatError(
            f"Give {rows.size} numbers{_format_names(rows)}, not {grid.cells.size}."
        )
    array = alignment.grid.to_floats(expected)[:, 0]
    return (
        ParsedValue(to_json_list(array)) if ordered else _build_parsed_value(array, alignment, rows)
    )


def order_by_label(result: Any, labels: Sequence[Label]) -> Any:
    """Sort a function's ``result`` into the order of ``labels``, if it has labels of its own."""
    if not labels or result is None:
        return result
    grid = to_grid(result, "a function that returns numbers")
    if grid.rows or grid.columns:
        return parse_vector(result, labels=labels).value
    return grid.cells.tolist()  # scikit-learn's coefficients are one-element arrays.


def parse_table(
    value: Any,
    rows: int | Sequence[Label],
    columns: int | Sequence[Label],
    *,
    predictor: str = "",
    predictor_values: Sequence[float] = (),
    ordered: bool = False,
) -> ParsedValue:
    """Parse a table. ``rows`` and ``columns`` are counts or labels; see also ``parse_vector``."""
    expected = "a table of numbers, as a DataFrame or a list of equally long rows"
    grid = to_grid(value, expected)
    row_axis = build_axis("rows", rows, predictor_values)
    column_axis = build_axis("columns", columns)
    alignment = align_grid(grid, row_axis, column_axis, (predictor,))
    if alignment is None:
        raise AnswerFormatError(
            f"Give a table with {row_axis.size} rows{_format_names(row_axis)} and "
            f"{column_axis.size} columns{_format_names(column_axis)}. "
            f"This has shape {grid.cells.shape}."
        )
    array = alignment.grid.to_floats(expected)
    return (
        ParsedValue(to_json_list(array))
        if ordered
        else _build_parsed_value(array, alignment, row_axis)
    )


def build_axis(
    noun: str, entries: int | Sequence[Label], predictor_values: Sequence[float] = ()
) -> QuestionAxis:
    if isinstance(entries, int):
        return QuestionAxis(noun, entries)
    return QuestionAxis(noun, len(entries), list(entries), predictor_values)


def _format_names(axis: QuestionAxis) -> str:
    return f" ({format_labels(axis.names)})" if axis.labels else ""


def _build_parsed_value(
    array: NDArray[np.float64], alignment: Alignment, rows: QuestionAxis
) -> ParsedValue:
    """Convert ``array`` to nested lists of numbers, with row labels if the order is ambiguous.

    A question without labels may ask for the order of the data or for a sorted order, and only its
    key knows which. So if the answer's labels are numbers that do not ascend, each row of the value
    starts with its label, as text, and ``get_row_orders`` gives both orders.
    """
    numbers = None if rows.labels else parse_numbers(alignment.grid.rows or ())
    if not numbers or numbers == sorted(numbers):
        return ParsedValue(to_json_list(array), alignment.notes)
    table = to_json_list(array.reshape(len(numbers), -1))
    labelled = [[f"{number:.15g}", *row] for number, row in zip(numbers, table, strict=True)]
    return ParsedValue(labelled, alignment.notes)


def has_row_labels(value: list[Any]) -> bool:
    """Return whether each row of a parsed vector or table starts with its label."""
    return bool(value) and isinstance(value[0], list) and isinstance(value[0][0], str)


def get_row_orders(value: list[Any]) -> list[list[Any]]:
    """Return the rows of a parsed vector or table as submitted and, if labelled, sorted."""
    if not has_row_labels(value):
        return [value]
    by_label = sorted(value, key=lambda row: float(row[0]))
    return [[row[1:] for row in rows] for rows in (value, by_label)]
