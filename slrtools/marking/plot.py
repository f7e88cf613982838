"""The key for a plot: its points, its lines and its axis labels."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from slrtools.marking.key import Key, QuestionContext
from slrtools.marking.plot_drawing import Drawing, Pairs
from slrtools.marking.plot_geometry import Curve, PlotMatcher, match_points
from slrtools.marking.verdict import Mistake

Coordinates = tuple[ArrayLike, ArrayLike]

_SWAPPED_AXES = Mistake(
    "axes swapped", "The axes are swapped: in “y against x”, x runs across and y runs up."
)


class Plot(Key):
    """The key of a question whose answer is a plot of points, with optional lines.

    A plot without the points earns no credit. Other markers and lines cost nothing, unless there
    are so many that the expected ones cannot be distinguished from them.

    Parameters
    ----------
    points : (array_like, array_like)
        The x and y coordinates of the expected points, in any order of the points.
    lines : mapping of str to callable, optional
        The name of each expected line in feedback, with its y as a function of x. An edge of a
        shaded band counts as a line.
    for_points : float, default 0.5
        The fraction of the credit that the points earn. The lines and the labels share the rest.
    joined : bool, default False
        Whether a line through the points is accepted instead of markers.
    units : (str, str), optional
        Regular expressions that the x and y labels must contain, ignoring case.
    mistakes : mapping of Mistake to (array_like, array_like), optional
        The points that each known mistake draws. A plot that shows them earns no credit, even if
        it also shows ``points``.
    minor_mistakes : mapping of Mistake to (array_like, array_like), optional
        As ``mistakes``, but the plot keeps half of its credit.
    line_mistakes : mapping of Mistake to sequence of callable, optional
        The lines that each known mistake draws.
    """

    kind = "plot"

    def __init__(
        self,
        points: Coordinates,
        *,
        lines: Mapping[str, Curve] | None = None,
        for_points: float = 0.5,
        joined: bool = False,
        units: tuple[str, str] = ("", ""),
        mistakes: Mapping[Mistake, Coordinates] | None = None,
        minor_mistakes: Mapping[Mistake, Coordinates] | None = None,
        line_mistakes: Mapping[Mistake, Sequence[Curve]] | None = None,
    ) -> None:
        self.expected = _stack_points(points)
        self.lines = lines or {}
        self.points_weight, self.accepts_joined_points = for_points, joined
        self._units = [re.compile(unit, re.IGNORECASE) for unit in units]
        self._minor_mistakes = _stack_mistake_points(minor_mistakes or {})
        self._wrong_points = _stack_mistake_points(mistakes or {})
        self._wrong_points |= self._minor_mistakes | {_SWAPPED_AXES: self.expected[:, ::-1]}
        self._wrong_lines = line_mistakes or {}
        self.mistakes = {**self._wrong_points, **self._wrong_lines}

    def parse_answer(self, value: Any, context: QuestionContext) -> Drawing:
        return Drawing.parse(value)

    def is_match(self, answer: Any, target: Any) -> bool:
        return self._create_matcher(answer).shows_points(target)

    def compute_credit(self, answer: Any) -> float:
        matcher = self._create_matcher(answer)
        points, max_credit = self._select_points(matcher)
        if not max_credit:
            return 0.0
        share = (1 - self.points_weight) / max(2, len(self.lines) + 1)
        return max_credit * max(0.0, 1 - share * len(self._list_deductions(matcher, points)))

    def find_mistakes(self, answer: Any) -> tuple[Mistake, ...]:
        matcher = self._create_matcher(answer)
        mistakes = self._find_point_mistakes(matcher)
        if mistakes or not matcher.shows_points(self.expected):
            return mistakes
        is_complete = all(map(matcher.shows_line, self.lines.values()))
        return () if is_complete else self._find_line_mistakes(matcher)

    def describe_remaining_errors(self, answer: Any, mistakes: Sequence[Mistake]) -> str:
        if self.compute_credit(answer) or self.is_match(answer, self.expected):
            return self.describe_error(answer)
        return super().describe_remaining_errors(answer, mistakes)

    def describe_error(self, answer: Any) -> str:
        matcher = self._create_matcher(answer)
        points, max_credit = self._select_points(matcher)
        deductions = self._list_deductions(matcher, points) if max_credit else []
        if max_credit == 1:
            return " ".join(["The points are right.", *deductions])
        if matcher.shows_points(self.expected):
            return " ".join(["The plot shows the right points and a wrong set too.", *deductions])
        if max_credit:
            return " ".join(deductions)
        if matcher.covers_points(self.expected):
            return (
                f"The {len(self.expected)} points asked for cannot be told from the other markers."
            )
        return f"The plot does not show the {len(self.expected)} points asked for."

    def find_ambiguity(self, context: QuestionContext) -> str:
        matches = [
            mistake
            for mistake, points in self._wrong_points.items()
            if _are_same_points(points, self.expected)
        ]
        if self._wrong_lines:
            x = np.linspace(self.expected[:, 0].min(), self.expected[:, 0].max())
            lines = [_stack_points((x, curve(x))) for curve in self.lines.values()]
            drawing = Drawing([], lines, np.arange(len(lines)))
            matches += self._find_line_mistakes(self._create_matcher(drawing))
        return f"the mistake “{matches[0].name}” draws the expected plot" if matches else ""

    def _create_matcher(self, drawing: Drawing) -> PlotMatcher:
        """Match ``drawing`` in the scale of its tick labels, unless its coordinates match already.

        Labels such as "Week 1" or "2σ" annotate an axis whose coordinates are the data.
        """
        curves = list(self.lines.values())
        matcher = PlotMatcher(drawing, self.expected, curves)
        if drawing.tick_scales is None or matcher.shows_points(self.expected):
            return matcher
        return PlotMatcher(drawing.apply_tick_scales(), self.expected, curves)

    def _select_points(self, matcher: PlotMatcher) -> tuple[Pairs, float]:
        """Return the points on which the plot is marked, and the maximum credit for them."""
        mistakes = self._find_point_mistakes(matcher)
        if not mistakes:
            return self.expected, float(matcher.shows_points(self.expected))
        is_minor = all(mistake in self._minor_mistakes for mistake in mistakes)
        return self._wrong_points[mistakes[0]], 0.5 * is_minor

    def _find_point_mistakes(self, matcher: PlotMatcher) -> tuple[Mistake, ...]:
        """Return the mistakes whose points are drawn.

        Points that are part of the expected plot count only if the expected points are missing.
        """
        return tuple(
            mistake
            for mistake, points in self._wrong_points.items()
            if matcher.shows_points(points)
            and not (matcher.is_expected(points).all() and matcher.shows_points(self.expected))
        )

    def _find_line_mistakes(self, matcher: PlotMatcher) -> tuple[Mistake, ...]:
        return tuple(
            mistake
            for mistake, curves in self._wrong_lines.items()
            if all(map(matcher.shows_line, curves))
        )

    def _list_deductions(self, matcher: PlotMatcher, points: Pairs) -> list[str]:
        """Return one feedback sentence for each share of the credit that is lost."""
        if points is not self.expected:  # The lines must then span the x range of these points.
            matcher = PlotMatcher(matcher.drawing, points, list(self.lines.values()))
        deductions = []
        for name, curve in self.lines.items():
            if not matcher.shows_line(curve):
                is_crowded = matcher.covers_line(curve)
                problem = "is one of too many lines" if is_crowded else "is missing or out of place"
                deductions.append(f"{name[0].upper()}{name[1:]} {problem}.")
        if not (self.accepts_joined_points or matcher.shows_markers(points)):
            deductions.append("Draw the data as separate points, with scatter, and not joined up.")
        if not matcher.is_in_view(points).all():
            deductions.append("Widen the axis limits, which hide some of the points.")
        labels = matcher.drawing.labels
        if not all(labels):
            deductions.append("Label both axes.")
        elif not all(map(re.search, self._units, labels)):
            deductions.append("Give the units in the label of each axis.")
        return deductions


def _stack_points(points: Coordinates) -> Pairs:
    return np.column_stack(np.broadcast_arrays(*(np.asarray(axis, dtype=float) for axis in points)))


def _stack_mistake_points(mistakes: Mapping[Mistake, Coordinates]) -> dict[Mistake, Pairs]:
    return {mistake: _stack_points(points) for mistake, points in mistakes.items()}


def _are_same_points(drawn: Pairs, expected: Pairs) -> bool:
    """Return whether every expected point is drawn, and every drawn point is expected."""
    is_near = match_points(drawn, expected)
    return bool(is_near.any(axis=0).all() and is_near.any(axis=1).all())
