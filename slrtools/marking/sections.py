"""The sections of the book that feedback refers to."""

from dataclasses import dataclass

# Headings by page and label. tests/book checks this table against the built book.
_CONTENTS = {
    "01-conditional-distributions": {
        "paired-data": "Paired data",
        "conditional-tables": "A distribution for each x",
        "conditional-mean": "The conditional mean",
        "conditional-variance": "The conditional variance",
        "conditional-families": "Families that depend on x",
    },
    "02-the-model": {
        "probability-form": "The probability form",
        "model-form": "The model form",
        "model-parameters": "What the parameters mean",
        "model-probabilities": "Probabilities from the model",
    },
    "03-least-squares": {
        "sum-of-squares": "Scoring a line",
        "normal-equations": "The normal equations",
        "slope-and-intercept": "The slope and the intercept",
        "hand-calculation": "The calculation by hand",
        "fitted-and-residuals": "Fitted values and residuals",
        "correlation": "Correlation and the slope",
        "reading-the-line": "Reading the line",
        "change-of-units": "Changing units",
    },
    "04-properties": {
        "weights": "The estimates as weighted sums",
        "unbiasedness": "Right on average",
        "estimator-variances": "How much the estimates vary",
        "gauss-markov": "The Gauss–Markov theorem",
        "residual-identities": "What residuals always do",
        "error-variance": "Estimating the error variance",
    },
    "05-inference": {
        "standard-errors": "Standard errors",
        "coefficient-intervals": "Intervals for the coefficients",
        "t-tests": "Testing a coefficient",
        "reading-a-test": "What a test does and does not say",
        "variance-interval": "An interval for the error variance",
    },
    "06-anova": {
        "sums-of-squares": "Splitting the variation",
        "anova-table": "The ANOVA table",
        "f-test": "The F test",
        "r-squared": "The share of variation explained",
    },
    "07-prediction": {
        "mean-response": "Estimating a mean response",
        "new-observation": "Predicting a new observation",
        "two-bands": "The two bands",
    },
    "08-diagnostics": {
        "residual-plots": "Residual plots",
        "linearity": "Linearity",
        "independence": "Independence",
        "normality": "Normality",
        "equal-variance": "Equal variance",
        "standardized-residuals": "Standardized residuals",
    },
    "09-cautions": {
        "extrapolation": "Extrapolation",
        "outliers": "Outliers",
        "leverage": "Leverage",
        "influence": "Influence",
        "cause": "Association and cause",
        "unknown-predictors": "When x must be forecast too",
    },
    "10-likelihood": {
        "likelihood": "The likelihood",
        "bernoulli-mle": "Estimating a proportion",
        "normal-mle": "Estimating a normal mean and variance",
        "regression-mle": "Maximum likelihood for the line",
        "mle-bias": "The bias of the variance estimate",
    },
    "11-case-study": {
        "transformations": "Taking logarithms",
    },
}


@dataclass(frozen=True)
class Section:
    page: str
    label: str
    heading: str

    def __str__(self) -> str:
        return f"Chapter {int(self.page[:2])}, “{self.heading}”"

    def build_url(self, book_url: str) -> str:
        """Return the URL of this section in a book published at ``book_url``."""
        return f"{book_url.rstrip('/')}/book/{self.page}.html#{self.label}"


SECTIONS = {
    label: Section(page, label, heading)
    for page, headings in _CONTENTS.items()
    for label, heading in headings.items()
}


def select_section(label: str, question_label: str) -> str:
    """Return ``label``, or ``question_label`` if ``label`` is empty or in a later chapter."""
    if label and question_label and SECTIONS[label].page > SECTIONS[question_label].page:
        return question_label
    return label or question_label
