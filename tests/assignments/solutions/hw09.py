import numpy as np
import statsmodels.api as sm
from scipy import optimize


def cooks_distances(fit, x, y):
    """From the definition: how far the fitted values move when each point is left out."""
    line = fit(x, y)
    refits = [fit(np.delete(x, i), np.delete(y, i)) for i in range(len(x))]
    moves = [line.b0 - one.b0 + (line.b1 - one.b1) * x for one in refits]
    return np.sum(np.square(moves), axis=1) / (2 * line.s**2)


def reported_residual(data):
    n, h = data.report_n, data.report_leverage

    def cook(t):
        return t**2 * (n - 2) / (n - 3 + t**2) * h / (2 * (1 - h))

    return optimize.brentq(lambda t: cook(t) - data.report_cook, -100, 0)


def solve(data, fit):
    x, y, row = data.cover, data.heat, data.street - 1
    influence = sm.OLS(y, sm.add_constant(x)).fit().get_influence()
    h, t = influence.hat_matrix_diag, influence.resid_studentized_external[row]
    cook = cooks_distances(fit, x, y)[row]
    flags = {
        "It has high leverage.": h[row] > 2 * h.mean(),
        "It is an outlier.": abs(t) > 3,
        "It is influential.": cook > 1,
    }
    future = fit(x - data.future_cover, y)
    return {
        "leverages": h,
        "standardized": influence.resid_studentized_internal[row],
        "studentized": t,
        "cook": cook,
        "flags": [flag for flag, met in flags.items() if met],
        "without": fit(np.delete(x, row), np.delete(y, row)).b1,
        "correlation": -np.sqrt(fit(np.delete(x, row), np.delete(y, row)).r2),
        "deleted": "e + e*h/(1 - h)",
        # The five values of 1 − h add up to the residuals' three degrees of freedom.
        "parks": data.park_sigma * np.sqrt(3 - np.sum(1 - data.park_leverages)),
        "report": reported_residual(data),
        "function": lambda x, y: cooks_distances(fit, x, y),
        "plans": [f"A cover of {p}%" for p in data.plans if p != np.clip(p, x.min(), x.max())],
        "beyond": "Error in the estimated slope, if the true relation stays straight",
        "hills": np.dot([1, -data.height_slope], [data.survey_slope, data.height_effect]),
        "design": "Yes, because chance alone decided which streets have more cover."
        if "lots to decide how many" in data.study
        else "No, because other things may have decided which have more cover.",
        "forecast": np.linalg.norm([future.s, future.se0, future.b1 * data.tau]),
    }
