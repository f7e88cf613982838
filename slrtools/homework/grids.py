"""Conversion of any container of numbers to one form: rows of cells, with optional labels."""

from collections.abc import Hashable, Iterator, Mapping, MappingView, Sequence
from dataclasses import dataclass, fields, is_dataclass
from itertools import islice
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slrtools.homework.conversion import MAX_VALUE_COUNT, AnswerFormatError, to_float_array
from slrtools.homework.vocabulary import parse_number

Labels = list[Hashable] | None

_BLANK_CELLS = ("", "-", "–", "—")


@dataclass(frozen=True)
class Grid:
    """A two-dimensional array of objects. ``rows`` or ``columns`` is None if it has no labels."""

    cells: NDArray[np.object_]
    rows: Labels = None
    columns: Labels = None

    def transpose(self) -> "Grid":
        return Grid(self.cells.T, self.columns, self.rows)

    def select_rows(self, indexes: Sequence[int]) -> "Grid":
        rows = None if self.rows is None else [self.rows[index] for index in indexes]
        return Grid(self.cells[list(indexes)], rows, self.columns)

    def select_columns(self, indexes: Sequence[int]) -> "Grid":
        return self.transpose().select_rows(indexes).transpose()

    def to_floats(self, expected: str) -> NDArray[np.float64]:
        """Convert the cells to numbers. ``expected`` describes them in the error message."""
        array = to_float_array(self.cells.tolist(), expected)
        if array.size != self.cells.size:
            raise AnswerFormatError(f"Give {expected}. This has a list in place of a number.")
        return array.reshape(self.cells.shape)


def is_text(cell: object) -> bool:
    return isinstance(cell, str) and parse_number(cell) is None


def to_grid(value: Any, expected: str) -> Grid:
    """Convert ``value`` to a grid; a one-dimensional value becomes one column.

    A mapping of sequences has a column for each key, as in pandas. ``expected`` describes the
    answer, for the error message.
    """
    if isinstance(value, float):  # The usual case, so it skips the search for labels
        return _build_grid([[value]])
    for attribute in ("frame", "data"):  # Of slrtools.Worked, and of a pandas Styler
        if isinstance(frame := getattr(value, attribute, None), pd.DataFrame):
            value = frame
    if isinstance(value, np.ndarray) and value.dtype.names:
        value = pd.DataFrame(value.ravel())
    if isinstance(value, pd.DataFrame):
        _check_size(value.size, expected)
        return _build_grid(value.to_numpy(object).tolist(), list(value.index), list(value.columns))
    if (entries := _split_entries(value, expected)) is None:
        return _build_grid([[to_float_array(value, expected).item()]])
    labels, items = entries
    if labels is None and items and all(map(_is_labelled_row, items)):
        labels, items = [item[0] for item in items], [item[1] for item in items]
    records = [_split_entries(item, expected) or (None, [item]) for item in items]
    _check_size(sum(len(cells) for _, cells in records), expected)
    if all(len(cells) == 1 for _, cells in records):
        return _build_grid([cells for _, cells in records], labels)
    if labels is None and all(getattr(item, "name", None) is not None for item in items):
        labels = [item.name for item in items]  # A list of Series
    rows, columns = _align_records(records, expected)
    if columns is None and labels is None and len(rows) > 1 and all(map(is_text, rows[0])):
        columns, *rows = rows
    grid = _build_grid(rows, labels, columns)
    return grid.transpose() if isinstance(value, Mapping) else grid


def _split_entries(value: Any, expected: str) -> tuple[Labels, list[Any]] | None:
    """Return the labels and the items of a container, or None for a scalar."""
    if isinstance(value, float | int | str | bytes):
        return None
    if hasattr(value, "_asdict"):
        # SciPy's results have further attributes, which are not items of the tuple.
        is_tuple = isinstance(value, tuple) and hasattr(value, "_fields")
        value = dict(zip(value._fields, value, strict=False)) if is_tuple else value._asdict()
    elif is_dataclass(value) and not isinstance(value, type):
        attributes = {field.name: getattr(value, field.name) for field in fields(value)}
        value = {name: item for name, item in attributes.items() if not is_dataclass(item)}
    elif isinstance(value, SimpleNamespace):
        value = vars(value)
    if isinstance(value, Mapping | pd.Series):
        _check_size(len(value), expected)
        return list(value.keys()), [item for _, item in value.items()]
    if isinstance(value, Sequence | Iterator | MappingView):
        items = list(islice(value, MAX_VALUE_COUNT + 1))  # type: ignore[arg-type]
        _check_size(len(items), expected)
        return None, items
    if np.ndim(value) == 0:
        return None
    array = np.asarray(value)
    _check_size(array.size, expected)
    return None, (array.squeeze() if array.ndim > 2 and array.size > 1 else array).tolist()


def _is_labelled_row(item: Any) -> bool:
    """Return whether ``item`` is a pair such as ``("A", (1.5, 0.3))``."""
    return (
        isinstance(item, list | tuple)
        and len(item) == 2
        and np.isscalar(item[0])
        and isinstance(item[1], list | tuple | Mapping | pd.Series | np.ndarray)
        and np.iterable(item[1])
        and len(item[1]) > 1
    )


def _align_records(
    records: list[tuple[Labels, list[Any]]], expected: str
) -> tuple[list[list[Any]], Labels]:
    """Return rows of equal length and their column labels, aligning labelled ``records``."""
    headers = [labels for labels, _ in records if labels is not None]
    if len(headers) == len(records) and any(header != headers[0] for header in headers):
        columns = list(dict.fromkeys(label for header in headers for label in header))
        _check_size(len(columns) * len(records), expected)
        mappings = [dict(zip(labels or (), cells, strict=True)) for labels, cells in records]
        if any(
            len(mapping) < len(header) for mapping, header in zip(mappings, headers, strict=True)
        ):
            raise AnswerFormatError(
                f"Give {expected}. Its parts are in different orders, and repeat labels."
            )
        return [[mapping.get(label) for label in columns] for mapping in mappings], columns
    if len({len(cells) for _, cells in records}) > 1:
        raise AnswerFormatError(f"Give {expected}. This has rows or columns of unequal length.")
    if any(header != headers[0] for header in headers):
        raise AnswerFormatError(
            f"Give {expected}. Its parts have different labels, and some have none."
        )
    return [cells for _, cells in records], headers[0] if headers else None


def _build_grid(rows: list[list[Any]], labels: Labels = None, columns: Labels = None) -> Grid:
    cells = np.empty((len(rows), len(rows[0]) if rows else 0), dtype=object)
    for row_index, row in enumerate(rows):
        for column_index, cell in enumerate(row):
            cells[row_index, column_index] = _normalize_cell(cell)
    return Grid(cells, labels, columns)


def _normalize_cell(cell: Any) -> Any:
    """Unwrap a one-element container, and convert a blank to None."""
    if isinstance(cell, np.ndarray | pd.Series) and cell.size == 1:
        cell = cell.item()
    elif isinstance(cell, list | tuple) and len(cell) == 1:
        (cell,) = cell
    if isinstance(cell, str):
        return None if cell.strip() in _BLANK_CELLS else cell.replace("−", "-")
    return None if cell is pd.NA else cell


def _check_size(count: int, expected: str) -> None:
    if count > MAX_VALUE_COUNT:
        raise AnswerFormatError(f"Give {expected}. This has at least {count:,} values.")
