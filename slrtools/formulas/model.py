"""The simple linear regression model, which can be written in two ways:

    Y = β0 + β1 x + ε, with independent errors ε ~ N(0, σ²)
    Y | x ~ N(β0 + β1 x, σ²), independently

A fit estimates its parameters. Distributions are `scipy.stats` objects.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from slrtools.formulas import (
    error_distributions,
    lazy,
    least_squares,
    likelihood,
    prediction,
    properties,
)
from slrtools.formulas.arithmetic import Array, Numbers, divide, unwrap_scalar
from slrtools.formulas.combinations import normal
from slrtools.formulas.design import build_design
from slrtools.formulas.error_distributions import ErrorDistribution
from slrtools.formulas.inputs import (
    InputError,
    create_generator,
    require_choice,
    validate_number,
    validate_numbers,
    validate_positive,
)


@dataclass(frozen=True)
class Model:
    """The population line, and the standard deviation of the errors about it.

    Parameters
    ----------
    intercept : float
        The intercept β0.
    slope : float
        The slope β1.
    sigma : float
        The standard deviation σ of the errors, 0 or more.

    Examples
    --------
    >>> model = Model(intercept=1, slope=2, sigma=3)
    >>> model.mean(10), model.variance(10)
    (21.0, 9.0)
    >>> float(model.given(10).cdf(21))
    0.5
    """

    intercept: float
    slope: float
    sigma: float

    def __post_init__(self) -> None:
        for name in "intercept", "slope", "sigma":
            object.__setattr__(self, name, validate_number(getattr(self, name), name))
        if self.sigma < 0:
            raise InputError(f"sigma is {self.sigma:g}; give a standard deviation of 0 or more.")

    @property
    def sigma2(self) -> float:
        """The error variance σ²."""
        return self.sigma**2

    def mean(self, x: ArrayLike) -> Numbers:
        """Compute μ(x) = E(Y | x) = β0 + β1 x.

        Parameters
        ----------
        x : float or array_like
            The value of the predictor.

        Returns
        -------
        float or ndarray
            The mean response.
        """
        return least_squares.line(self.intercept, self.slope, validate_numbers(x, "x"))

    def variance(self, x: ArrayLike = 0) -> Numbers:
        """Return Var(Y | x) = σ², which does not depend on x.

        Parameters
        ----------
        x : float or array_like, default 0
            The value of the predictor.

        Returns
        -------
        float or ndarray
            The variance σ², in the shape of `x`.
        """
        return unwrap_scalar(np.full(np.shape(validate_numbers(x, "x")), self.sigma2))

    def given(self, x: ArrayLike) -> Any:
        """Return the distribution of Y at `x`.

        Parameters
        ----------
        x : float or array_like
            The value of the predictor.

        Returns
        -------
        scipy.stats distribution
            The distribution N(μ(x), σ²).
        """
        return normal(self.mean(x), self.sigma2)

    def pdf(self, y: ArrayLike, x: ArrayLike) -> Numbers:
        """Compute f(y | x).

        Parameters
        ----------
        y : float or array_like
            The value of the response.
        x : float or array_like
            The value of the predictor.

        Returns
        -------
        float or ndarray
            The density.
        """
        return likelihood.normal_density(y, self.mean(x), self.sigma2)

    def errors(self, x: ArrayLike, y: ArrayLike) -> Numbers:
        """Compute ε = y − μ(x). Residuals are measured from the fitted line instead.

        Parameters
        ----------
        x : float or array_like
            The value of the predictor.
        y : float or array_like
            The value of the response.

        Returns
        -------
        float or ndarray
            The errors, which are N(0, σ²) under the model.
        """
        if np.ndim(x) == 0:
            return validate_numbers(y, "y") - self.mean(x)
        return least_squares.misses(self.intercept, self.slope, x, y)

    def standardized_errors(self, x: ArrayLike, y: ArrayLike) -> Numbers:
        """Compute (y − μ(x))/σ.

        Parameters
        ----------
        x : float or array_like
            The value of the predictor.
        y : float or array_like
            The value of the response.

        Returns
        -------
        float or ndarray
            The standardized errors, which are N(0, 1) under the model.
        """
        return divide(self.errors(x, y), self.sigma)

    def log_likelihood(self, x: ArrayLike, y: ArrayLike) -> Numbers:
        """Compute ℓ(β0, β1, σ²) at the model's parameters.

        Parameters
        ----------
        x : array_like
            The values of the predictor.
        y : array_like
            The values of the response.

        Returns
        -------
        float
            The log-likelihood.
        """
        return likelihood.regression_log_likelihood(self.intercept, self.slope, self.sigma2, x, y)

    def sample(
        self,
        x: ArrayLike,
        seed: int | np.random.Generator | None = None,
        errors: ErrorDistribution = "normal",
    ) -> Numbers:
        """Draw one Y at each `x`.

        Parameters
        ----------
        x : float or array_like
            The value of the predictor.
        seed : int, numpy.random.Generator or None, optional
            The random seed. None gives a different result on each call.
        errors : str or callable, default "normal"
            The error distribution: `"normal"`, `"curved"`, `"correlated"`, `"skewed"`,
            `"heavy-tailed"`, `"unequal-variance"`, or a function `errors(rng, x, shape)` that
            returns an array of that shape. See `slrtools.formulas.error_distributions`.

        Returns
        -------
        float or ndarray
            The values of Y, in the shape of `x`.
        """
        rng, mean = create_generator(seed), self.mean(x)
        if errors == "normal":
            return unwrap_scalar(mean + self.sigma * rng.standard_normal(np.shape(mean)))
        design = build_design(x)
        error_values = error_distributions.draw_errors(
            errors, rng, design, design.x, sample_count=1
        )
        return mean + self.sigma * error_values.reshape(np.shape(mean))

    # Sampling distributions, over repeated samples at the same x

    def covariance(self, x: ArrayLike) -> Array:
        """Compute the covariance matrix of (b0, b1).

        Parameters
        ----------
        x : array_like
            The values of x in every sample.

        Returns
        -------
        ndarray
            The 2 × 2 matrix, with the intercept first.

        Examples
        --------
        >>> Model(1, 2, sigma=2).covariance([0, 0, 2, 2])
        array([[ 2., -1.],
               [-1.,  1.]])
        """
        design = build_design(x)
        x_mean, sxx = design.mean.value, design.sxx
        covariance = properties.covariance(self.sigma2, x_mean, sxx)
        return np.array(
            [
                [properties.intercept_variance(self.sigma2, design.n, x_mean, sxx), covariance],
                [covariance, properties.slope_variance(self.sigma2, sxx)],
            ]
        )

    def sampling_distribution(
        self, estimator: Literal["intercept", "slope", "s2"], x: ArrayLike
    ) -> Any:
        """Return the sampling distribution of an estimator.

        b0 ~ N(β0, Var(b0)), b1 ~ N(β1, Var(b1)) and (n − 2)s²/σ² ~ χ²(n − 2). The mean of each
        estimator is the parameter that it estimates: all three are unbiased.

        Parameters
        ----------
        estimator : {"intercept", "slope", "s2"}
            The estimator: b0, b1 or s².
        x : array_like
            The values of x in every sample.

        Returns
        -------
        scipy.stats distribution
            The distribution of the estimator.

        Examples
        --------
        >>> float(Model(1, 2, sigma=3).sampling_distribution("s2", x=[1, 2, 3, 4]).mean())
        9.0
        """
        require_choice(estimator, "estimator", ["intercept", "slope", "s2"])
        if estimator == "intercept":
            return normal(self.intercept, self.covariance(x)[0, 0])
        if estimator == "slope":
            return normal(self.slope, self.covariance(x)[1, 1])
        df = build_design(x).n - 2
        return lazy.stats.chi2(df, scale=validate_positive(self.sigma, "sigma") ** 2 / df)

    def fitted_distribution(self, x: ArrayLike, x0: ArrayLike) -> Any:
        """Return the sampling distribution of ŷ0.

        Parameters
        ----------
        x : array_like
            The values of x in every sample.
        x0 : float or array_like
            The value of x at which to predict.

        Returns
        -------
        scipy.stats distribution
            The distribution N(μ(x0), σ² h0).
        """
        return normal(self.mean(x0), self._compute_variance_at(x, x0, "confidence"))

    def prediction_error_distribution(self, x: ArrayLike, x0: ArrayLike) -> Any:
        """Return the distribution of Y0 − ŷ0, for a new Y0 that is independent of the sample.

        Parameters
        ----------
        x : array_like
            The values of x in every sample.
        x0 : float or array_like
            The value of x at which to predict.

        Returns
        -------
        scipy.stats distribution
            The distribution N(0, σ²(1 + h0)).
        """
        return normal(0, self._compute_variance_at(x, x0, "prediction"))

    def _compute_variance_at(
        self, x: ArrayLike, x0: ArrayLike, kind: prediction.IntervalKind
    ) -> Numbers:
        design = build_design(x)
        h0 = properties.leverage(
            design.mean.compute_deviations(validate_numbers(x0, "x0")), design.n, design.sxx
        )
        return prediction.standard_error(self.sigma, h0, kind) ** 2
