import numpy as np
import pytest
from numpy.testing import assert_allclose

from slrtools import plots
from tests.plots.artists import compute_coefficients, get_legend_labels


@pytest.mark.parametrize("kind", ["confidence", "prediction"])
def test_bands_match_statsmodels(mpg_fit, mpg_ols, kind):
    ax = plots.bands(mpg_fit, kind, level=0.9)
    (x, lower), (_, upper) = (line.get_data() for line in ax.lines[1:])
    expected = mpg_ols.get_prediction(np.column_stack([np.ones_like(x), x]))
    assert_allclose(np.transpose([lower, upper]), expected.conf_int(kind == "prediction", 0.1))
    assert get_legend_labels(ax)[0].startswith("90%")
    assert not ax.patches


def test_bands_with_x0_mark_both_intervals(mpg_fit):
    intervals = [
        line.get_ydata() for line in plots.bands(mpg_fit, x0=5.5).lines if line.get_marker() == "_"
    ]
    assert_allclose(intervals, [(15.3584, 17.2004), (8.66568, 23.8931)], rtol=1e-5)


def test_extrapolation_is_shaded_and_dotted_outside_data(mpg_fit, mpg_ols):
    ax = plots.extrapolation(mpg_fit, (0, 10), np.sqrt)
    dotted = [line for line in ax.lines if line.get_linestyle() == ":"]
    assert_allclose([line.get_xdata() for line in dotted], [(0, 1.6), (7, 10)])
    assert_allclose(compute_coefficients(dotted[1]), mpg_ols.params)
    assert get_legend_labels(ax) == ["Fitted line", "True mean", "Beyond the data"]
    assert "Beyond the data" in get_legend_labels(plots.bands(mpg_fit, x0=9))
