import tracemalloc

import numpy as np
import pytest
from scipy import stats

import slrtools as slr

X = np.array([1, 2, 2, 3, 5, 8, 9, 14.0])
MODEL = slr.Model(intercept=1, slope=2, sigma=3)
VIOLATING_ERRORS = ["curved", "correlated", "skewed", "heavy-tailed", "unequal-variance"]
REPETITION_COUNT = 40_000


@pytest.fixture(scope="module")
def fits():
    return slr.simulate(X, 1, 2, 3, REPETITION_COUNT, level=0.9, x0=12)


@pytest.mark.parametrize("errors", ["normal", *VIOLATING_ERRORS])
def test_simulate_rows_match_linregress_on_same_samples(errors):
    rng = np.random.default_rng(5)
    for row in slr.simulate(X, 1, 2, 3, repetitions=3, seed=5, errors=errors).itertuples():
        line = stats.linregress(X, MODEL.sample(X, rng, errors))
        assert (row.intercept, row.slope) == pytest.approx((line.intercept, line.slope))
        assert (row.intercept_se, row.slope_se) == pytest.approx(
            (line.intercept_stderr, line.stderr)
        )
        assert (row.slope_p, row.r_squared) == pytest.approx((line.pvalue, line.rvalue**2))


@pytest.mark.parametrize("target", ["intercept", "slope", "sigma2", "mean", "prediction"])
def test_interval_coverage_matches_level(fits, target):
    four_standard_errors = 4 * (0.9 * 0.1 / REPETITION_COUNT) ** 0.5
    assert fits[f"{target}_covered"].mean() == pytest.approx(0.9, abs=four_standard_errors)


def test_estimates_follow_their_sampling_distributions(fits):
    cases = [
        (fits[name], MODEL.sampling_distribution(name, X)) for name in ("intercept", "slope", "s2")
    ]
    cases += [
        (fits.intercept_t, stats.t(6)),
        (fits.slope_t, stats.t(6)),
        (fits.sigma2_mle * 8 / 9, stats.chi2(6)),
        (fits.fitted, MODEL.fitted_distribution(X, 12)),
        (fits.new_y - fits.fitted, MODEL.prediction_error_distribution(X, 12)),
    ]
    for values, distribution in cases:
        assert stats.kstest(values, distribution.cdf).pvalue > 0.001
    assert np.cov(fits.intercept, fits.slope) == pytest.approx(MODEL.covariance(X), rel=0.04)


def test_named_error_distributions_have_documented_properties():
    x = np.linspace(0, 1, 100_000)
    errors = {name: slr.Model(0, 0, 1).sample(x, seed=0, errors=name) for name in VIOLATING_ERRORS}
    for name in "correlated", "skewed", "unequal-variance":
        assert (errors[name].mean(), errors[name].var()) == pytest.approx((0, 1), abs=0.05)
    assert np.corrcoef(errors["correlated"][1:], errors["correlated"][:-1])[0, 1] == pytest.approx(
        0.8, 0.01
    )
    assert stats.skew(errors["skewed"]) == pytest.approx(2, 0.1)
    assert stats.kstest(errors["heavy-tailed"] * 3**0.5, stats.t(3).cdf).pvalue > 0.001
    assert errors["unequal-variance"][-1000:].std() > 10 * errors["unequal-variance"][:1000].std()
    assert np.polyfit(x, errors["curved"], 2)[0] == pytest.approx(12, 0.02)


@pytest.mark.parametrize("errors", ["correlated", "unequal-variance"])
def test_violated_assumption_keeps_slope_unbiased_and_reduces_coverage(errors):
    fits = slr.simulate(range(40), 1, 2, 3, errors=errors)
    assert fits.slope.mean() == pytest.approx(2, abs=0.005)
    assert fits.slope_covered.mean() < 0.92


def test_simulate_calls_custom_error_function_and_checks_shape():
    fits = slr.simulate(X, 1, 2, 3, 4, errors=lambda rng, x, shape: np.broadcast_to(x, shape))
    assert list(fits.slope) == pytest.approx([5] * 4)
    with pytest.raises(slr.InputError, match="errors gave shape"):
        slr.simulate(X, 1, 2, 3, errors=lambda rng, x, shape: x)


def test_simulate_gives_perfect_fits_for_zero_sigma():
    fits = slr.simulate(X, 1, 2, 0, repetitions=2)
    assert (list(fits.slope), list(fits.s), list(fits.r_squared)) == ([2, 2], [0, 0], [1, 1])


def test_simulate_peak_memory_excludes_samples():
    slr.simulate(X, 1, 2, 3, repetitions=1)  # so that imports are not counted
    tracemalloc.start()
    slr.simulate(np.arange(5_000), 1, 2, 3, repetitions=2_000)  # 80 MB of samples
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5e6


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"x": [1, 1, 1]}, "Every x is 1"),
        ({"sigma": -1}, "0 or more"),
        ({"repetitions": 0}, "at least 1"),
        ({"repetitions": 10**9}, "at most 5,000,000"),
        ({"errors": "cauchy"}, "use 'normal' or"),
    ],
)
def test_simulate_rejects_invalid_arguments(overrides, message):
    with pytest.raises(slr.InputError, match=message):
        slr.simulate(**{"x": X, "intercept": 1, "slope": 2, "sigma": 3} | overrides)


def test_simulate_is_accurate_for_custom_errors_with_large_mean():
    baseline = slr.simulate(X, 1, 2, 1, 5)
    shifted = slr.simulate(X, 1, 2, 1, 5, errors=lambda rng, x, shape: 1e9 + rng.normal(size=shape))
    assert list(shifted.s) == pytest.approx(list(baseline.s), rel=1e-5)
    assert list(shifted.intercept - 1e9) == pytest.approx(list(baseline.intercept), abs=1e-5)
