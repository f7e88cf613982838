"""Normalization of labels, so that ``"β₁"``, ``"b_1"`` and ``"Slope"`` give the same tokens."""

import math
import re
import unicodedata
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import lru_cache
from string import ascii_lowercase

Tokens = tuple[str, ...]

MAX_LABEL_LENGTH = 200

_SYMBOL_NAMES = str.maketrans(
    {
        "\N{COMBINING MACRON}": " bar ",
        "\N{COMBINING OVERLINE}": " bar ",
        "\N{COMBINING CIRCUMFLEX ACCENT}": " hat ",
        "\N{COMBINING TILDE}": " tilde ",
        "β": " beta ",
        "δ": " delta ",
        "ε": " epsilon ",
        "θ": " theta ",
        "μ": " mu ",
        "σ": " sigma ",
        "−": "-",
        "–": "-",
        "_": " ",
    }
)
# A hyphen is the sign in "y = -2", but not in "day-2" or "x - 2".
_TOKEN = re.compile(r"(?:(?<![\w)])-)?\d+(?:\.\d+)?|[^\W\d]+|-")

_SYNONYMS = {
    r"i|of|the": "",
    r"-": "minus",
    r"(?:neg|negative|^minus|^p minus|^p ?m) (\d+)": r"-\1",
    r"none|zero": "0",
    r"one": "1",
    r"two": "2",
    r"probs?|probability|probabilities": "p",
    r"(delta|change)(b|beta|y|yhat)": r"\1 \2",
    r"([xy])(bar|hat|mean|dev)": r"\1 \2",
    r"sq|sqr|square|squares": "squared",
    # ANOVA tables
    r"sum squared|sumsq": "ss",
    r"mean squared|meansq|mean ss": "ms",
    r"degrees freedom|dof|d f": "df",
    r"reg|model|explained|ssr|ssreg": "regression",
    r"whole|totals|tot|sum|sst": "total",
    r"residuals|resid|res|errors?|err|epsilon|eps|e|unexplained|left ?over|sse|ssres": "residual",
    # Parameters
    r"(?:b|beta) (?:hat |tilde )?0|const|constant": "intercept",
    r"(?:b|beta) (?:hat |tilde )?1|gradient": "slope",
    r"means|mu|loc|average|expected|expectation": "mean",
    r"variances|var|sigma (?:hat |tilde )?(?:2|squared)": "variance",
    r"cov": "covariance",
    r"coef|coefficient|estimates": "estimate",
    r"mles|max|maximum|theta (?:hat|tilde)": "mle",
    r"standardised|normali[sz]ed|scaled|(?:std|standard)(?= residual)": "standardized",
    r"(?:standard|std) dev(?:iation)?|std|stdev|sigma|se": "sd",
    # Working tables
    r"y hat|fit|pred|predicted|prediction|fittedvalues": "fitted",
    r"leverages|h|hat diag": "leverage",
    r"deviations|devs?|diff|difference|cent(?:e?red)": "deviation",
    r"s?xx|dx dx": "dx squared",
    r"s?xy|dxdy|cross": "dx dy",
    r"d([xy])|([xy])c": r"deviation \1\2",
    r"([xy]) (?:minus )?(?:\1 bar|\1 mean|\1m|mean \1)": r"deviation \1",
    r"y minus mean(?: x)?": "deviation y",
    r"y minus fitted": "residual",
    r"fitted minus y (?:bar|mean)": "regression",
    r"(deviation(?: [xy])?) 2": r"\1 squared",
    # Intervals
    r"low|lo|lwr|lb|lcl|left": "lower",
    r"high|hi|upr|ub|ucl|right": "upper",
}
"""Replacements of whole words, applied in this order."""


@lru_cache(maxsize=1024)
def _tokenize_text(text: str) -> Tokens:
    text = re.sub(r"²|(?:\^|\*\*) *\{?2", " squared ", text)
    text = re.sub(r"\\(bar|hat|tilde) *\{?\\?([A-Za-z]+)", r" \2 \1 ", text)  # LaTeX accents
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)  # camelCase
    text = unicodedata.normalize("NFKD", text).casefold().translate(_SYMBOL_NAMES)
    text = " ".join(_TOKEN.findall(text))
    for pattern, replacement in _SYNONYMS.items():
        text = " ".join(re.sub(rf"(?<!\S)(?:{pattern})(?!\S)", replacement, text).split())
    return tuple(text.split())


def tokenize_label(label: Hashable) -> Tokens:
    """Split ``label`` into words and numbers, replacing each synonym with its canonical word."""
    return _tokenize_text(str(label)[:MAX_LABEL_LENGTH])


def parse_number(label: object) -> float | None:
    """Return the value of a label such as ``2``, ``2.0`` or ``"−2"``, or None for any other."""
    with suppress(ValueError):
        return float(str(label).replace("−", "-"))
    return None


def parse_numbers(labels: Sequence[Hashable]) -> list[float] | None:
    """Return the one number that distinguishes each of ``labels``, or None if there is none.

    ``["p(-2 | 1)", "p(0 | 1)"]`` gives ``[-2, 0]``. Letters count from 1, so ``["well B",
    "well A"]`` gives ``[2, 1]``.
    """
    if numbers := _parse_finite_numbers(labels):
        return numbers
    token_rows = [tokenize_label(label) for label in labels]
    number_rows = [
        [token for token in row if parse_number(token) is not None] for row in token_rows
    ]
    if numbers := _parse_finite_numbers(_find_distinct_column(number_rows)):
        return numbers
    letters = _find_distinct_column(token_rows)
    if letters and sorted(letters) == list(ascii_lowercase[: len(letters)]):
        return [ascii_lowercase.index(letter) + 1 for letter in letters]
    return None


def _find_distinct_column(rows: Sequence[Sequence[str]]) -> Sequence[str]:
    """Return the only column in which ``rows`` differ, if it has no duplicates, or else ``()``."""
    if len(set(map(len, rows))) != 1:
        return ()
    varying = [column for column in zip(*rows, strict=True) if len(set(column)) > 1]
    return varying[0] if len(varying) == 1 and len(set(varying[0])) == len(rows) else ()


def _parse_finite_numbers(labels: Sequence[Hashable]) -> list[float] | None:
    numbers = [number for number in map(parse_number, labels) if number is not None]
    return numbers if len(numbers) == len(labels) and all(map(math.isfinite, numbers)) else None
