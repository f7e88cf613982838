"""Two questions about a new x0, with one estimate, ŷ0 = b0 + b1 x0, and two margins of error::

    What is the mean of Y there? Only the line is uncertain:       Var(ŷ0)      = σ² h0
    What will one new Y0 be? Its own error is uncertain too:       Var(Y0 − ŷ0) = σ² (1 + h0)

Here h0 = 1/n + (x0 − x̄)²/Sxx is the leverage of x0.
"""

from typing import Literal, NamedTuple, TypeAlias, get_args

from slrtools.formulas.arithmetic import Numbers
from slrtools.formulas.inputs import elementwise, require_choice

IntervalKind: TypeAlias = Literal["confidence", "prediction"]


class Prediction(NamedTuple):
    """The interval ŷ0 ± t* se.

    Attributes
    ----------
    fitted : float or ndarray
        The estimate ŷ0.
    se : float or ndarray
        The standard error of the mean response, or of the prediction.
    lower : float or ndarray
        The lower limit.
    upper : float or ndarray
        The upper limit.
    extrapolation : bool, ndarray or None
        Whether x0 is outside the observed range of x, or None if that range is unknown.
    """

    fitted: Numbers
    se: Numbers
    lower: Numbers
    upper: Numbers
    extrapolation: Numbers


@elementwise
def estimated_mean(y_mean: Numbers, slope: Numbers, x_deviation: Numbers) -> Numbers:
    """Compute ŷ0 = b0 + b1 x0, in the form ȳ + b1 (x0 − x̄), which stays accurate for large x.

    Parameters
    ----------
    y_mean : float or array_like
        The mean of y.
    slope : float or array_like
        The slope b1.
    x_deviation : float or array_like
        The deviation x0 − x̄.

    Returns
    -------
    float or ndarray
        The estimated mean response.

    Examples
    --------
    >>> estimated_mean(y_mean=10, slope=2, x_deviation=1.5)
    13.0
    """
    return y_mean + slope * x_deviation


@elementwise
def standard_error(s: Numbers, h0: Numbers, interval: IntervalKind) -> Numbers:
    """Compute s √h0 for the mean response, or s √(1 + h0) for a new observation.

    Parameters
    ----------
    s : float or array_like
        The residual standard error.
    h0 : float or array_like
        The leverage of x0.
    interval : {"confidence", "prediction"}
        Whether the interval is for the mean response or for one new observation.

    Returns
    -------
    float or ndarray
        The standard error.

    Examples
    --------
    >>> standard_error(2, h0=0.5625, interval="confidence")
    1.5
    >>> standard_error(2, h0=0.5625, interval="prediction")
    2.5
    """
    require_choice(interval, "interval", get_args(IntervalKind))
    if interval == "confidence":
        return s * h0**0.5
    return s * (1 + h0) ** 0.5


@elementwise
def is_extrapolation(x0: Numbers, x_min: float, x_max: float) -> Numbers:
    """Check whether `x0` is outside the observed x, where the data cannot support the line.

    Parameters
    ----------
    x0 : float or array_like
        The value of x at which to predict.
    x_min : float
        The smallest observed x.
    x_max : float
        The largest observed x.

    Returns
    -------
    bool or ndarray
        True where `x0` is below `x_min` or above `x_max`.

    Examples
    --------
    >>> is_extrapolation(8, x_min=1.6, x_max=7)
    True
    """
    return (x0 < x_min) | (x0 > x_max)
