"""A plot answer, parsed from the JSON that the student's process wrote."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from slrtools.homework.conversion import AnswerFormatError
from slrtools.homework.figures import MAX_POINT_COUNT

Array = NDArray[np.float64]
Pairs = Array

_NO_LIMITS = [[-np.inf, np.inf]] * 2
_UNREADABLE_MESSAGE = "The plot could not be read."


@dataclass(frozen=True)
class Drawing:
    """The fields that ``slrtools.homework.figures.parse_plot`` writes."""

    points: list[Pairs]
    lines: list[Pairs]
    line_styles: NDArray[np.intp]
    labels: tuple[str, str] = ("", "")
    limits: Array = field(default_factory=lambda: np.array(_NO_LIMITS))
    tick_scales: Array | None = None

    @classmethod
    def parse(cls, value: Any) -> Self:
        """Validate a JSON value from the student's process, or raise AnswerFormatError."""
        match value:
            case {
                "points": list(points),
                "lines": list(lines),
                "x_label": str(x_label),
                "y_label": str(y_label),
            } if _is_within_size_limit(points + lines):
                styles = _parse_array(value.get("line_styles", range(len(lines))), (len(lines),))
                scales = value.get("tick_scales")
                return cls(
                    points=[_parse_pairs(series) for series in points if series],
                    lines=[_parse_pairs(line) for line in lines if line],
                    line_styles=np.unique(styles[list(map(bool, lines))], return_inverse=True)[1],
                    labels=(x_label.strip(), y_label.strip()),
                    limits=_parse_array(value.get("limits", _NO_LIMITS), (2, 2)),
                    tick_scales=None if scales is None else _parse_array(scales, (2, 2)),
                )
        raise AnswerFormatError(_UNREADABLE_MESSAGE)

    def apply_tick_scales(self) -> Self:
        """Convert every coordinate to the scale of the tick labels."""
        if self.tick_scales is None:
            return self
        offset, factor = self.tick_scales.T
        return replace(
            self,
            points=[offset + factor * series for series in self.points],
            lines=[offset + factor * line for line in self.lines],
            limits=np.sort((offset + factor * self.limits.T).T),
            tick_scales=None,
        )


def _is_within_size_limit(groups: list[Any]) -> bool:
    return (
        len(groups) <= MAX_POINT_COUNT
        and all(isinstance(group, list) for group in groups)
        and sum(map(len, groups)) <= MAX_POINT_COUNT
    )


def _parse_pairs(value: list[Any]) -> Pairs:
    pairs = _parse_array(value, (len(value), 2))
    if not np.isfinite(pairs).all():
        raise AnswerFormatError(_UNREADABLE_MESSAGE)
    return pairs


def _parse_array(value: Any, shape: tuple[int, ...]) -> Array:
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise AnswerFormatError(_UNREADABLE_MESSAGE) from None
    if array.shape != shape:
        raise AnswerFormatError(_UNREADABLE_MESSAGE)
    return array
