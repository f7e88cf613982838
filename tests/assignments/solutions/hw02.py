from statistics import NormalDist

import numpy as np
import pandas as pd
from scipy import optimize


def broken_assumption(census, fit):
    if np.abs(fit(census.index.to_numpy(), census["mean"].to_numpy()).e).max() > 1:
        return "Linearity fails."
    if np.ptp(census.sd) > 1:
        return "Equal variance fails."
    if not census.percent_above_mean.between(46, 54).all():
        return "Normality fails."
    return "The table shows no failure."


def solve(data, fit):
    sigma = data.variance**0.5

    def well(x):
        return NormalDist(data.beta0 + data.beta1 * x, sigma)

    a, b, c = wells = [well(x) for x in data.cropland]
    ax = pd.DataFrame({"x": data.survey_x, "y": data.survey_y}).plot.scatter("x", "y")
    ax.set(xlabel="Per cent under crops", ylabel="mg/l")
    for sigmas in (-2, 0, 2):
        ax.axline((0, data.beta0 + sigmas * sigma), slope=data.beta1)
    shifted = [a + data.offset, a - data.beta0, a - a.mean, (a - a.mean) / sigma]
    valley_line = np.polyfit([20, 70], [data.valley_low, data.valley_high], 1)[::-1]
    valley_sigma = optimize.brentq(
        lambda s: NormalDist(data.valley_low, s).cdf(data.valley_level) - 0.85, 0.1, 50
    )
    return {
        "means": [one.mean for one in wells],
        "errors": [[y - w.mean, w.zscore(y)] for w, y in zip(wells, data.nitrate, strict=True)],
        "plot": ax,
        "random": [
            "The first well's nitrate, Y₁",
            "The first well's error, ε₁",
            "The average nitrate of the wells tested",
        ],
        "laws": [[one.mean, one.variance] for one in shifted],
        "function": lambda x, z, b0, b1, variance: np.polyval([b1, b0], x) + z * variance**0.5,
        "over-limit": 1 - c.cdf(50),
        "usual-range": (b.inv_cdf(0.1), b.inv_cdf(0.9)),
        "most-cropland": optimize.brentq(lambda x: well(x).cdf(50) - 0.95, 0, 100),
        "blend": "sqrt(sigma^2 * (1 - 2*w + 2*w^2))",
        "reversal": (c - b).cdf(0),
        "intercept": "Wells with no cropland are estimated to hold an average of "
        f"{data.hill_b0} mg/L.",
        "valley": [*valley_line, valley_sigma],
        "census": broken_assumption(data.census, fit),
        "substances": [
            name
            for name, (b0, b1, s) in data.substances.iterrows()
            if all(NormalDist(b0 + b1 * x, s).cdf(0) < 0.01 for x in range(101))
        ],
    }
