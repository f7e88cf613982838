"""Plots of the decomposition SST = SSR + SSres."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from slrtools.formulas import anova
from slrtools.formulas.base_fit import BaseFit
from slrtools.formulas.fitting import Fit
from slrtools.formulas.inputs import require_choice
from slrtools.plots import layout
from slrtools.plots.arguments import merge_style, require_fit, resolve_positions
from slrtools.plots.formatting import format_number
from slrtools.plots.least_squares import MAX_BAR_COUNT, draw_bars
from slrtools.plots.lines import fitted_line
from slrtools.plots.points import draw_points, sample_indices
from slrtools.plots.style import DATA, EXPLAINED, GUIDE, INK, PURPLE, RESIDUAL

_HEADER_ROW = ["Source", "df", "Sum of\nsquares", "Mean square", "F"]
_SYMBOLIC_ROWS = [
    ["Regression", "1", "SSR", "MSR = SSR / 1", "MSR / MSres"],
    ["Residual", "n − 2", "SSres", "MSres = SSres / (n − 2)", ""],
    ["Total", "n − 1", "SST", "", ""],
]


def deviations(fit: Fit, part: str = "total", *, ax: Axes | None = None, **style: Any) -> Axes:
    """Plot the deviations in one sum of squares as vertical bars.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    part : {"total", "regression", "residual"}, default "total"
        The deviations to draw: y − ȳ, ŷ − ȳ or y − ŷ.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the bars.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    require_fit(fit)
    require_choice(part, "part", anova.Parts._fields)
    ax = layout.ensure_axes(ax)
    indices = sample_indices(ax, fit.n, MAX_BAR_COUNT)
    x, y, fitted = fit.x[indices], fit.y[indices], fit.fitted[indices]
    start, end, color, name, sum_of_squares = {
        "total": (fit.y_mean, y, PURPLE, "SST", fit.ss_total),
        "regression": (fit.y_mean, fitted, EXPLAINED, "SSR", fit.ss_regression),
        "residual": (fitted, y, RESIDUAL, "SSres", fit.ss_residual),
    }[part]
    point_style: Any = {"alpha": 0.25} if part == "regression" else {}
    draw_points(ax, x, y, **point_style)
    label = f"{name} = {format_number(sum_of_squares)}"
    draw_bars(ax, x, start, end, **merge_style(style, LineCollection, color=color, label=label))
    if part != "residual":
        _draw_mean_line(ax, fit)
    if part != "total":
        fitted_line(fit, show=(), points=False, ax=ax)
    layout.label_variables(ax, fit)
    layout.legend(ax)
    return ax


def deviation_split(fit: Fit, position: int, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Plot one point's deviation from ȳ as the sum of an explained part and a residual.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    position : int
        The zero-based position of the point.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the three bars.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    index = resolve_positions(fit, position)[0]
    x, y, fitted = fit.x[index], fit.y[index], fit.fitted[index]
    parts = anova.split_deviation(y, fitted, fit.y_mean)
    ax = layout.ensure_axes(ax)
    draw_points(ax, fit.x, fit.y, alpha=0.3)
    fitted_line(fit, show=(), points=False, ax=ax)
    _draw_mean_line(ax, fit)
    # The bars and their labels are to the right of the data, so that they cover no point.
    left, right = fit.x_range
    step = 0.05 * (right - left)
    residual_x, total_x = right + step, right + 11.5 * step
    explained_x = residual_x + step / 2
    for bar_x, start, end, color, name, formula, value in [
        (residual_x, fitted, y, RESIDUAL, "Residual", r"y - \hat y", parts.residual),
        (
            explained_x,
            fit.y_mean,
            fitted,
            EXPLAINED,
            "Explained",
            r"\hat y - \bar y",
            parts.regression,
        ),
        (total_x, fit.y_mean, y, PURPLE, "Total", r"y - \bar y", parts.total),
    ]:
        bar_style = merge_style(style, color=color, linewidth=4, solid_capstyle="butt", zorder=3)
        ax.plot([bar_x, bar_x], [start, end], **bar_style)
        label = f"{name}\n${formula}$ = {format_number(value)}"
        layout.annotate_point(ax, label, (bar_x, (start + end) / 2), (7, 0))
    ax.hlines([y, fitted], x, [total_x, explained_x], color=GUIDE, linestyle=":", linewidth=1)
    ax.plot(x, y, "o", color=DATA, markersize=8, zorder=4)
    ax.plot(x, fitted, "D", color=DATA, markerfacecolor="white", markersize=6, zorder=4)
    ax.set_xticks([tick for tick in ax.get_xticks() if left - step <= tick <= right + step])
    ax.set_xlim(left - step, total_x + 9 * step)
    ax.grid(visible=False)
    return ax


def variation_bar(fit: BaseFit, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Plot SST as one bar divided into SSR and SSres. The proportion that SSR fills is R².

    Parameters
    ----------
    fit : Fit or SummaryFit
        The fitted regression.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the two rectangles.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    ax = layout.ensure_axes(ax, size=(5.2, 1.7))
    color_override = style.pop("color", None)
    for start, width, default_color, hatch, name in [
        (0, fit.ss_regression, EXPLAINED, "", "Explained, SSR"),
        (fit.ss_regression, fit.ss_residual, RESIDUAL, "///", "Residual, SSres"),
    ]:
        color = color_override or default_color
        defaults = {"facecolor": to_rgba(color, 0.45), "edgecolor": color, "hatch": hatch}
        label = f"{name} = {format_number(width)}"
        ax.barh(0, width, left=start, **merge_style(style, Rectangle, **defaults, label=label))
    layout.hide_y_axis(ax)
    totals = f"SST = {format_number(fit.ss_total)}, R² = {format_number(fit.r_squared)}"
    layout.label_axes(ax, f"Sum of squares: {totals}", "")
    layout.legend(ax)
    return ax


def anova_table(fit: BaseFit | None = None, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Draw the analysis of variance table.

    Parameters
    ----------
    fit : Fit or SummaryFit, optional
        The regression whose values fill the table. By default, the table shows the formulas.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the text.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    rows, column_positions = _SYMBOLIC_ROWS, [0, 0.235, 0.365, 0.615, 0.9]
    if fit is not None:
        column_positions = [0, 0.28, 0.48, 0.7, 0.9]
        rows = [
            [str(source).title(), f"{row['df']:,.0f}"]
            + ["" if np.isnan(cell) else format_number(cell, 4) for cell in row[["ss", "ms", "f"]]]
            for source, row in fit.anova().iterrows()
        ]
    ax = layout.ensure_axes(ax, size=(5.6, 1.9))
    for row_index, cells in enumerate([_HEADER_ROW, *rows]):
        for x, cell in zip(column_positions, cells, strict=True):
            defaults = {"ha": "center" if x else "left", "va": "center", "fontsize": 10}
            weight = "normal" if row_index else "bold"
            ax.text(x, row_index, cell, **merge_style(style, Text, **defaults, weight=weight))
    ax.hlines([-0.6, 0.6, 2.5, 3.5], 0, 1, color=INK, linewidth=[1.4, 0.7, 0.7, 1.4])
    ax.set(xlim=(0, 1), ylim=(3.6, -0.7))
    ax.set_axis_off()
    return ax


def _draw_mean_line(ax: Axes, fit: Fit) -> None:
    ax.axhline(fit.y_mean, color=INK, linestyle="--", linewidth=1.2)
    x, x_offset = (0, 3) if fit.slope >= 0 else (1, -3)
    transform = ax.get_yaxis_transform()
    layout.annotate_point(ax, r"$\bar y$", (x, fit.y_mean), (x_offset, 3), xycoords=transform)
