"""Formatting of parsed answers, which shows the student how each one was interpreted."""

from collections.abc import Mapping, Sequence
from typing import Any

from slrtools.homework.labels import format_labels
from slrtools.homework.numeric import build_axis, get_vector_labels, has_row_labels

MAX_DISPLAYED_ENTRY_COUNT = 30


def format_numbers(value: Any) -> str:
    """Format a number, None or nested lists of them, to eight significant figures."""
    if isinstance(value, list):
        entries = ", ".join(map(format_numbers, value[:MAX_DISPLAYED_ENTRY_COUNT]))
        return f"[{entries}{', …' * (len(value) > MAX_DISPLAYED_ENTRY_COUNT)}]"
    return "blank" if value is None else f"{value:.8g}"


def format_interval(value: list[float]) -> str:
    return f"({format_numbers(value)[1:-1]})"


def format_plot(value: dict[str, Any]) -> str:
    point_count, line_count = sum(map(len, value["points"])), len(value["lines"])
    lines = f"{line_count} line{'s' * (line_count != 1)}"
    labels = " and ".join(f"“{value[axis]}”" for axis in ("x_label", "y_label"))
    return f"a plot of {point_count} points and {lines}, axes {labels}"


def format_labelled_vector(value: list[Any], spec: Mapping[str, Any]) -> str:
    """Format each entry with its own label, or else with its label in ``spec``."""
    if has_row_labels(value):
        names, value = [row[0] for row in value], [row[1] for row in value]
    else:
        labels = get_vector_labels(len(value), spec.get("labels", ()), spec.get("numbered", ""))
        names = build_axis("values", labels).names
    return "; ".join(_format_rows(names, value)) or format_numbers(value)


def format_labelled_table(value: list[Any], spec: Mapping[str, Any]) -> str:
    """Format the rows as for a vector or, if the columns have labels, one row on each line."""
    row_names, column_names = (build_axis(noun, spec[noun]).names for noun in ("rows", "columns"))
    if has_row_labels(value):
        row_names, value = [row[0] for row in value], [row[1:] for row in value]
    rows = _format_rows(row_names, value) or [format_numbers(value)]
    if column_names:
        return "\n".join([f"a table with the columns {format_labels(column_names)}", *rows])
    return "; ".join(rows)


def _format_rows(names: Sequence[str], rows: list[Any]) -> list[str]:
    displayed = zip(names[:MAX_DISPLAYED_ENTRY_COUNT], rows, strict=False)
    entries = [f"{name}: {format_numbers(row)}" for name, row in displayed]
    return entries + ["…"] * (len(names) > MAX_DISPLAYED_ENTRY_COUNT)
