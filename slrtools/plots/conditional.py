"""Plots of the conditional distribution of Y given x."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from slrtools.formulas.conditional import ConditionalFamily, ConditionalTable
from slrtools.formulas.inputs import InputError, validate_column
from slrtools.formulas.model import Model
from slrtools.plots import layout
from slrtools.plots.arguments import build_grid, merge_style
from slrtools.plots.formatting import escape_mathtext, format_number
from slrtools.plots.lines import curve
from slrtools.plots.style import FIT, GUIDE, HIGHLIGHT, TRUTH

_MAX_BAR_COUNT = 300


def conditional_pmf(
    law: ConditionalTable | ConditionalFamily,
    at: Iterable[Any] | None = None,
    *,
    values: ArrayLike | None = None,
    axes: Iterable[Axes] | None = None,
    **style: Any,
) -> list[Axes]:
    """Plot p(y | x) as one bar chart for each x, with a marker at the conditional mean.

    Parameters
    ----------
    law : ConditionalTable or ConditionalFamily
        The discrete conditional distribution.
    at : iterable, optional
        The values of x. Required for a family; by default, all columns of a table.
    values : array_like, optional
        Up to 300 values of y. By default, all rows of a table, or the values from the 1st to the
        99th percentile of a family.
    axes : iterable of Axes, optional
        The axes to draw on, one for each x. By default, a new figure is created.
    **style
        Matplotlib properties of the bars.

    Returns
    -------
    list of Axes
        One panel for each x.
    """
    x_name, y_name = "x", "y"
    if isinstance(law, ConditionalTable):
        frame = law.frame
        x_name, y_name = str(frame.columns.name or "x"), str(frame.index.name or "y")
        at = list(frame.columns if at is None else at)
        values = frame.index if values is None else values
    elif at is None:
        raise InputError("A family has a distribution at every x; choose some, as in at=[0, 1].")
    else:
        at = list(at)
        if values is None:
            bounds = np.array([law.given(x).ppf([0.01, 0.99]) for x in at])
            values = np.arange(bounds.min(), min(bounds.max(), bounds.min() + _MAX_BAR_COUNT) + 1)
    y = validate_column(values, "values")
    if len(y) > _MAX_BAR_COUNT:
        raise InputError(f"Over {_MAX_BAR_COUNT} bars cannot be read; choose some with values=.")
    width = 0.7 * np.diff(np.unique(y)).min(initial=np.ptp(y) or 1)
    panels = layout.ensure_panels(axes, len(at), share=True)
    for x, ax in zip(at, panels, strict=True):
        bar_style = merge_style(style, Rectangle, width=width, color=to_rgba(FIT, 0.7))
        ax.bar(y, [law.pmf(value, x) for value in y], **bar_style)
        mean = law.mean(x)
        label = f"Mean {format_number(mean)}"
        ax.plot(
            mean, 0, "^", color=HIGHLIGHT, mec="white", ms=11, clip_on=False, label=label, zorder=5
        )
        if len(y) <= 8:
            ax.set_xticks(y)
        ax.grid(visible=False, axis="x")
        x_text = format_number(float(x), 6) if isinstance(x, Real) else x
        ax.set_title(escape_mathtext(f"{x_name} = {x_text}"))
        layout.label_axes(ax, escape_mathtext(y_name), "Probability")
        layout.legend(ax)
    return panels


def conditional_densities(
    model: Model | ConditionalFamily, at: ArrayLike, *, ax: Axes | None = None, **style: Any
) -> Axes:
    """Plot the mean of Y against x, with the density of Y drawn sideways at selected values of x.

    Parameters
    ----------
    model : Model or ConditionalFamily
        The continuous conditional distribution. A `Model` gives normal curves of equal width
        along the population line.
    at : array_like
        The values of x at which to draw a density.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the density curves.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    x_values = np.unique(validate_column(at, "at"))
    y_grids = [build_grid(model.given(x).ppf([0.001, 0.999])) for x in x_values]
    densities = [model.pdf(y, x) for x, y in zip(x_values, y_grids, strict=True)]
    spacing = np.diff(x_values).min(initial=np.ptp(x_values) or 1)
    scale = 0.6 * spacing / np.max(densities)  # A common scale keeps the areas equal.
    ax = layout.ensure_axes(ax)
    line_style = merge_style(style, color=FIT, linewidth=1.6)
    for x, y, density in zip(x_values, y_grids, densities, strict=True):
        outline = x + scale * density
        ax.plot([x, x], y[[0, -1]], color=GUIDE, linewidth=0.8)
        ax.fill_betweenx(y, x, outline, color=line_style["color"], alpha=0.18, linewidth=0)
        ax.plot(outline, y, **line_style)
    ax.plot(x_values, model.mean(x_values), "o", color=TRUTH, markersize=5, zorder=4)
    # A family may be undefined outside the range of `at`.
    margin = 0.7 * spacing if isinstance(model, Model) else 0
    layout.label_axes(ax, "x", "y")
    limits = (x_values[0] - margin / 2, x_values[-1] + margin)
    return curve(model.mean, over=limits, ax=ax, label="Mean of Y at x")
