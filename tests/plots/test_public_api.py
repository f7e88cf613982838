"""Properties of every plot function: `ax`, styles, extreme fits and invalid input."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import QuadMesh

import slrtools as slr
from slrtools import plots
from slrtools.plots import interactive
from tests.plots.artists import get_points, get_texts
from tests.support.docstrings import find_undocumented

pytestmark = pytest.mark.filterwarnings("error")

SIMULATED_FITS = slr.simulate(range(5), 0, 1, 1, repetitions=20)
FIT_PLOTS = {
    name: getattr(plots, name)
    for name in """anova_table bands deviations fitted_line influence normal_qq
    residual_bars residuals scatter spread sum_of_squares_curve variation_bar
    weights""".split()  # noqa: SIM905
} | {
    "deviation_split": lambda fit, **kwargs: plots.deviation_split(fit, 1, **kwargs),
    "extrapolation": lambda fit, **kwargs: plots.extrapolation(fit, (0, 30), **kwargs),
    "mark_points": lambda fit, **kwargs: plots.mark_points(fit, 1, **kwargs),
    "rival_lines": lambda fit, **kwargs: plots.rival_lines(fit, [(0, 1)], **kwargs),
    "scatter_by_group": lambda fit, **kwargs: plots.scatter_by_group(
        fit, np.arange(fit.n) % 2, **kwargs
    ),
    "t_test": lambda fit, **kwargs: plots.t_test(fit.test(), **kwargs),
    "with_and_without": lambda fit, **kwargs: plots.with_and_without(fit, 1, **kwargs),
}
# These need a fit with nonzero residuals.
LIKELIHOOD_PLOTS = {
    "density_heights": lambda fit, **kwargs: plots.density_heights(fit.y, 0, 1, **kwargs),
    "likelihood_curve": plots.likelihood_curve,
}
OTHER_PLOTS = {
    "bernoulli_likelihood": lambda _, **kwargs: plots.bernoulli_likelihood(
        0, 5, log=True, **kwargs
    ),
    "common_cause": lambda _, **kwargs: plots.common_cause("a", "b", "c", **kwargs),
    "conditional_densities": lambda _, **kwargs: plots.conditional_densities(
        slr.Model(0, 1, 1), [1], **kwargs
    ),
    "curve": lambda _, **kwargs: plots.curve(np.sin, **kwargs),
    "density": lambda _, **kwargs: plots.density(slr.Model(0, 1, 1).given(0), **kwargs),
    "line": lambda _, **kwargs: plots.line(0, 1, **kwargs),
    "sample_lines": lambda _, **kwargs: plots.sample_lines(SIMULATED_FITS, (0, 4), **kwargs),
    "sampling_distribution": lambda _, **kwargs: plots.sampling_distribution(
        SIMULATED_FITS["s2"], **kwargs
    ),
}
ALL_PLOTS = FIT_PLOTS | LIKELIHOOD_PLOTS | OTHER_PLOTS


def create_small_axes():
    return plt.figure(figsize=(3, 2), dpi=60).add_subplot()


def test_all_plots_table_covers_public_api():
    without_ax_result = {"conditional_pmf", "diagnostics", "legend", "panels", "use_style"}
    assert set(plots.__all__) == set(ALL_PLOTS) | without_ax_result


@pytest.mark.parametrize("name", ALL_PLOTS)
def test_plot_uses_given_axes_and_color(name):
    ax = create_small_axes()
    fit = slr.fit("y ~ x", data=slr.datasets.load("five_points"))
    assert ALL_PLOTS[name](fit, ax=ax, color="#ff00ff") is ax
    assert len(plt.get_fignums()) == 1
    ax.figure.canvas.draw()
    red, green, blue, _ = np.asarray(ax.figure.canvas.buffer_rgba(), dtype=int).T
    assert (np.minimum(red, blue) - green > 60).any()


@pytest.mark.parametrize("name", FIT_PLOTS)
@pytest.mark.parametrize(
    "data",
    [([1, 2, 3, 4], [2, 4, 6, 8]), ([1, 2, 3, 4], [5, 5, 5, 5]), ([1, 1, 1, 9], [1, 2, 3, 4])],
    ids=["perfect", "constant", "leverage 1"],
)
def test_plot_of_degenerate_fit_has_no_warning_or_nan(name, data):
    ax = FIT_PLOTS[name](slr.fit(*data), ax=create_small_axes())
    assert np.isfinite(ax.axis()).all()
    assert not any("nan" in text for text in get_texts(ax) + ax.get_legend_handles_labels()[1])


@pytest.mark.parametrize("name", FIT_PLOTS | LIKELIHOOD_PLOTS)
def test_plot_of_large_fit_limits_primitive_count(name, large_fit):
    ax = ALL_PLOTS[name](large_fit, ax=create_small_axes())
    primitive_counts = [len(line.get_xydata()) for line in ax.lines]
    for collection in ax.collections:
        primitive_counts.append(
            0
            if isinstance(collection, QuadMesh)
            else max(len(collection.get_offsets()), len(collection.get_paths()))
        )
    assert sum(primitive_counts) < 6000


def test_subsampled_plot_keeps_tails_or_reports_sample_size(large_fit):
    assert get_points(plots.normal_qq(large_fit))[1].max() == pytest.approx(20, rel=0.02)
    assert get_texts(plots.residual_bars(large_fit)) == ["A random 500 of 100,000 points"]


@pytest.mark.parametrize(
    ("plot", "message"),
    [
        (lambda fit: plots.residuals(fit.y), "needs a fit to data"),
        (lambda fit: plots.residuals(fit, "time"), "'fitted' or 'x' or 'order'"),
        (lambda fit: plots.fitted_line(fit, show="R2"), "r_squared"),
        (lambda fit: plots.bands(fit, level=95), "write 95% as 0.95"),
        (lambda fit: plots.bands(fit, "both"), "'confidence' or 'prediction'"),
        (lambda fit: plots.mark_points(fit, 10), "positions from 0 to 9"),
        (lambda fit: plots.mark_points(fit, [1, 2], "a"), "give one each"),
        (lambda fit: plots.influence(fit, ["a"]), "give one each"),
        (lambda fit: plots.scatter([1, None], [1, 2]), "1 missing value"),
        (lambda fit: plots.scatter_by_group(fit, ["a"]), "each of the 10 points"),
        (lambda fit: plots.scatter_by_group(fit, fit.x), "10 groups"),
        (lambda fit: plots.diagnostics(fit, axes=[]), "4 panels, not 0"),
        (lambda fit: plots.likelihood_curve(slr.fit(fit.x, 2 * fit.x)), "exactly on a line"),
        (lambda fit: plots.sample_lines(fit, (0, 1)), "slr.simulate"),
        (lambda fit: plots.conditional_pmf(slr.conditional.geometric(0.5)), "choose some"),
        (lambda fit: plots.conditional_pmf(slr.conditional.geometric(1e-9), [0]), "values="),
    ],
)
def test_invalid_input_raises_before_figure_is_created(ten_point_fit, plot, message):
    with pytest.raises(slr.InputError, match=message):
        plot(ten_point_fit)
    assert not plt.get_fignums()


@pytest.mark.parametrize("package", [plots, interactive], ids=["static", "interactive"])
def test_public_docstrings_document_parameters_and_return_value(package):
    assert find_undocumented(package) == []
