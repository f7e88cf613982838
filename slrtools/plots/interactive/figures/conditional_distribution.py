"""An interactive figure of the distribution, mean and variance of Y at each x."""

import numpy as np
import pandas as pd
from scipy.special import binom

from slrtools.formulas.conditional import ConditionalTable
from slrtools.formulas.inputs import InputError
from slrtools.formulas.likelihood import bernoulli_likelihood
from slrtools.plots.interactive.figure import InteractiveFigure
from slrtools.plots.interactive.figures.common import MAX_POINT_COUNT, build_axis, compute_limits
from slrtools.plots.interactive.scene import (
    DragHandle,
    Panel,
    PanelAxis,
    Readout,
    Scene,
    SceneElement,
    Slider,
)
from slrtools.plots.interactive.values import Frames, Text, compute_decimals

MAX_TICK_COUNT = 9
MESSAGE = Text(
    "Given x = {x}, the bars balance at E(Y | x) = {mean}, and their spread about that point is "
    "Var(Y | x) = {variance}. Each x has a distribution of its own, whose bars add up to 1."
)


def conditional_distribution(
    table: ConditionalTable | None = None,
    *,
    x_label: str = "",
    y_label: str = "",
    description: str = "",
) -> InteractiveFigure:
    """Show the distribution of Y given x, with a slider that selects a column of `table`.

    Parameters
    ----------
    table : ConditionalTable, optional
        The probabilities p(y | x), with at least two rows and two columns and at most 2,000
        cells. Columns are drawn evenly spaced, in the order of the table. By default, an invented
        table of quiz scores given hours of study.
    x_label, y_label : str, optional
        The axis labels. By default, the names of the columns and the index of `table`.
    description : str, optional
        Alternative text for screen readers, in place of the default text.

    Returns
    -------
    InteractiveFigure
        The figure, which a notebook displays.
    """
    table = _build_example_table() if table is None else table
    if not isinstance(table, ConditionalTable):
        raise InputError("This figure draws a table of p(y | x); pass slr.ConditionalTable(frame).")
    frame, y = table.frame, table.y
    if min(frame.shape) < 2 or frame.size > MAX_POINT_COUNT:
        raise InputError(
            f"This figure takes 2 or more rows and columns, and {MAX_POINT_COUNT:,} cells at most."
        )
    x_label = x_label or str(frame.columns.name or "x")
    y_label = y_label or str(frame.index.name or "y")
    p = frame.to_numpy().T
    means, sds = table.mean().to_numpy(), table.sd().to_numpy()
    positions, last_index = np.arange(len(p)), len(p) - 1
    column_labels = [
        Text.from_literal(f"{x:g}" if isinstance(x, float) else x) for x in frame.columns
    ]
    ticks = list(enumerate(column_labels))[:: 1 + last_index // MAX_TICK_COUNT]
    y_spacing = np.diff(np.sort(y)).min()
    y_limits = compute_limits(y - 0.7 * y_spacing, y + 0.7 * y_spacing, margin=0.05)
    # The area of each circle is proportional to its probability.
    radii = (min(15, 110 / max(frame.shape)) * np.sqrt(p / p.max())).round(1)
    marker_y = -0.06 * p.max()

    overview_elements = [
        SceneElement(
            "rectangles",
            "fit",
            Frames(positions - 0.5, ["column"]),
            y_limits[0],
            Frames(positions + 0.5, ["column"]),
            y_limits[1],
            width=0,
            opacity=0.12,
        ),
        SceneElement(
            "points",
            "guide",
            np.repeat(positions, len(y)),
            np.tile(y, len(p)),
            size=radii.ravel(),
            opacity=0.5,
            label="Area: p(y | x)",
        ),
        SceneElement("points", "fit", "column", y, size=Frames(radii, ["column"])),
        SceneElement("curve", "residual", positions, means, width=2.5, label="Mean E(Y | x)"),
        SceneElement("points", "residual", "column", "mean", size=5),
    ]
    column_elements = [
        SceneElement(
            "rectangles",
            "fit",
            y - 0.4 * y_spacing,
            0,
            y + 0.4 * y_spacing,
            "p",
            width=0,
            opacity=0.8,
        ),
        SceneElement(
            "segments",
            "explained",
            Frames(means - sds, ["column"]),
            marker_y,
            Frames(means + sds, ["column"]),
            marker_y,
            width=4,
            label="Mean ± one SD",
        ),
        SceneElement("segments", "residual", "mean", marker_y, "mean", 1.1 * p.max(), dashed=True),
        SceneElement("points", "residual", "mean", marker_y, size=5),
    ]
    scene = Scene(
        title="A distribution for every x",
        prompt="Move x, and watch the distribution of Y shift and change its spread.",
        description=description
        or "Two panels. The first has a column of bubbles for each x, sized by the probability "
        "of each y, and a line through their means. The second shows the chosen column as bars, "
        "with its mean and standard deviation.",
        panels=[
            Panel(
                PanelAxis(Text.from_literal(x_label), -0.6, last_index + 0.6, ticks),
                build_axis(y_label, y_limits),
                overview_elements,
                [DragHandle("column", y_limits[1], "fit", x_slider="column")],
            ),
            Panel(
                build_axis(y_label, y_limits),
                PanelAxis(Text("Probability, given x = {x}"), 2 * marker_y, 1.08 * p.max()),
                column_elements,
            ),
        ],
        controls=[
            Slider("column", x_label, 0, last_index, last_index, last_index // 3, Text("x = {x}"))
        ],
        readouts=[
            Readout("Mean E(Y | x)", Text("{mean}"), "residual"),
            Readout("Variance Var(Y | x)", Text("{variance}"), "explained"),
            Readout("Standard deviation", Text("{sd}"), "explained"),
        ],
        message=MESSAGE,
        values={
            "x": Frames(column_labels, ["column"]),
            "p": Frames(p, ["column"]),
            "mean": Frames(means, ["column"]),
            "variance": Frames(table.variance().to_numpy(), ["column"]),
            "sd": Frames(sds, ["column"]),
        },
        decimals={
            **dict.fromkeys(["mean", "sd"], compute_decimals(np.ptp(y) / 2)),
            "variance": compute_decimals((np.ptp(y) / 2) ** 2 / 2, digits=4),
        },
    )
    return InteractiveFigure(scene)


def _build_example_table() -> ConditionalTable:
    """Build binomial scores on ten questions, whose success probability is linear in hours."""
    hours, scores = pd.RangeIndex(9, name="Hours of study"), pd.RangeIndex(11, name="Quiz score")
    probability = 0.25 + 0.08 * hours.to_numpy()
    rows = [binom(10, k) * bernoulli_likelihood(probability, k, 10) for k in scores]
    return ConditionalTable(pd.DataFrame(rows, index=scores, columns=hours))
