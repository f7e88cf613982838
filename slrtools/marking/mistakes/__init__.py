"""The catalogue of mistakes. Each function is named after the quantity that a question asks for.

It returns a dict from ``Mistake`` to the value that the mistake produces. Pass the dict to a key as
``mistakes``, and use ``|`` to add other mistakes to it.
"""

from slrtools.marking.mistakes.conditional import (
    conditional_mean,
    conditional_variance,
    geometric_probability,
    normal_probability,
)
from slrtools.marking.mistakes.inference import (
    confidence_interval,
    intercept_se,
    mean_interval,
    own_sample_size,
    p_value,
    prediction_interval,
    sigma2_interval,
    slope_se,
    t_critical,
    t_statistic,
)
from slrtools.marking.mistakes.influence import (
    cooks_distance,
    leverage,
    standardized_residual,
    studentized_residual,
)
from slrtools.marking.mistakes.likelihood import (
    bernoulli_mle,
    log_likelihood,
    log_model_prediction,
    log_model_slope,
    normal_variance_mle,
    regression_variance_mle,
)
from slrtools.marking.mistakes.line import (
    correlation,
    fitted,
    intercept,
    rescaled_slope,
    residual,
    slope,
    sum_of_products,
    sum_of_squared_deviations,
)
from slrtools.marking.mistakes.plots import fitted_line, prediction_band
from slrtools.marking.mistakes.variation import f_statistic, r_squared, s, s2, ss_regression

__all__ = [
    "bernoulli_mle", "conditional_mean", "conditional_variance", "confidence_interval",
    "cooks_distance", "correlation", "f_statistic", "fitted", "fitted_line",
    "geometric_probability", "intercept", "intercept_se", "leverage", "log_likelihood",
    "log_model_prediction", "log_model_slope", "mean_interval", "normal_probability",
    "normal_variance_mle", "own_sample_size", "p_value", "prediction_band", "prediction_interval",
    "r_squared", "regression_variance_mle", "rescaled_slope", "residual", "s", "s2",
    "sigma2_interval", "slope", "slope_se", "ss_regression", "standardized_residual",
    "studentized_residual", "sum_of_products", "sum_of_squared_deviations", "t_critical",
    "t_statistic",
]  # fmt: skip
