"""Draw many samples from a known model and fit a line to each, to see how estimates vary."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas import (
    anova,
    error_distributions,
    inference,
    lazy,
    least_squares,
    mle,
    prediction,
    properties,
)
from slrtools.formulas.arithmetic import Array, Numbers
from slrtools.formulas.design import Design, build_design
from slrtools.formulas.error_distributions import ErrorDistribution
from slrtools.formulas.inference import Interval
from slrtools.formulas.inputs import (
    InputError,
    create_generator,
    validate_integer,
    validate_number,
    validate_proportion,
)
from slrtools.formulas.model import Model

if TYPE_CHECKING:
    import pandas as pd

MAX_REPETITION_COUNT = 5_000_000  # the result then takes about 1 GB
BATCH_VALUE_COUNT = 2**16  # samples are drawn in batches of this many values, then discarded


def simulate(
    x: ArrayLike,
    intercept: float,
    slope: float,
    sigma: float,
    repetitions: int = 10_000,
    seed: int | np.random.Generator | None = 0,
    *,
    errors: ErrorDistribution = "normal",
    level: float = 0.95,
    x0: float | None = None,
) -> pd.DataFrame:
    """Fit `repetitions` samples of Y = intercept + slope x + sigma ε, all at the same `x`.

    Parameters
    ----------
    x : array_like
        The values of the predictor.
    intercept : float
        The true intercept β0.
    slope : float
        The true slope β1.
    sigma : float
        The standard deviation σ of the errors.
    repetitions : int, default 10_000
        The number of samples, at most 5,000,000.
    seed : int, numpy.random.Generator or None, default 0
        The random seed. None gives a different result on each call.
    errors : str or callable, default "normal"
        The error distribution: `"normal"`, `"curved"`, `"correlated"`, `"skewed"`,
        `"heavy-tailed"`, `"unequal-variance"`, or a function `errors(rng, x, shape)` that returns
        an array of that shape. See `slrtools.formulas.error_distributions`.
    level : float, default 0.95
        The confidence level, between 0 and 1.
    x0 : float, optional
        A value of x at which each fit also predicts a new observation.

    Returns
    -------
    DataFrame
        A row for each fit, with these columns:

        - `intercept`, `slope`, `intercept_se`, `slope_se`, `s`, `s2`, `sigma2_mle` and `r_squared`;
        - `intercept_t` and `slope_t`, the pivots (b − β)/se(b), and `slope_p`, for β1 = 0;
        - the suffixes `_lower`, `_upper` and `_covered` on `intercept`, `slope` and `sigma2`, for
          their intervals;
        - if `x0` is given, `fitted` and `new_y` there, and the same suffixes on `mean` and
          `prediction`.

    Examples
    --------
    >>> fits = simulate(range(20), intercept=1, slope=2, sigma=3)
    >>> print(f"{fits.slope.mean():.1f} {fits.s2.mean():.0f} {fits.slope_covered.mean():.0%}")
    2.0 9 95%
    """
    model, design = Model(intercept, slope, sigma), build_design(x)
    level = validate_proportion(level, "level")
    repetitions = validate_integer(repetitions, "repetitions", minimum=1)
    if repetitions > MAX_REPETITION_COUNT:
        raise InputError(
            f"repetitions is {repetitions:,}; ask for at most {MAX_REPETITION_COUNT:,}."
        )
    x0 = None if x0 is None else validate_number(x0, "x0")
    n, x_mean, sxx = design.n, design.mean.value, design.sxx
    df = anova.degrees_of_freedom(n).residual

    # y is the true line plus the errors, so its fit is the true line plus the fit to the errors,
    # and both fits leave the same residuals.
    error_mean, sxe, see, new_error = _compute_error_sums(design, x0, errors, repetitions, seed)
    error_slope = least_squares.slope(sxe, sxx)
    ss_residual = model.sigma2 * np.maximum(anova.ss_residual(see, error_slope, sxe), 0)
    b0 = model.intercept + model.sigma * least_squares.intercept(x_mean, error_mean, error_slope)
    b1 = model.slope + model.sigma * error_slope

    s = properties.residual_standard_error(ss_residual, n)
    b0_se, b1_se = inference.intercept_se(s, n, x_mean, sxx), inference.slope_se(s, sxx)
    ss_regression = anova.ss_regression(b1, sxy=b1 * sxx)
    columns = {
        "intercept": b0,
        "slope": b1,
        "intercept_se": b0_se,
        "slope_se": b1_se,
        "s": s,
        "s2": properties.error_variance(ss_residual, n),
        "sigma2_mle": mle.variance_estimate(ss_residual, n),
        "r_squared": anova.r_squared(ss_regression, ss_regression + ss_residual),
        "intercept_t": inference.t_statistic(b0, model.intercept, b0_se),
        "slope_t": inference.t_statistic(b1, model.slope, b1_se),
        "slope_p": inference.p_value(inference.t_statistic(b1, 0, b1_se), df),
        **_build_coverage_columns(
            "intercept", inference.t_interval(b0, b0_se, df, level), model.intercept
        ),
        **_build_coverage_columns("slope", inference.t_interval(b1, b1_se, df, level), model.slope),
        **_build_coverage_columns(
            "sigma2", inference.sigma2_interval(ss_residual, df, level), model.sigma2
        ),
    }
    if x0 is not None:
        h0 = properties.leverage(design.mean.compute_deviations(x0), n, sxx)
        fitted, new_y = least_squares.line(b0, b1, x0), model.mean(x0) + model.sigma * new_error
        true_mean = model.mean(x0) + model.sigma * error_distributions.compute_error_mean(
            errors, design, x0
        )
        mean_se = prediction.standard_error(s, h0, "confidence")
        new_se = prediction.standard_error(s, h0, "prediction")
        columns |= {"fitted": fitted, "new_y": new_y}
        columns |= _build_coverage_columns(
            "mean", inference.t_interval(fitted, mean_se, df, level), true_mean
        )
        columns |= _build_coverage_columns(
            "prediction", inference.t_interval(fitted, new_se, df, level), new_y
        )
    return lazy.pd.DataFrame(columns, copy=False)


def _build_coverage_columns(name: str, interval: Interval, target: Numbers) -> dict[str, Numbers]:
    return {
        f"{name}_lower": interval.lower,
        f"{name}_upper": interval.upper,
        f"{name}_covered": interval.covers(target),
    }


def _compute_error_sums(
    design: Design,
    x0: float | None,
    errors: ErrorDistribution,
    repetitions: int,
    seed: int | np.random.Generator | None,
) -> Array:
    """Compute each sample's mean error, Sxε, Sεε and error at `x0` (unused if `x0` is None)."""
    rng, n = create_generator(seed), design.n
    x = design.x if x0 is None else np.append(design.x, x0)
    batch_size = max(1, BATCH_VALUE_COUNT // len(x))
    sums, ones = np.empty((4, repetitions)), np.ones(n)
    for start in range(0, repetitions, batch_size):
        error_values = error_distributions.draw_errors(
            errors, rng, design, x, sample_count=min(batch_size, repetitions - start)
        )
        sample, new_error = error_values[:, :n], error_values[:, -1]
        shift: Numbers = 0.0
        if callable(errors):  # a mean much larger than the spread would cause cancellation
            shift, sample = sample[:, 0], sample - sample[:, :1]
        mean = sample @ ones / n
        see = least_squares.centred_sum(np.einsum("ij,ij->i", sample, sample), n, mean, mean)
        sums[:, start : start + batch_size] = (
            shift + mean,
            sample @ design.deviations,
            see,
            new_error,
        )
    return sums
