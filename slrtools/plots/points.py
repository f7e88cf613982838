"""Scatter plots for any number of points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap, LogNorm, to_rgba
from numpy.typing import ArrayLike, NDArray

from slrtools.formulas import fitting
from slrtools.formulas.arithmetic import Array
from slrtools.formulas.fitting import Fit
from slrtools.formulas.inputs import InputError, pair_columns
from slrtools.plots import layout
from slrtools.plots.arguments import merge_style, require_fit, resolve_positions
from slrtools.plots.formatting import escape_mathtext
from slrtools.plots.style import COLOURS, DASHES, DATA, HIGHLIGHT, INK, MARKERS

MAX_POINT_COUNT = 5000
_BIN_COUNT = 100  # on each axis


def scatter(
    x: Fit | ArrayLike | str,
    y: ArrayLike | str | None = None,
    *,
    data: Any = None,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Draw a scatter plot.

    More than 5,000 points are drawn as a two-dimensional histogram, in which a single outlier is
    still visible.

    Parameters
    ----------
    x : Fit, array_like or str
        A fit whose data to draw, or the predictor or formula in any form that `slr.fit` accepts.
    y : array_like or str, optional
        The response, unless `x` is a fit or a formula.
    data : DataFrame, optional
        The table that contains the columns named by `x` and `y`.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the points.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    observations = pair_columns(x.x, x.y) if isinstance(x, Fit) else pair_columns(x, y, data)
    observations.require_finite()
    ax = layout.ensure_axes(ax)
    draw_points(ax, observations.x, observations.y, **style)
    layout.label_variables(ax, x if isinstance(x, Fit) else observations.names)
    layout.legend(ax)
    return ax


def scatter_by_group(
    fit: Fit,
    groups: ArrayLike,
    *,
    lines: bool = True,
    pooled: bool = True,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Draw a scatter plot with one colour and marker for each group.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    groups : array_like
        The group of each point, in the order of the rows of `fit`. There can be up to 7 groups.
    lines : bool, default True
        Whether to draw the least-squares line of each group that has at least three points.
    pooled : bool, default True
        Whether to draw the least-squares line of all the points.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the points.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    require_fit(fit)
    grouping = pd.Categorical(pd.Series(groups)).remove_unused_categories()
    if len(grouping) != fit.n or grouping.isna().any():
        raise InputError(f"groups must name a group for each of the {fit.n:,} points; fill it in.")
    if len(grouping.categories) > len(MARKERS):
        raise InputError(
            f"{len(grouping.categories):,} groups cannot be told apart; merge them into "
            f"{len(MARKERS)} or fewer, for example with pandas.qcut."
        )
    ax = layout.ensure_axes(ax)
    indices = sample_indices(ax, fit.n, MAX_POINT_COUNT)
    for code, name in enumerate(grouping.categories):
        in_group, color = grouping.codes == code, COLOURS[code]
        group_indices = indices[in_group[indices]]
        x, y = fit.x[group_indices], fit.y[group_indices]
        defaults = {"color": color, "marker": MARKERS[code], "label": escape_mathtext(name)}
        draw_points(ax, x, y, total_count=len(indices), **defaults | style)
        if lines and in_group.sum() >= 3 and np.ptp(fit.x[in_group]) > 0:
            group_fit = fitting.fit(fit.x[in_group], fit.y[in_group])
            fitted = group_fit.mean_at(group_fit.x_range)
            ax.plot(group_fit.x_range, fitted, color=color, linewidth=2.4, zorder=3)
    if pooled:
        fitted = fit.mean_at(fit.x_range)
        ax.plot(fit.x_range, fitted, color=INK, linestyle=DASHES[1], label="All together")
    layout.label_variables(ax, fit)
    layout.legend(ax)
    return ax


def mark_points(
    fit: Fit,
    positions: ArrayLike,
    labels: str | Sequence[str] = (),
    *,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Circle selected points of a scatter plot, and optionally label them.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    positions : int or array_like
        The zero-based positions of the points, or a Boolean mask.
    labels : str or sequence of str, optional
        One label for each selected point.
    ax : Axes, optional
        The axes that contain the scatter plot. By default, a new scatter plot is drawn.
    **style
        Matplotlib properties of the circles.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    indices = resolve_positions(fit, positions)
    labels = [labels] if isinstance(labels, str) else list(labels)
    if labels and len(labels) != len(indices):
        raise InputError(f"{len(labels)} labels do not fit {len(indices)} points; give one each.")
    ax = scatter(fit) if ax is None else ax
    x, y = fit.x[indices], fit.y[indices]
    circle_points(ax, x, y, labels, x_center=np.mean(fit.x_range), **style)
    return ax


def circle_points(
    ax: Axes, x: Array, y: Array, labels: Sequence[str], x_center: Any, **style: Any
) -> None:
    """Circle the points (`x`, `y`), with each label on the side nearer to `x_center`."""
    marker = {"marker": "o", "markersize": 11, "markeredgewidth": 1.6, "fillstyle": "none"}
    ax.plot(x, y, **merge_style(style, **marker, linestyle="none", color=HIGHLIGHT, zorder=5))
    for point_x, point_y, label in zip(x, y, labels, strict=False):
        offset = (-9 if point_x > x_center else 9, 0)
        layout.annotate_point(ax, escape_mathtext(label), (point_x, point_y), offset)


def draw_points(ax: Axes, x: Array, y: Array, total_count: int = 0, **style: Any) -> None:
    """Draw markers, or a histogram if there are more than `MAX_POINT_COUNT` points.

    Marker size and opacity decrease with the number of points. If `ax` has several layers of
    points, `total_count` is the number in all layers.
    """
    if len(x) > MAX_POINT_COUNT:
        _draw_histogram(ax, x, y, style.get("color", DATA))
        return
    magnitude = np.log10(max(total_count, len(x), 1))
    size = np.interp(magnitude, [1, 2, 3, 3.7], [42, 26, 12, 6])
    alpha = np.interp(magnitude, [1, 2, 3, 3.7], [0.95, 0.7, 0.45, 0.3])
    color = {} if "c" in style else {"color": DATA}
    point_style = merge_style(style, PathCollection, s=size, alpha=alpha, lw=0, zorder=2.5, **color)
    ax.scatter(x, y, **point_style)


def sample_indices(ax: Axes, n: int, max_count: int) -> NDArray[np.intp]:
    """Return all `n` indices, or a seeded sample of `max_count` that a footnote on `ax` reports."""
    if n <= max_count:
        return np.arange(n)
    layout.add_footnote(ax, f"A random {max_count:,} of {n:,} points")
    return np.sort(np.random.default_rng(0).choice(n, max_count, replace=False))


def _draw_histogram(ax: Axes, x: Array, y: Array, color: Any) -> None:
    (x_bins, x_edges), (y_bins, y_edges) = _assign_bins(x), _assign_bins(y)
    counts = np.bincount(y_bins * _BIN_COUNT + x_bins, minlength=_BIN_COUNT**2)
    grid = np.ma.masked_equal(counts.reshape(_BIN_COUNT, _BIN_COUNT), 0)
    colormap = LinearSegmentedColormap.from_list("", [to_rgba(color, 0.4), to_rgba(color, 0.85)])
    mesh = ax.pcolormesh(x_edges, y_edges, grid, cmap=colormap, norm=LogNorm(vmin=1))
    mesh.set_rasterized(True)
    # Keep the default margins, so that a spine does not hide an outlier.
    mesh.sticky_edges.x.clear()
    mesh.sticky_edges.y.clear()
    layout.add_footnote(ax, f"{len(x):,} points, shaded by count")


def _assign_bins(values: Array) -> tuple[NDArray[np.intp], Array]:
    """Return the bin index of each value, and the bin edges.

    Bins of equal width need no search, so this is several times faster than `np.histogram2d`.
    """
    low, width = values.min(), np.ptp(values) or 1.0
    bins = np.minimum(((values - low) * (_BIN_COUNT / width)).astype(np.intp), _BIN_COUNT - 1)
    return bins, np.linspace(low, low + width, _BIN_COUNT + 1)
