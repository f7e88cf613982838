"""Time slrtools against SciPy, NumPy and statsmodels, side by side in one run.

    python benchmarks/library.py [--quick] [--cpu]

Each figure is the best time of several rounds, in which the implementations alternate. The last
column is the fastest peer's time over ours. Worked tables and most plots have no peer, so a last
table gives only their times, to show how they grow with n.
"""

import argparse
import io
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import linregress

import slrtools as slr

Call = Callable[[], object]
Comparison = tuple[str, Call, Mapping[str, Call]]

MIN_ROUND_SECONDS = 0.02  # seconds
# Slow calls get fewer rounds, so that a comparison takes about this long at most.
MAX_COMPARISON_SECONDS = 2.0  # seconds
# For accuracy, a tight fit needs extra arithmetic and a nearly perfect one an extra pass.
NOISE_SCALES = {"ordinary": 1.0, "tight": 0.01, "nearly perfect": 1e-9}


def generate_data(n: int, noise: float = 1.0) -> tuple[Any, Any]:
    rng = np.random.default_rng(n)
    x = rng.uniform(0, 10, n)
    return x, 1 + 2 * x + noise * rng.standard_normal(n)


def fit_with_slrtools(x: Any, y: Any) -> object:
    fit = slr.fit(x, y)
    return fit.slope, fit.intercept, fit.slope_se, fit.intercept_se


def fit_with_polyfit(x: Any, y: Any) -> object:
    coefficients, covariance = np.polyfit(x, y, 1, cov=True)
    return coefficients, np.sqrt(covariance.diagonal())


def build_fit_comparison(name: str, x: Any, y: Any) -> Comparison:
    peers: dict[str, Call] = {
        "linregress": partial(linregress, x, y),
        "polyfit": partial(fit_with_polyfit, x, y),
    }
    return name, partial(fit_with_slrtools, x, y), peers


def build_fit_comparisons(sizes: list[int]) -> Iterator[Comparison]:
    for kind, noise in NOISE_SCALES.items():
        for n in sizes:
            yield build_fit_comparison(f"{kind} fit, n = {n:,}", *generate_data(n, noise))
    for n in sizes:
        x = np.arange(n)
        yield build_fit_comparison(
            f"fit on 0, 1, 2, …, n = {n:,}", x, 1 + 2 * x + generate_data(n)[0]
        )
    for n in 10, 10_000:
        x, y = generate_data(n)
        yield build_fit_comparison(f"fit of lists, n = {n:,}", x.tolist(), y.tolist())
        yield build_fit_comparison(f"fit of Series, n = {n:,}", pd.Series(x), pd.Series(y))


def simulate_with_linregress(x: Any, repetitions: int) -> object:
    y = 1 + 2 * x + np.random.default_rng(0).standard_normal((repetitions, len(x)))
    return linregress(x, y, axis=1)


def draw_errors(n: int, repetitions: int) -> None:
    rng, batch = np.random.default_rng(0), np.empty((100, n))
    for _ in range(repetitions // 100):
        rng.standard_normal(out=batch)


def build_simulation_comparisons(sizes: list[int]) -> Iterator[Comparison]:
    for n in sizes:
        x, _ = generate_data(n)
        peers = {"linregress": partial(simulate_with_linregress, x, 10_000)}
        yield f"10,000 simulated fits, n = {n:,}", partial(slr.simulate, x, 1, 2, 1), peers
        # Both sides must draw every error, so this ratio is an upper bound on the previous one.
        yield f"drawing their errors alone, n = {n:,}", partial(draw_errors, n, 10_000), peers


def build_table_comparisons(n: int) -> Iterator[Comparison]:
    """Time each table from a DataFrame, including the fit, since both libraries cache results."""
    x, y = generate_data(n)
    data, x0 = pd.DataFrame({"x": x, "y": y}), np.linspace(0, 10, 100)

    def fit_slrtools() -> slr.Fit:
        return slr.fit("y ~ x", data=data)

    def fit_statsmodels() -> Any:
        return sm.OLS(data["y"], sm.add_constant(data["x"])).fit()

    def tabulate_peer_coefficients() -> object:
        result = fit_statsmodels()
        return pd.concat(
            [result.params, result.bse, result.tvalues, result.pvalues, result.conf_int()], axis=1
        )

    def tabulate_peer_observations() -> object:
        # Without studentized residuals, for which statsmodels refits n times.
        result = fit_statsmodels()
        influence = result.get_influence()
        columns = (
            result.fittedvalues,
            result.resid,
            influence.hat_matrix_diag,
            influence.resid_studentized,
            influence.cooks_distance[0],
        )
        return pd.DataFrame(dict(enumerate(columns)))

    comparisons: dict[str, tuple[Call, Call]] = {
        "coefficients": (lambda: fit_slrtools().coefficients(), tabulate_peer_coefficients),
        "anova": (
            lambda: fit_slrtools().anova(),
            lambda: sm.stats.anova_lm(smf.ols("y ~ x", data).fit()),
        ),
        "predict": (
            lambda: fit_slrtools().predict(x0, "prediction"),
            lambda: fit_statsmodels().get_prediction(sm.add_constant(x0)).summary_frame(),
        ),
        "observations": (lambda: fit_slrtools().observations(), tabulate_peer_observations),
        "summary": (
            lambda: str(fit_slrtools().summary()),
            lambda: str(fit_statsmodels().summary()),
        ),
    }
    for name, (subject, peer) in comparisons.items():
        yield f"{name}, n = {n:,}", subject, {"statsmodels": peer}


def include_rendering(draw: Call) -> Call:
    """Wrap `draw` so that the time includes rendering to PNG, as in a notebook."""

    def call() -> None:
        draw()
        plt.savefig(io.BytesIO(), format="png", dpi=100, bbox_inches="tight")
        plt.close("all")

    return call


def build_plot_comparisons(n: int) -> Iterator[Comparison]:
    x, y = generate_data(n)

    def fit_statsmodels() -> Any:
        return sm.OLS(y, sm.add_constant(x)).fit()

    comparisons: dict[str, tuple[Call, Call]] = {
        "bands": (
            lambda: slr.plots.bands(slr.fit(x, y)),
            lambda: sm.graphics.plot_fit(fit_statsmodels(), 1),
        ),
        "normal Q–Q": (
            lambda: slr.plots.normal_qq(slr.fit(x, y)),
            lambda: sm.qqplot(fit_statsmodels().resid, line="q"),
        ),
        "four diagnostics": (
            lambda: slr.plots.diagnostics(slr.fit(x, y)),
            lambda: sm.graphics.plot_regress_exog(fit_statsmodels(), 1),
        ),
    }
    for name, (subject, peer) in comparisons.items():
        yield (
            f"plot of {name}, n = {n:,}",
            include_rendering(subject),
            {"statsmodels": include_rendering(peer)},
        )


def build_scaling_cases(n: int) -> dict[str, Call]:
    """Build the cases that have no peer, each from data to rendered Markdown or PNG."""
    fit = partial(slr.fit, *generate_data(n))
    return {
        "worked_table": lambda: fit().worked_table().to_markdown(),
        "worked_residuals": lambda: fit().worked_residuals().to_markdown(),
        "worked_anova": lambda: fit().worked_anova().to_markdown(),
        "worked_test": lambda: fit().worked_test().to_markdown(),
        "worked_prediction": lambda: fit().worked_prediction(5).to_markdown(),
        "plot of fitted_line": include_rendering(lambda: slr.plots.fitted_line(fit())),
        "plot of residuals": include_rendering(lambda: slr.plots.residuals(fit())),
        "plot of influence": include_rendering(lambda: slr.plots.influence(fit())),
    }


def build_import_comparisons() -> Iterator[Comparison]:
    def build_process_call(program: str) -> Call:
        return partial(subprocess.run, [sys.executable, "-c", program], check=True)

    data = "([1, 2, 3], [1, 3, 2])"
    yield (
        "import",
        build_process_call("import slrtools"),
        {"scipy.stats": build_process_call("import scipy.stats")},
    )
    yield (
        "import and first fit",
        build_process_call(f"import slrtools; slrtools.fit{data}.slope_se"),
        {"scipy.stats": build_process_call(f"import scipy.stats; scipy.stats.linregress{data}")},
    )


class BenchmarkTimer(NamedTuple):
    round_count: int
    clock: Callable[[], float]

    def measure_best_times(self, calls: list[Call]) -> list[float]:
        timers = [timeit.Timer(call, timer=self.clock) for call in calls]
        warmup_times = [timer.timeit(1) for timer in timers]  # may include imports
        round_count = max(2, min(self.round_count, int(MAX_COMPARISON_SECONDS / sum(warmup_times))))
        repeat_counts = [
            1
            if warmup_time > 10 * MIN_ROUND_SECONDS
            else int(MIN_ROUND_SECONDS / timer.timeit(1)) + 1
            for timer, warmup_time in zip(timers, warmup_times, strict=True)
        ]
        times = [
            [
                timer.timeit(repeat_count) / repeat_count
                for timer, repeat_count in zip(timers, repeat_counts, strict=True)
            ]
            for _ in range(round_count)
        ]
        return [min(column) for column in zip(*times, strict=True)]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def format_milliseconds(seconds: float) -> str:
    return f"{1e3 * seconds:,.3f}"


def print_comparisons(comparisons: Iterator[Comparison], benchmark_timer: BenchmarkTimer) -> None:
    for name, subject, peers in comparisons:
        subject_time, *peer_times = benchmark_timer.measure_best_times([subject, *peers.values()])
        peer_time, peer = min(zip(peer_times, peers, strict=True))
        print_row(
            name,
            format_milliseconds(subject_time),
            format_milliseconds(peer_time),
            peer,
            f"{peer_time / subject_time:.1f}×",
        )


def print_scaling(sizes: list[int], benchmark_timer: BenchmarkTimer) -> None:
    cases_by_size = [build_scaling_cases(n) for n in sizes]
    print_row("task", *(f"n = {n:,}, ms" for n in sizes))
    print_row("---", *["--:"] * len(sizes))
    for name in cases_by_size[0]:
        times = benchmark_timer.measure_best_times([calls[name] for calls in cases_by_size])
        print_row(name, *map(format_milliseconds, times))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time slrtools against its peers.")
    parser.add_argument("--quick", action="store_true", help="smaller sizes and fewer rounds")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    quick, round_count = options.quick, 2 if options.quick else 7
    benchmark_timer = BenchmarkTimer(
        round_count, time.process_time if options.cpu else time.perf_counter
    )
    sizes = [20, 10_000] if quick else [20, 10_000, 1_000_000]
    plt.switch_backend("agg")

    print("| task | slrtools, ms | fastest peer, ms | peer | ratio |\n|---|--:|--:|---|--:|")
    print_comparisons(
        build_fit_comparisons([10**power for power in range(1, 6 if quick else 8)]), benchmark_timer
    )
    print_comparisons(
        build_simulation_comparisons([30] if quick else [10, 30, 100, 1_000]), benchmark_timer
    )
    for n in sizes:
        print_comparisons(build_table_comparisons(n), benchmark_timer)
    for n in sizes[:2]:
        print_comparisons(build_plot_comparisons(n), benchmark_timer)
    # These run in a subprocess, which process_time does not count.
    print_comparisons(build_import_comparisons(), BenchmarkTimer(round_count, time.perf_counter))
    print()
    print_scaling(sizes, benchmark_timer)


if __name__ == "__main__":
    main()
