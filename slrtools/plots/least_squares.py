"""Plots of the least-squares objective and of the weights in its solution."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from slrtools.formulas import least_squares
from slrtools.formulas.arithmetic import Array
from slrtools.formulas.fitting import Fit
from slrtools.formulas.inputs import require_choice
from slrtools.plots import layout
from slrtools.plots.arguments import Limits, build_grid, merge_style, require_fit
from slrtools.plots.formatting import escape_mathtext, format_number
from slrtools.plots.lines import fitted_line
from slrtools.plots.points import draw_points, sample_indices
from slrtools.plots.style import FIT, GUIDE, HIGHLIGHT, RESIDUAL

MAX_BAR_COUNT = 500


def residual_bars(fit: Fit, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Plot the data and the fitted line, with a bar from each point to its fitted value.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the bars.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    ax = fitted_line(fit, show=(), points=False, ax=ax)
    indices = sample_indices(ax, fit.n, MAX_BAR_COUNT)
    x, y = fit.x[indices], fit.y[indices]
    draw_points(ax, x, y)
    draw_bars(ax, x, fit.fitted[indices], y, **merge_style(style, LineCollection, color=RESIDUAL))
    return ax


def sum_of_squares_curve(
    fit: Fit, *, over: Limits | None = None, ax: Axes | None = None, **style: Any
) -> Axes:
    """Plot the sum of squares against the slope, for lines through the point of means.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    over : tuple of float, optional
        The range of slopes. By default, a range centred on the least-squares slope.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the curve.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    require_fit(fit)
    half_width = 1.5 * (fit.syy / fit.sxx) ** 0.5 or 1
    slopes = build_grid((fit.slope - half_width, fit.slope + half_width) if over is None else over)
    sums = fit.sum_of_squares(least_squares.intercept(fit.x_mean, fit.y_mean, slopes), slopes)
    ax = layout.ensure_axes(ax)
    layout.label_axes(ax, "Slope of the candidate line", "Sum of squares")
    label = f"Least: {format_number(fit.ss_residual)}, at slope {format_number(fit.slope)}"
    draw_objective(ax, slopes, sums, (fit.slope, fit.ss_residual), label, **style)
    ax.set_ylim(bottom=0)
    return ax


def weights(fit: Fit, coefficient: str = "slope", *, ax: Axes | None = None, **style: Any) -> Axes:
    """Plot the weight of each y in a coefficient against its x.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    coefficient : {"slope", "intercept"}, default "slope"
        The coefficient, which is a weighted sum of the y values.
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
    require_choice(coefficient, "coefficient", ("slope", "intercept"))
    ax = layout.ensure_axes(ax)
    indices = sample_indices(ax, fit.n, MAX_BAR_COUNT)
    x = fit.x[indices]
    weight = (fit.slope_weights if coefficient == "slope" else fit.intercept_weights)[indices]
    layout.draw_zero_line(ax)
    draw_bars(ax, x, 0, weight, color=style.get("color", FIT))
    draw_points(ax, x, weight, **merge_style(style, color=FIT))
    ax.axvline(fit.x_mean, color=GUIDE, linestyle=":", linewidth=1.2)
    transform = ax.get_xaxis_transform()
    layout.annotate_point(ax, r"$\bar x$", (fit.x_mean, 1), (4, -2), xycoords=transform)
    layout.label_axes(ax, escape_mathtext(fit.x_label), f"Weight in the {coefficient}")
    return ax


def draw_bars(ax: Axes, x: Array, start: Any, end: Any, **style: Any) -> None:
    """Draw a vertical segment from `start` to `end` at each `x`."""
    width, alpha = (1.6, 0.9) if len(x) <= 50 else (0.8, 0.55)
    ax.vlines(x, start, end, **merge_style(style, LineCollection, lw=width, alpha=alpha))


def draw_objective(
    ax: Axes, x: Array, y: Array, optimum: tuple[float, float], label: str, /, **style: Any
) -> None:
    """Draw a sum of squares or likelihood `y` against a parameter `x`, and mark its `optimum`."""
    ax.plot(x, y, **merge_style(style, color=FIT, linewidth=2.2))
    ax.axvline(optimum[0], color=GUIDE, linestyle=":", linewidth=1.2)
    ax.plot(*optimum, "o", color=HIGHLIGHT, ms=8, mec="white", zorder=5, label=label)
    layout.legend(ax)
