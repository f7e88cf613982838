import pytest
from numpy.testing import assert_allclose
from scipy import stats

from slrtools import plots
from tests.plots.artists import compute_area, get_bars, get_legend_labels, get_texts


def test_density_tail_areas_equal_tail_probabilities():
    ax = plots.density(stats.chi2(8), below=2.18, above=17.535, over=(0, 60))
    assert get_legend_labels(ax) == ["0.025 below 2.18", "0.025 above 17.5"]
    assert_allclose([compute_area(tail) for tail in ax.collections[1:]], 0.025, rtol=1e-3)


@pytest.mark.parametrize(
    ("alternative", "critical"),
    [("two-sided", [-1.97, 1.97]), ("less", [-1.651]), ("greater", [1.651])],
)
def test_t_test_shaded_area_equals_p_value(mpg_fit, alternative, critical):
    ax = plots.t_test(mpg_fit.test(value=-3.3, alternative=alternative))
    p = stats.t(232).cdf((-3.53058880616892 + 3.3) / 0.194514)
    expected = {"two-sided": 2 * p, "less": p, "greater": 1 - p}[alternative]
    shaded = sum(compute_area(fill) for fill in ax.collections if fill.get_hatch())
    assert shaded == pytest.approx(expected, abs=1e-3)
    assert_allclose(get_bars(ax)[0], critical, atol=1e-3)


def test_t_test_shows_arrow_for_statistic_outside_limits(mpg_fit):
    assert get_texts(plots.t_test(mpg_fit.test())) == ["← t = −18.2"]
    assert get_texts(plots.t_test(mpg_fit.test(value=-7))) == ["t = 17.8 →"]
