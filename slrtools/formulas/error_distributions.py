"""Error distributions for simulation: the model's own, and five that each violate an assumption.

    "normal"             independent N(0, 1), as the model assumes
    "curved"             not Linear: normal about z² − 1, where z is x standardized
    "correlated"         not Independent: each has correlation 0.8 with the one before
    "skewed"             not Normal: exponential, minus its mean
    "heavy-tailed"       not Normal: t on 3 degrees of freedom
    "unequal-variance"   not of Equal variance: the variance grows with x

Each has variance 1 (on average over the design, for the last), ready to be multiplied by σ.
A function `errors(rng, x, shape)` may be passed instead of a name. It returns an array of that
shape, with a row for each sample and a column for each x.
"""

from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

import numpy as np

from slrtools.formulas.arithmetic import Array, Numbers
from slrtools.formulas.design import Design
from slrtools.formulas.inputs import InputError, require_choice, validate_numbers

DistributionName: TypeAlias = Literal[
    "normal", "curved", "correlated", "skewed", "heavy-tailed", "unequal-variance"
]
ErrorDistribution: TypeAlias = (
    DistributionName | Callable[[np.random.Generator, Array, tuple[int, int]], Array]
)

SERIAL_CORRELATION = 0.8
LOG_SCALE_SLOPE = 0.75  # in log(standard deviation), per standard deviation of x


def draw_errors(
    errors: ErrorDistribution, rng: np.random.Generator, design: Design, x: Array, sample_count: int
) -> Array:
    """Draw `sample_count` rows of errors at `x`: the design's x, optionally followed by x0."""
    shape = sample_count, len(x)
    if callable(errors):
        values = validate_numbers(errors(rng, x, shape), "The result of errors(rng, x, shape)")
        if np.shape(values) != shape:
            raise InputError(f"errors gave shape {np.shape(values)}; return an array of {shape}.")
        return np.asarray(values)
    require_choice(errors, "errors", get_args(DistributionName))
    if errors == "skewed":
        return rng.standard_exponential(shape) - 1
    if errors == "heavy-tailed":
        return np.asarray(rng.standard_t(3, shape) / np.sqrt(3))
    normal = rng.standard_normal(shape)
    if errors == "curved":
        return np.asarray(normal + compute_error_mean(errors, design, x))
    if errors == "correlated":
        return _apply_autoregression(normal)
    if errors == "unequal-variance":
        scale = np.exp(LOG_SCALE_SLOPE * design.standardize(x).clip(-10, 10))
        return np.asarray(normal * (scale / np.sqrt(np.mean(scale[: design.n] ** 2))))
    return normal


def compute_error_mean(errors: ErrorDistribution, design: Design, x: Numbers) -> Numbers:
    """Compute the mean of the errors at `x`, which is 0 unless `errors` is "curved"."""
    return design.standardize(x) ** 2 - 1 if errors == "curved" else 0.0


def _apply_autoregression(normal: Array) -> Array:
    """Compute ε_i = ρ ε_(i−1) + √(1 − ρ²) z_i, starting from ε_1 = z_1."""
    from scipy.signal import lfilter  # slow to import, and needed nowhere else

    normal[:, 1:] *= np.sqrt(1 - SERIAL_CORRELATION**2)
    return np.asarray(lfilter([1.0], [1.0, -SERIAL_CORRELATION], normal, axis=1), dtype=float)
