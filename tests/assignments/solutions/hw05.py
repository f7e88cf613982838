import numpy as np
from scipy import stats


def p_value(fit, x, y, value):
    """A slope of ``value`` in y is a slope of 0 in y − value·x."""
    line = fit(x, y - value * x)
    return stats.f.sf((line.b1 / line.se1) ** 2, 1, len(x) - 2)


def solve(data, fit):
    x, y = data.reference, data.sensor
    line, gap, level = fit(x, y), fit(x, y - x), data.level / 100
    miss = stats.norm(scale=data.sigma * np.linalg.norm(np.linalg.pinv(np.vander(x, 2))[0]))
    rival = np.mean([data.rival_lower, data.rival_upper])
    rival_se = (data.rival_upper - rival) / stats.t.isf(0.025, data.rival_days - 2)
    p = p_value(fit, x, y, 1)
    return {
        "known-sigma": 2 * miss.cdf(-data.margin),
        "slope-se": line.se1,
        "intercept-se": line.se0,
        "pivots": ["(b₁ − β₁) / se(b₁)", "(b₀ − β₀) / se(b₀)"],
        "multiplier": stats.t.interval(level, 8)[1],
        "slope-interval": stats.t.interval(level, 8, line.b1, line.se1),
        "slope-t": gap.b1 / gap.se1,
        "slope-p": p,
        "verdict": "Reject H₀. There is evidence that the true slope is not 1."
        if p < 0.05
        else "Do not reject H₀. The true slope could be 1, or near it.",
        "intercept-p": stats.t.cdf(0, 8, line.b0, line.se0),
        "function": lambda x, y, value: p_value(fit, x, y, value),
        "rival-t": (rival - 1) / rival_se,
        "reading": [
            "On the same data, a two-sided test at the 5% level rejects every slope above U.",
            "On the same data, a 99% interval contains both L and U.",
            "Of many such trials, about 95% give an interval that contains the true slope.",
        ],
        "variance-end": "(n*s*s - 2*s*s)/b",
        "variance-interval": 8 * line.s**2 / stats.chi2.isf([0.025, 0.975], 8),
    }
