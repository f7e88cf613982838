"""An interactive figure in which the reader minimizes the sum of squares."""

from collections.abc import Mapping

import numpy as np

from slrtools.formulas import least_squares
from slrtools.formulas.fitting import Fit
from slrtools.plots.interactive.figure import InteractiveFigure
from slrtools.plots.interactive.figures.common import (
    build_axis,
    compute_limits,
    compute_point_size,
    require_drawable,
)
from slrtools.plots.interactive.scene import (
    Button,
    DragHandle,
    Formula,
    Panel,
    Readout,
    Scene,
    SceneElement,
    Slider,
)
from slrtools.plots.interactive.values import BinIndex, Text, Value, compute_decimals, select_text

HINT = select_text(
    BinIndex("term_difference", [0]),
    select_text(
        BinIndex("slope_offset", [0]),
        "Try turning the line anticlockwise.",
        "Try turning the line clockwise.",
    ),
    select_text(
        BinIndex("mean_offset", [0]), "Try raising the whole line.", "Try lowering the whole line."
    ),
)
MESSAGE = select_text(
    BinIndex("excess_percent", [1e-6, 2]),
    "This is the least-squares line. Move either end, either way, and the total area grows.",
    "Very close: your squares total only {excess_percent}% more than the least possible.",
    "Your squares total {excess_percent}% more than the least possible. {hint}",
)


def fit_by_hand(
    m: Fit, *, x_label: str = "", y_label: str = "", description: str = ""
) -> InteractiveFigure:
    """Show a line that can be dragged, with each squared residual drawn as a square.

    Parameters
    ----------
    m : Fit
        The fitted regression, with 3 to 2,000 points that are not all on one line.
    x_label, y_label : str, optional
        The axis labels. By default, the names of the variables.
    description : str, optional
        Alternative text for screen readers, in place of the default text.

    Returns
    -------
    InteractiveFigure
        The figure, which a notebook displays.
    """
    require_drawable(m)
    x_limits = compute_limits(m.x, margin=0.18)
    y_limits = compute_limits(m.y, m.fitted, margin=0.25)
    handle_x = compute_limits(m.x, margin=0.1)
    optimal_left, optimal_right = np.asarray(m.mean_at(handle_x))
    # The initial line has 30% of the least-squares slope, and is visibly too high.
    left, right = (
        m.y_mean + 0.3 * (optimal - m.y_mean) + 0.3 * m.y.std()
        for optimal in (optimal_left, optimal_right)
    )

    def compute_reference(state: Mapping[str, float]) -> dict[str, Value]:
        slope = (state["right"] - state["left"]) / (handle_x[1] - handle_x[0])
        intercept = least_squares.intercept(handle_x[0], state["left"], slope)
        ss = least_squares.sum_of_squares(intercept, slope, m.x, m.y)
        mean_offset = least_squares.line(intercept, slope, m.x_mean) - m.y_mean
        slope_offset = slope - m.slope
        return {
            "intercept": intercept,
            "slope": slope,
            "fitted": least_squares.line(intercept, slope, m.x),
            "line": least_squares.line(intercept, slope, x_limits),
            "ss": ss,
            "excess_percent": 100 * (ss - m.ss_residual) / m.ss_residual,
            "ss_ratio": m.ss_residual / ss,
            "mean_offset": mean_offset,
            "slope_offset": slope_offset,
            # ss − SSres = n mean_offset² + Sxx slope_offset². The hint reduces the larger term.
            "term_difference": m.n * mean_offset**2 - m.sxx * slope_offset**2,
        }

    elements = [
        SceneElement(
            "squares",
            "residual",
            m.x,
            m.y,
            y2="fitted",
            direction=1 if m.slope > 0 else -1,
            width=1,
            opacity=min(0.2, 0.9 / m.n**0.5),
            label="Squared miss",
        ),
        SceneElement("curve", "fit", x_limits, "line", width=3, label="Your line"),
        SceneElement("points", "data", m.x, m.y, size=compute_point_size(m.n), label="Data"),
    ]
    handles = [
        DragHandle(handle_x[0], "left", "fit", y_slider="left"),
        DragHandle(handle_x[1], "right", "fit", y_slider="right"),
    ]
    data: dict[str, Value] = {
        "x": m.x,
        "y": m.y,
        "handle_x": handle_x,
        "x_limits": x_limits,
        "optimal_slope": m.slope,
        "min_ss": m.ss_residual,
        "sxx": m.sxx,
    }
    y_decimals = compute_decimals(np.ptp(y_limits))
    scene = Scene(
        title="Fit a line by hand",
        prompt="Drag either end of the line, or use the sliders. Make the total area of the "
        "squares as small as you can.",
        description=description
        or f"A scatter plot of {m.n} points with a trial line. Each point's vertical distance "
        "from the line is the side of a square, and the squares shrink as the line fits better.",
        panels=[
            Panel(
                build_axis(x_label or m.x_label, x_limits),
                build_axis(y_label or m.y_label, y_limits),
                elements,
                handles,
            )
        ],
        controls=[
            Slider("left", "Left end", y_limits[0], y_limits[1], 300, left),
            Slider("right", "Right end", y_limits[0], y_limits[1], 300, right),
        ],
        buttons=[
            Button("Show the best line", updates={"left": optimal_left, "right": optimal_right})
        ],
        readouts=[
            Readout("Intercept", Text("{intercept}"), "fit"),
            Readout("Slope", Text("{slope}"), "fit"),
            Readout("Sum of squares", Text("{ss}"), "residual"),
            Readout("Least possible", Text("{min_ss}"), "explained", fraction="ss_ratio"),
        ],
        message=MESSAGE,
        values={"hint": HINT, "min_ss": m.ss_residual},
        decimals={
            **dict.fromkeys(["left", "right", "intercept"], y_decimals),
            **dict.fromkeys(["ss", "min_ss"], compute_decimals(m.ss_residual, digits=4)),
            "slope": compute_decimals(np.ptp(m.y) / np.ptp(m.x)),
            "excess_percent": 1,
        },
        formula=Formula("computeCandidateLine", data, compute_reference),
    )
    return InteractiveFigure(scene)
