"""Selection of the Axes of a plot answer, and extraction of its axis labels and tick scales."""

import re
from collections.abc import Iterator
from typing import Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, ScalarFormatter

from slrtools.homework.artists import PlotElement, PlotElementReader
from slrtools.homework.conversion import AnswerFormatError

AxisName = Literal["x", "y"]

IDENTITY_SCALE = [0.0, 1.0]
MAX_NESTING_DEPTH = 4

# In order: seaborn's JointGrid; scikit-learn's displays; artists, figures and seaborn's FacetGrid;
# an axis label; seaborn.objects' Plotter.
_AXES_ATTRIBUTES = ("ax_joint", "ax_", "axes", "figure", "_figure")
_NUMBER = re.compile(r"-?\d*\.?\d+")


def select_axes(value: Any) -> tuple[Axes, list[PlotElement]]:
    """Return the one non-empty Axes that ``value`` refers to, with its and its twins' elements."""
    # An Axes that was removed has no figure.
    candidates = dict.fromkeys(ax for ax in _find_axes(value) if ax.figure is not None)
    plots: dict[Axes, list[PlotElement]] = {}
    for candidate in candidates:
        twins = _get_twins(candidate)
        if candidate.get_label() == "<colorbar>" or plots.keys() & twins:
            continue
        for ax in twins:
            if elements := PlotElementReader(ax, ax).read_elements():
                readers = [PlotElementReader(twin, ax) for twin in twins if twin is not ax]
                plots[ax] = elements + [
                    element for reader in readers for element in reader.read_elements()
                ]
                break
    if candidates and not plots:
        raise AnswerFormatError("These axes are empty. Draw on them in the cell that makes them.")
    if len(plots) != 1:
        raise AnswerFormatError("Give the axes of one plot: the ax of fig, ax = plt.subplots().")
    return plots.popitem()


def _find_axes(value: Any, depth: int = 0) -> Iterator[Axes]:
    """Yield each Axes that ``value``, the result of a plotting function, refers to."""
    if isinstance(value, Axes):
        yield value
    elif depth < MAX_NESTING_DEPTH:
        for part in _get_children(value):
            yield from _find_axes(part, depth + 1)


def _get_children(value: Any) -> list[Any]:
    if value is plt:
        if not plt.get_fignums():
            raise AnswerFormatError(
                "plt has no open figure: Jupyter closes it when its cell ends. Give the axes "
                "instead, with ax = plt.gca() in the cell that draws, before any plt.show()."
            )
        return [plt.gcf()]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, np.ndarray):
        return list(value.flat) if value.dtype == object else []
    if type(value).__module__.startswith("seaborn.") and hasattr(value, "on"):
        figure = Figure()  # A seaborn.objects Plot has no artists until it is compiled.
        value.on(figure).plot()
        return [figure]
    attributes = (getattr(value, name, None) for name in _AXES_ATTRIBUTES)
    return next(([part] for part in attributes if part is not None), [])


def _get_twins(ax: Axes) -> list[Axes]:
    """Return ``ax``, then the Axes that share an axis with it and are drawn over the same area."""
    aligned = _get_aligned_axes(ax, "x") + _get_aligned_axes(ax, "y")
    overlaid = [other for other in aligned if np.allclose(other.bbox.bounds, ax.bbox.bounds)]
    return list(dict.fromkeys([ax, *overlaid]))


def _get_aligned_axes(ax: Axes, name: AxisName) -> list[Axes]:
    """Return ``ax``, then the Axes that share axis ``name`` in its column (x) or row (y)."""
    shared = ax.get_shared_x_axes() if name == "x" else ax.get_shared_y_axes()
    index = "xy".index(name)
    centre = ax.bbox.get_points()[:, index].mean()
    return [ax] + [
        other
        for other in ax.figure.axes
        if other is not ax
        and shared.joined(ax, other)
        and other.bbox.min[index] < centre < other.bbox.max[index]
    ]


def get_axis_label(ax: Axes, name: AxisName) -> str:
    """Return the visible label of axis ``name``: its own, a sharing Axes' or the figure's."""
    labels = []
    for other in _get_aligned_axes(ax, name):
        axis = other.xaxis if name == "x" else other.yaxis
        if other.axison and all(part.get_visible() for part in (other, axis, axis.label)):
            labels.append(axis.label.get_text())
    for figure in ax.figure, ax.figure.figure:
        labels.append(figure.get_supxlabel() if name == "x" else figure.get_supylabel())
    return next((label for label in labels if label.strip()), "")


def get_tick_scale(ax: Axes, name: AxisName) -> list[float]:
    """Return the offset and factor that map a coordinate to the number in its tick label.

    Categories such as "1", "2", "3" are drawn at 0, 1, 2. Labels that are not a linear function
    of the coordinate give ``IDENTITY_SCALE``.
    """
    axis = ax.xaxis if name == "x" else ax.yaxis
    formatter = axis.get_major_formatter()
    if isinstance(formatter, ScalarFormatter | LogFormatter):
        return IDENTITY_SCALE
    lower, upper = sorted(axis.get_view_interval())
    positions = list(axis.get_majorticklocs())
    ticks = {
        position: _NUMBER.findall(str(label).replace("−", "-"))
        for position, label in zip(positions, formatter.format_ticks(positions), strict=True)
        if label and lower <= position <= upper
    }
    if len(ticks) < 2 or any(len(numbers) != 1 for numbers in ticks.values()):
        return IDENTITY_SCALE
    coordinates, values = np.array(list(ticks)), np.array(list(ticks.values()), dtype=float)[:, 0]
    factor = (values[-1] - values[0]) / (coordinates[-1] - coordinates[0])
    offset = values[0] - factor * coordinates[0]
    is_linear = factor != 0 and np.allclose(offset + factor * coordinates, values)
    return [float(offset), float(factor)] if is_linear else IDENTITY_SCALE
