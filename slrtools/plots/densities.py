"""Plots of densities with shaded tails: p-values, critical values and quantiles."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from slrtools.formulas import lazy
from slrtools.formulas.inference import TTest
from slrtools.formulas.inputs import validate_number
from slrtools.plots import layout
from slrtools.plots.arguments import Limits, build_grid, merge_style
from slrtools.plots.formatting import format_number, format_p_value, format_percent
from slrtools.plots.style import FIT, HIGHLIGHT, INK


def density(
    law: Any,
    *,
    below: float | None = None,
    above: float | None = None,
    over: Limits | None = None,
    x_label: str = "Value",
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot a probability density, optionally with shaded tails.

    Parameters
    ----------
    law : frozen scipy.stats distribution
        The continuous distribution, such as ``scipy.stats.t(8)``.
    below, above : float, optional
        The values below and above which to shade the area. The legend gives each probability.
    over : tuple of float, optional
        The range of x. By default, it includes the central 99.6%, `below` and `above`.
    x_label : str, default "Value"
        The label of the horizontal axis.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the curve.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    cutoffs = [
        validate_number(edge, "The edge of a tail") for edge in (below, above) if edge is not None
    ]
    if over is None:
        bounds = [*law.ppf([0.002, 0.998]), *cutoffs]
        over = min(bounds) - 0.05 * np.ptp(bounds), max(bounds) + 0.05 * np.ptp(bounds)
    ax = layout.ensure_axes(ax)
    x = _draw_density(ax, law, over, **style)
    if below is not None:
        label = f"{format_number(law.cdf(below))} below {format_number(below)}"
        _shade_area(ax, law, below, min(x[0], below), label, hatch="\\" * 4)
    if above is not None:
        label = f"{format_number(law.sf(above))} above {format_number(above)}"
        _shade_area(ax, law, above, max(x[-1], above), label)
    layout.label_axes(ax, x_label, "Density")
    layout.legend(ax)
    return ax


def t_test(test: TTest, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Plot the null density of a t test, with its statistic, critical values and p-value.

    Parameters
    ----------
    test : TTest
        The result of ``fit.test()``.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the curve.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    distribution = lazy.stats.t(test.df)
    x_max = max(4, 1.2 * abs(test.critical), 1.15 * abs(test.t) if abs(test.t) < 8 else 0)
    ax = layout.ensure_axes(ax)
    _draw_density(ax, distribution, (-x_max, x_max), **{"label": f"t({test.df})"} | style)
    signs = {"two-sided": [-1, 1], "less": [-1], "greater": [1]}[test.alternative]
    for sign in signs:
        start = sign * abs(test.t) if len(signs) == 2 else test.t
        label = format_p_value(test.p) if sign == signs[0] else ""
        _shade_area(ax, distribution, np.clip(start, -x_max, x_max), sign * x_max, label)
    critical = [sign * test.critical for sign in signs] if len(signs) == 2 else [test.critical]
    _annotate_test(ax, test.t, critical, test.alpha, (-x_max, x_max))
    return ax


def _draw_density(ax: Axes, distribution: Any, over: Limits, **style: Any) -> Any:
    """Draw the density on the part of `over` within its support, and return the x grid."""
    x = build_grid(np.clip(over, *distribution.support()), 601)
    heights = distribution.pdf(x)
    line_style = merge_style(style, color=FIT, linewidth=2)
    ax.plot(x, heights, **line_style)
    ax.fill_between(x, heights, color=line_style["color"], alpha=0.07, linewidth=0)
    # The densities of F(1, df) and χ²(1) are infinite at zero, so they cannot set the y limit.
    peak = heights.max() if np.isfinite(heights).all() else distribution.pdf(distribution.median())
    ax.set_ylim(0, max(1.15 * peak, ax.get_ylim()[1] if len(ax.lines) > 1 else 0))
    ax.margins(x=0)
    ax.update_datalim([(x[0], 0)])
    ax.grid(visible=False)
    return x


def _shade_area(
    ax: Axes, distribution: Any, start: float, end: float, label: str, hatch: str = "////"
) -> None:
    x = np.linspace(start, end, 301)
    fill: Any = {"facecolor": to_rgba(HIGHLIGHT, 0.4), "edgecolor": HIGHLIGHT, "hatch": hatch}
    ax.fill_between(x, distribution.pdf(x), linewidth=0, label=label, **fill)


def _annotate_test(
    ax: Axes, observed: float, critical: list[float], alpha: float, x_limits: Limits
) -> None:
    """Mark the `critical` values, and the `observed` t or an arrow if it is outside `x_limits`."""
    transform = ax.get_xaxis_transform()
    cutoff = ("±" if len(critical) == 2 else "") + format_number(critical[-1])
    label = f"{format_percent(alpha)} cut-off: {cutoff}"
    ax.vlines(critical, 0, 0.45, transform=transform, color=INK, ls="--", lw=1.1, label=label)
    text = f"t = {format_number(observed)}"
    left, right = x_limits
    if np.isnan(observed):
        layout.add_footnote(ax, "t is undefined")
    elif left <= observed <= right:
        ax.vlines(observed, 0, 0.92, transform=transform, color=HIGHLIGHT, linewidth=1.8)
        layout.annotate_point(ax, text, (observed, 0.92), (0, 2), xycoords=transform)
    elif observed < left:
        layout.annotate_point(ax, f"← {text}", (left, 0.55), (3, 0), xycoords=transform)
    else:
        layout.annotate_point(ax, f"{text} →", (right, 0.55), (-3, 0), xycoords=transform)
    layout.label_axes(ax, "t, if the null hypothesis holds", "Density")
    layout.legend(ax)
