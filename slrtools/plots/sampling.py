"""Plots of the repeated samples that ``slr.simulate`` returns."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from slrtools.formulas import least_squares
from slrtools.formulas.inputs import InputError, validate_column, validate_integer
from slrtools.plots import layout
from slrtools.plots.arguments import Limits, build_grid, merge_style
from slrtools.plots.formatting import escape_mathtext, format_number
from slrtools.plots.lines import line
from slrtools.plots.style import FIT, HIGHLIGHT, TRUTH

_COLUMN_LABELS = {
    "slope": "Estimated slope b₁",
    "intercept": "Estimated intercept b₀",
    "s2": "Estimated variance s²",
    "sigma2_mle": "Maximum likelihood estimate of σ²",
    "r_squared": "R²",
    "slope_t": "t for the slope",
    "intercept_t": "t for the intercept",
    "slope_p": "p-value for a zero slope",
}


def sampling_distribution(
    values: ArrayLike,
    law: Any = None,
    *,
    truth: float | None = None,
    over: Limits | None = None,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot a histogram of estimates, optionally with their theoretical density.

    Parameters
    ----------
    values : array_like
        The estimates, such as a column of the result of `slr.simulate`.
    law : frozen scipy.stats distribution, optional
        The theoretical distribution of the estimates.
    truth : float, optional
        The true value, drawn as a vertical line.
    over : tuple of float, optional
        The range of the histogram. By default, it omits the most extreme 0.1% at each end.
        Omitted values count towards the total, so the bars are on the scale of the density.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the histogram, and `bins` as for `numpy.histogram`.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    name = str(getattr(values, "name", None) or "Estimate")
    estimates = validate_column(values, name)
    if over is None:
        over = (
            np.quantile(estimates, 0.001, method="lower"),
            np.quantile(estimates, 0.999, method="higher"),
        )
    bins = style.pop("bins", int(np.clip(len(estimates) ** 0.5, 5, 50)))
    counts, edges = np.histogram(estimates, bins, range=over)
    ax = layout.ensure_axes(ax)
    color = style.pop("color", FIT)
    defaults = {"facecolor": to_rgba(color, 0.3), "edgecolor": color, "linewidth": 1, "fill": True}
    heights = counts / len(estimates) / np.diff(edges)
    label = f"{format_number(len(estimates))} samples"
    ax.stairs(heights, edges, **merge_style(style, Patch, **defaults, label=label))
    if law is not None:
        x = build_grid(edges)
        ax.plot(x, law.pdf(x), color=TRUTH, linewidth=1.7, label="Theory")
    if truth is not None:
        ax.axvline(truth, color=HIGHLIGHT, linestyle="--", linewidth=1.6, label="True value")
    layout.label_axes(ax, _COLUMN_LABELS.get(name, escape_mathtext(name)), "Density")
    layout.legend(ax)
    return ax


def sample_lines(
    fits: pd.DataFrame,
    over: Limits | ArrayLike,
    truth: tuple[float, float] | None = None,
    *,
    first: int = 100,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot the lines fitted to simulated samples.

    Parameters
    ----------
    fits : DataFrame
        The result of `slr.simulate`, with the columns "intercept" and "slope".
    over : tuple of float or array_like
        The range of x, or x values whose range to use.
    truth : tuple of float, optional
        The intercept and slope of the true line, drawn for comparison.
    first : int, default 100
        The number of rows of `fits` to draw.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the fitted lines.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    if not {"intercept", "slope"} <= set(getattr(fits, "columns", ())):
        raise InputError("This plot needs simulated fits; pass the result of slr.simulate.")
    rows = fits[["intercept", "slope"]].to_numpy()[: validate_integer(first, "first", 1)]
    left, right = build_grid(over, 2)
    segments = [[(x, least_squares.line(b0, b1, x)) for x in (left, right)] for b0, b1 in rows]
    ax = layout.ensure_axes(ax)
    alpha = np.clip(2 / len(rows) ** 0.5, 0.05, 0.8)
    label = f"Lines of {format_number(len(rows))} samples"
    line_style = merge_style(style, LineCollection, color=FIT, lw=1, alpha=alpha, label=label)
    ax.add_collection(LineCollection(segments, **line_style))
    ax.autoscale_view()
    layout.label_axes(ax, "x", "y")
    if truth is not None:
        line(*truth, over=(left, right), ax=ax, linewidth=2.2, label="True line")
    layout.legend(ax)
    return ax
