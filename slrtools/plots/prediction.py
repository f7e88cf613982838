"""Plots of confidence bands, prediction bands and extrapolation."""

from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from slrtools.formulas.arithmetic import Array
from slrtools.formulas.fitting import Fit
from slrtools.formulas.prediction import IntervalKind
from slrtools.plots import layout
from slrtools.plots.arguments import Limits, build_grid, merge_style, require_fit
from slrtools.plots.formatting import format_percent
from slrtools.plots.lines import curve, fitted_line
from slrtools.plots.style import FIT, INK, PALE, PREDICTION

# The colour, opacity, edge line style and legend text of each kind of band.
_BAND_STYLES = {
    "confidence": (FIT, 0.28, "-", "the mean"),
    "prediction": (PREDICTION, 0.13, "--", "a new case"),
}


def bands(
    fit: Fit,
    intervals: IntervalKind | Sequence[IntervalKind] = ("confidence", "prediction"),
    *,
    level: float = 0.95,
    x0: float | None = None,
    over: Limits | None = None,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot the fitted line with its confidence band, its prediction band or both.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    intervals : str or sequence of str, optional
        The bands to draw: "confidence", "prediction" or, by default, both.
    level : float, default 0.95
        The confidence level.
    x0 : float, optional
        A value of x at which to mark the intervals.
    over : tuple of float, optional
        The range of x; by default, that of the data. Any part outside the data is shaded.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the bands.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    require_fit(fit)
    x = build_grid([*(fit.x_range if over is None else over), *([] if x0 is None else [x0])])
    kinds = [intervals] if isinstance(intervals, str) else intervals
    predictions = {kind: fit.predict_at(x, kind, level) for kind in kinds}
    ax = fitted_line(fit, show=(), ax=ax)
    for kind, band in predictions.items():
        color, opacity, dashes, target = _BAND_STYLES[kind]
        color, label = style.get("color", color), f"{format_percent(level)} for {target}"
        # The legend identifies the inner band by its fill and the outer band by its dashed edge.
        is_inner = kind == "confidence"
        fill = {"color": color, "alpha": opacity, "lw": 0, "label": label if is_inner else ""}
        ax.fill_between(x, band.lower, band.upper, **merge_style(style, PolyCollection, **fill))
        edge: Any = {"color": color, "linestyle": dashes, "linewidth": 0.5 if is_inner else 1.5}
        ax.plot(x, band.lower, **edge, label="" if is_inner else label)
        ax.plot(x, band.upper, **edge)
        if x0 is not None:
            interval = fit.predict_at(x0, kind, level)
            bounds, width = [interval.lower, interval.upper], 4 if is_inner else 1.2
            caps: Any = {"marker": "_", "markersize": 10, "solid_capstyle": "butt"}
            ax.plot([x0, x0], bounds, color=INK, lw=width, zorder=4, **caps)
    _draw_extrapolated_regions(ax, fit, x)
    return ax


def extrapolation(
    fit: Fit,
    over: Limits,
    truth: Callable[[Array], ArrayLike] | None = None,
    *,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot the fitted line over a range wider than the data, and shade the parts outside the data.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    over : tuple of float
        The range of x.
    truth : callable, optional
        The true mean as a function of x, drawn for comparison.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the fitted line.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    x = build_grid(over)
    ax = fitted_line(fit, ax=ax, **merge_style(style, label="Fitted line"))
    if truth is not None:
        curve(truth, over=over, ax=ax, label="True mean")
    _draw_extrapolated_regions(ax, fit, x)
    return ax


def _draw_extrapolated_regions(ax: Axes, fit: Fit, x: Array) -> None:
    left, right = fit.x_range
    regions = [(start, end) for start, end in [(x[0], left), (right, x[-1])] if start < end]
    for index, region in enumerate(regions):
        label = "" if index else "Beyond the data"
        ax.axvspan(*region, facecolor=PALE, lw=0, alpha=0.7, zorder=0, label=label)
        ax.plot(region, fit.mean_at(region), color=FIT, linestyle=":", linewidth=2.2, zorder=3)
    layout.legend(ax)
