"""Functions that read data back from the artists on a Matplotlib axes."""

import numpy as np
from matplotlib.collections import LineCollection, PathCollection


def get_points(ax):
    """Return the x and y coordinates of the first scatter plot."""
    scatter = next(artist for artist in ax.collections if isinstance(artist, PathCollection))
    return np.array(scatter.get_offsets()).T


def get_bars(ax):
    """Return the x, start and end coordinates of the first collection of vertical bars."""
    bars = next(artist for artist in ax.collections if isinstance(artist, LineCollection))
    segments = np.array(bars.get_segments())
    return segments[:, 0, 0], segments[:, 0, 1], segments[:, 1, 1]


def find_by_label(ax, prefix):
    """Return the only artist whose legend label starts with `prefix`."""
    entries = zip(*ax.get_legend_handles_labels(), strict=True)
    [artist] = [artist for artist, label in entries if label.startswith(prefix)]
    return artist


def compute_coefficients(line):
    """Return the intercept and slope of the artist `line`."""
    return np.polyfit(*line.get_data(), 1)[::-1]


def get_legend_labels(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def get_texts(ax):
    return [text.get_text() for text in ax.texts]


def compute_area(polygon):
    """Return the area of the filled `polygon`, by the shoelace formula."""
    x, y = polygon.get_paths()[0].vertices.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
