"""An interactive figure of the model: one normal distribution at each x, centred on a line."""

import numpy as np

from slrtools.formulas.inputs import InputError, validate_column
from slrtools.formulas.least_squares import line
from slrtools.formulas.likelihood import normal_density
from slrtools.formulas.model import Model
from slrtools.plots.interactive.figure import InteractiveFigure
from slrtools.plots.interactive.figures.common import (
    build_axis,
    build_density_frames,
    compute_limits,
)
from slrtools.plots.interactive.scene import (
    Button,
    DragHandle,
    HiddenControl,
    Panel,
    PanelAxis,
    Readout,
    Scene,
    SceneElement,
    Slider,
)
from slrtools.plots.interactive.values import (
    Array,
    BinIndex,
    Frames,
    Sum,
    Text,
    compute_decimals,
    select_text,
)

POINT_COUNT, SAMPLE_COUNT = 40, 6
MESSAGE = Text("At x = {x}, Y is normal with mean {mean} and standard deviation {sigma}. {trend}")
TREND = select_text(
    BinIndex("slope_sign", [-0.5, 0.5]),
    "As x grows the curve slides down the line, and never changes shape.",
    "With a slope of 0 the curve is the same at every x, so x says nothing about Y.",
    "As x grows the curve slides up the line, and never changes shape.",
)


def normal_curves(
    intercept: float = 2,
    slope: float = 0.5,
    sigma: float = 1,
    x_range: tuple[float, float] = (0, 10),
    *,
    seed: int = 0,
    x_label: str = "x",
    y_label: str = "y",
    description: str = "",
) -> InteractiveFigure:
    """Show the distribution of Y along the population line, with sliders for x, β₀, β₁ and σ.

    Parameters
    ----------
    intercept : float, default 2
        The initial value of β₀.
    slope : float, default 0.5
        The initial value of β₁.
    sigma : float, default 1
        The initial value of σ, which must be positive.
    x_range : tuple of float, default (0, 10)
        The lowest and highest x.
    seed : int, default 0
        The seed of the simulated samples.
    x_label, y_label : str, optional
        The axis labels. By default, "x" and "y".
    description : str, optional
        Alternative text for screen readers, in place of the default text.

    Returns
    -------
    InteractiveFigure
        The figure, which a notebook displays.
    """
    model = Model(intercept, slope, sigma)
    x_bounds = validate_column(x_range, "x_range")
    if len(x_bounds) != 2 or x_bounds[0] >= x_bounds[1] or model.sigma == 0:
        raise InputError("The curves need a positive sigma, and an x_range of (lowest, highest).")
    width = x_bounds[1] - x_bounds[0]
    x_limits = x_bounds + width * np.array([-0.05, 0.2])

    # If x is far from 0, even a small change of slope moves the line outside the y limits.
    slope_margin = (
        max(abs(slope), 2 * sigma / width)
        if np.abs(x_bounds).max() <= 2 * width
        else 4 * sigma / np.abs(x_bounds).max()
    )
    slope_slider = Slider(
        "slope", "Slope β₁", slope - slope_margin, slope + slope_margin, 20, slope
    )
    if slope and slope_margin == abs(slope):
        slope_slider = Slider(
            "slope", "Slope β₁", -1.5 * slope_margin, 1.5 * slope_margin, 30, slope
        )
    intercept_slider = Slider(
        "intercept", "Intercept β₀", intercept - 4 * sigma, intercept + 4 * sigma, 16, intercept
    )
    sigma_slider = Slider("sigma", "Spread σ", 0.4 * sigma, 2 * sigma, 16, sigma)
    x_slider = Slider("x", "Look at x", x_bounds[0], x_bounds[1], 40, x_bounds[0] + 0.6 * width)

    def build_means(x: Array) -> Sum:
        slope_terms = [line(0, b, x) for b in slope_slider.grid]
        return Sum(["intercept", Frames(np.array(slope_terms), ["slope"])])

    rng = np.random.default_rng(seed)
    sample_x = np.sort(rng.uniform(x_bounds[0], x_bounds[1], POINT_COUNT))
    errors = np.multiply.outer(sigma_slider.grid, rng.standard_normal((SAMPLE_COUNT, POINT_COUNT)))
    fixed_x = np.linspace(x_bounds[0], x_bounds[1], 5)
    elements = [
        SceneElement(
            "polygons",
            "guide",
            fixed_x,
            build_means(fixed_x),
            dx="density_dx",
            dy="density_dy",
            width=1,
            opacity=0.14,
        ),
        SceneElement(
            "points",
            "data",
            sample_x,
            Sum([build_means(sample_x), "errors"]),
            size=3,
            opacity=0.7,
            label="One sample",
        ),
        SceneElement(
            "curve", "truth", x_limits, build_means(x_limits), dashed=True, label="Mean β₀ + β₁x"
        ),
        SceneElement(
            "polygons",
            "fit",
            "x",
            "mean",
            dx="density_dx",
            dy="density_dy",
            opacity=0.3,
            label="Density of Y at x",
        ),
        SceneElement("segments", "fit", "x", "low", "x", "high", width=4),
    ]
    slope_term_table = np.array([[line(0, b, x) for x in x_slider.grid] for b in slope_slider.grid])
    half_widths = Model(0, 0, 1).given(0).ppf(0.975) * sigma_slider.grid
    # The y limits are constant unless the line would be outside them.
    means = np.add.outer(intercept_slider.grid, slope_term_table)
    low, high = compute_limits(
        model.mean(x_bounds) - 4.5 * sigma, model.mean(x_bounds) + 4.5 * sigma, margin=0
    )
    y_axis = PanelAxis(
        Text.from_literal(y_label),
        Frames(np.minimum(low, means.min(axis=2) - 3 * sigma), ["intercept", "slope"]),
        Frames(np.maximum(high, means.max(axis=2) + 3 * sigma), ["intercept", "slope"]),
    )
    y_decimals = compute_decimals(sigma, digits=3)
    scene = Scene(
        title="Normal curves along the line",
        prompt="Slide x along the line. Then change the three parameters, one at a time.",
        description=description
        or "A line with identical normal curves standing sideways along it, each centred on the "
        "line, and a sample of points drawn from them.",
        panels=[
            Panel(
                build_axis(x_label, x_limits),
                y_axis,
                elements,
                [DragHandle("x", "mean", "fit", x_slider="x")],
            )
        ],
        controls=[
            x_slider,
            intercept_slider,
            slope_slider,
            sigma_slider,
            HiddenControl("sample", SAMPLE_COUNT - 1),
        ],
        buttons=[Button("Another sample", step_control="sample")],
        readouts=[
            Readout("Mean E(Y | x)", Text("{mean}"), "truth"),
            Readout("Var(Y | x) = σ²", Text("{variance}"), "residual"),
            Readout("Middle 95% of Y", Text("{low} to {high}"), "fit"),
        ],
        message=MESSAGE,
        values={
            **build_density_frames(
                sigma_slider.grid, 0.1 * width / float(normal_density(0, 0, sigma**2))
            ),
            "errors": Frames(errors, ["sigma", "sample"]),
            "slope_term": Frames(slope_term_table, ["slope", "x"]),
            "mean": Sum(["intercept", "slope_term"]),
            "low": Sum(["mean", Frames(list(-half_widths), ["sigma"])]),
            "high": Sum(["mean", Frames(list(half_widths), ["sigma"])]),
            "variance": Frames(sigma_slider.grid**2, ["sigma"]),
            "slope_sign": Frames(np.sign((slope_slider.grid / slope_margin).round(6)), ["slope"]),
            "trend": TREND,
        },
        decimals={
            **dict.fromkeys(["intercept", "sigma", "mean", "low", "high"], y_decimals),
            "slope_term": y_decimals + 4,
            "variance": compute_decimals(sigma**2),
            "slope": compute_decimals(slope_margin, digits=2),
            "x": compute_decimals(width / 4),
        },
    )
    return InteractiveFigure(scene)
