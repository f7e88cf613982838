"""Plots of likelihoods and maximum likelihood estimates."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from slrtools.formulas import least_squares, likelihood, mle
from slrtools.formulas.fitting import Fit
from slrtools.formulas.inputs import InputError, labels, require_choice, validate_column
from slrtools.plots import layout
from slrtools.plots.arguments import Limits, build_grid, merge_style, require_fit
from slrtools.plots.formatting import escape_mathtext, format_number
from slrtools.plots.least_squares import MAX_BAR_COUNT, draw_bars, draw_objective
from slrtools.plots.points import draw_points, sample_indices
from slrtools.plots.style import FIT, HIGHLIGHT

_PARAMETER_LABELS = {"intercept": "Intercept β₀", "slope": "Slope β₁", "sigma2": "Variance σ²"}


def bernoulli_likelihood(
    successes: int, n: int, *, log: bool = False, ax: Axes | None = None, **style: Any
) -> Axes:
    """Plot the likelihood of the success probability θ, and mark its maximum.

    Parameters
    ----------
    successes : int
        The number of successes.
    n : int
        The number of trials.
    log : bool, default False
        Whether to plot the log-likelihood.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the curve.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    estimate = mle.bernoulli(successes=successes, n=n)
    grid = np.linspace(0.02, 0.98, 481) if log else np.linspace(0, 1, 501)
    theta = np.union1d(grid, estimate.theta)
    formula = likelihood.bernoulli_log_likelihood if log else likelihood.bernoulli_likelihood
    ax = layout.ensure_axes(ax)
    layout.label_axes(ax, "Chance of success θ", "Log-likelihood ℓ" if log else "Likelihood L")
    maximum = (estimate.theta, estimate.log_likelihood if log else estimate.likelihood)
    label = f"Peak at θ = {format_number(estimate.theta)}"
    draw_objective(ax, theta, formula(theta, successes, n), maximum, label, **style)
    ax.ticklabel_format(axis="y", useMathText=True)
    return ax


def likelihood_curve(
    fit: Fit,
    parameter: str = "slope",
    *,
    over: Limits | None = None,
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Plot the log-likelihood against one parameter, with the others at their estimates.

    As the slope varies, the line pivots about the point of means, so the intercept is the
    maximum likelihood estimate for each slope.

    Parameters
    ----------
    fit : Fit
        The fitted regression.
    parameter : {"slope", "intercept", "sigma2"}, default "slope"
        The parameter to vary.
    over : tuple of float, optional
        The range of the parameter. By default, about three standard errors on each side of its
        estimate.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the curve.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    require_fit(fit)
    if fit.ss_residual <= 1e-24 * fit.syy:
        raise InputError(
            "The points lie exactly on a line, so the likelihood has no peak; use data with "
            "some scatter."
        )
    require_choice(parameter, "parameter", _PARAMETER_LABELS)
    estimates = mle.regression(fit.x, fit.y)
    values: dict[str, Any] = {name: getattr(estimates, name) for name in _PARAMETER_LABELS}
    estimate = values[parameter]
    if over is None and parameter == "sigma2":
        over = _compute_variance_limits(estimate, fit.n)
    elif over is None:
        half_width = 3 * (fit.slope_se if parameter == "slope" else fit.predict_at(fit.x_mean).se)
        over = (estimate - half_width, estimate + half_width)
    values[parameter] = build_grid(over)
    if parameter == "slope":
        values["intercept"] = least_squares.intercept(fit.x_mean, fit.y_mean, values["slope"])
    ax = layout.ensure_axes(ax)
    layout.label_axes(ax, _PARAMETER_LABELS[parameter], "Log-likelihood ℓ")
    maximum, label = (estimate, estimates.log_likelihood), f"Peak at {format_number(estimate)}"
    draw_objective(ax, values[parameter], fit.log_likelihood_at(**values), maximum, label, **style)
    return ax


def density_heights(
    y: ArrayLike, mu: float, sigma2: float, *, ax: Axes | None = None, **style: Any
) -> Axes:
    """Plot a normal density, with a bar for its height at each observation.

    The product of the heights is the likelihood.

    Parameters
    ----------
    y : array_like
        The observations.
    mu, sigma2 : float
        The mean and variance of the candidate distribution.
    ax : Axes, optional
        The axes to draw on. By default, a new figure is created.
    **style
        Matplotlib properties of the bars.

    Returns
    -------
    Axes
        The axes that contain the plot.
    """
    values = validate_column(y, "y")
    label = f"ℓ = {format_number(likelihood.normal_log_likelihood(mu, sigma2, values), 4)}"
    half_width = 3 * sigma2**0.5
    grid = build_grid([values.min(), values.max(), mu - half_width, mu + half_width], 401)
    ax = layout.ensure_axes(ax)
    curve_label = f"N({format_number(mu)}, {format_number(sigma2)})"
    ax.plot(grid, likelihood.normal_density(grid, mu, sigma2), color=FIT, lw=2, label=curve_label)
    sample = values[sample_indices(ax, len(values), MAX_BAR_COUNT)]
    heights = likelihood.normal_density(sample, mu, sigma2)
    bar_style = merge_style(style, LineCollection, color=HIGHLIGHT, label=label)
    draw_bars(ax, sample, 0, heights, **bar_style)
    draw_points(ax, sample, np.zeros_like(sample))
    y_label = (labels.get_trusted_label(y) or y.name or "y") if isinstance(y, pd.Series) else "y"
    layout.label_axes(ax, escape_mathtext(y_label), "Density")
    layout.legend(ax)
    return ax


def _compute_variance_limits(estimate: float, n: int) -> Limits:
    """Return `estimate` ± about three standard errors on the log scale, where ℓ is less skewed."""
    factor = np.exp(3 * (2 / n) ** 0.5)
    return estimate / factor**0.8, estimate * factor
