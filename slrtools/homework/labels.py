"""Matching the labels of an answer to the labels of its question, along one axis."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from slrtools.homework.conversion import AnswerFormatError
from slrtools.homework.vocabulary import parse_number, parse_numbers, tokenize_label

Label = Hashable | Sequence[Hashable]
"""A name or a number, or a tuple of alternative spellings of which the first is displayed."""

MAX_LISTED_LABEL_COUNT = 14


class MatchEvidence(IntEnum):
    """The basis of a match, from weakest to strongest."""

    UNKNOWN_LABELS = 0
    POSITION = 1
    NUMBERING = 2
    LABELS = 3


@dataclass(frozen=True)
class LabelMatch:
    indexes: list[int]
    """For each entry of the question, the index of the answer's entry."""
    evidence: MatchEvidence


@dataclass(frozen=True)
class QuestionAxis:
    """The entries of a vector, or the rows or columns of a table, in the question's order."""

    noun: str
    """``"values"``, ``"rows"`` or ``"columns"``, for error messages."""
    size: int
    labels: Sequence[Label] = ()
    predictor_values: Sequence[float] = ()
    """The x of each entry, which an answer may use in place of ``labels``."""

    @cached_property
    def spellings(self) -> list[list[Hashable]]:
        spellings = [
            list(label) if isinstance(label, list | tuple) else [label] for label in self.labels
        ]
        if len(self.predictor_values) < self.size:
            for alternatives, value in zip(spellings, self.predictor_values, strict=False):
                alternatives.append(value)
        return spellings

    @cached_property
    def names(self) -> list[str]:
        return [str(alternatives[0]) for alternatives in self.spellings]

    @cached_property
    def numbers(self) -> list[float]:
        """The numbers in labels such as ``"day 1"`` or ``"y = -2"``. Empty for named quantities."""
        return parse_numbers(self.names) or []

    @property
    def has_ordinal_labels(self) -> bool:
        """Whether the labels are ordinals, such as ``"day 1"``, and not values of a variable."""
        return (
            bool(self.numbers) and "=" not in self.names[0] and parse_number(self.names[0]) is None
        )

    def find_exact(self, label: Hashable) -> set[int]:
        """Return the indexes of the entries that have ``label`` as a spelling."""
        tokens = sorted(tokenize_label(label))
        return {
            index
            for index, alternatives in enumerate(self.spellings)
            if tokens
            and any(sorted(tokenize_label(spelling)) == tokens for spelling in alternatives)
        }

    def find_contained(self, label: Hashable) -> set[int]:
        """Return the indexes of the entries with a spelling whose tokens are all in ``label``."""
        tokens = set(tokenize_label(label))
        return {
            index
            for index, alternatives in enumerate(self.spellings)
            if any(set() < set(tokenize_label(spelling)) <= tokens for spelling in alternatives)
        }


def format_labels(labels: Sequence[Hashable]) -> str:
    quoted = [f"“{str(label)[:40]}”" for label in labels[:MAX_LISTED_LABEL_COUNT]]
    return ", ".join(quoted) + ", …" * (len(labels) > MAX_LISTED_LABEL_COUNT)


def match_labels(
    answer_labels: Sequence[Hashable] | None, cells: NDArray[Any], axis: QuestionAxis
) -> LabelMatch | None:
    """Find the entries of ``axis`` among the rows of ``cells``, which have ``answer_labels``.

    Returns None if the number of rows is wrong and the labels do not say which to read. Raises
    ``AnswerFormatError`` if the labels suggest a different order, but do not determine it.
    """
    if answer_labels is None or not axis.labels:
        return _match_by_position(len(cells), axis, MatchEvidence.POSITION)
    numbers = parse_numbers(answer_labels)
    # For named quantities, letters are names: the intercept may be a or b.
    if numbers and (
        axis.numbers
        or all(
            re.search(r"\d", str(label)) and not axis.find_contained(label)
            for label in answer_labels
        )
    ):
        return _match_numbers(answer_labels, numbers, cells, axis)
    return _match_names(answer_labels, axis)


def _match_by_position(
    count: int, axis: QuestionAxis, evidence: MatchEvidence
) -> LabelMatch | None:
    return LabelMatch(list(range(count)), evidence) if count == axis.size else None


def _create_order_error(answer_labels: Sequence[Hashable], axis: QuestionAxis) -> AnswerFormatError:
    return AnswerFormatError(
        f"The labels {format_labels(answer_labels)} do not say which of the {axis.noun} is "
        f"which. Label them {format_labels(axis.names)}, or give them in that order with no labels."
    )


def _match_numbers(
    answer_labels: Sequence[Hashable], numbers: list[float], cells: NDArray[Any], axis: QuestionAxis
) -> LabelMatch | None:
    """Interpret ``numbers`` as the question's own numbers, as values of x, or as row numbers."""
    count, predictor_values = len(numbers), list(axis.predictor_values[: axis.size])
    if numbers[: axis.size] == predictor_values:
        return LabelMatch(list(range(axis.size)), MatchEvidence.LABELS)
    is_zero_based = sorted(numbers) == list(range(count))
    if is_zero_based and axis.has_ordinal_labels:
        if indexes := _find_unique([number + 1 for number in numbers], axis.numbers):
            return LabelMatch(indexes, MatchEvidence.NUMBERING)
    elif indexes := _find_unique(numbers, axis.numbers):
        # With the question's order 2, 1, 0, a default index and real labels look the same.
        if answer_labels == list(range(axis.size)) != indexes:
            raise _create_order_error(answer_labels, axis)
        return LabelMatch(indexes, MatchEvidence.LABELS)
    if len(predictor_values) == axis.size and set(predictor_values) <= set(numbers):
        return _match_predictor(answer_labels, numbers, cells, axis)
    if count != axis.size:
        return None
    order = sorted(range(count), key=numbers.__getitem__)
    is_ascending = order == list(range(count))
    if np.all(np.diff(sorted(numbers)) == 1):
        # Series(np.polyfit(x, y, 1))[::-1] and frame[[1, 0]] are reordered on purpose, whereas
        # sort_values() is not. For named quantities the numbers do not distinguish the two.
        if not is_ascending and not axis.numbers and (count == 2 or axis.noun == "columns"):
            raise _create_order_error(answer_labels, axis)
        return LabelMatch(order, MatchEvidence.NUMBERING)
    if not is_ascending and _appears_reordered(numbers, cells, axis):
        raise _create_order_error(answer_labels, axis)
    return LabelMatch(list(range(count)), MatchEvidence.UNKNOWN_LABELS)


def _find_unique(numbers: list[float], expected: Sequence[float]) -> list[int]:
    """Return the index in ``numbers`` of each of ``expected``; empty unless each occurs once."""
    are_unique = all(numbers.count(number) == 1 for number in expected)
    return [numbers.index(number) for number in expected] if are_unique else []


def _match_predictor(
    answer_labels: Sequence[Hashable], numbers: list[float], cells: NDArray[Any], axis: QuestionAxis
) -> LabelMatch:
    """Match by x. Rows that share an x can be matched only if their cells are equal too."""
    indexes = [numbers.index(value) for value in axis.predictor_values[: axis.size]]
    for index, number in enumerate(numbers):
        first = numbers.index(number)
        if first in indexes and list(map(str, cells[index])) != list(map(str, cells[first])):
            raise _create_order_error(answer_labels, axis)
    return LabelMatch(indexes, MatchEvidence.LABELS)


def _appears_reordered(numbers: list[float], cells: NDArray[Any], axis: QuestionAxis) -> bool:
    """Return whether ``numbers`` descend or are mostly the question's, or ``cells`` are sorted."""
    known_count = sum(number in (*axis.numbers, *axis.predictor_values) for number in numbers)
    columns = [[parse_number(cell) for cell in column] for column in cells.T]
    steps = np.diff(np.array([numbers, *columns], dtype=float))
    return 2 * known_count > len(numbers) or bool(
        np.any(np.all(steps >= 0, axis=1) | np.all(steps <= 0, axis=1))
    )


def _match_names(answer_labels: Sequence[Hashable], axis: QuestionAxis) -> LabelMatch | None:
    count = len(answer_labels)
    contained = [axis.find_contained(label) for label in answer_labels]
    exact = [axis.find_exact(label) for label in answer_labels]
    if count == axis.size:
        # "dev_2" is exactly the second column alone, but not when "dev_2_sq" is at that index.
        exact = [
            {
                entry
                for entry in entries
                if entry == index or not _are_in_position(contained, index, entry)
            }
            for index, entries in enumerate(exact)
        ]
    exact_entries = set().union(*exact)
    candidates = [
        entries or fallback - exact_entries
        for entries, fallback in zip(exact, contained, strict=True)
    ]
    assigned = _assign_entries(candidates)
    if len(assigned) == axis.size:
        return LabelMatch([assigned[entry] for entry in range(axis.size)], MatchEvidence.LABELS)
    if count != axis.size:
        return None
    is_displaced = any(entry != index for entry, index in assigned.items()) or any(
        entries and not any(entry in candidates[entry] for entry in entries)
        for entries in candidates
    )
    unknown = [
        label for label, entries in zip(answer_labels, candidates, strict=True) if not entries
    ]
    if not is_displaced and not _has_derived_label_first(unknown):
        return LabelMatch(list(range(count)), MatchEvidence.UNKNOWN_LABELS)
    if len(assigned) == count - 1 and (count > 2 or exact_entries >= set(assigned)):
        (remaining,) = set(range(count)) - set(assigned.values())
        indexes = [assigned.get(entry, remaining) for entry in range(count)]
        return LabelMatch(indexes, MatchEvidence.UNKNOWN_LABELS)
    raise _create_order_error(answer_labels, axis)


def _has_derived_label_first(labels: list[Hashable]) -> bool:
    """Return whether a label precedes one that it extends, as ``"d2"`` before ``"d"``."""
    texts = ["".join(tokenize_label(label)) for label in labels]
    return any(b and a != b and a.startswith(b) for a, b in combinations(texts, 2))


def _are_in_position(candidates: list[set[int]], *indexes: int) -> bool:
    """Return whether the label at each of ``indexes`` can be the question's entry there."""
    return all(index in candidates[index] for index in indexes)


def _assign_entries(candidates: list[set[int]]) -> dict[int, int]:
    """Map each entry of the question to the only label that has no other candidate left."""
    assigned: dict[int, int] = {}
    while True:
        remaining = [entries - assigned.keys() for entries in candidates]
        determined = {
            min(entries): index
            for index, entries in enumerate(remaining)
            if len(entries) == 1 and remaining.count(entries) == 1
            if index not in assigned.values()
        }
        if not determined:
            return assigned
        assigned |= determined
