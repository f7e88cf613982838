"""Every catalogued mistake, reproduced independently with NumPy, SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from matplotlib.figure import Figure
from scipy import stats

import slrtools as slr
from slrtools.marking import Interval, Number, Plot, Vector, mistakes
from slrtools.marking.sections import SECTIONS
from tests.support.marking import mark_answer


def generate_cases(seed):
    """Yield a catalogue function's name, a key that uses it, and wrong answers by mistake name."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(9, 16))
    x = rng.uniform(2, 9, n).round(1)
    y = (30 - 1.6 * x + rng.normal(0, 2, n)).round(1)
    m = slr.fit(x, y)

    ols, through_origin = sm.OLS(y, sm.add_constant(x)).fit(), sm.OLS(y, x).fit()
    line, x_on_y = stats.linregress(x, y), stats.linregress(y, x)
    b1, se, e, df = line.slope, line.stderr, ols.resid, n - 2
    s, sxx, t = np.sqrt(ols.scale), ((x - x.mean()) ** 2).sum(), (b1 + 1) / se
    quantile, influence = stats.t.ppf(0.975, df), ols.get_influence()
    h, r_int = influence.hat_matrix_diag[0], influence.resid_studentized_internal[0]
    r_ext = influence.resid_studentized_external[0]
    at_8 = ols.get_prediction([1, 8])
    centre, se_mean, se_new = at_8.predicted_mean[0], at_8.se_mean[0], at_8.se_obs[0]

    def build_number_key(expected, known_mistakes):
        return Number(expected, figures=5, mistakes=known_mistakes)

    def build_interval_key(expected, known_mistakes):
        return Interval(expected, decimals=4, mistakes=known_mistakes)

    def build_interval(estimate, half_width):
        return estimate - half_width, estimate + half_width

    def build_wrong_intervals(estimate, standard_error):
        return {
            name: build_interval(estimate, k * standard_error) for name, k in multipliers.items()
        } | {"no multiplier": build_interval(estimate, standard_error)}

    multipliers = {
        "z for t": stats.norm.ppf(0.975),
        "2 for t": 2,
        "all of α in one tail": stats.t.ppf(0.95, df),
        "n − 1 degrees of freedom": stats.t.ppf(0.975, n - 1),
        "n degrees of freedom": stats.t.ppf(0.975, n),
    }
    grid = np.linspace(x.min(), x.max())
    on_grid = ols.get_prediction(sm.add_constant(grid))

    def draw_plot(*heights):
        ax = Figure().add_subplot(xlabel="x", ylabel="y")
        ax.scatter(x, y)
        ax.fill_between(grid, *heights) if len(heights) == 2 else ax.plot(grid, *heights)
        return ax

    yield (
        "fitted_line",
        Plot((x, y), lines={"the line": m.mean_at}, line_mistakes=mistakes.fitted_line(m)),
        {
            "x and y swapped": draw_plot(np.polyval(np.polyfit(y, x, 1), grid)),
            "line of x on y": draw_plot((grid - x_on_y.intercept) / x_on_y.slope),
            "coefficients swapped": draw_plot(np.polyval(ols.params, grid)),
            "intercept left out": draw_plot(b1 * grid),
        },
    )
    limit = {"a limit": lambda x: m.predict_at(x, "prediction").upper}
    band = Plot((x, y), lines=limit, line_mistakes=mistakes.prediction_band(m))
    half_widths = {
        name: k * on_grid.se_obs for name, k in (multipliers | {"no multiplier": 1}).items()
    }
    half_widths |= {
        "mean for prediction": quantile * on_grid.se_mean,
        "line taken as known": quantile * s,
    }
    yield (
        "prediction_band",
        band,
        {
            mistake.name: draw_plot(
                *build_interval(on_grid.predicted_mean, half_widths[mistake.name])
            )
            for mistake in band.mistakes
            if mistake.section
        },
    )
    yield (
        "sum_of_squared_deviations",
        build_number_key(m.sxx, mistakes.sum_of_squared_deviations(m.sxx, n, m.x_mean)),
        {
            "variance for sum": pd.Series(x).var(),
            "mean square for sum": np.var(x),
            "mixed divisors": pd.Series(x).var() * n,
            "not centred": sum(x**2),
        },
    )
    yield (
        "sum_of_products",
        build_number_key(m.sxy, mistakes.sum_of_products(m)),
        {
            "covariance for sum": np.cov(x, y)[0, 1],
            "mean product for sum": np.cov(x, y, ddof=0)[0, 1],
            "not centred": sum(x * y),
        },
    )
    yield (
        "slope",
        build_number_key(m.slope, mistakes.slope(m)),
        {
            "x and y swapped": x_on_y.slope,
            "inverted slope of x on y": 1 / x_on_y.slope,
            "no intercept": through_origin.params[0],
            "mixed divisors": np.cov(x, y)[0, 1] / np.var(x),
            "correlation for slope": line.rvalue,
            "intercept for slope": np.polyfit(x, y, 1)[1],
        },
    )
    yield (
        "intercept",
        build_number_key(m.intercept, mistakes.intercept(m)),
        {
            "x and y swapped": x_on_y.intercept,
            "added the slope term": y.mean() + b1 * x.mean(),
            "means swapped": x.mean() - b1 * y.mean(),
            "slope for intercept": np.polyfit(x, y, 1)[0],
        },
    )
    yield (
        "fitted",
        build_number_key(m.mean_at(8), mistakes.fitted(m.intercept, m.slope, 8)),
        {"intercept left out": b1 * 8, "coefficients swapped": np.polyval(ols.params, 8)},
    )
    yield (
        "residual",
        Vector(m.residuals, decimals=2, mistakes=mistakes.residual(m.residuals)),
        {"fitted minus observed": ols.fittedvalues - y},
    )
    yield (
        "correlation",
        build_number_key(m.r, mistakes.correlation(m)),
        {
            "mixed divisors": np.cov(x, y)[0, 1] / (np.std(x) * np.std(y)),
            "R² for r": ols.rsquared,
            "sign of r lost": np.sqrt(ols.rsquared),
            "no square root": sum((x - x.mean()) * (y - y.mean())) / (sxx * ols.centered_tss),
        },
    )
    yield (
        "rescaled_slope",
        build_number_key(m.slope / 16, mistakes.rescaled_slope(m.slope, 16)),
        {"converted the wrong way": b1 * 16, "slope not converted": b1},
    )
    yield (
        "s2",
        build_number_key(m.s2, mistakes.s2(m)),
        {
            "divided by n": np.mean(e**2),
            "divided by n − 1": pd.Series(e).var(),
            "s for s²": s,
            "not divided": ols.ssr,
        },
    )
    yield (
        "s",
        build_number_key(m.s, mistakes.s(m)),
        {
            "divided by n": np.std(e),
            "divided by n − 1": pd.Series(e).std(),
            "no square root": ols.scale,
            "slope's standard error for s": line.stderr,
        },
    )
    yield (
        "ss_regression",
        build_number_key(m.ss_regression, mistakes.ss_regression(m)),
        {
            "residual for regression": ols.ssr,
            "total for regression": ols.centered_tss,
            "slope not squared": b1 * sxx,
        },
    )
    yield (
        "f_statistic",
        build_number_key(m.f, mistakes.f_statistic(m.ss_regression, m.ss_residual, n)),
        {
            "no degrees of freedom": ols.ess / ols.ssr,
            "divided by n − 1": ols.ess / (ols.ssr / (n - 1)),
            "F upside down": ols.mse_resid / ols.mse_model,
        },
    )
    yield (
        "r_squared",
        build_number_key(m.r_squared, mistakes.r_squared(m)),
        {
            "r for R²": line.rvalue,
            "size of r for R²": abs(line.rvalue),
            "unexplained share": ols.ssr / ols.centered_tss,
            "adjusted R²": ols.rsquared_adj,
            "r2_score backwards": 1 - ols.ssr / (n * ols.fittedvalues.var()),
            "no intercept": through_origin.rsquared,
        },
    )
    yield (
        "slope_se",
        build_number_key(m.slope_se, mistakes.slope_se(m)),
        {
            "no square root": ols.cov_params()[1, 1],
            "divided by the spread of x": s / np.std(x, ddof=1),
            "divided by Sxx": s / sxx,
            "s for standard error": s,
        },
    )
    yield (
        "intercept_se",
        build_number_key(m.intercept_se, mistakes.intercept_se(m)),
        {
            "no square root": ols.cov_params()[0, 0],
            "standard error of ȳ": s / np.sqrt(n),
            "slope's standard error": se,
        },
    )
    test = m.test("slope", value=-1)
    yield (
        "t_statistic",
        build_number_key(test.t, mistakes.t_statistic(m.slope, m.slope_se, -1)),
        {
            "tested against 0": ols.tvalues[1],
            "subtracted backwards": (-1 - b1) / se,
            "divided by the variance": (b1 + 1) / se**2,
        },
    )
    yield (
        "p_value",
        build_number_key(test.p, mistakes.p_value(test.t, df)),
        {
            "one tail for two": stats.t.sf(abs(t), df),
            "doubled the large tail": 2 * (1 - stats.t.cdf(-abs(t), df)),
            "normal for t": 2 * stats.norm.sf(abs(t)),
            "n − 1 degrees of freedom": 2 * stats.t.sf(abs(t), n - 1),
            "n degrees of freedom": 2 * stats.t.sf(abs(t), n),
        },
    )
    yield (
        "p_value",
        build_number_key(m.test("slope", -1, "less").p, mistakes.p_value(test.t, df, "less")),
        {
            "two tails for one": 2 * stats.t.sf(abs(t), df),
            "the other tail": stats.t.sf(t, df),
            "normal for t": stats.norm.cdf(t),
            "n − 1 degrees of freedom": stats.t.cdf(t, n - 1),
            "n degrees of freedom": stats.t.cdf(t, n),
        },
    )
    yield (
        "t_critical",
        build_number_key(m.t_critical(0.9), mistakes.t_critical(0.9, df)),
        {
            "z for t": stats.norm.ppf(0.95),
            "all of α in one tail": stats.t.ppf(0.9, df),
            "95% for another level": quantile,
            "n − 1 degrees of freedom": stats.t.ppf(0.95, n - 1),
            "n degrees of freedom": stats.t.ppf(0.95, n),
        },
    )
    yield (
        "confidence_interval",
        build_interval_key(
            m.interval("slope"), mistakes.confidence_interval(m.slope, m.slope_se, df)
        ),
        build_wrong_intervals(b1, se),
    )
    mean, new = m.predict_at(8, "confidence"), m.predict_at(8, "prediction")
    yield (
        "mean_interval",
        build_interval_key((mean.lower, mean.upper), mistakes.mean_interval(m, 8)),
        build_wrong_intervals(centre, se_mean)
        | {
            "prediction for mean": at_8.conf_int(obs=True),
            "distance from x̄ ignored": build_interval(centre, quantile * s / np.sqrt(n)),
        },
    )
    yield (
        "prediction_interval",
        build_interval_key((new.lower, new.upper), mistakes.prediction_interval(m, 8)),
        build_wrong_intervals(centre, se_new)
        | {
            "mean for prediction": at_8.conf_int(),
            "line taken as known": build_interval(centre, quantile * s),
        },
    )
    chi2 = stats.chi2.ppf([0.975, 0.025], df)
    yield (
        "sigma2_interval",
        build_interval_key(m.sigma2_interval(), mistakes.sigma2_interval(m.ss_residual, df)),
        {
            "interval for σ": np.sqrt(ols.ssr / chi2),
            "s² for the sum of squares": ols.scale / chi2,
            "all of α in one tail": ols.ssr / stats.chi2.ppf([0.95, 0.05], df),
            "n − 1 degrees of freedom": ols.ssr / stats.chi2.ppf([0.975, 0.025], n - 1),
            "n degrees of freedom": ols.ssr / stats.chi2.ppf([0.975, 0.025], n),
        },
    )
    yield (
        "own_sample_size",
        build_number_key(stats.t.isf(0.025, 3), mistakes.own_sample_size(m.t_critical(0.95))),
        {"n of the wrong study": stats.t.isf(0.025, n - 2)},
    )
    yield (
        "leverage",
        build_number_key(m.leverage[0], mistakes.leverage(m, x[0])),
        {
            "1/n left out": (x[0] - x.mean()) ** 2 / sxx,
            "variance for Sxx": 1 / n + (x[0] - x.mean()) ** 2 / x.var(ddof=1),
            "deviation not squared": 1 / n + (x[0] - x.mean()) / sxx,
        },
    )
    yield (
        "standardized_residual",
        build_number_key(m.standardized_residuals[0], mistakes.standardized_residual(m, 0)),
        {
            "leverage ignored": ols.resid_pearson[0],
            "studentized for standardized": r_ext,
            "no root on 1 − h": e[0] / (s * (1 - h)),
            "counted from 0": influence.resid_studentized_internal[1],
        },
    )
    yield (
        "studentized_residual",
        build_number_key(m.studentized_residuals[0], mistakes.studentized_residual(m, 0)),
        {
            "leverage ignored": ols.resid_pearson[0],
            "standardized for studentized": r_int,
            "1 − h left out": e[0] / np.sqrt(influence.sigma2_not_obsi[0]),
        },
    )
    yield (
        "cooks_distance",
        build_number_key(m.cooks_distance[0], mistakes.cooks_distance(m, 0)),
        {
            "not divided by 2": r_int**2 * h / (1 - h),
            "studentized for standardized": r_ext**2 * h / (2 * (1 - h)),
            "1 − h left out": r_int**2 * h / 2,
        },
    )

    values, p = np.array([-1, 0, 2, 5]), rng.dirichlet([3] * 4)
    table, mu = (
        slr.ConditionalTable(pd.DataFrame({0: p, 1: 0.25}, values)),
        np.average(values, weights=p),
    )
    yield (
        "conditional_mean",
        build_number_key(table.mean(0), mistakes.conditional_mean(table, 0)),
        {"probabilities ignored": np.mean(values), "divided again": np.mean(values * p)},
    )
    yield (
        "conditional_variance",
        build_number_key(table.variance(0), mistakes.conditional_variance(table, 0)),
        {
            "mean not subtracted": sum(values**2 * p),
            "mean not squared": sum(values**2 * p) - mu,
            "np.var of the probabilities": np.var(p),
            "standard deviation for variance": stats.rv_discrete(values=(values, p)).std(),
            "probabilities ignored": np.mean((values - mu) ** 2),
        },
    )
    g = rng.uniform(0.1, 0.4)
    yield (
        "geometric_probability",
        build_number_key(stats.geom.pmf(5, g), mistakes.geometric_probability(g, 5)),
        {
            "one failure too many": stats.nbinom.pmf(5, 1, g),
            "success and failure swapped": stats.geom.pmf(5, 1 - g),
            "success left out": stats.geom.sf(4, g),
        },
    )
    yield (
        "normal_probability",
        build_number_key(
            stats.norm.sf(y[0], 21, 3), mistakes.normal_probability(y[0], 21, 3, above=True)
        ),
        {
            "the other tail": stats.norm.cdf(y[0], 21, 3),
            "variance for standard deviation": stats.norm.sf(y[0], 21, 9),
            "density for probability": stats.norm.pdf(y[0], 21, 3),
        },
    )
    yield (
        "bernoulli_mle",
        build_number_key(3 / n, mistakes.bernoulli_mle(3, n)),
        {"share of failures": (n - 3) / n, "odds for probability": 3 / (n - 3)},
    )
    density = stats.norm.pdf(e, scale=np.std(e))
    yield (
        "log_likelihood",
        build_number_key(ols.llf, mistakes.log_likelihood(slr.mle.regression(x, y).log_likelihood)),
        {
            "base 10": np.log10(density).sum(),
            "negative log-likelihood": stats.norm.nnlf((0, np.std(e)), e),
        },
    )
    yield (
        "normal_variance_mle",
        build_number_key(np.var(y), mistakes.normal_variance_mle(y)),
        {"divided by n − 1": pd.Series(y).var(), "σ for σ²": stats.norm.fit(y)[1]},
    )
    yield (
        "regression_variance_mle",
        build_number_key(np.var(e), mistakes.regression_variance_mle(m)),
        {
            "s² for the MLE": ols.scale,
            "divided by n − 1": pd.Series(e).var(),
            "σ for σ²": np.std(e),
            "line ignored": np.var(y),
        },
    )
    log_fit, log10_coefficients = slr.fit(x, np.log(y)), np.polyfit(x, np.log10(y), 1)
    yield (
        "log_model_slope",
        build_number_key(log_fit.slope, mistakes.log_model_slope(log_fit.slope)),
        {"base 10": log10_coefficients[0]},
    )
    yield (
        "log_model_prediction",
        build_number_key(
            np.exp(log_fit.mean_at(8)), mistakes.log_model_prediction(log_fit.mean_at(8))
        ),
        {
            "not transformed back": np.polyval(np.polyfit(x, np.log(y), 1), 8),
            "bases mixed": np.exp(np.polyval(log10_coefficients, 8)),
        },
    )


@pytest.mark.parametrize("seed", range(12))
def test_key_reports_each_catalogued_mistake(seed):
    tested_functions = set()
    for function, key, answers in generate_cases(seed):
        catalogued = [mistake for mistake in key.mistakes if mistake.name != "axes swapped"]
        assert {mistake.name for mistake in catalogued} == set(answers), function
        assert all(mistake.section in SECTIONS for mistake in catalogued)
        # Release rejects data on which a mistake matches the expected answer.
        if not key.find_ambiguity(None):
            tested_functions.add(function)
            for name, answer in answers.items():
                verdict = mark_answer(key, answer)
                assert verdict.credit < 1
                assert name in [mistake.name for mistake in verdict.mistakes], function
    assert len(set(mistakes.__all__) - tested_functions) <= 3


def test_cases_cover_every_catalogue_function():
    assert {function for function, _, _ in generate_cases(0)} == set(mistakes.__all__)
