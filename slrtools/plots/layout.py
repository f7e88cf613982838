"""Figure creation, axis labels, legends and annotations."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.transforms import offset_copy

from slrtools.formulas.inputs import InputError, validate_integer
from slrtools.plots.formatting import escape_mathtext
from slrtools.plots.style import FIGURE_SIZE, GUIDE, INK

_CHARACTERS_PER_INCH = 13


def panels(
    titles: int | Sequence[str],
    *,
    columns: int | None = None,
    share: bool | str = False,
    size: tuple[float, float] | None = None,
) -> list[Axes]:
    """Create a figure with a grid of panels.

    Parameters
    ----------
    titles : int or sequence of str
        The number of panels, or the title of each.
    columns : int, optional
        The number of columns. By default, up to three panels form one row, and more form two
        columns.
    share : bool or {"x", "y"}, default False
        The axis whose scale all panels share, or True for both.
    size : tuple of float, optional
        The width and height of the figure, in inches.

    Returns
    -------
    list of Axes
        The panels, row by row.
    """
    if isinstance(titles, int):
        titles = [""] * titles
    panel_count = validate_integer(len(titles), "The number of panels", 1)
    columns = columns or (panel_count if panel_count <= 3 else 2)
    rows = math.ceil(panel_count / columns)
    if size is None:
        width = {1: FIGURE_SIZE[0], 2: 5.8}.get(columns, 6.2)
        size = FIGURE_SIZE if panel_count == 1 else (width, 0.6 + 2.4 * rows)
    figure = plt.figure(figsize=size, layout="constrained")
    axes: list[Axes] = []
    for index, title in enumerate(titles):
        shared = {f"share{axis}": axes[0] for axis in "xy" if axes and share in (True, axis)}
        axes.append(figure.add_subplot(rows, columns, index + 1, title=title, **shared))
        if columns > 1:
            axes[-1].locator_params(axis="x", nbins=4)
        if "sharey" in shared and index % columns:
            axes[-1].tick_params(labelleft=False)
    return axes


def ensure_axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """Return `ax`, or the axes of a new figure of `size` inches if `ax` is None."""
    return panels(1, size=size)[0] if ax is None else ax


def ensure_panels(axes: Iterable[Axes] | None, panel_count: int, **options: Any) -> list[Axes]:
    """Return `axes` as a flat list of `panel_count` items, or new panels if `axes` is None."""
    if axes is None:
        return panels(panel_count, **options)
    flattened = list(np.ravel(np.array(axes, dtype=object)))
    if len(flattened) != panel_count:
        raise InputError(
            f"This plot has {panel_count} panels, not {len(flattened)}; "
            f"pass axes=panels({panel_count})."
        )
    return flattened


def label_axes(ax: Axes, x_label: str, y_label: str) -> None:
    """Set each axis label of `ax` that the caller or an earlier layer has not set."""
    width, height = _measure_in_characters(ax)
    if not ax.get_xlabel():
        ax.set_xlabel(textwrap.fill(x_label, width, break_long_words=False))
    shares_y_axis = not ax.yaxis.majorTicks[0].label1.get_visible()
    if not ax.get_ylabel() and not shares_y_axis:
        ax.set_ylabel(textwrap.fill(y_label, height, break_long_words=False))


def label_variables(ax: Axes, source: Any) -> None:
    """Label the axes with the `x_label` and `y_label` attributes of `source`, such as a fit."""
    label_axes(ax, escape_mathtext(source.x_label), escape_mathtext(source.y_label))


def legend(ax: Axes) -> None:
    """Add a legend of the labelled artists, if there are any.

    The legend is below the axes, where it covers no data. If the figure has no layout engine to
    reserve that space, the legend is inside the axes.

    Parameters
    ----------
    ax : Axes
        The axes whose artists to list.
    """
    labels = ax.get_legend_handles_labels()[1]
    if not labels:
        return
    figure: Any = ax.figure
    if figure.figure.get_layout_engine() is None:
        artist = ax.legend(loc="best")
    else:
        offset = 30 + 14 * ax.get_xlabel().count("\n") if ax.get_xlabel() else 0
        artist = ax.legend(
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=offset_copy(ax.transAxes, figure.figure, y=-offset, units="points"),
            ncols=_count_legend_columns(labels, _measure_in_characters(ax)[0]),
            columnspacing=1.2,
            frameon=False,
        )
    # Dense plots use small, translucent artists, which would be illegible as legend handles.
    for handle in artist.legend_handles:
        if isinstance(handle, PathCollection):
            handle.set(alpha=1, sizes=[40])
        elif isinstance(handle, Line2D):
            handle.set_alpha(1)


def annotate_point(
    ax: Axes, text: str, point: tuple[float, float], offset: tuple[float, float], **style: Any
) -> None:
    """Draw `text` at `offset` typographic points from `point`, outlined for legibility."""
    x_sign, y_sign = (int(np.sign(distance)) for distance in offset)
    defaults: dict[str, Any] = {
        "ha": ("center", "left", "right")[x_sign],
        "va": ("center", "bottom", "top")[y_sign],
        "color": INK,
        "fontsize": 10.5,
        "path_effects": [withStroke(linewidth=3, foreground=ax.get_facecolor())],
        "zorder": 6,
    }
    ax.annotate(text, point, offset, textcoords="offset points", **defaults | style)


def add_footnote(ax: Axes, text: str) -> None:
    """Draw `text`, a notice of omitted or aggregated data, in the lower right corner of `ax`."""
    ax.margins(y=0.14)
    annotate_point(ax, text, (1, 0), (-2, 2), xycoords="axes fraction", fontsize=9)


def draw_zero_line(ax: Axes) -> None:
    ax.axhline(0, color=GUIDE, linewidth=1, zorder=1.5)


def hide_y_axis(ax: Axes) -> None:
    ax.set_yticks([])
    ax.spines["left"].set_visible(False)
    ax.grid(visible=False)


def _count_legend_columns(labels: list[str], width: int) -> int:
    """Return how many columns fit in `width` characters, allowing five for each handle."""
    lengths = [len(label) for label in labels]
    for row_count in range(1, len(labels)):
        columns = np.array_split(lengths, math.ceil(len(labels) / row_count))
        if sum(column.max() + 5 for column in columns) <= 1.1 * width:
            return len(columns)
    return 1


def _measure_in_characters(ax: Axes) -> tuple[int, int]:
    """Return the approximate width and height of `ax` in characters, each at least 22."""
    width, height = np.array(ax.bbox.size) / ax.figure.dpi * _CHARACTERS_PER_INCH
    return max(round(width), 22), max(round(height), 22)
