import matplotlib.pyplot as plt
import numpy as np
from scipy import optimize, stats


def at(fit, x, y, x0):
    """With x measured from x0, the intercept is the estimated mean there."""
    return fit(x - x0, y)


def predict(fit, x, y, x0, level):
    line = at(fit, x, y, x0)
    return stats.t.interval(level, len(x) - 2, line.b0, np.hypot(line.s, line.se0))


def kerb_s(data):
    h0 = 1 / ((np.ptp(data.kerb_batch) / np.ptp(data.kerb_mean)) ** 2 - 1)
    return np.ptp(data.kerb_mean) / np.ptp(stats.t.interval(0.95, data.kerb_n - 2)) / np.sqrt(h0)


def solve(data, fit):
    x, y = data.cement, data.strength
    line, centre = at(fit, x, y, data.recipe), at(fit, x, y, x.mean())
    mean = stats.t.interval(0.95, 8, line.b0, line.se0)
    batch = predict(fit, x, y, data.recipe, 0.95)
    h0 = (line.se0 / line.s) ** 2
    grid = np.linspace(x.min(), x.max())
    margin = stats.t.isf(0.025, 8) * np.sqrt(
        centre.s**2 + centre.se0**2 + (centre.se1 * (grid - x.mean())) ** 2
    )
    fitted = centre.b0 + centre.b1 * (grid - x.mean())
    ax = plt.figure().add_subplot(xlabel="kg/m³", ylabel="MPa")
    ax.plot(x, y, "o")
    ax.plot(grid, fitted)
    ax.fill_between(grid, fitted - margin, fitted + margin)
    promises = [
        "Both the mean strength and tomorrow's batch",
        "The mean strength, but not tomorrow's batch",
        "Neither the mean strength nor tomorrow's batch",
    ]
    return {
        "estimate": line.b0,
        "leverage": h0,
        "mean-se": line.se0,
        "mean-interval": mean,
        "batch-se": np.hypot(line.s, line.se0),
        "batch-interval": batch,
        "promise": promises[np.searchsorted([batch[0], mean[0]], data.specified)],
        "which-interval": [
            "How strong will the batch for Monday's bridge deck be, at 380 kg/m³?",
            "How strong was last week's batch at 340 kg/m³, whose sample was lost?",
        ],
        "miss-chance": stats.norm.sf(data.tolerance, scale=data.sigma * np.hypot(1, h0**0.5)),
        "several": "sigma^2/k + h0*sigma^2",
        "function": lambda *given: predict(fit, *given),
        "plot": ax,
        "wider": optimize.brentq(
            lambda x0: at(fit, x, y, x0).se0 - data.ratio * centre.se0, x.mean(), 1000, xtol=1e-3
        ),
        "more-trials": "For the mean: 0. For one batch: about 3.92σ.",
        "kerbs": kerb_s(data),
    }
