"""Keys for a number, an interval, a vector and a table."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slrtools.homework.answer_kinds import ANSWER_KINDS
from slrtools.homework.conversion import to_json_list
from slrtools.homework.numeric import get_row_orders
from slrtools.marking.key import Key, QuestionContext
from slrtools.marking.verdict import Mistake, join_with_and

# Just below 1, so that floating-point error cannot make 0.51 match 0.50 at two decimal places.
_TOLERANCE_FACTOR = 0.999999
_MAX_LISTED_CELL_COUNT = 6


class NumericKey(Key):
    """Numbers that must be within one unit in the last required digit. NaN cells are not marked."""

    def __init__(
        self,
        right: ArrayLike,
        *,
        decimals: int | None = None,
        figures: int | None = None,
        mistakes: Mapping[Mistake, ArrayLike] | None = None,
    ) -> None:
        if decimals is not None and figures is not None:
            raise ValueError(f"`{decimals=}` and `{figures=}` are mutually exclusive.")
        self.expected = self._convert_value(right)
        self.decimals, self.figures = decimals, figures
        self.mistakes = {
            mistake: self._convert_value(value) for mistake, value in (mistakes or {}).items()
        }
        self._extra_tolerance: Any = 0.0
        if np.isnan(self.expected).all() or np.isinf(self.expected).any():
            raise ValueError(f"`right` must be finite, not {self.expected}.")

    def compute_tolerance(self, value: Any) -> Any:
        """Compute one unit in the last required digit.

        Parameters
        ----------
        value : float or ndarray
            The value whose magnitude sets the unit, unless ``decimals`` is given.

        Returns
        -------
        float or ndarray
            The absolute tolerance, which broadcasts against ``value``.
        """
        if self.decimals is not None:
            return 10.0**-self.decimals
        magnitude = np.maximum(np.abs(value), 1e-300)
        if self.figures is None:
            return 1e-9 * np.maximum(magnitude, 1)
        return 10.0 ** (np.floor(np.log10(magnitude)) + 1 - self.figures)

    def widen_tolerance(self, amount: Any) -> Self:
        """Allow for the rounding of an earlier answer on which this key depends.

        Parameters
        ----------
        amount : float or ndarray
            The absolute tolerance to add. It is capped at 1% of the expected value.

        Returns
        -------
        NumericKey
            A copy of this key with the wider tolerance.
        """
        key = copy.copy(self)
        key._extra_tolerance = np.minimum(amount, 0.01 * np.abs(self.expected))
        return key

    def parse_answer(self, value: Any, context: QuestionContext) -> Any:
        return self._convert_value(self._validate_value(value))

    def is_match(self, answer: Any, target: Any) -> bool:
        return bool(self._compare_cells(answer, target).all())

    def describe_error(self, answer: Any) -> str:
        if self.is_match(-answer, self.expected):
            return "The size is right, but the sign is wrong."
        for power in range(1, 4):
            for factor, size in ((10.0**power, "large"), (10.0**-power, "small")):
                if np.allclose(answer, self.expected * factor, rtol=1e-3, atol=0, equal_nan=True):
                    return f"It is {10**power} times too {size}: check the units and the point."
        if self.is_match(np.abs(answer), np.abs(self.expected)):
            return "The sizes are right, but not every sign is."
        if self.figures is not None:
            decimal_counts, precision = range(2, 7), f"{self.figures} significant figures"
        else:
            decimal_counts = range(self.decimals or 0) if np.any(answer) else range(0)
            precision = f"{self.decimals} decimal places"
        if any(np.array_equal(answer, np.round(self.expected, count)) for count in decimal_counts):
            return f"It is rounded too far: the question asks for {precision}."
        is_exact = self.decimals is None and self.figures is None
        if not is_exact and np.allclose(answer, self.expected, rtol=0.02, atol=0, equal_nan=True):
            return (
                "It is close, but not to the accuracy asked for. You may have rounded too early: "
                "keep every digit until the last step."
            )
        return ""

    def get_carried_value(self, answer: Any, *, is_explained: bool) -> Any:
        is_marked = ~np.isnan(self.expected)
        actual, expected = np.asarray(answer)[is_marked], np.asarray(self.expected)[is_marked]
        if not np.isfinite(actual).all() or np.allclose(actual, expected, rtol=1e-12, atol=0):
            return None
        if self.compute_credit(answer) == 1:
            return answer
        # 0, ±1 or a constant vector would make the next question trivial.
        magnitude = np.abs(actual).max()
        if magnitude in (0, 1) or (actual.size > 1 and np.ptp(actual) == 0):
            return None
        # A real attempt at a p-value or a computed column can be wrong by many powers of ten.
        is_plausible = self.figures is not None or 0.01 < magnitude / np.abs(expected).max() < 100
        is_computed_column = actual.size > 2 and any(
            value != float(f"{value:.2g}") for value in actual.flat
        )
        return answer if is_explained or is_plausible or is_computed_column else None

    def find_ambiguity(self, context: QuestionContext) -> str:
        for mistake, value in self.mistakes.items():
            # Rounding can move the mistake's value half a unit toward the expected value.
            min_distance = self.compute_tolerance(self.expected) + self.compute_tolerance(value) / 2
            is_distinct = np.any(np.abs(value - self.expected) > min_distance)
            if not is_distinct and np.all(np.isfinite(value) | np.isnan(self.expected)):
                return f"the mistake “{mistake.name}” gives the expected answer within tolerance"
        return ""

    def format_expected(self) -> str:
        unit = self.compute_tolerance(self.expected)
        rounded = np.round(self.expected / unit) * unit
        value = to_json_list(rounded) if np.ndim(rounded) else rounded
        return ANSWER_KINDS[self.kind].format_value(value)

    def _convert_value(self, value: ArrayLike) -> Any:
        return np.asarray(value, dtype=float)

    def _validate_value(self, value: Any) -> Any:
        """Parse the untrusted JSON ``value`` again, as the student's process should have done."""
        return ANSWER_KINDS[self.kind].parse_value(value, **self.get_answer_spec()).value

    def _compare_cells(self, answer: Any, target: Any) -> NDArray[np.bool_]:
        """Return, for each marked cell, whether ``answer`` is within tolerance of ``target``."""
        tolerance = _TOLERANCE_FACTOR * self.compute_tolerance(target) + self._extra_tolerance
        return np.extract(~np.isnan(self.expected), np.abs(answer - target) < tolerance)


class Number(NumericKey):
    """The key of a question whose answer is one number.

    Parameters
    ----------
    right : float
        The expected answer.
    decimals : int, optional
        The number of decimal places required. The tolerance is one unit in the last of them.
    figures : int, optional
        The number of significant figures required, instead of ``decimals``. Use it for p-values.
        With neither, the answer must be exact.
    mistakes : mapping of Mistake to float, optional
        The answer that each known mistake produces.
    """

    kind = "number"

    def _convert_value(self, value: ArrayLike) -> float:
        return float(np.asarray(value, dtype=float).item())


class Interval(NumericKey):
    """The key of a question whose answer is an interval. Both limits must be correct.

    Parameters
    ----------
    right : (float, float)
        The expected limits, in either order.
    decimals : int, optional
        The number of decimal places required. The tolerance is one unit in the last of them.
    figures : int, optional
        The number of significant figures required, instead of ``decimals``. Use it for p-values.
        With neither, the answer must be exact.
    mistakes : mapping of Mistake to (float, float), optional
        The answer that each known mistake produces.
    """

    kind = "interval"

    def describe_error(self, answer: Any) -> str:
        tolerance = np.max(self.compute_tolerance(self.expected))
        width_error = np.ptp(answer) - np.ptp(self.expected)
        if abs(answer.mean() - self.expected.mean()) < tolerance:
            return f"The centre is right, but it is too {'wide' if width_error > 0 else 'narrow'}."
        if description := super().describe_error(answer):
            return description
        if abs(width_error) < 2 * tolerance:
            return "The width is right, but the centre is not."
        return ""

    def _convert_value(self, value: ArrayLike) -> Any:
        return np.sort(np.asarray(value, dtype=float).reshape(2))


class ArrayKey(NumericKey):
    """An array in which each marked cell earns an equal share of the credit."""

    def match_cells(self, answer: Any) -> NDArray[np.bool_]:
        """Compare an answer with the expected array, cell by cell.

        Parameters
        ----------
        answer : ndarray
            The result of ``parse_answer``.

        Returns
        -------
        ndarray of bool
            One element for each marked cell, in row-major order; True if the cell is correct.
        """
        return self._compare_cells(answer, self.expected)

    def parse_answer(self, value: Any, context: QuestionContext) -> Any:
        # Labels that the question did not define allow two row orders. Use the higher-scoring one.
        candidates = (
            self._convert_value(rows).reshape(self.expected.shape)
            for rows in get_row_orders(self._validate_value(value))
        )
        return max(candidates, key=self.compute_credit)

    def compute_credit(self, answer: Any) -> float:
        return float(self.match_cells(answer).mean())

    def find_mistakes(self, answer: Any) -> tuple[Mistake, ...]:
        # A mistake that explains the whole answer takes precedence over those that explain a part.
        return super().find_mistakes(answer) or tuple(
            mistake
            for mistake, value in self.mistakes.items()
            if self._is_partial_match(answer, value)
        )

    def describe_error(self, answer: Any) -> str:
        is_correct = self.match_cells(answer)
        if self._is_permutation(answer) and not self.is_match(-answer, self.expected):
            return "The values are right, but not in the order asked for."
        if not is_correct.any():
            return super().describe_error(answer)
        is_wrong = np.zeros(self.expected.shape, dtype=bool)
        is_wrong[~np.isnan(self.expected)] = ~is_correct
        positions = _describe_positions(is_wrong)
        if len(positions) > _MAX_LISTED_CELL_COUNT:
            positions[_MAX_LISTED_CELL_COUNT:] = ["others"]
        correct_count = is_correct.sum()
        return (
            f"{correct_count} of {is_correct.size} values {'is' if correct_count == 1 else 'are'} "
            f"right. Look again at {join_with_and(positions)}. {super().describe_error(answer)}"
        ).strip()

    def describe_remaining_errors(self, answer: Any, mistakes: Sequence[Mistake]) -> str:
        if self.is_match(answer, self.mistakes[mistakes[0]]):
            return super().describe_remaining_errors(answer, mistakes)
        return self.describe_error(answer)

    def format_answer(self, value: Any, context: QuestionContext) -> str:
        return super().format_answer(to_json_list(self.parse_answer(value, context)), context)

    def _is_partial_match(self, answer: Any, mistake_value: Any) -> bool:
        """Return whether ``answer`` matches ``mistake_value`` in every cell that it gets wrong."""
        is_affected = ~self.match_cells(mistake_value)
        has_same_error = self._compare_cells(answer, mistake_value) & ~self.match_cells(answer)
        return bool(is_affected.any() and has_same_error[is_affected].all())

    def _is_permutation(self, answer: Any) -> bool:
        """Return whether ``answer`` contains the expected values in some order."""
        actual, expected = np.sort(answer, axis=None), np.sort(self.expected, axis=None)
        tolerance = _TOLERANCE_FACTOR * self.compute_tolerance(expected)
        return bool(np.all(np.abs(actual - expected) < tolerance))


class Vector(ArrayKey):
    """The key of a question whose answer is a list of numbers, marked element by element.

    Parameters
    ----------
    right : array_like, shape (n,)
        The expected values. NaN elements are not marked.
    decimals : int, optional
        The number of decimal places required. The tolerance is one unit in the last of them.
    figures : int, optional
        The number of significant figures required, instead of ``decimals``. Use it for p-values.
        With neither, the answer must be exact.
    mistakes : mapping of Mistake to array_like, optional
        The answer that each known mistake produces.
    """

    kind = "vector"

    def get_answer_spec(self) -> dict[str, Any]:
        return {"size": len(self.expected)}


class Table(ArrayKey):
    """The key of a question whose answer is a table of numbers, marked cell by cell.

    Parameters
    ----------
    right : array_like, shape (rows, columns)
        The expected values. NaN cells are not marked.
    decimals : int, optional
        The number of decimal places required. The tolerance is one unit in the last of them.
    figures : int, optional
        The number of significant figures required, instead of ``decimals``. Use it for p-values.
        With neither, the answer must be exact.
    mistakes : mapping of Mistake to array_like, optional
        The answer that each known mistake produces.
    """

    kind = "table"

    def get_answer_spec(self) -> dict[str, Any]:
        row_count, column_count = self.expected.shape
        return {"rows": row_count, "columns": column_count}


def _describe_positions(mask: NDArray[np.bool_]) -> list[str]:
    """Name the true cells of ``mask``, counting from 1. An all-true column is named once."""
    if mask.ndim == 1:
        return [f"value {index + 1}" for index in np.flatnonzero(mask)]
    is_full_column = mask.all(axis=0)
    cells = [
        f"row {row} column {column}" for row, column in np.argwhere(mask & ~is_full_column) + 1
    ]
    return [f"all of column {column + 1}" for column in np.flatnonzero(is_full_column)] + cells
