"""Three least-squares implementations that a student might use. None calls slrtools."""

from types import SimpleNamespace

import numpy as np
import statsmodels.api as sm
from scipy import stats


def fit_with_formulas(x, y):
    n, dx = len(x), x - x.mean()
    sxx = np.sum(dx**2)
    b1 = np.sum(dx * y) / sxx
    b0 = y.mean() - b1 * x.mean()
    e = y - b0 - b1 * x
    s = np.sqrt(np.sum(e**2) / (n - 2))
    se0, se1 = s * np.sqrt(1 / n + x.mean() ** 2 / sxx), s / np.sqrt(sxx)
    r2 = 1 - np.sum(e**2) / np.sum((y - y.mean()) ** 2)
    return SimpleNamespace(b0=b0, b1=b1, se0=se0, se1=se1, e=e, s=s, r2=r2)


def fit_with_scipy(x, y):
    fit = stats.linregress(x, y)
    return SimpleNamespace(
        b0=fit.intercept,
        b1=fit.slope,
        se0=fit.intercept_stderr,
        se1=fit.stderr,
        e=y - np.polyval([fit.slope, fit.intercept], x),
        s=fit.stderr * np.std(x) * np.sqrt(len(x)),
        r2=fit.rvalue**2,
    )


def fit_with_statsmodels(x, y):
    fit = sm.OLS(y, sm.add_constant(x)).fit()
    (b0, b1), (se0, se1) = fit.params, fit.bse
    s = np.sqrt(fit.scale)
    return SimpleNamespace(b0=b0, b1=b1, se0=se0, se1=se1, e=fit.resid, s=s, r2=fit.rsquared)


FITTERS = [fit_with_formulas, fit_with_scipy, fit_with_statsmodels]
