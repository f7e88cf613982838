"""The synthetic students' answers: correct ones, and ones with common mistakes."""

from dataclasses import dataclass

_DEVIATIONS = "dx, dy = x - x.mean(), y - y.mean()\n"
_CREATE_AXES = "fig, ax = plt.subplots(figsize=(5, 3))\n"
_DRAW_FIT = "ax.scatter(x, y)\nax.plot(x, b0 + b1 * x, color='tomato')\n"
_SCATTER_TEMPLATE = """\
def scatter(x, y):
    slope, intercept = np.polyfit(x, y, 1)
    e = y - (intercept + slope * x)
    return {}"""
_INTERVAL_TEMPLATE = (
    "se = stats.linregress(x, y).stderr\nt = {}\ninterval = (b1 - t * se, b1 + t * se)"
)


@dataclass(frozen=True)
class AnswerPool:
    """The answers to one question. An answer that is listed twice is twice as likely."""

    difficulty: float
    correct: tuple[str, ...]
    incorrect: tuple[str, ...]


CODE_ANSWERS = {
    "slope-answer": AnswerPool(
        0.25,
        (
            _DEVIATIONS + "b1 = (dx * dy).sum() / (dx**2).sum()\nb1",
            "b1 = stats.linregress(x, y).slope\nprint(b1)",
            "b1 = np.cov(x, y)[0, 1] / np.var(x, ddof=1)",
        ),
        (
            "b1 = np.cov(x, y)[0, 1] / np.var(x)\nprint(b1)",
            "b1 = np.cov(x, y)[0, 1] / np.var(x)\nb1",
            "b1 = stats.linregress(y, x).slope\nb1",
            "b1 = (x * y).sum() / (x**2).sum()",
        ),
    ),
    "intercept-answer": AnswerPool(
        0.1,
        ("b0 = y.mean() - b1 * x.mean()\nb0",),
        ("b0 = y.mean() + b1 * x.mean()", "b0 = x.mean() - b1 * y.mean()"),
    ),
    "residuals-answer": AnswerPool(
        0.25,
        ("fitted = b0 + b1 * x\nmisses = (y - fitted)[:4]\nmisses",),
        ("fitted = b0 + b1 * x\nmisses = (fitted - y)[:4]\nmisses",),
    ),
    "plot-answer": AnswerPool(
        0.2,
        (
            _CREATE_AXES
            + _DRAW_FIT
            + "ax.set_xlabel('Temperature (°C)')\nax.set_ylabel('Cups sold');",
        ),
        (
            _CREATE_AXES + _DRAW_FIT,
            _CREATE_AXES + "ax.scatter(y, x)\nax.set(xlabel='Cups sold', ylabel='Temperature');",
        ),
    ),
    "scatter-answer": AnswerPool(
        0.45,
        (_SCATTER_TEMPLATE.format("np.sqrt((e**2).sum() / (len(x) - 2))"),),
        (
            _SCATTER_TEMPLATE.format("np.std(e)"),
            _SCATTER_TEMPLATE.format("np.sqrt(np.mean(e**2))"),
            _SCATTER_TEMPLATE.format("np.std(e, ddof=1)"),
            _SCATTER_TEMPLATE.format("(e**2).sum() / (len(x) - 2)"),
        ),
    ),
    "interval-answer": AnswerPool(
        0.4,
        (_INTERVAL_TEMPLATE.format("stats.t.ppf(0.975, len(x) - 2)"),),
        (
            _INTERVAL_TEMPLATE.format("1.96"),
            _INTERVAL_TEMPLATE.format("stats.norm.ppf(0.975)"),
            _INTERVAL_TEMPLATE.format("stats.t.ppf(0.95, len(x) - 2)"),
        ),
    ),
}

# Substrings of the selected option, since the order of the options differs between variants.
MEANING_ANSWERS = AnswerPool(0.25, ("Days one degree",), ("exactly", "exactly", "It takes"))


@dataclass(frozen=True)
class WrittenAnswer:
    """A written answer, with its manual score and comment."""

    text: str
    score: float
    comment: str


# In ascending order of score.
WRITTEN_ANSWERS = (
    WrittenAnswer(
        "It predicts $b_0$ cups. The points are close to the line, so she can rely on it.",
        1,
        "The line fits well *between 14 and 31 °C*. Do the data say anything about 0 °C?",
    ),
    WrittenAnswer(
        "No, because the line gives $b_0 + b_1 \\cdot 0 = b_0$, which is not a sensible number.",
        2,
        "True, but say why the line fails there: $x = 0$ is far outside the data.",
    ),
    WrittenAnswer(
        "She should not. The data stop at about 14 °C, so this would be extrapolation.",
        3,
        "The right reason. Say too what the line predicts.",
    ),
    WrittenAnswer(
        "At $x = 0$ the line predicts $\\hat y = b_0$. But she has no day with $x<14$, so this "
        "is **extrapolation**, and she should not rely on it.",
        4,
        "Clear and complete.",
    ),
)
