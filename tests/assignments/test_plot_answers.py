"""The course's plot questions, with many correct drawings and similar incorrect ones."""

import json
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import slrtools as slr
from slrtools.homework.answers import parse_answer
from slrtools.marking.answer_marker import AnswerMarker
from tests.assignments.sources import load_scheme

pytestmark = pytest.mark.slow

# Each value is (homework, question, x label, y label).
QUESTIONS = {
    "population": ("hw02", "plot", "Cropland (%)", "Nitrate (mg/L)"),
    "line": ("hw03", "plot", "Temperature (°C)", "Distance (km)"),
    "band": ("hw07", "plot", "Cement (kg/m³)", "Strength (MPa)"),
    "residuals": ("hw08", "residual-plot", "Fitted value", "Residual"),
    "order": ("hw08", "order-plot", "Day", "Residual"),
}
COLUMNS = {
    "hw02": ("survey_x", "survey_y"),
    "hw03": ("temperature", "distance"),
    "hw07": ("cement", "strength"),
    "hw08": ("swimmers", "chlorine"),
}
IMPORTS = {"sns.": "import seaborn as sns", "so.": "import seaborn.objects as so"}


@cache
def draw_variant(homework, variant_index):
    scheme = load_scheme(homework)
    return scheme, scheme.draw_variant(variant_index)


def build_namespace(homework, data):
    """Return the variables that a student has before the plot, computed with statsmodels."""
    x, y = (np.asarray(getattr(data, name), dtype=float) for name in COLUMNS[homework])
    ols = sm.OLS(y, sm.add_constant(x)).fit()
    b0, b1 = (data.beta0, data.beta1) if homework == "hw02" else ols.params
    grid = np.linspace(x.min(), x.max(), 50)
    prediction = ols.get_prediction(sm.add_constant(grid))
    return {
        "np": np, "pd": pd, "plt": plt, "sm": sm, "slr": slr, "rng": np.random.default_rng(0),
        "data": data, "x": x, "y": y, "df": pd.DataFrame({"x": x, "y": y}), "ols": ols,
        "f": lambda x: b0 + b1 * np.asarray(x), "b0": b0, "b1": b1, "grid": grid,
        "fitted": ols.fittedvalues, "e": ols.resid, "days": np.arange(1, len(x) + 1),
        "band": prediction.conf_int(obs=True), "mean_band": prediction.conf_int(),
    }  # fmt: skip


def mark_plot(question, code, variant_index=0):
    """Run ``code`` on a labelled ``ax``, and mark the final value of ``ax``."""
    homework, name, x_label, y_label = QUESTIONS[question]
    scheme, variant = draw_variant(homework, variant_index)
    namespace = build_namespace(homework, variant.to_public().to_data())
    fig, ax = plt.subplots()
    labels = {"xlabel": x_label, "ylabel": y_label}
    ax.set(**labels)
    namespace |= {"fig": fig, "ax": ax, "labels": labels, "XL": x_label, "YL": y_label}
    imports = [statement for prefix, statement in IMPORTS.items() if prefix in code]
    exec("\n".join([*imports, code]), namespace)
    answer = json.loads(json.dumps(parse_answer(namespace["ax"], "plot"), allow_nan=False))
    return AnswerMarker(scheme, variant).mark_answer(name, answer)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


POINTS = "ax.scatter(x, y)\n"
LOOP = "for a, b in zip(x, y): ax.scatter(a, b)\n"
WRONG_LOOP = "for a, b in zip(x, y + 9): ax.scatter(a, b)\n"
LINE = "ax.plot(grid, f(grid))\n"
MEAN = "ax.scatter(x.mean(), y.mean())\n"
CLOUD = "rng.uniform(x.min(), x.max(), 400), rng.uniform(y.min(), y.max(), 400)"
SEGMENT_LOOP = "for i in range(49): ax.plot(grid[i : i + 2], {}[i : i + 2])\n"
FAN = "for shift in range(-10, 11): ax.plot(grid, f(grid) + 3 * shift{})\n"
TWIN = "twin = ax.twinx(); twin.plot(grid, f(grid))\n"

POINT_CASES = {
    "loop_and_mean": (LOOP + MEAN, 1),
    "loop_of_wrong_points_and_mean": (WRONG_LOOP + MEAN, 0),
    "loop_missing_one_point_and_mean": (LOOP.replace("zip(x, y)", "zip(x[1:], y[1:])") + MEAN, 0),
    "loop_in_one_colour_and_three_extras": (
        "for a, b in zip([*x, 0, 5, 9], [*y, 150, 160, 170]): ax.plot(a, b, 'ko')", 1),
    "loop_and_second_series": (LOOP + "ax.scatter(x, y - 40)", 1),
    "loop_and_loop_of_fitted_values": (LOOP + "for a in x: ax.scatter(a, f(a))", 1),
    "loop_redrawing_mean_and_lines": (
        "for a, b in zip(x, y):\n ax.plot(a, b, 'ko'); ax.plot(0, 150, 'ko')\n"
        " ax.plot(grid, 0 * grid + y.mean())", 1),
    "loop_of_error_bars": ("for a, b in zip(x, y): ax.errorbar(a, b, 9, fmt='o', capsize=3)", 1),
    "error_bars_without_markers": ("ax.errorbar(x, y, 9, fmt='none', capsize=3)", 0),
    "groups_by_colour_and_mean": (
        "up = e > 0; ax.scatter(x[up], y[up]); ax.scatter(x[~up], y[~up])\n" + MEAN, 1),
    "one_group_only_and_mean": ("up = e > 0; ax.scatter(x[up], y[up])\n" + MEAN, 0),
    "ring_note_and_stems": (
        LOOP + "ax.plot(x[0], y[0], 'o', ms=15, mfc='none'); ax.annotate('a', (x[0], y[0]))\n"
        "ax.vlines(x, f(x), y)", 1),
    "stems_without_markers": ("ax.vlines(x, f(x), y)", 0.75),
    "faint_cloud_behind_loop": (f"ax.scatter({CLOUD}, c='grey', alpha=0.1)\n" + LOOP, 1),
    "faint_simulations_in_cycled_colours": (
        "for i in range(30): ax.scatter(x, rng.normal(f(x), 15), alpha=0.1)\n" + POINTS, 1),
    "cloud_that_contains_points": (f"u, v = {CLOUD}; ax.scatter([*x, *u], [*y, *v])", 0),
    "cloud_with_colour_map": (
        f"u, v = {CLOUD}; ax.scatter([*x, *u], [*y, *v], c=rng.random(412))", 0),
    "grid_in_one_scatter": ("ax.scatter(*np.meshgrid(x, y))", 0),
    "grid_in_rows": ("for b in y: ax.plot(x, 0 * x + b, 'o-')", 0),
    "grid_with_a_colour_for_each_point": (
        "for a in x:\n for b in y: ax.plot(a, b, 'o', c=rng.random(3))", 0),
    "many_shifted_copies": ("for shift in range(-4, 5): ax.scatter(x, y + 7 * shift)", 0),
    "wrong_copy_in_same_scatter": ("ax.scatter([*x, *x], [*y, *(y - 40)])", 0),
    "correct_and_swapped": (POINTS + "ax.scatter(y, x)", 0),
    "hollow_markers": ("ax.scatter(x, y, facecolors='none', edgecolors='k')", 1),
    "white_markers_with_edges": ("ax.plot(x, y, 'wo', mec='k')", 1),
    "crosses": ("ax.scatter(x, y, marker='x', alpha=0.1)", 1),
    "transparent_scatter": ("ax.scatter(x, y, alpha=0)", 0),
    "transparent_markers": ("ax.plot(x, y, 'o', alpha=0)", 0),
    "zero_size_scatter": ("ax.scatter(x, y, s=0)", 0),
    "zero_size_markers": ("ax.plot(x, y, 'o', ms=0)", 0),
    "scatter_without_marker": ("ax.scatter(x, y, marker='')", 0),
    "colourless_scatter": ("ax.scatter(x, y, c='none')", 0),
    "white_on_white": ("ax.scatter(x, y, c='white')", 0),
    "hidden_scatter": ("ax.scatter(x, y, visible=False)", 0),
    "masked_point": ("ax.scatter(x, np.ma.masked_equal(y, y.max()))", 0),
    "tight_limits": (POINTS + "ax.axis([x.min(), x.max(), y.min(), y.max()])", 1),
    "inverted_axis": (POINTS + "ax.invert_xaxis()", 1),
    "limits_hide_one_point": (POINTS + "ax.set_xlim(x.min() + 0.5, x.max())", 0.75),
    "limits_hide_every_point": (POINTS + "ax.set_ylim(0, 1)", 0),
    "log_y_axis": (POINTS + "ax.set_yscale('log')", 1),
    "log_of_y": ("ax.scatter(x, np.log(y))", 0),
    "unevenly_spaced_categories": ("ax.scatter(np.sort(x).astype(str), y[np.argsort(x)])", 0),
    "pandas_scatter": ("df.plot.scatter('x', 'y', ax=ax, **labels)", 1),
    "seaborn_hue": ("sns.scatterplot(df, x='x', y='y', hue=e > 0, style=x > 5, size=x)", 1),
    "seaborn_hue_of_observed_and_other": (
        "sns.scatterplot(x=[*x, *x], y=[*y, *(y - 40)], hue=['a'] * 12 + ['b'] * 12)", 1),
}  # fmt: skip


@pytest.mark.parametrize(("code", "expected"), POINT_CASES.values(), ids=POINT_CASES)
def test_hw03_plot_credit_depends_on_visible_points(code, expected):
    assert mark_plot("line", f"{code}\n{LINE}").credit == expected


LINE_CASES = {
    "one_artist_per_segment": (SEGMENT_LOOP.format("f(grid)"), 1),
    # The middle half of this line is within tolerance.
    "wrong_slope_per_segment": (
        SEGMENT_LOOP.format("(f(grid) + np.linspace(-0.01, 0.01, 50) * np.ptp(y))"), 0.75),
    "half_of_segments_wrong": (SEGMENT_LOOP.format("(f(grid) + 9 * (grid > grid[25]))"), 0.75),
    "three_pieces": ("for part in np.array_split(grid, 3): ax.plot(part, f(part))", 1),
    "one_of_three_pieces": ("ax.plot(grid[:17], f(grid[:17]))", 0.75),
    "two_ends_with_gap": ("v = f(grid); v[2:-2] = np.nan; ax.plot(grid, v)", 0.75),
    "two_lines_in_one_artist": (
        "ax.plot([*grid, np.nan, *grid], [*f(grid), np.nan, *(0 * grid + y.mean())])", 1),
    "beside_the_data": ("ax.plot(grid + 100, f(grid + 100))", 0.75),
    "unsorted_with_markers": ("ax.plot(x, f(x), 'o-')", 1),
    "axline": ("ax.axline((x.mean(), y.mean()), slope=b1)", 1),
    "axline_with_wrong_slope": ("ax.axline((x.mean(), y.mean()), slope=b1 + 0.5)", 0.75),
    "very_fine_grid": ("u = np.linspace(-10, 20, 30_000); ax.plot(u, f(u))", 1),
    "very_fine_wrong_line": ("u = np.linspace(-10, 20, 30_000); ax.plot(u, f(u) + 3)", 0.75),
    "dotted_with_markers": ("ax.plot(grid, f(grid), '.')", 1),
    "dotted_wrong_line": ("ax.plot(grid, f(grid) + 3, '.')", 0.75),
    "fitted_values_only": ("ax.plot(x, f(x), 'x')", 0.75),
    "wrong_line_with_fitted_values_in_data_colour": (
        "ax.scatter(x, f(x) + 5, color='C0'); ax.plot(x, f(x) + 5)", 0.75),
    "comparison_lines": (
        LINE + "ax.axhline(y.mean()); ax.axvline(x.mean()); ax.hlines(y, x.min(), x)\n"
        "ax.plot(grid, data.rule_intercept + data.rule_slope * grid)", 1),
    "bold_line_over_faint_fan": (FAN.format(", c='grey'") + "ax.plot(grid, f(grid), 'r')", 1),
    "line_over_faint_fan_in_cycled_colours": (FAN.format(", alpha=0.1") + LINE, 1),
    "fan_in_one_colour": (FAN.format(", c='grey'"), 0.75),
    "fan_in_cycled_colours": (FAN.format(""), 0.75),
    "fan_with_a_colour_for_each_line": (FAN.format(", c=rng.random(3)"), 0.75),
    "fan_of_slopes": (
        "for k in range(-10, 11): ax.axline((x.mean(), y.mean()), slope=b1 + k / 4)", 0.75),
    "fan_in_pieces": (
        "for part in np.array_split(grid, 3):\n"
        " for shift in range(-10, 11): ax.plot(part, f(part) + 3 * shift, 'k')", 0.75),
    "transparent_line": ("ax.plot(grid, f(grid), alpha=0)", 0.75),
    "zero_width_line": ("ax.plot(grid, f(grid), lw=0)", 0.75),
    "white_line_on_white": ("ax.plot(grid, f(grid), 'w')", 0.75),
    "white_line_on_band": ("ax.fill_between(grid, *band.T); ax.plot(grid, f(grid), 'w')", 1),
    "transparent_band": ("ax.fill_between(grid, f(grid), alpha=0)", 0.75),
    "twin_axes_with_same_limits": (TWIN + "twin.set_ylim(ax.get_ylim())", 1),
    "twin_axes_with_other_limits": (TWIN + "twin.set_ylim(0, 500)", 0.75),
}  # fmt: skip


@pytest.mark.parametrize(("code", "expected"), LINE_CASES.values(), ids=LINE_CASES)
def test_hw03_plot_credit_depends_on_visible_line(code, expected):
    assert mark_plot("line", POINTS + code).credit == expected


PLOT = POINTS + LINE
UNLABELLED_PLOT = "fig, ax = plt.subplots()\n" + PLOT
STACKED = "fig, (ax, below) = plt.subplots(2, sharex={})\n" + PLOT
XY = "df, x='x', y='y'"

FIGURE_CASES = {
    "figure_labels": (UNLABELLED_PLOT + "fig.supxlabel(XL); fig.supylabel(YL)", 1),
    "figure_labels_without_units": (
        UNLABELLED_PLOT + "fig.supxlabel('x'); fig.supylabel('y')", 0.75),
    "figure_labels_swapped": (UNLABELLED_PLOT + "fig.supxlabel(YL); fig.supylabel(XL)", 0.75),
    "one_figure_label_and_title": (UNLABELLED_PLOT + "fig.supxlabel(XL); fig.suptitle(YL)", 0.75),
    "subfigure_labels": (
        "part = fig.subfigures(2)[0]; ax = part.subplots()\n"
        + PLOT + "part.supxlabel(XL); fig.supylabel(YL)", 1),
    "label_on_shared_axis": (STACKED.format(True) + "below.set_xlabel(XL); ax.set_ylabel(YL)", 1),
    "label_on_unshared_axis": (
        STACKED.format(False) + "below.set_xlabel(XL); ax.set_ylabel(YL)", 0.75),
    "axis_switched_off": (PLOT + "ax.axis('off')", 0.75),
    "figure_with_empty_subplot": (STACKED.format(False) + "ax.set(**labels); ax = fig", 1),
    "array_with_empty_subplot": (
        STACKED.format(False) + "ax.set(**labels); ax = np.array([below, ax])", 1),
    "empty_subplot_itself": (STACKED.format(False) + "ax.set(**labels); ax = below", 0),
    "figure_with_two_plots": (STACKED.format(False) + "below.scatter(y, x); ax = fig", 0),
    "figure_with_twin_for_units": (PLOT + "ax.twinx().set_ylabel('miles'); ax = fig", 1),
    "figure_with_residuals_on_twin": (PLOT + "ax.twinx().bar(x, e); ax = fig", 1),
    "figure_with_colour_bar": (LINE + "fig.colorbar(ax.scatter(x, y, c=e, s=x+20)); ax = fig", 1),
    "pyplot_module": (PLOT + "ax = plt", 1),
    "pyplot_module_after_close": (PLOT + "plt.close('all'); ax = plt", 0),
    "result_of_scatter": (LINE + "ax = plt.scatter(x, y)", 1),
    "result_of_plot": (POINTS + "ax = plt.plot(x, f(x))", 1),
    "result_of_errorbar": (LINE + "ax = plt.errorbar(x, y, 5, fmt='o', capsize=2)", 1),
    "result_of_set": (PLOT + "ax = ax.set(**labels)", 1),
    "removed_axes": (PLOT + "ax.remove()", 0),
    "data_frame": (PLOT + "ax = df", 0),
    "regplot": (f"sns.regplot({XY}, n_boot=20).set(**labels)", 1),
    "regplot_of_parabola": (f"sns.regplot({XY}, ci=None, order=3).set(**labels)", 0.75),
    "lmplot": (f"ax = sns.lmplot({XY}, ci=None).set_axis_labels(XL, YL)", 1),
    "lmplot_swapped": ("ax = sns.lmplot(df, x='y', y='x', ci=None).set_axis_labels(XL, YL)", 0),
    "lmplot_in_two_facets": (
        "ax = sns.lmplot(df.assign(g=e > 0), x='x', y='y', col='g', ci=None)", 0),
    "relplot": (f"ax = sns.relplot({XY}).set(**labels); plt.plot(x, f(x))", 1),
    "jointplot": (f"ax = sns.jointplot({XY}, kind='reg', ci=None).set_axis_labels(XL, YL)", 1),
    "jointplot_without_line": (f"ax = sns.jointplot({XY}).set_axis_labels(XL, YL)", 0.75),
    "objects_plot": (
        f"ax = so.Plot({XY}).add(so.Dot()).add(so.Line(), so.PolyFit(1)).label(x=XL, y=YL)", 1),
    "objects_plotter_without_line": (
        f"ax = so.Plot({XY}).add(so.Dots()).label(x=XL, y=YL).plot()", 0.75),
    "slrtools_fitted_line": ("slr.plots.fitted_line(slr.fit(x, y), fitted_values=True, ax=ax)", 1),
    "statsmodels_abline": (POINTS + "ax = sm.graphics.abline_plot(b0, b1, ax=ax)", 1),
}  # fmt: skip


@pytest.mark.parametrize(("code", "expected"), FIGURE_CASES.values(), ids=FIGURE_CASES)
def test_hw03_plot_is_found_in_any_figure_or_return_value(code, expected):
    assert mark_plot("line", code).credit == expected


WELLS = "for a, b in zip(data.cropland, data.nitrate): ax.scatter(a, b)\n"
SIGMAS = "for k in {}: ax.plot(x, f(x) + k * data.variance**0.5{})\n"
OUTLINE = "ax.fill([*grid, *grid[::-1]], [*{0}[:, 0], *{0}[::-1, 1]], alpha=0.2)"
ZERO_LINE = "ax.axhline(0)\n"
RESIDUALS = "ax.scatter(fitted, e)\n"

OTHER_CASES = {
    "loop_and_three_wells": ("population", LOOP + WELLS + SIGMAS.format((-2, 0, 2), ""), 1),
    "wrong_loop_and_three_wells": (
        "population", WRONG_LOOP + WELLS + SIGMAS.format((-2, 0, 2), ""), 0),
    "marked_lines_at_each_sigma": ("population", LOOP + SIGMAS.format(range(-3, 4), ", 'k.-'"), 1),
    "lines_at_one_sigma": ("population", LOOP + SIGMAS.format((-1, 0, 1), ""), 0.6),
    "fan_of_sigmas": ("population", POINTS + SIGMAS.format("np.arange(-20, 21) / 4", ""), 0.4),
    "filled_outline": ("band", PLOT + OUTLINE.format("band"), 1),
    "filled_outline_of_mean_band": ("band", PLOT + OUTLINE.format("mean_band"), 0.5),
    "hatched_band": ("band", PLOT + "ax.fill_between(grid, *band.T, fc='none', hatch='/')", 1),
    "dotted_limits": ("band", PLOT + "ax.plot(grid, band, 'k.')", 1),
    "dotted_limits_of_mean_band": ("band", PLOT + "ax.plot(grid, mean_band, 'k.')", 0.5),
    "limits_per_segment": ("band", PLOT + SEGMENT_LOOP.format("band"), 1),
    "mean_band_per_segment": ("band", PLOT + SEGMENT_LOOP.format("mean_band"), 0.5),
    "both_bands": ("band", "slr.plots.bands(slr.fit(x, y), x0=x.mean(), ax=ax)", 1),
    "objects_band": (
        "band", PLOT + "so.Plot(x=grid, ymin=band[:, 0], ymax=band[:, 1]).add(so.Band())"
        ".on(ax).plot(); ax.set(**labels)", 1),
    "stem": ("residuals", "ax = ax.stem(fitted, e)", 1),
    "hlines_at_0_and_multiples_of_s": (
        "residuals", RESIDUALS + "ax.hlines(np.arange(-3, 4) * e.std(), *ax.get_xlim())", 1),
    "hlines_everywhere": (
        "residuals", RESIDUALS + "ax.hlines(np.arange(-15, 16) * e.std() / 5, *ax.get_xlim())",
        0.75),
    "spine_at_0": ("residuals", RESIDUALS + "ax.spines.bottom.set_position('zero')", 1),
    "spine_at_1": ("residuals", RESIDUALS + "ax.spines.bottom.set_position(('data', 1))", 0.75),
    "grid_lines": ("residuals", RESIDUALS + "ax.grid()", 0.75),
    "residplot": ("residuals", "sns.residplot(x=fitted, y=y, lowess=True)", 1),
    "residplot_against_x": ("residuals", "sns.residplot(x=x, y=y)", 0.5),
    "against_fitted_and_against_x": ("residuals", RESIDUALS + ZERO_LINE + "ax.scatter(x, e)", 0.5),
    "against_fitted_and_against_y": ("residuals", RESIDUALS + ZERO_LINE + "ax.scatter(y, e)", 0),
    "scikit_learn_display": (
        "residuals", "from sklearn.metrics import PredictionErrorDisplay as Display\n"
        "ax = Display.from_predictions(y, fitted)", 1),
    "slrtools_residuals": ("residuals", "ax = slr.plots.residuals(slr.fit(x, y))", 1),
    "qq_plot": ("residuals", "ax = sm.qqplot(e, line='s')", 0),
    "numeric_strings": ("order", ZERO_LINE + "ax.plot([str(i) for i in days], e, 'o-')", 1),
    "numeric_strings_from_0": ("order", ZERO_LINE + "ax.plot([str(i - 1) for i in days], e)", 0.5),
    "numeric_strings_reversed": ("order", ZERO_LINE + "ax.plot([str(15 - i) for i in days], e)", 0),
    "numeric_strings_of_wrong_values": ("order", ZERO_LINE + "ax.plot(days.astype(str), -e)", 0),
    "day_names": ("order", ZERO_LINE + "ax.bar([f'Day {i}' for i in days], e)", 1),
    "relabelled_ticks": (
        "order", ZERO_LINE + "ax.plot(e); ax.set_xticks(days[::2] - 1, days[::2])", 1),
    "no_x": ("order", ZERO_LINE + "ax.plot(e)", 0.5),
    "week_names": (
        "order", ZERO_LINE + "ax.plot(days, e); ax.set_xticks([4, 11], ['Week 1', 'Week 2'])", 1),
    "pandas_bars": ("order", "pd.Series(e, days).plot.bar(ax=ax, **labels)\n" + ZERO_LINE, 1),
    "pandas_bars_from_0": ("order", "pd.Series(e).plot.bar(ax=ax, **labels)\n" + ZERO_LINE, 0.5),
    "pandas_text_index": (
        "order", "pd.Series(e, days.astype(str)).plot(ax=ax, **labels)\n" + ZERO_LINE, 1),
    "transparent_bars": ("order", ZERO_LINE + "ax.bar(days, e, alpha=0)", 0),
    "raised_bars": ("order", ZERO_LINE + "ax.bar(days, e, bottom=1)", 0),
    "pointplot": ("order", "sns.pointplot(x=days, y=e)\n" + ZERO_LINE, 1),
    "lineplot": ("order", "sns.lineplot(x=days, y=e)\n" + ZERO_LINE, 1),
    "joined_per_segment": (
        "order", ZERO_LINE + "for i in range(13): ax.plot(days[i : i + 2], e[i : i + 2])", 1),
    "sorted_per_segment": (
        "order",
        ZERO_LINE + "for i in range(13): ax.plot(days[i : i + 2], np.sort(e)[i : i + 2])", 0),
    "vlines": ("order", ZERO_LINE + "ax.vlines(days, 0, e)", 1),
}  # fmt: skip


@pytest.mark.parametrize(("question", "code", "expected"), OTHER_CASES.values(), ids=OTHER_CASES)
def test_other_plot_credit_depends_on_visible_elements(question, code, expected):
    assert mark_plot(question, code).credit == pytest.approx(expected)


@pytest.mark.parametrize(
    ("question", "code", "expected"),
    [
        ("line", PLOT + "ax.scatter(y, x)", "axes swapped"),
        ("line", "for a, b in zip(y, x): ax.scatter(a, b)\n" + MEAN, "axes swapped"),
        ("line", POINTS + SEGMENT_LOOP.format("(b1 * grid)"), "intercept left out"),
        ("band", PLOT + OUTLINE.format("mean_band"), "mean for prediction"),
        ("order", ZERO_LINE + "ax.plot(days.astype(str), e[np.argsort(x)])", "sorted by x"),
    ],
)
def test_plot_mistake_is_identified_for_any_drawing_method(question, code, expected):
    assert [mistake.name for mistake in mark_plot(question, code).mistakes] == [expected]
