from statistics import NormalDist

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, stats
from statsmodels.stats.stattools import durbin_watson


def parabola(x, y):
    return sm.OLS(y, np.vander(stats.zscore(x), 3)).fit()


def bend(x, y):
    curve = parabola(x, y)
    return np.sign(curve.params[0]) if curve.pvalues[0] < 0.01 else 0


def fan(x, y):
    trend = stats.pearsonr(x, np.abs(parabola(x, y).resid))
    return np.sign(trend.statistic) if trend.pvalue < 0.005 else 0


def finding(fit, x, y):
    e = fit(x, y).e
    failures = {
        "Linearity fails.": bend(x, y),
        "Independence fails.": durbin_watson(e) < 1,
        "Equal variance fails.": fan(x, y),
        "Normality fails.": stats.shapiro(e).pvalue < 0.001,
    }
    return next(
        (one for one, found in failures.items() if found), "None of the four clearly fails."
    )


def standardize(fit, x, y):
    line, design = fit(x, y), np.vander(x, 2)
    return line.e / line.s / np.sqrt(1 - np.diag(design @ np.linalg.pinv(design)))


def true_sketch(fit, data):
    line = fit(data.sun, data.chlorine_left)
    by_fitted = line.e[np.argsort(line.b1 * data.sun)]
    return f"Plot {np.argmax(data.sketches @ by_fitted) + 1}"


def solve(data, fit):
    x, y = data.swimmers, data.chlorine
    e = fit(x, y).e
    frame = pd.DataFrame({"day": range(1, 15), "fitted": y - e, "residual": e})
    by_fitted, by_day = (frame.plot.scatter(across, "residual") for across in ("fitted", "day"))
    by_fitted.axhline(0)
    by_day.hlines(0, 1, 14)
    decay = fit(data.hours, np.log2(data.bucket))
    return {
        "fitted": frame.fitted,
        "residuals": frame.residual,
        "residual-plot": by_fitted,
        "order-plot": by_day,
        "bend": {
            1: "It bends like a bowl: high at both ends, and low in the middle.",
            -1: "It bends like an arch: low at both ends, and high in the middle.",
            0: "It has no clear bend, so nothing here tells against a straight line.",
        }[bend(x, y)],
        "fan": {
            1: "It clearly grows from left to right, which tells against equal variance.",
            -1: "It clearly shrinks from left to right, which tells against equal variance.",
            0: "It shows no clear change, so nothing here tells against equal variance.",
        }[fan(x, y)],
        "standardized": standardize(fit, x, y)[data.day - 1],
        "gala": optimize.brentq(
            lambda h: data.gala_standardized * data.gala_s * np.sqrt(1 - h) - data.gala_residual,
            0,
            1,
        ),
        "function": lambda x, y: standardize(fit, x, y),
        "other-estimates": [
            "If only his intercept differs, every residual moves by the same amount.",
            "If only his slope differs, the plot of residuals is tilted.",
            "If only his σ differs, every standardized residual changes by the same factor.",
        ],
        "sketch": true_sketch(fit, data),
        "north": finding(fit, data.crowds, data.north),
        "south": finding(fit, data.crowds, data.south),
        "quantile": NormalDist().inv_cdf((2 * data.rank - 1) / 160),
        "bucket": decay.b1 * np.log(2),
        "concentration": 2 ** (decay.b0 + decay.b1 * data.wait),
    }
