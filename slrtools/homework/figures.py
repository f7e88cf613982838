"""The parser for a plot answer, which is recorded as its visible points, lines and axis labels."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from slrtools.homework.conversion import MAX_VALUE_COUNT, AnswerFormatError

if TYPE_CHECKING:
    from slrtools.homework.artists import PlotElement

MAX_POINT_COUNT = MAX_VALUE_COUNT // 2
"""Markers and line vertices together."""
# A line is never downsampled to fewer vertices than this, so that a curve keeps its shape.
_MIN_VERTEX_COUNT = 20
_COLOUR_CYCLE_LENGTH = 10


def parse_plot(value: Any) -> dict[str, Any]:
    """Convert the plot that ``value`` refers to into a JSON object.

    ``points`` holds a list of (x, y) pairs for each series of markers with one style, and
    ``lines`` one for each polyline. These fields are present only where they apply:

    - ``line_styles``: an integer for each line, equal for lines with the same style;
    - ``limits``: the (lower, upper) of each axis, if anything is drawn outside them;
    - ``tick_scales``: the (offset, factor) of each axis, if tick labels differ from coordinates.
    """
    # This imports matplotlib, which a notebook without plots does not need.
    from slrtools.homework.axes import IDENTITY_SCALE, get_axis_label, get_tick_scale, select_axes

    ax, elements = select_axes(value)
    point_elements = [element for element in elements if element.kind == "points"]
    line_elements = [element for element in elements if element.kind == "line"]
    series = defaultdict(list)
    for element, index in zip(point_elements, _assign_style_indices(point_elements), strict=True):
        series[index].append(element.pairs)
    points = [np.vstack(parts) for parts in series.values()]
    lines = [element.pairs for element in line_elements]
    lines = _downsample_lines(lines, MAX_POINT_COUNT - sum(map(len, points)))
    all_pairs = np.vstack(points + lines)
    if len(all_pairs) > MAX_POINT_COUNT:
        raise AnswerFormatError(
            f"This plot is too detailed. Draw under {MAX_POINT_COUNT:,} points."
        )

    answer: dict[str, Any] = {
        "points": [pairs.tolist() for pairs in points],
        "lines": [pairs.tolist() for pairs in lines],
        "x_label": get_axis_label(ax, "x"),
        "y_label": get_axis_label(ax, "y"),
    }
    if lines:
        answer["line_styles"] = _assign_style_indices(line_elements)
    limits = np.sort([ax.get_xlim(), ax.get_ylim()])
    if ((all_pairs < limits[:, 0]) | (all_pairs > limits[:, 1])).any():
        answer["limits"] = limits.tolist()
    tick_scales = [get_tick_scale(ax, "x"), get_tick_scale(ax, "y")]
    if not np.allclose(tick_scales, IDENTITY_SCALE):
        answer["tick_scales"] = tick_scales
    return answer


def _assign_style_indices(elements: list["PlotElement"]) -> list[int]:
    """Return an integer for each of ``elements``, equal for those that belong to one series.

    Elements of one shape that exhaust the colour cycle come from a loop, so their colour is
    ignored. Single points form separate series, since a later series repeats one of their colours.
    """
    styles = [
        ((element.style.shape, len(element.pairs) == 1), element.style.colour)
        for element in elements
    ]
    colour_counts = Counter(shape for shape, _ in set(styles))
    indices: dict[Hashable, int] = {}
    return [
        indices.setdefault(
            (shape, colour if colour_counts[shape] < _COLOUR_CYCLE_LENGTH else None), len(indices)
        )
        for shape, colour in styles
    ]


def _downsample_lines(
    lines: list[NDArray[np.float64]], max_vertex_count: int
) -> list[NDArray[np.float64]]:
    """Keep evenly spaced vertices if ``lines`` have more than ``max_vertex_count`` in total."""
    if not lines or sum(map(len, lines)) <= max_vertex_count:
        return lines
    vertices_per_line = max(max_vertex_count // len(lines), _MIN_VERTEX_COUNT)
    return [
        line[np.linspace(0, len(line) - 1, min(vertices_per_line, len(line))).round().astype(int)]
        for line in lines
    ]
