"""Mistakes in the lines of a plot."""

from functools import partial
from typing import Any

import numpy as np

from slrtools.formulas import least_squares
from slrtools.formulas.fitting import Fit
from slrtools.marking.mistakes.entries import MistakeValues, build_mistakes
from slrtools.marking.mistakes.inference import t_critical


def fitted_line(m: Fit) -> MistakeValues:
    """Return the mistakes in a plot of the fitted line.

    Parameters
    ----------
    m : Fit
        The fitted line.

    Returns
    -------
    dict
        The curve that each mistake draws, as a list of one function of x. Pass this to ``Plot`` as
        ``line_mistakes``.
    """

    def build_line(intercept: float, slope: float) -> list[Any]:
        return [partial(least_squares.line, intercept, slope)]

    def build_line_through(x: float, y: float, slope: float) -> list[Any]:
        return build_line(least_squares.intercept(x, y, slope), slope)

    swapped_slope = least_squares.slope(m.sxy, m.syy)
    return build_mistakes(
        "slope-and-intercept",
        ("x and y swapped", build_line_through(m.y_mean, m.x_mean, swapped_slope),
         "Your line has the coefficients of x on y. Check the order of the arguments: the "
         "predictor comes first."),
        ("line of x on y", build_line_through(m.x_mean, m.y_mean, 1 / swapped_slope),
         "This is the line of x on y. It minimises horizontal misses, and is steeper than the "
         "line of y on x."),
        ("coefficients swapped", build_line(m.slope, m.intercept),
         "Your line has its intercept and slope swapped. np.polyfit returns the slope first."),
        ("intercept left out", build_line(0, m.slope), "Your line has the right slope, but no "
         "intercept: ŷ = b₀ + b₁x."),
    )  # fmt: skip


def prediction_band(m: Fit, level: float = 0.95) -> MistakeValues:
    """Return the mistakes in a plot of the prediction band.

    Parameters
    ----------
    m : Fit
        The fitted line.
    level : float, default 0.95
        The confidence level.

    Returns
    -------
    dict
        The lower and upper curves that each mistake draws, as functions of x. Pass this to ``Plot``
        as ``line_mistakes``.
    """

    def build_band(multiplier: float, noise_weight: int = 1, leverage_weight: int = 1) -> list[Any]:
        def compute_limit(sign: int, x: Any) -> Any:
            variance = m.s2 * (noise_weight + leverage_weight * m.leverage_at(x))
            return m.mean_at(x) + sign * multiplier * np.sqrt(variance)

        return [partial(compute_limit, -1), partial(compute_limit, 1)]

    t = m.t_critical(level)
    # One degree of freedom more or less is not visible in a plot.
    multipliers = {
        mistake: k for mistake, k in t_critical(level, m.df).items() if abs(k / t - 1) > 0.1
    }
    return {mistake: build_band(k) for mistake, k in multipliers.items()} | build_mistakes(
        "two-bands",
        ("mean for prediction", build_band(t, noise_weight=0),
         "You drew the confidence band for the mean. The prediction band is wider: add 1 under "
         "the root."),
        ("line taken as known", build_band(t, leverage_weight=0),
         "You drew ŷ ± t*·s, which treats the line as known. Multiply s by √(1 + h₀), which "
         "changes with x."),
        ("no multiplier", build_band(1),
         "Your band reaches one standard error to each side. Multiply the standard error by the t "
         "quantile."),
    )  # fmt: skip
