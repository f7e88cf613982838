"""An interactive figure of the coverage of confidence intervals."""

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas.fitting import fit
from slrtools.formulas.inputs import InputError, validate_column, validate_integer
from slrtools.formulas.model import Model
from slrtools.plots.interactive.figure import InteractiveFigure
from slrtools.plots.interactive.figures.common import (
    LEVEL_CONTROL,
    LEVEL_PERCENT,
    LEVELS,
    build_axis,
    compute_limits,
    compute_point_size,
    require_drawable,
)
from slrtools.plots.interactive.scene import Button, Panel, Readout, Scene, SceneElement, Slider
from slrtools.plots.interactive.values import BinIndex, Frames, Text, compute_decimals, select_text

MAX_REPETITION_COUNT, MAX_TOTAL_POINT_COUNT = 200, 40_000
MESSAGE = Text(
    "Sample {sample_count}’s interval {coverage_text} the true slope, {true_slope}. "
    "The truth stays put and the intervals move: in the long run {percent}% of them cover it."
)


def repeated_samples(
    x: ArrayLike,
    intercept: float,
    slope: float,
    sigma: float,
    repetitions: int = 100,
    seed: int = 0,
    *,
    x_label: str = "x",
    y_label: str = "y",
    description: str = "",
) -> InteractiveFigure:
    """Show repeated samples from a model, and count the intervals that cover its slope.

    Parameters
    ----------
    x : array_like
        The x values of every sample, from 3 to 2,000 of them.
    intercept, slope, sigma : float
        The parameters β₀, β₁ and σ of the model.
    repetitions : int, default 100
        The number of samples, from 2 to 200, with at most 40,000 points in total.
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
    model, x = Model(intercept, slope, sigma), validate_column(x, "x")
    repetitions = validate_integer(repetitions, "repetitions", minimum=2)
    if repetitions > MAX_REPETITION_COUNT or repetitions * len(x) > MAX_TOTAL_POINT_COUNT:
        raise InputError(
            f"This figure holds up to {MAX_REPETITION_COUNT} samples, with "
            f"{MAX_TOTAL_POINT_COUNT:,} points in all; use fewer repetitions or fewer x values."
        )
    rng = np.random.default_rng(seed)
    fits = [fit(x, model.sample(x, seed=rng)) for _ in range(repetitions)]
    require_drawable(fits[0])

    x_limits = compute_limits(x)
    responses = np.array([m.y for m in fits])
    lines = np.array([m.mean_at(x_limits) for m in fits])
    slopes = np.array([m.slope for m in fits])
    bounds = np.array([[m.interval("slope", level) for m in fits] for level in LEVELS])
    lower, upper = bounds[..., 0], bounds[..., 1]
    covers = (lower <= slope) & (slope <= upper)
    sample_numbers = np.arange(1, repetitions + 1)
    line_width = float(np.clip(170 / repetitions, 1, 4))

    sample_elements = [
        SceneElement(
            "segments",
            "fit",
            x_limits[0],
            lines[:, 0],
            x_limits[1],
            lines[:, 1],
            count="sample_count",
            width=1,
            opacity=0.13,
        ),
        SceneElement("points", "data", x, "y", size=compute_point_size(len(x))),
        SceneElement("curve", "fit", x_limits, "line", width=3, label="Fitted line"),
        SceneElement("curve", "truth", x_limits, model.mean(x_limits), dashed=True, label="Truth"),
    ]
    interval_elements = [
        SceneElement(
            "segments",
            "fit",
            "lowers",
            sample_numbers,
            "uppers",
            sample_numbers,
            count="sample_count",
            width=line_width,
            opacity=0.55,
        ),
        SceneElement(
            "segments",
            "residual",
            "highlight_lower",
            sample_numbers,
            "highlight_upper",
            sample_numbers,
            count="sample_count",
            width=line_width + 1.5,
            label="Interval that misses",
        ),
        SceneElement(
            "points",
            "data",
            slopes,
            sample_numbers,
            count="sample_count",
            size=0.6 + line_width / 2,
        ),
        SceneElement(
            "segments", "truth", slope, -1, slope, repetitions + 2, dashed=True, width=1.5
        ),
    ]
    indices = ["level", "sample_count"]
    scene = Scene(
        title="Repeated samples",
        prompt="Every sample comes from the same true line, and gives its own interval for the "
        "slope. Draw more, and count the misses.",
        description=description
        or "Two panels. In the first, lines fitted to repeated samples fan out around the true "
        "line. In the second, their intervals for the slope are stacked up; most cross the true "
        "slope and a few miss it.",
        panels=[
            Panel(
                build_axis(x_label, x_limits),
                build_axis(y_label, compute_limits(responses, margin=0.03)),
                sample_elements,
            ),
            Panel(
                build_axis(
                    "Interval for the slope",
                    compute_limits(lower[-1], upper[-1], slope, margin=0.02),
                ),
                build_axis("Sample", np.array([-0.5, repetitions + 2])),
                interval_elements,
            ),
        ],
        controls=[
            Slider(
                "sample_count",
                "Samples drawn",
                1,
                repetitions,
                repetitions - 1,
                max(1, 2 * repetitions // 5),
            ),
            LEVEL_CONTROL,
        ],
        buttons=[
            Button("Draw one", step_control="sample_count"),
            Button("Keep drawing", play_control="sample_count"),
        ],
        readouts=[
            Readout("This sample’s slope", Text("{slope}"), "fit"),
            Readout("Its interval", Text("{lower} to {upper}"), "fit"),
            Readout(
                "Cover the true slope",
                Text("{covered_count} of {sample_count} ({coverage_percent}%)"),
                "explained",
                fraction="coverage",
            ),
        ],
        message=MESSAGE,
        values={
            "y": Frames(responses, ["sample_count"]),
            "line": Frames(lines, ["sample_count"]),
            "slope": Frames(slopes, ["sample_count"]),
            "lowers": Frames(lower, ["level"]),
            "uppers": Frames(upper, ["level"]),
            "lower": Frames(lower, indices),
            "upper": Frames(upper, indices),
            # In the highlighted layer, an interval that covers the slope has zero length.
            "highlight_lower": Frames(np.where(covers, slopes, lower), ["level"]),
            "highlight_upper": Frames(np.where(covers, slopes, upper), ["level"]),
            "covers": Frames(covers.astype(int), indices),
            "covered_count": Frames(covers.cumsum(axis=1), indices),
            "coverage": Frames(covers.cumsum(axis=1) / sample_numbers, indices),
            "coverage_percent": Frames(100 * covers.cumsum(axis=1) / sample_numbers, indices),
            "coverage_text": select_text(BinIndex("covers", [0]), "misses", "covers"),
            "true_slope": slope,
            "percent": LEVEL_PERCENT,
        },
        decimals={
            **dict.fromkeys(
                ["slope", "lower", "upper", "true_slope"], compute_decimals(slopes.std(), digits=2)
            ),
            "coverage_percent": 0,
        },
    )
    return InteractiveFigure(scene)
