"""Matching of points and lines in a drawing, regardless of its artists and extra elements."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from slrtools.marking.plot_drawing import Array, Drawing, Pairs

Mask = NDArray[np.bool_]
Curve = Callable[[Array], ArrayLike]

# A fraction of the data's extent. It is about the smallest visible difference, so rounding passes.
TOLERANCE = 0.005
# The fraction of the data's x range that a line must cover, in one segment or in several.
MIN_SEGMENT_COVERAGE = 1 / 2
MIN_TOTAL_COVERAGE = 2 / 3
# The fraction of a line that must lie within the axis limits.
MIN_VISIBLE_FRACTION = 1 / 4
# Markers on a curve form a dotted line if their gaps are at most this fraction of the x range.
MAX_DOT_GAP = 1 / 25
# Above these counts, an expected element is indistinguishable from the rest, or one guess of many.
MAX_EXTRA_LINE_COUNT = 8
MAX_EXTRA_SERIES_COUNT = 4
SAMPLE_COUNT = 16


def _compute_extent(points: Pairs) -> Array:
    extent = np.ptp(points, axis=0)
    return np.where(extent > 0, extent, 1.0)


def match_points(drawn: Pairs, target: Pairs) -> Mask:
    """Return a matrix whose [i, j] is whether ``drawn[i]`` is within tolerance of ``target[j]``."""
    x_tolerance, y_tolerance = TOLERANCE * _compute_extent(target)
    is_near_x = np.abs(drawn[:, :1] - target[:, 0]) <= x_tolerance
    return np.asarray(is_near_x & (np.abs(drawn[:, 1:] - target[:, 1]) <= y_tolerance))


class PlotMatcher:
    """Finds points and lines in ``drawing``, at the scale of the ``expected`` points.

    An extra marker or line is one that is not the target of the search, not an expected point, and
    not on one of ``curves``.
    """

    def __init__(self, drawing: Drawing, expected: Pairs, curves: Sequence[Curve]) -> None:
        self.drawing, self._expected, self._curves = drawing, expected, curves
        extent = _compute_extent(expected)
        self._width, self._tolerances = extent[0], TOLERANCE * extent
        self._x_min = (expected[:, 0].min() + expected[:, 0].max() - self._width) / 2
        self._x_max = self._x_min + self._width
        self._sample_x = self._x_min + self._width * (np.arange(SAMPLE_COUNT) + 0.5) / SAMPLE_COUNT
        self._lines = [line[np.argsort(line[:, 0])] for line in drawing.lines]
        endpoints = [(line[0, 0], line[-1, 0]) for line in self._lines]
        self._spans = np.clip(np.reshape(endpoints, (-1, 2)), self._x_min, self._x_max)
        self._coverages = np.diff(self._spans).ravel() / self._width

    def shows_markers(self, target: Pairs) -> bool:
        return self._contains_target(self.drawing.points, target)

    def shows_points(self, target: Pairs) -> bool:
        """Return whether ``target`` is drawn as markers, or as the vertices of lines."""
        return self.shows_markers(target) or self._contains_target(self._lines, target)

    def covers_points(self, target: Pairs) -> bool:
        """Return whether each point of ``target`` has a marker in view, ignoring extra markers."""
        markers = np.vstack([np.empty((0, 2)), *self.drawing.points])
        return bool(match_points(markers[self.is_in_view(markers)], target).any(axis=0).all())

    def is_in_view(self, pairs: Pairs) -> Mask:
        lower, upper = self.drawing.limits.T
        is_inside = (pairs >= lower - self._tolerances) & (pairs <= upper + self._tolerances)
        return np.asarray(is_inside.all(axis=1))

    def is_expected(self, pairs: Pairs) -> Mask:
        """Return, for each pair, whether it is an expected point or lies on an expected curve."""
        is_expected = np.asarray(match_points(pairs, self._expected).any(axis=1))
        for curve in self._curves:
            is_expected |= self._is_on_curve(pairs, curve)
        return is_expected

    def shows_line(self, curve: Curve) -> bool:
        return self.covers_line(curve) and self._count_extra_lines(curve) <= MAX_EXTRA_LINE_COUNT

    def covers_line(self, curve: Curve) -> bool:
        """Return whether ``curve`` is drawn and in view, ignoring extra lines."""
        samples = np.column_stack([self._sample_x, _evaluate_curve(curve, self._sample_x)])
        if self.is_in_view(samples).mean() < MIN_VISIBLE_FRACTION:
            return False
        segments = self._find_segments(curve)
        if (self._coverages[segments] >= MIN_SEGMENT_COVERAGE).any():
            return True
        spans = np.vstack([self._spans[segments], *self._find_dot_gaps(curve)])
        return bool(_measure_union(spans) >= MIN_TOTAL_COVERAGE * self._width)

    def _contains_target(self, series: Sequence[Pairs], target: Pairs) -> bool:
        """Return whether a subset of ``series`` contains ``target`` and few extra points."""
        if not series or self.is_in_view(target).mean() <= 1 / 2:
            return False
        points = np.vstack(series)
        is_near = match_points(points, target)
        if not is_near.any(axis=0).all():
            return False
        series_indices = np.repeat(np.arange(len(series)), list(map(len, series)))
        extras = np.flatnonzero(~is_near.any(axis=1) & self.is_in_view(points))
        extras = extras[np.unique(points[extras], axis=0, return_index=True)[1]]
        extras = extras[~(self.is_expected(points[extras]) | self._is_on_trend(points[extras]))]
        extra_counts = np.bincount(series_indices[extras], minlength=len(series))
        # Each target point is attributed to the series that contains it and has the fewest extras.
        used_series = np.unique(
            series_indices[np.where(is_near, extra_counts[series_indices, None], np.inf).argmin(0)]
        )
        # Any other series has a different style, so it counts as one data set at most.
        other_count = np.minimum(np.delete(extra_counts, used_series), len(target)).sum()
        return bool(
            extra_counts[used_series].sum() <= max(3, len(target) // 2)
            and other_count <= MAX_EXTRA_SERIES_COUNT * len(target)
        )

    def _is_on_curve(self, pairs: Pairs, curve: Curve) -> Mask:
        """Find the ``pairs`` on ``curve``, which may be undefined outside the data's x range."""
        x, y = pairs.T
        is_on = (self._x_min - self._tolerances[0] <= x) & (x <= self._x_max + self._tolerances[0])
        if is_on.any():
            is_on[is_on] = (
                np.abs(y[is_on] - _evaluate_curve(curve, x[is_on])) <= self._tolerances[1]
            )
        return np.asarray(is_on)

    def _is_on_trend(self, pairs: Pairs) -> Mask:
        """Find the ``pairs`` on the student's straight line, right or wrong: fitted values."""
        x, y = pairs.T
        is_on = np.zeros(len(pairs), dtype=bool)
        for endpoints in self._trend_endpoints:
            heights = _interpolate_line(endpoints, x)
            is_on |= np.abs(y - heights) <= self._tolerances[1]
        return is_on

    @cached_property
    def _trend_endpoints(self) -> Array:
        """The endpoints of the long straight lines; empty if there are enough to form a grid."""
        endpoints = [
            line[[0, -1]]
            for line, coverage in zip(self._lines, self._coverages, strict=True)
            if coverage >= MIN_SEGMENT_COVERAGE
            and np.abs(line[:, 1] - _interpolate_line(line[[0, -1]], line[:, 0])).max()
            <= self._tolerances[1]
        ]
        distinct = np.unique(np.reshape(endpoints, (-1, 2, 2)), axis=0)
        return (
            distinct
            if len(distinct) <= len(self._curves) + MAX_EXTRA_SERIES_COUNT
            else distinct[:0]
        )

    def _find_segments(self, curve: Curve) -> NDArray[np.intp]:
        """Return the indices of the lines that overlap the data's x range and follow ``curve``."""
        indices, probes, starts = self._probes
        if not len(indices):
            return indices
        is_on = np.abs(probes[:, 1] - _evaluate_curve(curve, probes[:, 0])) <= self._tolerances[1]
        return np.asarray(indices[np.logical_and.reduceat(is_on, starts)])

    @cached_property
    def _probes(self) -> tuple[NDArray[np.intp], Pairs, NDArray[np.intp]]:
        """Line indices, the test points of those lines, and each line's offset in the points."""
        indices = np.flatnonzero(self._coverages > 0)
        parts, starts, start = [np.empty((0, 2))], [], 0
        for line in (self._lines[index] for index in indices):
            # Two endpoints cannot show curvature, so the midpoint is tested too.
            midpoint = line[0, 0] / 2 + line[-1, 0] / 2
            parts += [line, np.array([[midpoint, _interpolate_line(line, midpoint)]])]
            starts.append(start)
            start += len(line) + 1
        return indices, np.vstack(parts), np.array(starts, dtype=np.intp)

    def _find_dot_gaps(self, curve: Curve) -> list[Array]:
        """Return the x intervals between close markers on ``curve``, in series without extras."""
        gaps = []
        for series in self.drawing.points:
            if len(series) < MIN_TOTAL_COVERAGE / MAX_DOT_GAP:
                continue
            is_on = self._is_on_curve(series, curve)
            is_data = match_points(series, self._expected).any(axis=1)
            is_in_range = (self._x_min <= series[:, 0]) & (series[:, 0] <= self._x_max)
            if not is_data.all() and (is_on | self.is_expected(series) | ~is_in_range).all():
                x = np.sort(series[is_on, 0])
                gaps.append(
                    np.column_stack([x[:-1], x[1:]])[np.diff(x) <= MAX_DOT_GAP * self._width]
                )
        return gaps

    def _count_extra_lines(self, curve: Curve) -> float:
        """Return the mean number of extra lines that a vertical line crosses.

        Lines in the style of ``curve`` count one each. Any other style counts as one line at most.
        """
        x, tolerance = self._sample_x, self._tolerances[1]
        heights = [_interpolate_line(line, x) for line in self._lines]
        crossings = np.reshape(heights, (-1, SAMPLE_COUNT))
        is_extra = np.isfinite(crossings)
        for expected_curve in (curve, *self._curves):
            is_extra &= np.abs(crossings - _evaluate_curve(expected_curve, x)) > tolerance
        line_indices, sample_indices = np.nonzero(is_extra)
        # Coincident lines count once.
        cells = np.round(crossings[is_extra] / tolerance) * SAMPLE_COUNT + sample_indices
        styles = self.drawing.line_styles
        distinct = line_indices[np.unique(cells, return_index=True)[1]]
        counts = np.bincount(styles[distinct], minlength=len(styles)) / SAMPLE_COUNT
        same_style_count = min(counts[styles[self._find_segments(curve)]], default=0)
        return float(np.minimum(counts, 1).sum() + max(same_style_count - 1, 0))


def _evaluate_curve(curve: Curve, x: Array) -> Array:
    return np.broadcast_to(np.asarray(curve(x), dtype=float), x.shape)


def _interpolate_line(line: Pairs, x: Array) -> Array:
    """Return y at ``x`` on ``line``, whose vertices are sorted by x; NaN beyond its endpoints."""
    return np.interp(x, line[:, 0], line[:, 1], left=np.nan, right=np.nan)


def _measure_union(intervals: Array) -> float:
    """Return the total length that the (start, end) rows of ``intervals`` cover."""
    starts, ends = intervals[np.argsort(intervals[:, 0])].T
    previous_ends = np.maximum.accumulate(np.append(-np.inf, ends))[:-1]
    return float(np.maximum(ends - np.maximum(starts, previous_ends), 0).sum())
