"""The sums behind a fit, computed quickly and without losing digits.

This module is about floating-point arithmetic, not statistics: nothing in the course depends on
reading it. It takes three precautions.

1. Values are shifted by a sample median (the pivot), so a large offset, such as a Unix time,
   causes no cancellation.
2. Long columns are read in blocks that fit in the processor's cache.
3. Two formulas subtract numbers that may be nearly equal: SSres = Syy − b1 Sxy and b0 = ȳ − b1 x̄.
   For a tight fit, a pilot line is therefore subtracted from y before summation. If that is not
   enough, the residuals are computed in compensated arithmetic, and a fit to them refines the
   result.
"""

import math
import sys
from typing import NamedTuple

import numpy as np

from slrtools.formulas import anova, least_squares
from slrtools.formulas.arithmetic import Array, Numbers

BLOCK_SIZE = 10_000  # above this length, OpenBLAS starts threads for each dot product
# A difference this much smaller than its terms has lost three of its sixteen digits.
CANCELLATION_RATIO = 1e-3
# Rounding errors in the residuals average out: s has twelve digits while SSres/Syy ≥ this / n.
MIN_RESIDUAL_RATIO = 2.5e-7
# Points are nearly collinear if every residual is less than this fraction of the rise of the line.
COLLINEARITY_TOLERANCE = 0.05
# Outside this range a sum of squares has overflowed or begun to lose digits.
MIN_SUM_OF_SQUARES, MAX_SUM_OF_SQUARES = 1e-307, sys.float_info.max
EPSILON = sys.float_info.epsilon

_ONES = np.ones(BLOCK_SIZE)


class Mean(NamedTuple):
    """A mean stored as pivot + offset, which together hold more digits than one float."""

    pivot: float
    offset: float = 0.0

    @property
    def value(self) -> float:
        return self.pivot + self.offset

    def compute_deviations(self, values: Numbers) -> Numbers:
        return (values - self.pivot) - self.offset


class Sums(NamedTuple):
    """The sufficient statistics of a fit, and its coefficients."""

    n: int
    x_mean: Mean
    y_mean: Mean
    sxx: float
    sxy: float
    syy: float
    intercept: float
    slope: float
    ss_residual: float


@np.errstate(all="ignore")
def compute_mean_and_squares(values: Array) -> tuple[Mean, float]:
    """Compute the mean of `values` and their sum of squared deviations."""
    sums = _compute_centred_sums(values, values)
    return sums.x_mean, sums.sxx


@np.errstate(all="ignore")
def compute_sums(x: Array, y: Array) -> Sums:
    """Compute the sums of a fit. Invalid data raises nothing, and gives a zero, inf or nan sum."""
    x_pivot, y_pivot, pilot_slope = _estimate_pilot_line(_sample_values(x), _sample_values(y))
    initial, sum_vv = _compute_shifted_sums(x, y, x_pivot, y_pivot, pilot_slope)
    if pilot_slope and not sum_vv < initial.syy:
        # The sample was unrepresentative: a horizontal line fits better than the pilot line.
        initial, sum_vv = _compute_shifted_sums(x, y, x_pivot, _compute_median(_sample_values(y)))
    return _refine_sums(x, y, initial) if _has_lost_digits(initial, sum_vv) else initial


def compute_rounding_scale(sums: Sums) -> float:
    """Bound the residual standard error that rounding y to floats could cause."""
    return 4 * EPSILON * math.hypot(math.sqrt(sums.n) * sums.y_mean.value, math.sqrt(sums.syy))


@np.errstate(all="ignore")
def compute_residuals(x: Array, y: Array, sums: Sums) -> Array:
    """Compute y − ŷ, without the error from rounding b0 and b1 to floats."""
    if sums.ss_residual == 0:
        return np.zeros(sums.n)
    residuals = _compute_compensated_residuals(x, y, sums)
    correction = _compute_centred_sums(x, residuals)
    trend = correction.slope * sums.x_mean.compute_deviations(x)
    return np.asarray(correction.y_mean.compute_deviations(residuals) - trend)


def _has_lost_digits(sums: Sums, sum_vv: float) -> bool:
    """Check for cancellation. `sum_vv` is the sum from which SSres was found by subtraction."""
    n, x_mean, y_mean, sxx, _, syy, intercept, _, ss_residual = sums
    if ss_residual < CANCELLATION_RATIO * sum_vv or ss_residual < MIN_RESIDUAL_RATIO / n * syy:
        return True
    if abs(intercept) > abs(y_mean.pivot) / 50:
        return False
    # b0 is small relative to ȳ. Unless x is far from 0, it is still as accurate as y itself,
    # and further digits are worth another pass only if n is small.
    is_far_from_zero = abs(x_mean.pivot) > 10 * math.sqrt(sxx / n)
    return is_far_from_zero or (
        n <= BLOCK_SIZE and abs(intercept) < CANCELLATION_RATIO * abs(y_mean.pivot)
    )


def _refine_sums(x: Array, y: Array, initial: Sums) -> Sums:
    """Apply one step of iterative refinement to `initial`."""
    correction = _compute_centred_sums(x, _compute_compensated_residuals(x, y, initial))
    # Residuals no larger than the rounding of y itself are those of a perfect fit.
    y_rounding = EPSILON * initial.y_mean.value
    ss_rounding = min(initial.n * y_rounding * y_rounding, EPSILON * initial.syy)
    is_perfect = correction.ss_residual <= ss_rounding + EPSILON**2 * initial.syy
    return initial._replace(
        intercept=initial.intercept + correction.intercept,
        slope=initial.slope + correction.slope,
        ss_residual=0.0 if is_perfect else correction.ss_residual,
    )


def _sample_values(values: Array) -> list[float]:
    """Return at most 8 evenly spaced elements of `values`."""
    sample: list[float] = values[:: len(values) // 8 + 1].tolist()
    return sample


def _compute_median(sample: list[float]) -> float:
    """Return the upper median. It is an element, so a constant column shifts to exactly zero."""
    return sorted(sample)[len(sample) // 2]


def _estimate_pilot_line(x: list[float], y: list[float]) -> tuple[float, float, float]:
    """Return the pivots of a sample and its slope, which is 0 unless it is nearly collinear."""
    sorted_x = sorted(x)
    left, x_pivot, right = sorted_x[0], sorted_x[len(x) // 2], sorted_x[-1]
    y_pivot = y[x.index(x_pivot)]
    rise, run = y[x.index(right)] - y[x.index(left)], right - left
    tolerance = COLLINEARITY_TOLERANCE * abs(rise) * run
    for i, x_value in enumerate(x):
        if not abs((y[i] - y_pivot) * run - (x_value - x_pivot) * rise) < tolerance:
            return x_pivot, _compute_median(y), 0.0
    return x_pivot, y_pivot, rise / run


def _compute_centred_sums(x: Array, y: Array) -> Sums:
    x_pivot, y_pivot = _compute_median(_sample_values(x)), _compute_median(_sample_values(y))
    return _compute_shifted_sums(x, y, x_pivot, y_pivot)[0]


def _compute_shifted_sums(
    x: Array, y: Array, x_pivot: float, y_pivot: float, pilot_slope: float = 0.0
) -> tuple[Sums, float]:
    """Compute the fit's sums, and Σv², from u = x − x_pivot and v = y − y_pivot − pilot_slope u."""
    n = len(x)
    if n <= BLOCK_SIZE:
        sum_u, sum_v, sum_uu, sum_uv, sum_vv = _compute_block_sums(
            x - x_pivot, y - y_pivot, pilot_slope
        )
    else:
        block_sums = [
            _compute_block_sums(x[block] - x_pivot, y[block] - y_pivot, pilot_slope)
            for block in _list_blocks(n)
        ]
        sum_u, sum_v, sum_uu, sum_uv, sum_vv = np.array(block_sums, order="F").sum(axis=0).tolist()

    u_mean, v_mean = sum_u / n, sum_v / n
    sxx, sxv, svv = sum_uu - sum_u * u_mean, sum_uv - sum_u * v_mean, sum_vv - sum_v * v_mean
    sxy, syy = sxv + pilot_slope * sxx, svv + pilot_slope * (2 * sxv + pilot_slope * sxx)
    x_mean, y_mean = Mean(x_pivot, u_mean), Mean(y_pivot, v_mean + pilot_slope * u_mean)
    v_slope = least_squares.slope(sxv, sxx) if sxx else math.nan
    slope, ss_residual = pilot_slope + v_slope, anova.ss_residual(svv, v_slope, sxv)
    intercept = least_squares.intercept(x_mean.value, y_mean.value, slope)
    return Sums(n, x_mean, y_mean, sxx, sxy, syy, intercept, slope, ss_residual), sum_vv


def _list_blocks(n: int) -> list[slice]:
    return [slice(start, start + BLOCK_SIZE) for start in range(0, n, BLOCK_SIZE)]


def _compute_block_sums(
    u: Array, v: Array, pilot_slope: float
) -> tuple[float, float, float, float, float]:
    if pilot_slope:
        v -= pilot_slope * u
    ones = _ONES[: len(u)]  # a dot product is several times faster than sum()
    return float(u.dot(ones)), float(v.dot(ones)), float(u.dot(u)), float(u.dot(v)), float(v.dot(v))


def _compute_compensated_residuals(x: Array, y: Array, sums: Sums) -> Array:
    """Compute y − b0 − b1 x in doubled precision (Dekker's product and Knuth's sum)."""
    slope_high, slope_low = _split_significand(sums.slope)
    residuals = np.empty(len(x))
    for block in _list_blocks(len(x)):
        high, low = _split_significand(x[block])
        product = sums.slope * x[block]
        product_error = (slope_high * high - product) + slope_high * low + slope_low * high
        product_error += slope_low * low
        difference = y[block] - product
        subtracted = y[block] - difference
        difference_error = (y[block] - (difference + subtracted)) + (subtracted - product)
        residuals[block] = (difference - sums.intercept) + (difference_error - product_error)
    return residuals


def _split_significand(values: Numbers) -> tuple[Numbers, Numbers]:
    """Split `values` into two parts of 26 bits each, so that products of parts are exact."""
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high
