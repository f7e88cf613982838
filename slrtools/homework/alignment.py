"""Selecting the question's rows and columns from a grid, in the question's order."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from slrtools.homework.conversion import AnswerFormatError
from slrtools.homework.grids import Grid, is_text
from slrtools.homework.labels import (
    LabelMatch,
    MatchEvidence,
    QuestionAxis,
    format_labels,
    match_labels,
)
from slrtools.homework.vocabulary import parse_number, parse_numbers, tokenize_label

MAX_SURPLUS_COUNT = 200
"""A grid with more surplus rows or columns than this is not searched for the question's labels."""

_INPUT_COLUMN_NAMES = ("x", "y", "i", "index")
"""Columns that hold the question's data, and so are ignored when there are too many columns."""
_PROBABILITY_COLUMN_NAMES = ("p", "p(y)", "p(y | x)")
"""Also ignored, but only in a table. For a vector, such a column may be the answer."""


@dataclass(frozen=True)
class Alignment:
    grid: Grid
    """Has the question's shape. Its labels are those that the answer gave."""
    notes: list[str]
    """Messages for the student about labels that were used without being recognized."""


@np.errstate(all="ignore")
def align_grid(
    grid: Grid, rows: QuestionAxis, columns: QuestionAxis, input_names: Sequence[str] = ()
) -> Alignment | None:
    """Align ``grid`` or its transpose, or return None if neither has the required shape.

    ``input_names`` are further names of columns that hold data and not answers.
    """
    if grid.rows is None and grid.columns is None and grid.cells.shape == (rows.size, columns.size):
        return Alignment(grid, [])
    if max(grid.cells.shape) > max(rows.size, columns.size) + MAX_SURPLUS_COUNT:
        return None
    orientations = [grid, grid.transpose()]
    scores = [
        _count_exact_labels(oriented.rows, rows) + _count_exact_labels(oriented.columns, columns)
        for oriented in orientations
    ]
    if scores[1] > scores[0]:
        orientations.reverse()
    # A square table fits in both orientations, so its labels alone decide.
    is_decided = rows.size == columns.size and scores[0] != scores[1]
    for oriented in orientations[: 1 if is_decided else 2]:
        if alignment := _align_oriented_grid(oriented, rows, columns, input_names):
            return alignment
    return None


def _count_exact_labels(labels: Sequence[Hashable] | None, axis: QuestionAxis) -> int:
    return sum(bool(axis.find_exact(label)) for label in labels or () if is_text(label))


def _align_oriented_grid(
    grid: Grid, rows: QuestionAxis, columns: QuestionAxis, input_names: Sequence[str]
) -> Alignment | None:
    if len(grid.cells) < rows.size or len(grid.cells.T) < columns.size:
        return None
    grid = _drop_total_row(grid, rows)
    label_indexes = _find_label_columns(grid, rows, columns, input_names)
    label_sources = [list(grid.cells[:, index]) for index in label_indexes]
    grid = grid.select_columns(
        [index for index in range(len(grid.cells.T)) if index not in label_indexes]
    )
    if len(grid.cells.T) == columns.size == 1:
        column_match: LabelMatch | None = LabelMatch([0], MatchEvidence.POSITION)
    else:
        column_match = match_labels(grid.columns, grid.cells.T, columns)
    if column_match is None:
        return None
    grid = grid.select_columns(column_match.indexes)
    if (matched := _match_rows(grid, label_sources, rows)) is None:
        return None
    grid, row_match = matched
    grid = grid.select_rows(row_match.indexes)
    notes = [
        _describe_match(grid.rows, row_match, rows),
        _describe_match(grid.columns, column_match, columns),
    ]
    return Alignment(grid, [note for note in notes if note])


def _drop_total_row(grid: Grid, rows: QuestionAxis) -> Grid:
    """Remove a surplus row that is labelled as a total or, if last, holds the column sums."""
    if len(grid.cells) == rows.size or rows.find_exact("total"):
        return grid
    kept_indexes = [
        index
        for index, row in enumerate(grid.cells)
        if not any(map(_is_total_label, [*row, grid.rows[index] if grid.rows else None]))
    ]
    if len(kept_indexes) == len(grid.cells) == rows.size + 1 and _ends_with_sums(grid):
        kept_indexes.pop()
    return grid.select_rows(kept_indexes)


def _is_total_label(label: object) -> bool:
    return isinstance(label, str) and (
        label.strip() in ("Σ", "∑", "All") or "total" in tokenize_label(label)
    )


def _ends_with_sums(grid: Grid) -> bool:
    numbers = np.array([[parse_number(cell) for cell in row] for row in grid.cells], dtype=float)
    is_filled = np.isfinite(numbers).all(axis=0)
    sums = numbers[:-1, is_filled].sum(axis=0)
    is_sum = np.allclose(numbers[-1, is_filled], sums, rtol=1e-3, atol=0.01)
    return bool(is_filled.size > 1 and is_filled.any() and is_sum)


def _find_label_columns(
    grid: Grid, rows: QuestionAxis, columns: QuestionAxis, input_names: Sequence[str]
) -> list[int]:
    """Return the indexes of surplus columns that label the rows or repeat the question's data."""
    surplus_count = len(grid.cells.T) - columns.size
    if surplus_count == 0:
        return []
    names = (*_INPUT_COLUMN_NAMES, *_PROBABILITY_COLUMN_NAMES * (columns.size > 1), *input_names)
    input_tokens = set(map(tokenize_label, names))
    has_numbers = not all(isinstance(cell, str) for cell in grid.cells.flat)
    ranks = {}
    for index, column in enumerate(grid.cells.T):
        name = grid.columns[index] if grid.columns else index
        if is_text(name) and columns.find_exact(name):
            continue
        is_textual = all(
            is_text(cell) or (has_numbers and isinstance(cell, str)) for cell in column
        )
        is_input = tokenize_label(name) in input_tokens
        # An answer's own column may hold the row labels by chance, so the name counts too.
        may_identify = is_input or index == 0 or (is_text(name) and len(column) == rows.size)
        identifies_rows = may_identify and _identifies_rows(list(column), rows)
        if is_textual or identifies_rows or is_input:
            ranks[index] = (is_textual, identifies_rows, is_input)
    return sorted(ranks, key=ranks.__getitem__, reverse=True)[:surplus_count]


def _identifies_rows(column: list[Hashable], rows: QuestionAxis) -> bool:
    """Return whether ``column`` holds the question's own numbers, its x values or row numbers."""
    numbers = {parse_number(cell) for cell in column}
    count = len(column)
    candidates = [
        rows.numbers,
        rows.predictor_values[: rows.size],
        range(count),
        range(1, count + 1),
    ]
    return any(len(expected) >= rows.size and numbers >= set(expected) for expected in candidates)


def _match_rows(
    grid: Grid, label_columns: list[list[Hashable]], rows: QuestionAxis
) -> tuple[Grid, LabelMatch] | None:
    """Match by the index or the label column with the best evidence, and label the rows by it."""
    # A numeric column that does not identify the rows, such as the responses, is ignored.
    sources: list[list[Hashable] | None] = [
        column
        for column in label_columns
        if any(isinstance(cell, str) for cell in column)
        or _identifies_rows(column, rows)
        or (not rows.labels and len(set(column)) == len(column))
    ]
    # A default index is also ignored if a column labels the rows.
    if not sources or grid.rows not in (None, list(range(len(grid.cells)))):
        sources.insert(len(sources) if rows.labels else 0, grid.rows)
    matches, errors = [], []
    for source in sources:
        try:
            if match := match_labels(source, grid.cells, rows):
                matches.append((Grid(grid.cells, source, grid.columns), match))
        except AnswerFormatError as error:
            errors.append(error)
    best = max(matches, key=lambda pair: pair[1].evidence, default=None)
    if errors and (best is None or _is_positional_match(best[1])):
        raise errors[0]
    return best


def _is_positional_match(match: LabelMatch) -> bool:
    return match.evidence < MatchEvidence.LABELS and match.indexes == sorted(match.indexes)


def _describe_match(
    answer_labels: Sequence[Hashable] | None, match: LabelMatch, axis: QuestionAxis
) -> str:
    if answer_labels is None or axis.size == 1:
        return ""
    if match.evidence == MatchEvidence.UNKNOWN_LABELS:
        return (
            f"Check the order: your {axis.noun} {format_labels(answer_labels)} were read as "
            f"{format_labels(axis.names)}."
        )
    if not axis.labels and not parse_numbers(answer_labels):
        return (
            f"Check the order: your {axis.noun} were read as given, {format_labels(answer_labels)}."
        )
    return ""
