"""Maximum likelihood estimates, as worked steps."""

from __future__ import annotations

from typing import Protocol

from slrtools.formulas.fit_statistics import FitStatistics
from slrtools.formulas.worked.display import (
    Worked,
    WorkedBlock,
    WorkedNote,
    WorkedStep,
    build_row_frame,
    build_underflow_notes,
)
from slrtools.formulas.worked.least_squares import (
    QUOTIENT,
    SS_RES,
    build_coefficient_steps,
    build_variables_note,
)
from slrtools.formulas.worked.notation import remove_noise

THETA, SIGMA2 = r"\tilde{\theta}", r"\tilde{\sigma}^2"


class VarianceEstimate(Protocol):
    """The fields that the normal and regression estimates share."""

    @property
    def sigma2(self) -> float: ...
    @property
    def s2(self) -> float: ...
    @property
    def bias_factor(self) -> float: ...
    @property
    def log_likelihood(self) -> float: ...


def build_bernoulli(
    k: int, n: int, theta: float, likelihood: float, log_likelihood: float
) -> Worked:
    score = r"The score $\ell'(\theta) = k/\theta - (n - k)/(1 - \theta)$"
    reason = "is zero at the peak" if 0 < k < n else "never changes sign, so the peak is at an end"
    blocks: tuple[WorkedBlock, ...] = (
        WorkedNote(f"There are $k = %s$ successes in $n = %s$ trials. {score} {reason}.", k, n),
        WorkedStep("Estimate", THETA, r"\frac{k}{n}", QUOTIENT, [k, n], theta),
        WorkedStep(
            "Likelihood",
            "L",
            f"{THETA}^{{k}} (1 - {THETA})^{{n - k}}",
            r"%s^{%s} \times %s^{%s}",
            [theta, k, 1 - theta, n - k],
            likelihood,
        ),
        *build_underflow_notes("$L$", likelihood),
        WorkedStep(
            "Log-likelihood",
            r"\ell",
            rf"k \log {THETA} + (n - k) \log(1 - {THETA})",
            r"%s \log %s + %s \log %s",
            [k, theta, n - k, 1 - theta],
            log_likelihood,
        ),
    )
    row = build_row_frame("mle", theta=theta, likelihood=likelihood, log_likelihood=log_likelihood)
    return Worked("Maximum likelihood for a Bernoulli sample", blocks, row)


def build_normal(estimate: VarianceEstimate, mu: float, syy: float, n: int) -> Worked:
    shown_mu = remove_noise(mu, estimate.sigma2**0.5)
    blocks = (
        WorkedNote(
            "There are $n = %s$ values. Setting both scores to zero gives the estimates.", n
        ),
        WorkedStep(
            "Mean", r"\tilde{\mu}", r"\frac{\sum y_i}{n}", QUOTIENT, [shown_mu * n, n], shown_mu
        ),
        WorkedStep("Sum of squares", "S_{yy}", r"\sum (y_i - \bar{y})^2", "", [], syy),
        *_build_variance_steps(estimate, "S_{yy}", syy, n, mean_parameters=1),
    )
    row = build_row_frame(
        "mle", mu=mu, sigma2=estimate.sigma2, log_likelihood=estimate.log_likelihood
    )
    return Worked("Maximum likelihood for a normal sample", blocks, row)


def build_regression(
    estimate: VarianceEstimate, fit: FitStatistics, intercept: float, slope: float
) -> Worked:
    blocks = (
        build_variables_note(fit),
        WorkedNote(
            "The likelihood rises as the sum of squares falls, so least squares gives the line."
        ),
        *build_coefficient_steps(fit, r"\tilde{\beta}_1", r"\tilde{\beta}_0"),
        WorkedStep("Residual sum of squares", SS_RES, r"\sum e_i^2", "", [], fit.ss_residual),
        *_build_variance_steps(estimate, SS_RES, fit.ss_residual, fit.n, mean_parameters=2),
    )
    row = build_row_frame(
        "mle",
        intercept=intercept,
        slope=slope,
        sigma2=estimate.sigma2,
        log_likelihood=estimate.log_likelihood,
    )
    return Worked("Maximum likelihood for a regression", blocks, row)


def _build_variance_steps(
    estimate: VarianceEstimate, symbol: str, ss: float, n: int, mean_parameters: int
) -> list[WorkedNote | WorkedStep]:
    df = f"n - {mean_parameters}"
    return [
        WorkedStep(
            "Variance", SIGMA2, rf"\frac{{{symbol}}}{{n}}", QUOTIENT, [ss, n], estimate.sigma2
        ),
        WorkedStep(
            "Log-likelihood",
            r"\ell",
            rf"-\frac{{n}}{{2}} \times (\log(2\pi{SIGMA2}) + 1)",
            r"-\frac{%s}{2} \times (\log(2\pi \times %s) + 1)",
            [n, estimate.sigma2],
            estimate.log_likelihood,
        ),
        WorkedNote(
            rf"${SIGMA2}$ is biased low: its mean is $({df})/n = %s$ times $\sigma^2$. The "
            f"unbiased estimate is $s^2 = {symbol}/({df}) = %s$.",
            estimate.bias_factor,
            estimate.s2,
        ),
    ]
