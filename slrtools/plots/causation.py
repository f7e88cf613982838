"""A diagram of association without causation."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.text import Text

from slrtools.plots import layout
from slrtools.plots.arguments import merge_style
from slrtools.plots.formatting import escape_mathtext
from slrtools.plots.style import FIT, GUIDE, HIGHLIGHT, INK


def common_cause(cause: str, x: str, y: str, *, ax: Axes | None = None, **style: Any) -> Axes:
    """Draw arrows from one cause to two variables that are associated only through it.

    Parameters
    ----------
    cause : str
        The name of the common cause.
    x, y : str
        The names of the associated variables.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the three names.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    ax = layout.ensure_axes(ax, size=(5.2, 2.4))
    positions = [(0.5, 0.85), (0.17, 0.25), (0.83, 0.25)]
    nodes = []
    for name, position, color in zip([cause, x, y], positions, [HIGHLIGHT, FIT, FIT], strict=True):
        box = {"boxstyle": "round,pad=0.5", "fc": to_rgba(color, 0.12), "ec": color}
        text_style = merge_style(style, Text, ha="center", va="center", bbox=box)
        nodes.append(ax.text(*position, escape_mathtext(name), **text_style))
    causal = {"arrowstyle": "-|>", "color": INK, "linewidth": 1.6, "mutation_scale": 16}
    associated = {"arrowstyle": "-", "color": GUIDE, "linewidth": 1.4, "linestyle": "--"}
    for start, end, edge_style in [(0, 1, causal), (0, 2, causal), (1, 2, associated)]:
        patches = {"patchA": nodes[start].get_bbox_patch(), "patchB": nodes[end].get_bbox_patch()}
        ax.annotate("", positions[end], positions[start], arrowprops=edge_style | patches, zorder=4)
    layout.annotate_point(ax, "associated", (0.5, 0.25), (0, -5))
    ax.set_axis_off()
    return ax
