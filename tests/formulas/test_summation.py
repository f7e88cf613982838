"""Accuracy on ill-conditioned data, compared with exact rational arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest

import slrtools as slr
from slrtools.formulas.summation import BLOCK_SIZE


def compute_square_root(value):
    return Fraction(
        math.isqrt(value.numerator * value.denominator << 200), value.denominator << 100
    )


def compute_exact_fit(x, y):
    x, y, n = [*map(Fraction, x.tolist())], [*map(Fraction, y.tolist())], len(x)
    x_mean, y_mean = sum(x) / n, sum(y) / n
    sxx = sum(a * a for a in x) - n * x_mean**2
    syy = sum(b * b for b in y) - n * y_mean**2
    sxy = sum(a * b for a, b in zip(x, y, strict=True)) - n * x_mean * y_mean
    slope = sxy / sxx
    intercept, s2 = y_mean - slope * x_mean, (syy - slope * sxy) / (n - 2)
    return {
        "sxx": sxx,
        "sxy": sxy,
        "syy": syy,
        "slope": slope,
        "intercept": intercept,
        "s": compute_square_root(s2),
        "slope_se": compute_square_root(s2 / sxx),
        "intercept_se": compute_square_root(s2 * (Fraction(1, n) + x_mean**2 / sxx)),
        "r_squared": slope * sxy / syy,
        "f": slope * sxy / s2,
        "leverage": Fraction(1, n) + (x[0] - x_mean) ** 2 / sxx,
        "fitted": intercept + slope * x[0],
        "residuals": y[0] - intercept - slope * x[0],
    }


def build_unrepresentative_sample(u, e):
    """Put only the points that determine the pilot line on a very steep line."""
    x, y, sampled = u.copy(), 1 + 2 * u + e, slice(None, None, len(u) // 8 + 1)
    x[sampled], y[sampled] = 5 + 1e-7 * u[sampled], u[sampled]
    return x, y


# Each function builds x and y from u, uniform on (0, 10), and e, standard normal.
ILL_CONDITIONED_DATA = {
    "unix seconds": lambda u, e: (1.7e9 + np.arange(len(u)), 5 + 0.01 * np.arange(len(u)) + e),
    "unix fractions": lambda u, e: (1.7e9 + u, 1 + 2 * u + e),
    "unix milliseconds": lambda u, e: (np.round(1.7e12 + 1e4 * u), 1 + 2 * u + e),
    "unix, y proportional": lambda u, e: (1.7e9 + u, 3 + 2 * (1.7e9 + u) + e),
    "unix year, y proportional": lambda u, e: (1.7e9 + 3e6 * u, 3 + 0.3 * (1.7e9 + 3e6 * u) + e),
    "y offset": lambda u, e: (u, 1e9 + 2 * u + e),
    "both offset": lambda u, e: (1.7e9 + u, 1e9 + 2 * u + e),
    "x huge": lambda u, e: (u * 1e150, 1 + 2 * u + e),
    "x tiny": lambda u, e: (u * 1e-150, 1 + 2 * u + e),
    "x huge, y tiny": lambda u, e: (u * 1e150, (1 + 2 * u + e) * 1e-100),
    "x tiny, tight": lambda u, e: (u * 1e-150, 1 + 2 * u + 1e-9 * e),
    "first x outlying": lambda u, e: (np.r_[1e8, u[1:]], 1 + 2 * u + e),
    "noise 1e-1": lambda u, e: (u, 1 + 2 * u + 1e-1 * e),
    "noise 1e-2": lambda u, e: (u, 1 + 2 * u + 1e-2 * e),
    "noise 1e-4": lambda u, e: (u, 1 + 2 * u + 1e-4 * e),
    "noise 1e-5": lambda u, e: (u, 1 + 2 * u + 1e-5 * e),
    "falling, noise 1e-2": lambda u, e: (u, 1 - 2 * u + 1e-2 * e),
    "falling, noise 1e-3": lambda u, e: (u, 1 - 2 * u + 1e-3 * e),
    "falling, two groups": lambda u, e: (
        np.arange(len(u)) % 2,
        1 - np.arange(len(u)) % 2 * 3 + 1e-4 * e,
    ),
    "unrepresentative sample": build_unrepresentative_sample,
    "noise 1e-9": lambda u, e: (u, 1 + 2 * u + 1e-9 * e),
    "noise 1e-13": lambda u, e: (u, 1 + 2 * u + 1e-13 * e),
}


@pytest.mark.parametrize("n", [10, 300, pytest.param(2 * BLOCK_SIZE + 7, marks=pytest.mark.slow)])
@pytest.mark.parametrize("case", ILL_CONDITIONED_DATA)
def test_fit_has_twelve_correct_digits_on_ill_conditioned_data(case, n):
    rng = np.random.default_rng(n)
    x, y = ILL_CONDITIONED_DATA[case](rng.uniform(0, 10, n), rng.standard_normal(n))
    fit = slr.fit(x, y)
    for name, expected in compute_exact_fit(x, y).items():
        actual = Fraction(float(np.ravel(getattr(fit, name))[0]))
        scale = Fraction(fit.s) if name == "residuals" else abs(expected)
        assert float(abs(actual - expected) / scale) < 1e-12, name


def test_normal_mle_is_accurate_with_large_offset():
    estimate = slr.mle.normal(1e9 + np.array([0.25, 0.5, 1.5]))
    assert estimate.sigma2 == pytest.approx(7 / 24, rel=1e-14)


@pytest.mark.parametrize(("scale", "direction"), [(1e200, "large"), (1e-200, "small")])
def test_fit_rejects_sums_of_squares_outside_float_range(scale, direction):
    with pytest.raises(slr.InputError, match=f"squares of x are too {direction}"):
        slr.fit(np.array([1, 2, 4]) * scale, [1, 3, 2])
    with pytest.raises(slr.InputError, match=f"squares of y are too {direction}"):
        slr.fit([1, 3, 2], np.array([1, 2, 4]) * scale)
