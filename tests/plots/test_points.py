import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slrtools as slr
from slrtools import plots
from tests.plots.artists import compute_coefficients, get_legend_labels, get_texts


def test_scatter_by_group_gives_each_group_a_marker_and_line():
    penguins = slr.datasets.load("penguins")
    fit = slr.fit("bill_depth_mm ~ bill_length_mm", data=penguins)
    ax = plots.scatter_by_group(fit, penguins["species"])
    assert get_legend_labels(ax) == ["Adelie", "Chinstrap", "Gentoo", "All together"]
    assert [len(layer.get_offsets()) for layer in ax.collections] == [151, 68, 123]
    assert len({layer.get_paths()[0].vertices.tobytes() for layer in ax.collections}) == 3
    slopes = [compute_coefficients(line)[1] for line in ax.lines]
    assert_allclose(slopes, [0.18, 0.22, 0.20, -0.085], atol=0.005)


@pytest.mark.filterwarnings("error")
def test_scatter_of_large_fit_counts_every_point_in_histogram(large_fit):
    ax = plots.scatter(large_fit)
    counts = ax.collections[0].get_array()
    np.testing.assert_array_equal(
        counts.filled(0), np.histogram2d(large_fit.y, large_fit.x, 100)[0]
    )
    assert get_texts(ax) == ["100,000 points, shaded by count"]


@pytest.mark.filterwarnings("error")
def test_scatter_escapes_mathtext_in_variable_names():
    frame = pd.DataFrame({"$_ or $^": [1, 2, 3], "y": [1, 3, 2]})
    ax = plots.scatter("y ~ $_ or $^", data=frame)
    ax.figure.canvas.draw()
    assert ax.get_xlabel() == r"\$_ or \$^"
