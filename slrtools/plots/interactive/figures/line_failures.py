"""An interactive figure of the effect of violating each LINE assumption."""

from functools import partial

import numpy as np
from scipy.special import ndtri

from slrtools.formulas import error_distributions
from slrtools.formulas.design import Design, build_design
from slrtools.formulas.fitting import fit
from slrtools.formulas.inference import Interval
from slrtools.formulas.model import Model
from slrtools.formulas.simulation import simulate
from slrtools.plots.interactive.figure import InteractiveFigure
from slrtools.plots.interactive.figures.common import build_axis, compute_limits
from slrtools.plots.interactive.scene import (
    Button,
    ChoiceControl,
    HiddenControl,
    Panel,
    PanelAxis,
    Readout,
    Scene,
    SceneElement,
    Slider,
)
from slrtools.plots.interactive.values import Array, BinIndex, Frames, Text, Value, select_text

MODEL, X0 = Model(intercept=2, slope=1, sigma=1), 10
POINT_COUNT, SAMPLE_COUNT, REPETITION_COUNT = 50, 3, 4_000
VIOLATIONS: dict[str, error_distributions.DistributionName] = {
    "Linearity": "curved",
    "Independence": "correlated",
    "Normality": "skewed",
    "Equal variance": "unequal-variance",
}
SEVERITIES = ("Not at all", "Slightly", "Clearly", "Badly")
WEIGHTS = (0, 0.5, 0.85, 1)
MESSAGE = select_text(
    BinIndex("severity", [0]),
    "Every assumption holds, so any pattern that you see is chance. Draw another sample to learn "
    "what chance looks like.",
    select_text(
        "violation",
        "Against the fitted values, the residuals bend. The line is too high in some places and "
        "too low in others, so intervals are centred wrongly.",
        "In order, the residuals wander in runs. Neighbours repeat each other’s news, so the "
        "interval for the mean is too narrow.",
        "The Q–Q plot bends away from its line, as the errors are skewed. Averaging protects the "
        "interval for the mean. That for a new case is lopsided: most of its misses fall "
        "above it.",
        "Against the fitted values, the residuals fan out. The line is still unbiased, but "
        "intervals are too narrow where the spread is large.",
    ),
)


def line_failures(seed: int = 0, *, description: str = "") -> InteractiveFigure:
    """Show residual plots and interval coverage for simulated data that violate one assumption.

    Controls select the assumption and the severity of the violation.

    Parameters
    ----------
    seed : int, default 0
        The seed of the simulated data.
    description : str, optional
        Alternative text for screen readers, in place of the default text.

    Returns
    -------
    InteractiveFigure
        The figure, which a notebook displays.
    """
    # The order of collection is unrelated to x, so each violation appears in a separate plot.
    x = np.random.default_rng(seed).permutation(np.linspace(0, 10, POINT_COUNT))
    fixed_design = build_design(x)
    fits, coverage = [], []
    for distribution in VIOLATIONS.values():
        for weight in WEIGHTS:
            errors = partial(_draw_blended_errors, distribution, weight, fixed_design)
            # Every weight uses the same seeds, so that the points vary continuously with severity.
            fits += [fit(x, MODEL.sample(x, seed + 1 + i, errors)) for i in range(SAMPLE_COUNT)]
            simulations = simulate(
                x,
                MODEL.intercept,
                MODEL.slope,
                MODEL.sigma,
                REPETITION_COUNT,
                seed,
                errors=errors,
                x0=X0,
            )
            error_mean = error_distributions.compute_error_mean(distribution, fixed_design, X0)
            true_mean = MODEL.mean(X0) + MODEL.sigma * weight * error_mean
            interval = Interval(
                simulations["mean_lower"].to_numpy(), simulations["mean_upper"].to_numpy()
            )
            coverage.append(
                [np.mean(interval.covers(true_mean)), simulations["prediction_covered"].mean()]
            )

    shape = len(VIOLATIONS), len(WEIGHTS)
    x_limits = compute_limits(x, margin=0.04)
    arrays = {
        "y": np.array([m.y for m in fits]),
        "line": np.array([m.mean_at(x_limits) for m in fits]),
        "fitted": np.array([m.fitted for m in fits]),
        "residuals": np.array([m.residuals for m in fits]),
        "sorted": np.sort([m.standardized_residuals for m in fits]),
    }
    values: dict[str, Value] = {
        name: Frames(array.reshape(*shape, SAMPLE_COUNT, -1), ["violation", "severity", "sample"])
        for name, array in arrays.items()
    }
    for name, rates in zip(["mean", "new"], np.transpose(coverage), strict=True):
        values[f"{name}_coverage"] = Frames(rates.reshape(shape), ["violation", "severity"])
        values[f"{name}_percent"] = Frames(100 * rates.reshape(shape), ["violation", "severity"])

    order = np.arange(1, POINT_COUNT + 1)
    quantiles = ndtri((order - 0.5) / POINT_COUNT)
    fitted_limits, order_limits, quantile_limits = (
        compute_limits(array, margin=0.04) for array in (arrays["fitted"], order, quantiles)
    )
    indices = ["violation", "sample"]
    magnitudes = np.abs(arrays["residuals"]).reshape(*shape, SAMPLE_COUNT, -1)
    residual_limit = 1.08 * magnitudes.max(axis=(1, 3))
    residual_axis = PanelAxis(
        Text("Residual"), Frames(-residual_limit, indices), Frames(residual_limit, indices)
    )
    build_points = partial(SceneElement, "points", size=2.6, opacity=0.85)
    build_guide = partial(SceneElement, "curve", "guide", width=1.5, dashed=True)
    panels = [
        Panel(
            build_axis("x", x_limits),
            build_axis("y", compute_limits(arrays["y"], margin=0.03)),
            [build_points("data", x, "y"), SceneElement("curve", "fit", x_limits, "line")],
        ),
        Panel(
            build_axis("Fitted value", fitted_limits),
            residual_axis,
            [build_guide(fitted_limits, 0), build_points("residual", "fitted", "residuals")],
        ),
        Panel(
            build_axis("Order collected", order_limits),
            residual_axis,
            [
                build_guide(order_limits, 0),
                SceneElement("curve", "residual", order, "residuals", width=1, opacity=0.5),
                build_points("residual", order, "residuals"),
            ],
        ),
        Panel(
            build_axis("Normal quantile", quantile_limits),
            build_axis("Standardized residual", compute_limits(arrays["sorted"], margin=0.03)),
            [
                build_guide(quantile_limits, quantile_limits),
                build_points("residual", quantiles, "sorted"),
            ],
        ),
    ]
    last_index = len(WEIGHTS) - 1
    scene = Scene(
        title="Break an assumption",
        prompt="Choose an assumption and how badly it fails. Which plot gives it away? The "
        f"percentages are from {REPETITION_COUNT} simulated samples.",
        description=description
        or "Four plots of one simulated sample: the data with their line, residuals against "
        "fitted values, residuals in order, and a normal Q–Q plot. A curve, runs, a bent Q–Q "
        "plot and a fan each reveal the failure of one assumption.",
        panels=panels,
        controls=[
            ChoiceControl("violation", "Assumption", list(VIOLATIONS)),
            Slider(
                "severity",
                "It fails",
                0,
                last_index,
                last_index,
                last_index,
                Text("{severity_text}"),
            ),
            HiddenControl("sample", SAMPLE_COUNT - 1),
        ],
        buttons=[Button("Another sample", step_control="sample")],
        readouts=[
            Readout(
                f"95% intervals for the mean at x = {X0}",
                Text("{mean_percent}% cover"),
                "fit",
                fraction="mean_coverage",
            ),
            Readout(
                f"95% intervals for a new case at x = {X0}",
                Text("{new_percent}% cover"),
                "prediction",
                fraction="new_coverage",
            ),
        ],
        message=MESSAGE,
        values={**values, "severity_text": select_text("severity", *SEVERITIES)},
        decimals={**dict.fromkeys(arrays, 2), "mean_percent": 0, "new_percent": 0},
    )
    return InteractiveFigure(scene)


def _draw_blended_errors(
    distribution: error_distributions.DistributionName,
    weight: float,
    fixed_design: Design,
    rng: np.random.Generator,
    x: Array,
    shape: tuple[int, int],
) -> Array:
    """Draw errors of variance 1: normal at `weight` 0, and from `distribution` at `weight` 1."""
    normal = rng.standard_normal(shape)
    return np.asarray(
        (1 - weight**2) ** 0.5 * normal
        + weight * error_distributions.draw_errors(distribution, rng, fixed_design, x, shape[0])
    )
