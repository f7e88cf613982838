"""An interactive figure of the confidence band and the prediction band."""

import numpy as np

from slrtools.formulas.fitting import Fit, fit
from slrtools.formulas.prediction import IntervalKind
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
from slrtools.plots.interactive.scene import DragHandle, Panel, Readout, Scene, SceneElement, Slider
from slrtools.plots.interactive.values import (
    Array,
    BinIndex,
    Frames,
    Text,
    Value,
    compute_decimals,
    select_text,
)

MIN_SAMPLE_SIZE = 6
MESSAGE = select_text(
    BinIndex("outside", [0]),
    "At {x0}, the {percent}% margin is ±{mean_margin} for the mean response and ±{new_margin} "
    "for one new case. More data shrink the first towards zero, but not the second, since a new "
    "case has an error of its own.",
    "{x0} is outside these data. Both bands widen, but they still assume that the line goes on, "
    "and nothing here says that it does.",
)


def bands(
    m: Fit, seed: int = 0, *, x_label: str = "", y_label: str = "", description: str = ""
) -> InteractiveFigure:
    """Show the confidence and prediction bands, with controls for x₀, the level and n.

    A smaller n fits a random subset of the data.

    Parameters
    ----------
    m : Fit
        The fitted regression, with 7 to 2,000 points that are not all on one line.
    seed : int, default 0
        The seed of the random subsets.
    x_label, y_label : str, optional
        The axis labels. By default, the names of the variables.
    description : str, optional
        Alternative text for screen readers, in place of the default text.

    Returns
    -------
    InteractiveFigure
        The figure, which a notebook displays.
    """
    require_drawable(m, min_point_count=MIN_SAMPLE_SIZE + 1)
    order = _shuffle_indices(m.x, seed)
    x, y = m.x[order], m.y[order]
    sizes = np.unique(np.geomspace(MIN_SAMPLE_SIZE, m.n, 10).round().astype(int))
    fits = [fit(x[:n], y[:n]) for n in sizes]
    x_limits = compute_limits(x, margin=0.25)
    x0 = Slider(
        "x0", "New x₀", x_limits[0], x_limits[1], 36, x_limits[0] + np.ptp(x_limits) * 24 / 36
    )
    grid, y_decimals = x0.grid, compute_decimals(np.ptp(y), digits=4)

    values: dict[str, Value] = {
        "n": Frames(sizes, ["size"]),
        "line": Frames(np.array([subset_fit.mean_at(grid) for subset_fit in fits]), ["size"]),
        "fitted": Frames("line", ["x0"]),
        "outside": Frames(
            np.array([subset_fit.predict_at(grid).extrapolation for subset_fit in fits], dtype=int),
            ["size", "x0"],
        ),
        "percent": LEVEL_PERCENT,
    }
    kinds: dict[str, IntervalKind] = {"mean": "confidence", "new": "prediction"}
    for name, kind in kinds.items():
        predictions = [
            [subset_fit.predict_at(grid, kind, level) for level in LEVELS] for subset_fit in fits
        ]
        lower = np.array([[band.lower for band in row] for row in predictions])
        upper = np.array([[band.upper for band in row] for row in predictions])
        values |= {
            f"{name}_lowers": Frames(lower, ["size", "level"]),
            f"{name}_uppers": Frames(upper, ["size", "level"]),
            f"{name}_lower": Frames(f"{name}_lowers", ["x0"]),
            f"{name}_upper": Frames(f"{name}_uppers", ["x0"]),
            f"{name}_margin": Frames((upper - lower) / 2, ["size", "level", "x0"]),
        }

    elements = [
        SceneElement(
            "area",
            "prediction",
            grid,
            "new_lowers",
            y2="new_uppers",
            width=1,
            opacity=0.17,
            label="Prediction band",
        ),
        SceneElement(
            "area",
            "fit",
            grid,
            "mean_lowers",
            y2="mean_uppers",
            width=1,
            opacity=0.25,
            label="Confidence band",
        ),
        SceneElement("points", "data", x, y, count="n", size=compute_point_size(m.n), opacity=0.7),
        SceneElement("curve", "fit", grid, "line"),
        SceneElement("segments", "prediction", "x0", "new_lower", "x0", "new_upper", width=4),
        SceneElement("segments", "fit", "x0", "mean_lower", "x0", "mean_upper", width=8),
    ]
    widest = m.predict_at(grid, "prediction", LEVELS[-1])
    y_limits = compute_limits(y, widest.lower, widest.upper, margin=0.04)
    # The handle is near the x axis, so that it covers neither interval.
    handle = DragHandle("x0", y_limits[0] + 0.05 * np.ptp(y_limits), "guide", x_slider="x0")
    guide = SceneElement(
        "segments", "guide", "x0", y_limits[0], "x0", y_limits[1], width=1, dashed=True
    )
    last_index = len(sizes) - 1
    scene = Scene(
        title="Two bands, two questions",
        prompt="Move x₀ away from the middle, then change the sample size and the level. Which "
        "band responds more?",
        description=description
        or "A scatter plot and its fitted line inside two bands. The narrow confidence band is "
        "for the mean response and the wide prediction band for one new case. Both are narrowest "
        "at the mean of x.",
        panels=[
            Panel(
                build_axis(x_label or m.x_label, x_limits),
                build_axis(y_label or m.y_label, y_limits),
                [guide, *elements],
                [handle],
            )
        ],
        controls=[
            x0,
            Slider("size", "Sample size n", 0, last_index, last_index, last_index, Text("{n}")),
            LEVEL_CONTROL,
        ],
        readouts=[
            Readout("Estimate ŷ₀", Text("{fitted}"), "data"),
            Readout("Mean response", Text("{mean_lower} to {mean_upper}"), "fit"),
            Readout("One new case", Text("{new_lower} to {new_upper}"), "prediction"),
        ],
        message=MESSAGE,
        values=values,
        decimals={
            **{
                name: y_decimals
                for name in values
                if name.startswith(("mean", "new", "line", "fit"))
            },
            "x0": compute_decimals(np.ptp(x)),
        },
    )
    return InteractiveFigure(scene)


def _shuffle_indices(x: Array, seed: int) -> Array:
    """Return a permutation whose first two `x` values differ, so that every prefix has a fit."""
    order = np.random.default_rng(seed).permutation(len(x))
    distinct_index = int(np.argmax(x[order] != x[order[0]]))
    order[[1, distinct_index]] = order[[distinct_index, 1]]
    return order
