"""Constants and functions that several figures use."""

import numpy as np

from slrtools.formulas.fitting import Fit
from slrtools.formulas.inputs import InputError
from slrtools.formulas.likelihood import normal_density
from slrtools.plots.interactive.scene import ChoiceControl, PanelAxis
from slrtools.plots.interactive.values import Array, Frames, Text

MAX_POINT_COUNT = 2_000  # More points would not animate smoothly.
LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)
LEVEL_CONTROL = ChoiceControl(
    "level", "Confidence level", [f"{level:.0%}" for level in LEVELS], initial=3
)
LEVEL_PERCENT = Frames(100 * np.array(LEVELS), ["level"])


def require_drawable(m: Fit, min_point_count: int = 3) -> None:
    """Raise `InputError` unless `m` is a `Fit` of a supported size, with nonzero residuals."""
    if not isinstance(m, Fit):
        raise InputError("This figure draws a fit and its points; pass it slr.fit(x, y).")
    if not min_point_count <= m.n <= MAX_POINT_COUNT:
        raise InputError(
            f"This figure takes {min_point_count} to {MAX_POINT_COUNT:,} points, "
            f"and the fit has {m.n:,}."
        )
    if m.ss_residual <= 1e-12 * m.ss_total:
        raise InputError("The points lie on a line, so this figure has no scatter to show.")


def compute_limits(*values: Array | float, margin: float = 0.08) -> Array:
    """Return the minimum and maximum of `values`, each extended by `margin` times their range."""
    low, high = min(map(np.min, values)), max(map(np.max, values))
    return np.array([low - margin * (high - low), high + margin * (high - low)])


def build_axis(label: str, limits: Array) -> PanelAxis:
    return PanelAxis(Text.from_literal(label), float(limits[0]), float(limits[1]))


def compute_point_size(n: int) -> float:
    """Return the marker radius, in pixels, for a plot of `n` points."""
    return round(float(np.clip(8 / n**0.2, 2, 4.5)), 1)


def build_density_frames(sigmas: Array, scale: float) -> dict[str, Frames]:
    """Build the outline of a sideways normal density, times `scale`, for each of `sigmas`."""
    errors = np.outer(sigmas, np.linspace(-3.2, 3.2, 41))
    density = normal_density(errors, 0, sigmas[:, None] ** 2)
    return {
        "density_dx": Frames(scale * np.asarray(density), ["sigma"]),
        "density_dy": Frames(errors, ["sigma"]),
    }
