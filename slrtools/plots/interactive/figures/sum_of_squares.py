"""An interactive figure of the decomposition of the total sum of squares."""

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
    ChoiceControl,
    ColorRole,
    Panel,
    Readout,
    Scene,
    SceneElement,
    Slider,
)
from slrtools.plots.interactive.values import (
    BinIndex,
    Frames,
    Sum,
    Text,
    Value,
    compute_decimals,
    select_text,
)

VIEW_CONTROL = ChoiceControl("view", "Show", ["The split", "Total", "Regression", "Residual"])
MESSAGE = select_text(
    "view",
    "Each deviation from ȳ is the line’s part plus a residual. Squared and summed they still add "
    "up: SST = SSR + SSres, and the line’s share is {r_squared_text}.",
    "The squares on the deviations from ȳ total {sst}: the variation in y, before x is used.",
    "The squares from ȳ to the line total {ssr}: the variation that the line accounts for.",
    "The squares from the line to the points total {ssres}: the variation that is left over.",
)


def sum_of_squares(
    m: Fit, *, x_label: str = "", y_label: str = "", description: str = ""
) -> InteractiveFigure:
    """Show SST = SSR + SSres as areas, with sliders that scale the slope and the residuals.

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
    trend_slider = Slider("trend", "Slope", 0, 1.5, 15, 1, Text("× {trend}"))
    scatter_slider = Slider("scatter", "Scatter", 0, 2, 20, 1, Text("× {scatter}"))
    x_limits = compute_limits(m.x, margin=0.18)
    explained = np.outer(trend_slider.grid, m.fitted - m.y_mean)
    residuals = np.outer(scatter_slider.grid, m.residuals)
    fits = [[fit(m.x, m.y_mean + part + e) for e in residuals] for part in explained]

    def tabulate_statistic(name: str, factor: float = 1) -> Frames:
        frames = np.array([[getattr(scaled_fit, name) for scaled_fit in row] for row in fits])
        # With zero slope and zero residuals R² is 0/0, which is displayed as "undefined".
        return Frames(factor * np.nan_to_num(frames), ["trend", "scatter"])

    def build_view_opacity(view_index: int, opacity: float) -> Frames:
        return Frames(opacity * np.eye(len(VIEW_CONTROL.options))[view_index], ["view"])

    def build_squares(view_index: int, color: ColorRole, top: Value, bottom: Value) -> SceneElement:
        opacity = build_view_opacity(view_index, min(0.2, 0.9 / m.n**0.5))
        return SceneElement(
            "squares",
            color,
            m.x,
            top,
            y2=bottom,
            direction=1 if m.slope > 0 else -1,
            width=1,
            opacity=opacity,
        )

    # Residuals are offset horizontally, since they can overlap the explained parts.
    offset_x = m.x + 0.006 * np.ptp(x_limits)
    elements = [
        build_squares(1, "guide", "y", m.y_mean),
        build_squares(2, "explained", "fitted", m.y_mean),
        build_squares(3, "residual", "y", "fitted"),
        SceneElement(
            "segments",
            "explained",
            m.x,
            m.y_mean,
            m.x,
            "fitted",
            width=3,
            opacity=build_view_opacity(0, 1),
            label="ŷ − ȳ",
        ),
        SceneElement(
            "segments",
            "residual",
            offset_x,
            "fitted",
            offset_x,
            "y",
            width=3,
            opacity=build_view_opacity(0, 1),
            label="y − ŷ",
        ),
        SceneElement("curve", "guide", x_limits, m.y_mean, dashed=True, label="Mean ȳ"),
        SceneElement("curve", "fit", x_limits, "line", width=2.5, label="Fitted line"),
        SceneElement("points", "data", m.x, "y", size=compute_point_size(m.n)),
    ]
    y_limits = compute_limits(
        m.y_mean + explained[-1] + residuals[-1],
        m.y_mean + explained[-1],
        m.y_mean + residuals[-1],
        margin=0.04,
    )
    max_ss_total = fits[-1][-1].ss_total
    scene = Scene(
        title="Splitting the sum of squares",
        prompt="Look at each set of squares. Then scale the slope and the scatter, and try to "
        "take R² from 0 to 1.",
        description=description
        or "A scatter plot with the fitted line and a level line at the mean of y. Each point's "
        "deviation from the mean is split at the fitted line into an explained part and a "
        "residual.",
        panels=[
            Panel(
                build_axis(x_label or m.x_label, x_limits),
                build_axis(y_label or m.y_label, y_limits),
                elements,
            )
        ],
        controls=[VIEW_CONTROL, trend_slider, scatter_slider],
        readouts=[
            Readout("Total, SST", Text("{sst}"), "guide", fraction="sst_fraction"),
            Readout("= Regression, SSR", Text("{ssr}"), "explained", fraction="ssr_fraction"),
            Readout("+ Residual, SSres", Text("{ssres}"), "residual", fraction="ssres_fraction"),
            Readout("R² = SSR / SST", Text("{r_squared_text}"), "fit", fraction="r_squared"),
        ],
        message=MESSAGE,
        values={
            "fitted": Frames(m.y_mean + explained, ["trend"]),
            "y": Sum(["fitted", Frames(residuals, ["scatter"])]),
            "line": Frames(np.array([row[-1].mean_at(x_limits) for row in fits]), ["trend"]),
            "sst": tabulate_statistic("ss_total"),
            "ssr": tabulate_statistic("ss_regression"),
            "ssres": tabulate_statistic("ss_residual"),
            "sst_fraction": tabulate_statistic("ss_total", 1 / max_ss_total),
            "ssr_fraction": tabulate_statistic("ss_regression", 1 / max_ss_total),
            "ssres_fraction": tabulate_statistic("ss_residual", 1 / max_ss_total),
            "r_squared": tabulate_statistic("r_squared"),
            "r_squared_text": select_text(BinIndex("sst", [0]), "undefined", "{r_squared}"),
        },
        decimals={
            **dict.fromkeys(["sst", "ssr", "ssres"], compute_decimals(m.ss_total, digits=4)),
            **dict.fromkeys(["trend", "scatter"], 1),
            "r_squared": 3,
        },
    )
    return InteractiveFigure(scene)
