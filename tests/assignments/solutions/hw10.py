import numpy as np
from scipy import optimize, stats


def log_likelihood(beta0, beta1, variance, x, y):
    return stats.norm.logpdf(y, beta0 + beta1 * x, np.sqrt(variance)).sum()


def best_probability(log_likelihood):
    return optimize.fminbound(lambda theta: -log_likelihood(theta), 0.01, 0.99, xtol=1e-9)


def unbiased_variance(n, peak):
    """Search for the size of n equal errors that gives this peak."""
    size = optimize.brentq(lambda e: n * stats.norm.logpdf(e, 0, e) - peak, 0.1, 100)
    return n * size**2 / (n - 2)


def solve(data, fit):
    x, y = data.hours, data.height
    line, shifted = fit(x, y), fit(x - 12, y)
    theta = best_probability(lambda p: stats.bernoulli.logpmf(data.sprouted, p).sum())
    mean, sd = stats.norm.fit(data.nursery)
    squares = (
        "sum_yy + n*beta0^2 + beta1^2*sum_xx - 2*beta0*sum_y - 2*beta1*sum_xy + 2*beta0*beta1*sum_x"
    )
    return {
        "likelihoods": [stats.bernoulli.pmf(data.sprouted, p).prod() for p in (data.claim, theta)],
        "pots": best_probability(
            lambda p: stats.binom.logpmf(data.empty_pots, data.pots, (1 - p) ** 2)
        ),
        "by-mean": "(n*ybar - n*mu)/v",
        "by-variance": "(Q - n*v)/(2*v**2)",
        "nursery": [mean, sd**2],
        "function": log_likelihood,
        "guesses": data.guesses.apply(lambda guess: log_likelihood(*guess, x, y), axis=1).idxmax(),
        "kept-terms": f"-n/2*log(2*pi*v) - ({squares})/(2*v)",
        "by-slope": "2*sum_xy - 2*beta1*sum_xx - 2*beta0*sum_x",
        "best-slope": "sum_xy/sum_xx - beta0*sum_x/sum_xx",
        "one-term": "One seedling's squared vertical distance from the trial line",
        "principles": "It is the same, because at any σ² a lower sum of squares gives a higher ℓ.",
        "line": [line.b0, line.b1],
        "variance": np.var(line.e),
        "shifted": [shifted.b0, shifted.b1, np.var(shifted.e)],
        "report": unbiased_variance(data.report_n, data.report_peak),
    }
