from itertools import count

import numpy as np
from scipy.linalg import null_space


def design(x):
    return np.column_stack([np.ones(len(x)), x])


def covariance(x, sigma):
    return sigma**2 * np.linalg.inv(design(x).T @ design(x))


def solve(data, fit):
    x, y = data.floors, data.seconds
    line, slipped = fit(x, y), fit(x, y + data.slip * np.eye(8)[7])
    intercept_weights, slope_weights = np.linalg.pinv(design(x))
    moments = covariance(x, data.sigma)
    halves = np.repeat([-1, 1], 4)
    # Residuals can lie only in the space at right angles to the columns of the design.
    possible = null_space(design(data.goods_floors).T)
    return {
        "slope-weights": slope_weights,
        "intercept-weights": intercept_weights,
        "slip": [slipped.b1 - line.b1, line.e[0] - slipped.e[0]],
        "caretaker": "(beta0 + beta1*xbar)/xbar",
        "unbiased": [
            rule
            for rule, weights in zip(data.rules, data.rule_weights, strict=True)
            if all(np.isclose(weights @ (b0 + b1 * x), b1) for b0, b1 in [(10, 2), (3, 5)])
        ],
        "slope-variance": moments[1, 1],
        "intercept-moments": moments[0],
        "rounds": next(
            k for k in count(1) if covariance(np.tile(x, k), data.sigma)[1, 1] <= data.target**2
        ),
        "rival": 8 * data.sigma**2 / (halves @ x) ** 2,
        "consultant": "It is biased, at least for some values of β₀ and β₁.",
        "metres": [data.old_b0, *np.divide([data.old_b1, data.old_sd], data.storey)],
        "identities": ["Σ ŷᵢeᵢ = 0", "Σ ŷᵢ = Σ yᵢ", "Σ cᵢxᵢ = 1", "Σ cᵢ² = 1/Sxx"],
        "smudged": possible[3:] @ np.linalg.solve(possible[:3], data.goods_residuals),
        "s2": line.s**2,
        "steadier": fit(x, y - (1 - data.kept / 100) * line.e).s ** 2,
        "function": lambda x, y: fit(x, y).s,
    }
