"""The colours and Matplotlib settings that all figures share.

The hues are Okabe and Ito's, which are distinguishable under the common kinds of colour blindness.
Importing this module changes no Matplotlib setting; `use_style` does.
"""

from typing import Any

import matplotlib as mpl
from cycler import cycler

BLUE = "#0072B2"
VERMILION = "#D55E00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
ORANGE = "#E69F00"
SKY = "#56B4E9"
INK = "#22272E"
GREY = "#6E7781"
PALE = "#E6E9ED"

# Semantic colours: each has the same meaning in every figure.
DATA = "#46515E"
FIT = BLUE
RESIDUAL = VERMILION
EXPLAINED = GREEN
TRUTH = INK
PREDICTION = ORANGE
HIGHLIGHT = VERMILION
GUIDE = GREY

# Group or curve i uses item i of each tuple, so colour is never the only distinction.
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)
MARKERS = ("o", "^", "s", "D", "v", "P", "X")
DASHES: tuple[Any, ...] = (
    "-",
    "--",
    "-.",
    ":",
    (0, (8, 2)),
    (0, (4, 1, 1, 1, 1, 1)),
    (0, (1, 3)),
)

# Small figures with large fonts stay legible when scaled down to a phone screen.
FIGURE_SIZE = (5.2, 3.6)

STYLE: dict[Any, Any] = {
    "figure.figsize": FIGURE_SIZE,
    "figure.dpi": 110,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "font.size": 11,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.ymargin": 0.07,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#EEF0F3",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": DATA,
    "ytick.labelcolor": DATA,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "lines.linewidth": 2,
    "legend.fontsize": 10,
    "legend.edgecolor": "none",
    "legend.framealpha": 0.85,
    "legend.handlelength": 1.8,
    "legend.labelspacing": 0.3,
    "legend.handletextpad": 0.6,
}


def use_style() -> None:
    """Apply the book's Matplotlib settings to every figure created afterwards.

    The function updates `matplotlib.rcParams`; `matplotlib.rcdefaults` restores the defaults.
    """
    mpl.rcParams.update(STYLE)
