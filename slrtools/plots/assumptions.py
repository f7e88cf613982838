"""Diagnostic plots for violated assumptions and influential points."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from slrtools.formulas import lazy
from slrtools.formulas.arithmetic import Array
from slrtools.formulas.fitting import Fit
from slrtools.formulas.influence import cooks_distance
from slrtools.formulas.inputs import InputError, require_choice
from slrtools.plots import layout
from slrtools.plots.arguments import require_fit
from slrtools.plots.formatting import escape_mathtext, format_number
from slrtools.plots.points import MAX_POINT_COUNT, circle_points, draw_points
from slrtools.plots.style import FIT, GUIDE, HIGHLIGHT

_MIN_TREND_POINT_COUNT = 30
_MAX_CONNECTED_POINT_COUNT = 300


def residuals(
    fit: Fit,
    against: str = "fitted",
    *,
    kind: str = "raw",
    trend: bool = False,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot the residuals.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    against : {"fitted", "x", "order"}, default "fitted"
        The horizontal variable: the fitted values, x, or the order of the rows.
    kind : {"raw", "standardized", "studentized"}, default "raw"
        The kind of residual.
    trend : bool, default False
        Whether to connect the means of vertical slices. Ignored for fewer than 30 points.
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
    require_choice(against, "against", ("fitted", "x", "order"))
    require_choice(kind, "kind", ("raw", "standardized", "studentized"))
    x, x_label = {
        "fitted": (fit.fitted, "Fitted value"),
        "x": (fit.x, escape_mathtext(fit.x_label)),
        "order": (np.arange(1.0, fit.n + 1), "Order in the data"),
    }[against]
    ax = layout.ensure_axes(ax)
    y = fit.residuals if kind == "raw" else getattr(fit, f"{kind}_residuals")
    x, y = _drop_undefined(ax, x, y)
    layout.draw_zero_line(ax)
    if against == "order":
        ax.locator_params(axis="x", integer=True, nbins=4)
        if fit.n <= _MAX_CONNECTED_POINT_COUNT:
            ax.plot(x, y, color=GUIDE, linewidth=0.7, alpha=0.7)
    draw_points(ax, x, y, **style)
    if trend:
        _draw_trend(ax, x, y)
    # Limits that are symmetric about zero make skewness visible.
    ax.update_datalim([(x[0], -y.min()), (x[0], -y.max())] if len(x) else [])
    layout.label_axes(ax, x_label, "Residual" if kind == "raw" else f"{kind.title()} residual")
    return ax


def spread(fit: Fit, *, trend: bool = True, ax: Axes | None = None, **style: Any) -> Axes:
    """Plot the absolute standardized residuals against the fitted values.

    The trend is horizontal if the error variance is constant.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    trend : bool, default True
        Whether to connect the means of vertical slices. Ignored for fewer than 30 points.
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
    ax = layout.ensure_axes(ax)
    x, y = _drop_undefined(ax, fit.fitted, np.abs(fit.standardized_residuals))
    draw_points(ax, x, y, **style)
    if trend:
        _draw_trend(ax, x, y)
    ax.update_datalim([(fit.y_mean, 0)])
    layout.label_axes(ax, "Fitted value", "|Standardized residual|")
    return ax


def normal_qq(fit: Fit, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Plot the sorted standardized residuals against normal quantiles.

    The points are near the line if the errors are normal. The quantiles are those of R's
    ``qqnorm``.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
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
    ax = layout.ensure_axes(ax)
    observed = np.sort(_drop_undefined(ax, fit.x, fit.standardized_residuals)[1])
    n = len(observed)
    ranks = np.arange(n)
    if n > MAX_POINT_COUNT:  # Keep both tails, and subsample the middle, where markers overlap.
        ranks = np.unique(np.concatenate([ranks[:500], ranks[:: n // 1000], ranks[-500:]]))
    offset = 3 / 8 if n <= 10 else 1 / 2
    expected = lazy.special.ndtri((ranks + 1 - offset) / (n + 1 - 2 * offset))
    ax.axline((0, 0), slope=1, color=FIT, linewidth=1.5)
    draw_points(ax, expected, observed[ranks], **style)
    layout.label_axes(ax, "Normal quantile", "Standardized residual")
    return ax


def diagnostics(fit: Fit, *, axes: Iterable[Axes] | None = None, **style: Any) -> list[Axes]:
    """Plot one panel for each LINE assumption: linearity, independence, normality, equal variance.

    The independence panel is meaningful only if the rows are in the order of collection.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    axes : iterable of Axes, optional
        Four axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the points.

    Returns
    -------
    list of Axes
        The four panels, in the order above.
    """
    require_fit(fit)
    panels = layout.ensure_panels(axes, 4)
    residuals(fit, trend=True, ax=panels[0], **style)
    residuals(fit, "order", ax=panels[1], **style)
    normal_qq(fit, ax=panels[2], **style)
    spread(fit, ax=panels[3], **style)
    titles = ["Linearity", "Independence", "Normality", "Equal variance"]
    for ax, title in zip(panels, titles, strict=True):
        ax.set_title(title)
    return panels


def influence(
    fit: Fit,
    labels: Sequence[Any] | None = None,
    *,
    top: int = 1,
    contours: Sequence[float] = (0.5, 1),
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot the standardized residuals against leverage, with contours of Cook's distance D.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    labels : sequence, optional
        One name for each row. By default, the index of the data.
    top : int, default 1
        The number of points to circle and label, starting from the largest D.
    contours : sequence of float, default (0.5, 1)
        The values of D at which to draw a contour.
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
    if labels is not None and len(labels) != fit.n:
        raise InputError(f"{len(labels):,} labels do not fit {fit.n:,} points; give one each.")
    ax = layout.ensure_axes(ax)
    leverage, standardized = _drop_undefined(ax, fit.leverage, fit.standardized_residuals)
    layout.draw_zero_line(ax)
    draw_points(ax, leverage, standardized, **style)
    x_max, y_max = min(1.15 * fit.leverage.max(), 1), 1.2 * np.abs(standardized).max(initial=2)
    ax.set(xlim=(0, x_max), ylim=(-y_max, y_max))
    grid = np.linspace(0, x_max, 201)[1:-1]
    for distance in contours:
        # D is proportional to the square of the standardized residual.
        contour = np.sqrt(distance / cooks_distance(1, grid))
        if contour[-1] < y_max:
            ax.plot(grid, contour, grid, -contour, color=HIGHLIGHT, linestyle="--", linewidth=1)
            layout.annotate_point(ax, f"D = {distance:g}", (x_max, -contour[-1]), (3, 0))
    indices = np.argsort(-fit.cooks_distance)[: min(top, len(standardized))]  # NaN sorts last.
    names = np.asarray(fit.observations().index if labels is None else labels)[indices]
    prefix = "Row " if names.dtype.kind in "iu" and labels is None else ""
    annotations = [
        f"{prefix}{name} (D = {_format_distance(distance, [1, *contours])})"
        for name, distance in zip(names, fit.cooks_distance[indices], strict=True)
    ]
    x, y = fit.leverage[indices], fit.standardized_residuals[indices]
    circle_points(ax, x, y, annotations, x_center=x_max / 2)
    layout.label_axes(ax, "Leverage", "Standardized residual")
    return ax


def _format_distance(distance: float, thresholds: Sequence[float]) -> str:
    """Format `distance` to two significant digits, or more if it would round to a threshold."""
    precisions = (n for n in range(2, 7) if float(f"{distance:.{n}g}") not in thresholds)
    return format_number(distance, next(precisions, 2))


def _drop_undefined(ax: Axes, x: Array, y: Array) -> tuple[Array, Array]:
    """Return the points whose `y` is finite, and count the others in a footnote.

    A scaled residual is undefined at leverage 1 and in a perfect fit.
    """
    is_finite = np.isfinite(y)
    if is_finite.all():
        return x, y
    layout.add_footnote(ax, f"Undefined for {(~is_finite).sum():,} of {len(y):,} points")
    return x[is_finite], y[is_finite]


def _draw_trend(ax: Axes, x: Array, y: Array) -> None:
    """Connect the means of quantile bins of `x`. Tied values of `x` are in the same bin."""
    if len(x) < _MIN_TREND_POINT_COUNT:
        return
    edges = np.quantile(x, np.linspace(0, 1, min(round(len(x) ** 0.35), 20) + 1)[1:-1])
    bins = np.searchsorted(edges, x)
    counts = np.bincount(bins)
    means = [np.bincount(bins, values)[counts > 0] / counts[counts > 0] for values in (x, y)]
    ax.plot(*means, color=HIGHLIGHT, linewidth=1.8, marker="s", markersize=3.5, zorder=3)
