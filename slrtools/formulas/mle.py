"""Maximum likelihood estimates: the parameters at which the likelihood peaks."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from slrtools.formulas import likelihood, summation
from slrtools.formulas.arithmetic import Numbers
from slrtools.formulas.design import require_representable
from slrtools.formulas.fitting import Fit, fit
from slrtools.formulas.inputs import InputError, validate_column
from slrtools.formulas.worked import mle as worked_mle
from slrtools.formulas.worked.display import Worked


def variance_estimate(sum_of_squares: Numbers, n: int) -> Numbers:
    """Compute σ̃² = SS/n. The divisor is n, and not the degrees of freedom.

    Parameters
    ----------
    sum_of_squares : float or ndarray
        The sum of squared deviations from the estimated mean, SS.
    n : int
        The number of observations.

    Returns
    -------
    float or ndarray
        The maximum likelihood estimate of σ².

    Examples
    --------
    >>> variance_estimate(12, n=6)
    2.0
    """
    return sum_of_squares / n


def bias_factor(n: int, mean_parameters: int = 2) -> float:
    """Compute E(σ̃²)/σ².

    Parameters
    ----------
    n : int
        The number of observations.
    mean_parameters : int, default 2
        The number of parameters in the mean: 2 for a line, or 1 for a constant.

    Returns
    -------
    float
        The ratio (n − 2)/n for a line, or (n − 1)/n for a constant.

    Examples
    --------
    >>> bias_factor(10)
    0.8
    """
    return (n - mean_parameters) / n


def peak_log_likelihood(sum_of_squares: float, n: int) -> float:
    """Compute ℓ at σ̃² = SS/n.

    Parameters
    ----------
    sum_of_squares : float
        The sum of squared deviations from the estimated mean, SS.
    n : int
        The number of observations.

    Returns
    -------
    float
        The maximum of ℓ. It is infinite if SS = 0, since ℓ then grows without limit as σ² falls to
        0.
    """
    if sum_of_squares == 0:
        return math.inf
    sigma2 = variance_estimate(sum_of_squares, n)
    return float(likelihood.log_likelihood_of_errors(sum_of_squares, n, sigma2))


@dataclass(frozen=True)
class BernoulliEstimate:
    """The result of `bernoulli`.

    Attributes
    ----------
    theta : float
        The estimate θ̃ = k/n.
    likelihood : float
        The maximum of the likelihood.
    log_likelihood : float
        The maximum of the log-likelihood.
    successes : int
        The number of successes, k.
    n : int
        The number of trials.
    """

    theta: float
    likelihood: float
    log_likelihood: float
    successes: int
    n: int

    def worked_table(self) -> Worked:
        """Show the calculation of the estimate.

        Returns
        -------
        Worked
            The steps to θ̃, L and ℓ.
        """
        return worked_mle.build_bernoulli(
            self.successes, self.n, self.theta, self.likelihood, self.log_likelihood
        )


def bernoulli(
    y: ArrayLike | None = None,
    *,
    successes: int | None = None,
    n: int | None = None,
    dropna: bool = False,
) -> BernoulliEstimate:
    """Estimate θ̃ = k/n, from either the outcomes `y` or both `successes` and `n`.

    Parameters
    ----------
    y : array_like, optional
        The outcomes, with 1 for a success and 0 for a failure.
    successes : int, optional
        The number of successes, k.
    n : int, optional
        The number of trials.
    dropna : bool, default False
        If True, omit missing outcomes. Otherwise a missing value is an error.

    Returns
    -------
    BernoulliEstimate
        The estimate θ̃, with the likelihood and log-likelihood there.

    Examples
    --------
    >>> bernoulli([1, 0, 1, 1]).theta, bernoulli(successes=12, n=20).theta
    (0.75, 0.6)
    """
    if (y is None) == (successes is None) or (successes is None) != (n is None):
        raise InputError("Give either the outcomes y, or both successes= and n=.")
    if y is not None:
        outcomes = validate_column(y, "y", dropna=dropna)
        if len(invalid := outcomes[(outcomes != 0) & (outcomes != 1)]):
            raise InputError(f"y holds {invalid[0]:g}; code each success as 1 and failure as 0.")
        successes, n = int(outcomes.sum()), len(outcomes)
    k, n = likelihood.trials(successes, n)
    theta = k / n
    log_likelihood = likelihood.bernoulli_log_likelihood(theta, k, n)
    return BernoulliEstimate(theta, likelihood.from_log(log_likelihood), log_likelihood, k, n)


@dataclass(frozen=True)
class NormalEstimate:
    """The result of `normal`.

    Attributes
    ----------
    mu : float
        The estimate μ̃ = ȳ.
    sigma2 : float
        The maximum likelihood estimate σ̃², which equals `bias_factor` × `s2`.
    log_likelihood : float
        The maximum of the log-likelihood.
    s2 : float
        The unbiased estimate of σ².
    bias_factor : float
        The ratio (n − 1)/n.
    syy : float
        The sum of squares Syy = Σ(y − ȳ)².
    n : int
        The number of observations.
    """

    mu: float
    sigma2: float
    log_likelihood: float
    s2: float
    bias_factor: float
    syy: float
    n: int

    def worked_table(self) -> Worked:
        """Show the calculation of the estimates.

        Returns
        -------
        Worked
            The steps to μ̃, σ̃² and ℓ.
        """
        return worked_mle.build_normal(self, self.mu, self.syy, self.n)


def normal(y: ArrayLike, *, dropna: bool = False) -> NormalEstimate:
    """Estimate μ̃ = ȳ and σ̃² = Syy/n for a normal sample.

    Parameters
    ----------
    y : array_like
        The sample, of at least 2 values.
    dropna : bool, default False
        If True, omit missing values. Otherwise a missing value is an error.

    Returns
    -------
    NormalEstimate
        The estimates μ̃ and σ̃², with the log-likelihood there.

    Examples
    --------
    >>> estimate = normal([1, 3, 5, 7])
    >>> estimate.mu, estimate.sigma2, estimate.bias_factor
    (4.0, 5.0, 0.75)
    """
    y = validate_column(y, "y", dropna=dropna)
    n = len(y)
    if n < 2:
        raise InputError("y has 1 value, which says nothing about a variance; give at least 2.")
    mean, syy = summation.compute_mean_and_squares(y)
    require_representable(y, syy, "y")
    return NormalEstimate(
        mu=mean.value,
        sigma2=variance_estimate(syy, n),
        log_likelihood=peak_log_likelihood(syy, n),
        s2=syy / (n - 1),
        bias_factor=bias_factor(n, mean_parameters=1),
        syy=syy,
        n=n,
    )


@dataclass(frozen=True)
class RegressionEstimate:
    """The result of `regression`.

    Attributes
    ----------
    intercept : float
        The estimate of β0, which equals the least-squares b0.
    slope : float
        The estimate of β1, which equals the least-squares b1.
    sigma2 : float
        The maximum likelihood estimate σ̃², which equals `bias_factor` × `s2`.
    log_likelihood : float
        The maximum of the log-likelihood.
    s2 : float
        The unbiased estimate of σ².
    bias_factor : float
        The ratio (n − 2)/n.
    fit : Fit
        The least-squares fit.
    """

    intercept: float
    slope: float
    sigma2: float
    log_likelihood: float
    s2: float
    bias_factor: float
    fit: Fit

    def worked_table(self) -> Worked:
        """Show the calculation of the estimates.

        Returns
        -------
        Worked
            The steps to the slope, the intercept, σ̃² and ℓ.
        """
        return worked_mle.build_regression(
            self, self.fit._copy_for_display(), self.intercept, self.slope
        )


def regression(
    x: ArrayLike | str, y: ArrayLike | str | None = None, *, data: Any = None, dropna: bool = False
) -> RegressionEstimate:
    """Estimate β0 and β1, which gives the least-squares line, and σ̃² = SSres/n.

    Parameters
    ----------
    x : array_like or str
        The values of the predictor. With `data`, a column name or a formula, as in `fit`.
    y : array_like or str, optional
        The values of the response. With `data`, a column name. Omit it if `x` is a formula.
    data : DataFrame or dict, optional
        The table that holds the named columns.
    dropna : bool, default False
        If True, omit every row that lacks x or y. Otherwise a missing value is an error.

    Returns
    -------
    RegressionEstimate
        The three estimates, with the log-likelihood there.

    Examples
    --------
    >>> estimate = regression([1, 2, 3], [1, 3, 2])
    >>> estimate.intercept, estimate.slope, estimate.sigma2, estimate.s2
    (1.0, 0.5, 0.5, 1.5)
    """
    line = fit(x, y, data=data, dropna=dropna)
    return RegressionEstimate(
        intercept=line.intercept,
        slope=line.slope,
        sigma2=variance_estimate(line.ss_residual, line.n),
        log_likelihood=peak_log_likelihood(line.ss_residual, line.n),
        s2=line.s2,
        bias_factor=bias_factor(line.n),
        fit=line,
    )
