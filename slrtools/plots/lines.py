"""Plots of lines and curves through the data."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from slrtools.formulas import least_squares
from slrtools.formulas.arithmetic import Array
from slrtools.formulas.fitting import Fit
from slrtools.formulas.inputs import require_choice, validate_number
from slrtools.plots import layout
from slrtools.plots.arguments import Limits, build_grid, merge_style, require_fit, resolve_positions
from slrtools.plots.formatting import (
    format_equation,
    format_number,
    format_p_value,
    format_three_decimals,
)
from slrtools.plots.points import mark_points, scatter
from slrtools.plots.style import COLOURS, DASHES, FIT, HIGHLIGHT, TRUTH

_STATISTIC_FORMATTERS: dict[str, Callable[[Fit], str]] = {
    "equation": lambda fit: format_equation(fit.intercept, fit.slope),
    "slope": lambda fit: f"slope {format_number(fit.slope)}",
    "s": lambda fit: f"s = {format_number(fit.s)}",
    "s2": lambda fit: f"s² = {format_number(fit.s2)}",
    "r": lambda fit: f"r = {format_three_decimals(fit.r)}",
    "r_squared": lambda fit: f"R² = {format_three_decimals(fit.r_squared)}",
    "p": lambda fit: format_p_value(fit.test().p),
}


def fitted_line(
    fit: Fit,
    *,
    show: str | Sequence[str] = "equation",
    points: bool = True,
    fitted_values: bool = False,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot the data and the least-squares line.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    show : str or sequence of str, default "equation"
        The statistics in the legend: "equation", "slope", "s", "s2", "r", "r_squared" or "p" (the
        p-value for a zero slope). ``show=()`` omits the legend entry.
    points : bool, default True
        Whether to draw the data.
    fitted_values : bool, default False
        Whether to mark the fitted values on the line.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the line.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    require_fit(fit)
    label = _format_statistics(fit, show)
    ax = scatter(fit, ax=ax) if points else layout.ensure_axes(ax)
    line_style = merge_style(style, color=FIT, linewidth=2.2, zorder=3, label=label)
    ax.plot(fit.x_range, fit.mean_at(fit.x_range), **line_style)
    if fitted_values:
        x = np.unique(fit.x[:: max(1, fit.n // 200)])
        ax.plot(x, fit.mean_at(x), "D", ms=5, color=line_style["color"], mfc="white", zorder=4)
    layout.label_variables(ax, fit)
    layout.legend(ax)
    return ax


def curve(
    function: Callable[[Array], ArrayLike],
    *,
    over: Limits | None = None,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot a function of x in the dashed style of a true mean.

    Parameters
    ----------
    function : callable
        Maps an array of x values to y values. For a population line, pass ``model.mean``.
    over : tuple of float, optional
        The range of x. By default, the range of what `ax` already contains.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the curve.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    ax = layout.ensure_axes(ax)
    if over is None:
        over = (ax.dataLim.xmin, ax.dataLim.xmax) if ax.has_data() else ax.get_xlim()
    x = build_grid(over)
    line_style = merge_style(style, color=TRUTH, linestyle="--", linewidth=1.7, zorder=3.5)
    ax.plot(x, np.broadcast_to(function(x), x.shape), **line_style)
    layout.legend(ax)
    return ax


def line(
    intercept: float,
    slope: float,
    *,
    over: Limits | None = None,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot a straight line in the style of `curve`.

    Parameters
    ----------
    intercept, slope : float
        The coefficients of the line.
    over : tuple of float, optional
        The range of x. By default, the range of what `ax` already contains.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the line.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    a0, a1 = validate_number(intercept, "intercept"), validate_number(slope, "slope")
    return curve(lambda x: least_squares.line(a0, a1, x), over=over, ax=ax, **style)


def rival_lines(
    fit: Fit,
    rivals: Sequence[tuple[float, float]],
    *,
    scores: bool = True,
    best: bool = True,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot the data with candidate lines, and compare their sums of squares.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    rivals : sequence of tuple
        The intercept and slope of each candidate line.
    scores : bool, default True
        Whether the legend gives the sum of squares of each line.
    best : bool, default True
        Whether to draw the least-squares line too.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the candidate lines.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    require_fit(fit)
    ax = scatter(fit, ax=ax)

    def format_label(name: str, a0: float, a1: float) -> str:
        return f"{name}: SS = {format_number(fit.sum_of_squares(a0, a1))}" if scores else name

    for (a0, a1), color, dashes in zip(rivals, cycle(COLOURS[1:]), cycle(DASHES[1:])):
        label = format_label(format_equation(a0, a1), a0, a1)
        line_style = merge_style(style, color=color, linestyle=dashes, linewidth=2, label=label)
        line(a0, a1, over=fit.x_range, ax=ax, **line_style)
    if best:
        label = format_label("Least squares", fit.intercept, fit.slope)
        fitted_line(fit, points=False, ax=ax, label=label)
    return ax


def with_and_without(
    fit: Fit,
    positions: ArrayLike,
    labels: str | Sequence[str] = (),
    *,
    show: str | Sequence[str] = ("slope", "s"),
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot the lines fitted with and without selected points, and circle those points.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    positions : int or array_like
        The zero-based positions of the points to omit, or a Boolean mask.
    labels : str or sequence of str, optional
        One label for each omitted point.
    show : str or sequence of str, default ("slope", "s")
        The statistics in the legend, as for `fitted_line`.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the line fitted without the points.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    indices = resolve_positions(fit, positions)
    reduced_fit = fit.without(indices)

    def format_label(name: str, labelled_fit: Fit) -> str:
        return ": ".join(filter(None, [name, _format_statistics(labelled_fit, show)]))

    ax = fitted_line(fit, ax=ax, label=format_label("With", fit))
    label = format_label("Without", reduced_fit)
    line_style = merge_style(style, color=HIGHLIGHT, linewidth=2, label=label)
    curve(reduced_fit.mean_at, over=fit.x_range, ax=ax, **line_style)
    return mark_points(fit, indices, labels, ax=ax)


def _format_statistics(fit: Fit, show: str | Sequence[str]) -> str:
    names = [show] if isinstance(show, str) else show
    for name in names:
        require_choice(name, "show", _STATISTIC_FORMATTERS)
    return ", ".join(_STATISTIC_FORMATTERS[name](fit) for name in names)
