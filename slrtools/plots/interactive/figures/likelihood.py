"""An interactive figure in which the reader maximizes the regression likelihood."""

from collections.abc import Mapping

import numpy as np

from slrtools.formulas import least_squares, mle
from slrtools.formulas.fitting import Fit
from slrtools.formulas.likelihood import normal_density, regression_log_likelihood
from slrtools.plots.interactive.figure import InteractiveFigure
from slrtools.plots.interactive.figures.common import (
    build_axis,
    build_density_frames,
    compute_limits,
    compute_point_size,
    require_drawable,
)
from slrtools.plots.interactive.scene import (
    Button,
    Formula,
    HiddenControl,
    Panel,
    PanelAxis,
    Readout,
    Scene,
    SceneElement,
    Slider,
)
from slrtools.plots.interactive.values import (
    BinIndex,
    Frames,
    Text,
    Value,
    compute_decimals,
    select_text,
)

MESSAGE = select_text(
    BinIndex("deficit", [1e-9, 0.1, np.log(1000)]),
    "This is the maximum: the least-squares line, with σ² = SSres / n. No other values give "
    "these data a higher density.",
    "Nearly there: the likelihood is {percent}% of its maximum.",
    "The likelihood is {percent}% of its maximum. Move each slider to the top of its curve.",
    "The likelihood is under 0.1% of its maximum: such a model would hardly ever give data like "
    "these.",
)


def likelihood(
    m: Fit, *, x_label: str = "", y_label: str = "", description: str = ""
) -> InteractiveFigure:
    """Show the normal log-likelihood, with sliders for the line and for σ.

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
    estimates = mle.regression(m.x, m.y)
    sigma = estimates.sigma2**0.5
    height_margin, slope_margin = 6 * sigma / m.n**0.5, 6 * sigma / m.sxx**0.5
    # The height of the line is measured at x̄, not at 0, so its optimum is the same for any slope.
    sliders = [
        Slider(
            "height",
            "Height at x̄",
            m.y_mean - height_margin,
            m.y_mean + height_margin,
            60,
            m.y_mean + 0.2 * height_margin,
            extra_updates={"parameter_index": 0},
        ),
        Slider(
            "slope",
            "Slope β₁",
            m.slope - slope_margin,
            m.slope + slope_margin,
            60,
            m.slope - 0.4 * slope_margin,
            extra_updates={"parameter_index": 1},
        ),
        Slider(
            "sigma",
            "Spread σ",
            0.5 * sigma,
            3 * sigma,
            50,
            1.6 * sigma,
            extra_updates={"parameter_index": 2},
        ),
    ]
    y_span = max(12, m.n)
    grids = [slider.grid for slider in sliders]
    x_limits = compute_limits(m.x) + np.array([0, 0.1 * np.ptp(m.x)])
    density_scale = 0.14 * np.ptp(m.x) / float(normal_density(0, 0, estimates.sigma2))

    def compute_log_likelihood(height: float, slope: float, sigma: float) -> float:
        intercept = least_squares.intercept(m.x_mean, height, slope)
        return float(regression_log_likelihood(intercept, slope, sigma**2, m.x, m.y))

    def compute_reference(state: Mapping[str, float]) -> dict[str, Value]:
        parameters = {slider.name: state[slider.name] for slider in sliders}
        active_slider = sliders[int(state["parameter_index"])]
        intercept = least_squares.intercept(m.x_mean, parameters["height"], parameters["slope"])
        fitted = least_squares.line(intercept, parameters["slope"], m.x)
        deficit = estimates.log_likelihood - compute_log_likelihood(**parameters)
        return {
            "intercept": intercept,
            "fitted": fitted,
            "line": least_squares.line(intercept, parameters["slope"], x_limits),
            "bar_end": m.x + density_scale * normal_density(m.y, fitted, parameters["sigma"] ** 2),
            "log_likelihood": compute_log_likelihood(**parameters),
            "deficit": deficit,
            "y_min": estimates.log_likelihood - max(y_span, 1.3 * deficit),
            "percent": 100 * np.exp(-deficit),
            "likelihood_ratio": np.exp(-deficit),
            "slice": [
                compute_log_likelihood(**parameters | {active_slider.name: value})
                for value in active_slider.grid
            ],
        }

    def select_by_parameter(options: list[Value]) -> Frames:
        return Frames(options, ["parameter_index"])

    data_elements = [
        SceneElement(
            "polygons",
            "fit",
            m.x,
            "fitted",
            dx="density_dx",
            dy="density_dy",
            width=1,
            opacity=min(0.1, 2 / m.n),
        ),
        SceneElement("curve", "fit", x_limits, "line", width=2.5, label="Trial line"),
        SceneElement(
            "segments",
            "residual",
            m.x,
            m.y,
            "bar_end",
            m.y,
            width=3,
            label="Density at a point",
        ),
        SceneElement("points", "data", m.x, m.y, size=compute_point_size(m.n)),
    ]
    low = select_by_parameter([grid[0] for grid in grids])
    high = select_by_parameter([grid[-1] for grid in grids])
    maximum = estimates.log_likelihood
    slice_elements = [
        SceneElement(
            "segments",
            "guide",
            low,
            maximum,
            high,
            maximum,
            dashed=True,
            width=1.5,
            label="Maximum of ℓ",
        ),
        SceneElement("curve", "explained", select_by_parameter([*grids]), "slice", width=2.5),
        SceneElement(
            "points",
            "explained",
            select_by_parameter([slider.name for slider in sliders]),
            "log_likelihood",
            size=6,
        ),
    ]
    data: dict[str, Value] = {
        "x": m.x,
        "y": m.y,
        "x_limits": x_limits,
        "grids": [*grids],
        "maximum": maximum,
        "y_span": y_span,
        "density_scale": density_scale,
    }
    scene = Scene(
        title="Climb the likelihood",
        prompt="The likelihood is the product of the bars, each the density of one point. Make "
        "it as large as you can.",
        description=description
        or "Two panels. In the first, a normal curve is centred on a trial line at each point, "
        "with a bar for the density there. The second shows the log-likelihood against one "
        "parameter, a hill with a single top.",
        panels=[
            Panel(
                build_axis(x_label or m.x_label, x_limits),
                build_axis(
                    y_label or m.y_label,
                    compute_limits(m.y, m.fitted - 4 * sigma, m.fitted + 4 * sigma),
                ),
                data_elements,
            ),
            Panel(
                PanelAxis(
                    select_by_parameter([Text(slider.label) for slider in sliders]), low, high
                ),
                PanelAxis(Text("Log-likelihood ℓ"), "y_min", maximum + 0.08 * y_span),
                slice_elements,
            ),
        ],
        controls=[*sliders, HiddenControl("parameter_index", 2, initial=1)],
        buttons=[
            Button(
                "Show the maximum", updates={"height": m.y_mean, "slope": m.slope, "sigma": sigma}
            )
        ],
        readouts=[
            Readout("Intercept β₀", Text("{intercept}"), "fit"),
            Readout("Log-likelihood ℓ", Text("{log_likelihood}"), "explained"),
            Readout("L / its maximum", Text("{percent}%"), "residual", fraction="likelihood_ratio"),
        ],
        message=MESSAGE,
        values=build_density_frames(grids[2], density_scale),
        decimals={
            **dict.fromkeys(["height", "intercept", "sigma"], compute_decimals(sigma)),
            "slope": compute_decimals(slope_margin),
            "log_likelihood": 2,
            "percent": 1,
        },
        formula=Formula("computeLikelihood", data, compute_reference),
    )
    return InteractiveFigure(scene)
