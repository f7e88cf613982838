import numpy as np
import pandas as pd
from scipy import stats


def pear_table(data):
    df = np.array([1, data.pear_n - 2])
    # The two sums add up to the total, and their mean squares are in the ratio F.
    ss = np.linalg.solve([[1, 1], [1, -data.pear_f / df[1]]], [data.pear_total, 0])
    return pd.DataFrame({"df": df, "ss": ss, "ms": ss / df}, index=["regression", "residual"])


def solve(data, fit):
    x, y = data.hives, data.crop
    line, row = fit(x, y), data.orchard - 1
    total, p = 10 * np.var(y), stats.pearsonr(x, y).pvalue
    r = -np.sqrt(data.cherry_percent / 100)
    return {
        "split": [y[row] - y.mean(), line.b1 * (x[row] - x.mean()), line.e[row]],
        "total": total,
        "regression": line.r2 * total,
        "residual": line.e @ line.e,
        "cross-term": "The residuals obey both Σ eᵢ = 0 and Σ xᵢeᵢ = 0.",
        "shortcut": "Syy*(1 - Sxy^2/(Sxx*Syy))",
        "f": (line.b1 / line.se1) ** 2,
        "p": p,
        "verdict": "Reject H₀. There is evidence that mean yield varies with the hives."
        if p < data.alpha
        else "Do not reject H₀. The evidence for a slope is too weak at this level.",
        "pears": pear_table(data),
        "r-squared": line.r2,
        "adjusted": 1 - line.s**2 / np.var(y, ddof=1),
        "kilograms": ["The F statistic", "The adjusted R²", "The residual degrees of freedom"],
        "cherries": r / np.sqrt((1 - r**2) / (data.cherry_n - 2)),
        # With no true slope, R² has a beta distribution.
        "function": lambda n, alpha: stats.beta.isf(alpha, 1 / 2, (n - 2) / 2),
    }
