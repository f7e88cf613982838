"""An interactive figure of outliers, leverage and influence."""

from collections.abc import Mapping

import numpy as np

from slrtools.formulas.fitting import Fit, fit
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

# Conventional thresholds. Leverage is high above twice its mean, and its mean is 2/n.
OUTLIER_T, INFLUENTIAL_D, HIGH_LEVERAGE_TIMES_N = 3, 1, 4


def drag_a_point(
    m: Fit, *, x_label: str = "", y_label: str = "", description: str = ""
) -> InteractiveFigure:
    """Show the effect on the fitted line of one additional point that can be dragged.

    Parameters
    ----------
    m : Fit
        The fitted regression, with 5 to 2,000 points that are not all on one line.
    x_label, y_label : str, optional
        The axis labels. By default, the names of the variables.
    description : str, optional
        Alternative text for screen readers, in place of the default text.

    Returns
    -------
    InteractiveFigure
        The figure, which a notebook displays.
    """
    require_drawable(m, min_point_count=5)
    n, width = m.n + 1, np.ptp(m.x)
    central_x, extreme_x = m.x_mean, m.x.max() + 0.7 * width
    x_limits = np.array([m.x.min() - 0.3 * width, extreme_x + 0.15 * width])
    y_offset = -np.copysign(max(6 * m.s, 0.7 * np.ptp(m.y)), m.slope)
    presets = {
        "Ordinary": (central_x, m.mean_at(central_x) + 0.5 * m.s),
        "Outlier": (central_x, m.mean_at(central_x) - y_offset),
        "High leverage": (extreme_x, m.mean_at(extreme_x)),
        "Influential": (extreme_x, m.mean_at(extreme_x) + 1.5 * y_offset),
    }
    y_limits = compute_limits(m.y, *(y for _, y in presets.values()))

    def compute_reference(state: Mapping[str, float]) -> dict[str, Value]:
        extended_fit = fit(np.append(m.x, state["point_x"]), np.append(m.y, state["point_y"]))
        return {
            "slope": extended_fit.slope,
            "line": extended_fit.mean_at(x_limits),
            "fitted": extended_fit.fitted[-1],
            "leverage": extended_fit.leverage[-1],
            "studentized": extended_fit.studentized_residuals[-1],
            "cooks_distance": extended_fit.cooks_distance[-1],
        }

    elements = [
        SceneElement(
            "curve",
            "guide",
            x_limits,
            m.mean_at(x_limits),
            dashed=True,
            label="Line without the point",
        ),
        SceneElement("curve", "fit", x_limits, "line", width=3, label="Line with it"),
        SceneElement("segments", "residual", "point_x", "point_y", "point_x", "fitted", width=1.5),
        SceneElement("points", "data", m.x, m.y, size=compute_point_size(m.n)),
        SceneElement("points", "residual", "point_x", "point_y", size=6, label="Your point"),
    ]
    handle = DragHandle("point_x", "point_y", "residual", x_slider="point_x", y_slider="point_y")
    initial_x, initial_y = presets["Influential"]
    scene = Scene(
        title="Drag a point",
        prompt="Drag the large point, or use the sliders. Where must it be to move the line?",
        description=description
        or f"A scatter plot of {m.n} points and one more, with the fitted line with and without "
        "it. The extra point turns the line most when it is both far out in x and off the trend.",
        panels=[
            Panel(
                build_axis(x_label or m.x_label, x_limits),
                build_axis(y_label or m.y_label, y_limits),
                elements,
                [handle],
            )
        ],
        controls=[
            Slider("point_x", "Its x", x_limits[0], x_limits[1], 200, float(initial_x)),
            Slider("point_y", "Its y", y_limits[0], y_limits[1], 200, float(initial_y)),
        ],
        buttons=[
            Button(name, updates={"point_x": float(x), "point_y": float(y)})
            for name, (x, y) in presets.items()
        ],
        readouts=[
            Readout("Slope, without → with", Text("{original_slope} → {slope}"), "fit"),
            Readout("Leverage h", Text("{leverage}"), "prediction", fraction="leverage"),
            Readout("Studentized residual t", Text("{studentized}"), "residual"),
            Readout(
                "Cook’s distance D",
                Text("{cooks_distance}"),
                "explained",
                fraction="cooks_distance",
            ),
        ],
        message=Text("{leverage_text} {outlier_text} {influence_text}"),
        values={
            "original_slope": m.slope,
            "leverage_threshold": HIGH_LEVERAGE_TIMES_N / n,
            "leverage_text": select_text(
                BinIndex("leverage", [HIGH_LEVERAGE_TIMES_N / n]),
                "Its x is ordinary: low leverage (h ≤ {leverage_threshold}).",
                "Its x is unusual: high leverage (h > {leverage_threshold}).",
            ),
            "outlier_text": select_text(
                BinIndex("studentized", [-OUTLIER_T, OUTLIER_T]),
                f"Its y is far below the trend: an outlier (t < −{OUTLIER_T}).",
                f"Its y fits the trend: no outlier (|t| ≤ {OUTLIER_T}).",
                f"Its y is far above the trend: an outlier (t > {OUTLIER_T}).",
            ),
            "influence_text": select_text(
                BinIndex("cooks_distance", [0.1, INFLUENTIAL_D]),
                "The line hardly moves.",
                f"The line moves, but not by much (D ≤ {INFLUENTIAL_D}).",
                f"It drags the line with it: influential (D > {INFLUENTIAL_D}).",
            ),
        },
        decimals={
            **dict.fromkeys(["slope", "original_slope"], compute_decimals(np.ptp(m.y) / width)),
            **dict.fromkeys(
                ["leverage", "leverage_threshold"], compute_decimals(1 / n, digits=1) + 1
            ),
            **dict.fromkeys(["studentized", "cooks_distance"], 2),
            "point_x": compute_decimals(width),
            "point_y": compute_decimals(np.ptp(y_limits)),
        },
        formula=Formula(
            "computeExtendedFit", {"x": m.x, "y": m.y, "x_limits": x_limits}, compute_reference
        ),
    )
    return InteractiveFigure(scene)
