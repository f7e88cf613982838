"""The mathematics of the course, one module per topic, in the order of the book.

conditional     distributions of Y that depend on x
combinations    the rules for shifting and adding random variables
model           Y = β0 + β1 x + ε
least_squares   the fitted line
properties      weights, variances, Gauss–Markov and s²
inference       standard errors, intervals and tests
anova           sums of squares, the F test and R²
prediction      intervals for a mean response and for a new case
influence       leverage, scaled residuals and Cook's distance
likelihood      likelihood, log-likelihood and score
mle             maximum likelihood estimates
simulation      many samples, fitted at once

`fitting` and `summary_fit` apply these formulas to data, and `worked` shows the steps.
`inputs` validates arguments, and `summation` computes sums without loss of precision.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
