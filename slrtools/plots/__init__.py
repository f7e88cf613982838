"""Figures for simple linear regression.

Each function draws on ``ax`` (or ``axes``), or on a new figure, and returns the axes, so that plots
can be layered or set side by side. Other keyword arguments go to Matplotlib and restyle the main
artist. Axes are labelled from the variable names, and no meaning depends on colour alone::

    from slrtools import plots

    left, right = plots.panels(["The fit", "The residuals"])
    plots.fitted_line(m, ax=left)
    plots.residuals(m, ax=right, color="black")

The interactive figures are in ``slrtools.plots.interactive``.
"""

from slrtools.plots.anova import anova_table, deviation_split, deviations, variation_bar
from slrtools.plots.assumptions import diagnostics, influence, normal_qq, residuals, spread
from slrtools.plots.causation import common_cause
from slrtools.plots.conditional import conditional_densities, conditional_pmf
from slrtools.plots.densities import density, t_test
from slrtools.plots.layout import legend, panels
from slrtools.plots.least_squares import residual_bars, sum_of_squares_curve, weights
from slrtools.plots.likelihood import bernoulli_likelihood, density_heights, likelihood_curve
from slrtools.plots.lines import curve, fitted_line, line, rival_lines, with_and_without
from slrtools.plots.points import mark_points, scatter, scatter_by_group
from slrtools.plots.prediction import bands, extrapolation
from slrtools.plots.sampling import sample_lines, sampling_distribution
from slrtools.plots.style import use_style

__all__ = [
    "anova_table",
    "bands",
    "bernoulli_likelihood",
    "common_cause",
    "conditional_densities",
    "conditional_pmf",
    "curve",
    "density",
    "density_heights",
    "deviation_split",
    "deviations",
    "diagnostics",
    "extrapolation",
    "fitted_line",
    "influence",
    "legend",
    "likelihood_curve",
    "line",
    "mark_points",
    "normal_qq",
    "panels",
    "residual_bars",
    "residuals",
    "rival_lines",
    "sample_lines",
    "sampling_distribution",
    "scatter",
    "scatter_by_group",
    "spread",
    "sum_of_squares_curve",
    "t_test",
    "use_style",
    "variation_bar",
    "weights",
    "with_and_without",
]
