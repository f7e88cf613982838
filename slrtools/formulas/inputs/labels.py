"""Decide whether a column's label, which may state units, still describes its values.

pandas propagates a column's name and `attrs` through arithmetic, so the logarithms of incomes
would be labelled as francs.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_ORIGINAL_VALUES: dict[tuple[str, str], set[Any]] = {}


def attach_labels(table: pd.DataFrame, labels: dict[str, str]) -> None:
    """Set `labels` on `table`, and record the values that each label describes."""
    table.attrs["labels"] = labels
    for name, label in labels.items():
        _ORIGINAL_VALUES.setdefault((name, label), set()).update(table[name].dropna())


def get_trusted_label(column: pd.Series[Any], *, from_table: bool = False) -> str | None:
    """Return the entry for `column` in `attrs["labels"]`, or None if it is absent or unreliable.

    A data set's label applies to any subset of that data set's values. A user's own label cannot be
    verified, so it applies only to a column selected by name from its table (`from_table`).
    """
    label = column.attrs.get("labels", {}).get(column.name)
    if label is None:
        return None
    original_values = _ORIGINAL_VALUES.get((str(column.name), str(label)))
    is_trusted = (
        original_values.issuperset(column.dropna().unique()) if original_values else from_table
    )
    return str(label) if is_trusted else None
