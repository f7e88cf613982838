"""Interactive figures, controlled by mouse, touch or keyboard.

End a notebook cell with a call, such as ``interactive.fit_by_hand(slr.fit(x, y))``. The figure
needs no server, and shows a static image in print and wherever scripts do not run.
"""

from slrtools.plots.interactive.figure import InteractiveFigure
from slrtools.plots.interactive.figures.bands import bands
from slrtools.plots.interactive.figures.bernoulli_likelihood import bernoulli_likelihood
from slrtools.plots.interactive.figures.conditional_distribution import conditional_distribution
from slrtools.plots.interactive.figures.drag_a_point import drag_a_point
from slrtools.plots.interactive.figures.fit_by_hand import fit_by_hand
from slrtools.plots.interactive.figures.likelihood import likelihood
from slrtools.plots.interactive.figures.line_failures import line_failures
from slrtools.plots.interactive.figures.normal_curves import normal_curves
from slrtools.plots.interactive.figures.repeated_samples import repeated_samples
from slrtools.plots.interactive.figures.sum_of_squares import sum_of_squares

__all__ = [
    "InteractiveFigure",
    "bands",
    "bernoulli_likelihood",
    "conditional_distribution",
    "drag_a_point",
    "fit_by_hand",
    "likelihood",
    "line_failures",
    "normal_curves",
    "repeated_samples",
    "sum_of_squares",
]
