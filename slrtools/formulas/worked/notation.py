"""Format numbers and formulas as LaTeX or as plain text.

Formulas are written once, in LaTeX, with `%s` wherever a number goes.
"""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from slrtools.formulas.summation import Mean, Sums

# Numbers in this range use fixed-point notation, and the rest use scientific notation.
MIN_FIXED_POINT, MAX_FIXED_POINT = 1e-5, 1e12
# A value below this fraction of its operands is rounding error, and is displayed as zero.
NOISE_RATIO = 1e-13

_SYMBOLS = {
    r"\bar{x}": "x̄",
    r"\bar{y}": "ȳ",
    r"\hat{y}": "ŷ",
    r"\tilde{\beta}": "β̃",
    r"\tilde{\mu}": "μ̃",
    r"\tilde{\sigma}": "σ̃",
    r"\tilde{\theta}": "θ̃",
    r"\operatorname{Var}": "Var",
    r"_{\text{res}}": "res",
    r"_{\text{adj}}": "adj",
    r"_{xx}": "xx",
    r"_{xy}": "xy",
    r"_{yy}": "yy",
    r"\alpha": "α",
    r"\beta": "β",
    r"\chi": "χ",
    r"\ell": "ℓ",
    r"\sigma": "σ",
    r"\theta": "θ",
    r"\pi": "π",
    r"\sum ": "Σ",
    r"\cdots": "…",
    r"\times": "×",
    r"\pm": "±",
    r"\mid": "|",
    r"\lvert ": "|",
    r" \rvert": "|",
    r"\left": "",
    r"\right": "",
    r"\log": "log",
    r"\ne": "≠",
    r"\ge": "≥",
    r"\lt": "<",
    r"\gt": ">",
    r"\,": "",
    "\\ ": " ",
    "^2": "²",
    "^*": "*",
    "_i": "",
    "_0": "0",
    "_1": "1",
}
_GROUP = r"\{([^{}]*)\}"


def remove_noise(value: float, scale: float) -> float:
    """Return 0 if `value` is only the rounding error from adding numbers of size `scale`."""
    return 0.0 if abs(value) < NOISE_RATIO * abs(scale) else value


def remove_noise_from_sums(sums: Sums) -> Sums:
    """Apply `remove_noise` to each mean and coefficient in `sums`."""
    x_scale, y_scale = math.sqrt(sums.sxx), math.sqrt(sums.syy)
    if not remove_noise(sums.x_mean.value, x_scale / math.sqrt(sums.n)):
        sums = sums._replace(x_mean=Mean(0.0))
    if not remove_noise(sums.y_mean.value, y_scale / math.sqrt(sums.n)):
        sums = sums._replace(y_mean=Mean(0.0))
    if not remove_noise(sums.sxy, x_scale * y_scale):
        sums = sums._replace(sxy=0.0, slope=0.0)
    # b0 = ȳ − b1 x̄ is exact to within a few roundings of ȳ, or of y itself if ȳ is 0.
    scale = abs(sums.y_mean.value) or y_scale / math.sqrt(sums.n)
    return sums._replace(intercept=remove_noise(sums.intercept, scale / 100))


def count_guard_digits(term: float, result: float) -> int:
    """Count the extra digits of `term` to show, so that a small `result` loses at most two.

    >>> count_guard_digits(39.996, 0.0000107), count_guard_digits(29, -0.34)
    (4, 0)
    """
    if not 0 < abs(result) < abs(term) < math.inf:
        return 0
    return max(0, math.floor(math.log10(abs(term)) - math.log10(abs(result))) - 2)


def format_number(value: float, digits: int) -> str:
    """Format `value` to `digits` significant digits, without rounding its integer part.

    >>> [format_number(value, 3) for value in (0.5, -2 / 3, 1700000001, 2.04e-46)]
    ['0.5', '-0.667', '1700000001', '2.04e-46']
    """
    if math.isnan(value):
        return "undefined"
    if value == 0:
        return "0"
    if not MIN_FIXED_POINT <= abs(value) < MAX_FIXED_POINT:
        return f"{value:.{digits}g}"
    text = f"{value:.{_count_decimals(value, digits)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def format_column(values: Sequence[float], digits: int) -> list[str]:
    """Format `values` with equal decimals, giving `digits` significant digits at their median.

    >>> format_column([0.5, -1.25, 1e-17], 4)
    ['0.50', '-1.25', '0.00']
    """
    largest = max(map(abs, values))
    values = [remove_noise(value, largest) for value in values]
    median = float(np.median([abs(value) for value in values if value] or [1]))
    if not MIN_FIXED_POINT <= median < MAX_FIXED_POINT or largest >= MAX_FIXED_POINT:
        return [format_number(value, digits) for value in values]
    decimals = _count_decimals(median, digits)
    while decimals and all(f"{value:.{decimals}f}".endswith("0") for value in values):
        decimals -= 1
    return [f"{value:z.{decimals}f}" for value in values]


def _count_decimals(value: float, digits: int) -> int:
    # With an offset as large as a Unix time, all the variation may be in the last few digits.
    min_decimals = 2 if abs(value) >= 1e7 else 0
    return max(min_decimals, digits - 1 - math.floor(math.log10(abs(value))))


def convert_number_to_latex(text: str) -> str:
    r"""Convert the output of `format_number` to LaTeX.

    >>> print(convert_number_to_latex("2.04e-46"))
    2.04 \times 10^{-46}
    """
    text = re.sub(r"e([-+]\d+)", lambda power: rf" \times 10^{{{int(power[1])}}}", text)
    return text.replace("undefined", r"\text{undefined}").replace("inf", r"\infty")


def substitute_values(formula: str, values: Sequence[float], digits: int, *, latex: bool) -> str:
    r"""Substitute `values` into `formula`, in parentheses where a sign or an exponent needs them.

    >>> substitute_values(r"%s - \frac{%s}{\sqrt{%s + 1}}", [-1, -2, 3], digits=4, latex=False)
    '-1 - (-2 / √(3 + 1))'
    """
    segments = formula.split("%s")
    result = segments[0]
    for value, following in zip(values, segments[1:], strict=True):
        text = format_number(value, digits)
        after_operator = result.rstrip().endswith(("+", "-", r"\times", r"\pm", r"\log"))
        has_exponent = following.startswith("^")
        needs_parentheses = (value < 0 and (after_operator or has_exponent)) or (
            has_exponent and "e" in text
        )
        text = convert_number_to_latex(text) if latex else text
        result += (f"({text})" if needs_parentheses else text) + following
    return result if latex else convert_latex_to_text(result)


def convert_latex_to_text(latex: str) -> str:
    r"""Convert the LaTeX of a worked step to Unicode text.

    >>> convert_latex_to_text(r"s^2 = \frac{\mathrm{SS}_{\text{res}}}{n - 2}")
    's² = SSres / (n - 2)'
    """
    for command, symbol in _SYMBOLS.items():
        latex = latex.replace(command, symbol)
    previous = None
    while latex != previous:  # innermost braces first
        previous = latex
        latex = re.sub(r"\\(?:text|mathrm)" + _GROUP, r"\1", latex)
        latex = re.sub("_" + _GROUP, r"(\1)", latex)
        latex = re.sub(r"\^" + _GROUP, lambda match: "^" + _parenthesize(match[1]), latex)
        latex = re.sub(r"\\sqrt" + _GROUP, lambda match: "√" + _parenthesize(match[1]), latex)
        latex = re.sub(r"(- )?\\frac" + _GROUP * 2, _format_fraction, latex)
    return latex


def _format_fraction(match: re.Match[str]) -> str:
    minus, fraction = match[1] or "", f"{_parenthesize(match[2])} / {_parenthesize(match[3])}"
    return f"{minus}({fraction})" if minus and fraction.startswith("-") else minus + fraction


def _parenthesize(expression: str) -> str:
    """Parenthesize `expression` if it has an operator outside parentheses."""
    outside = re.sub(r"\([^()]*\)", "", expression)
    return f"({expression})" if " " in outside else expression


def sanitize_name(name: str) -> str:
    """Return the user-supplied `name` on one line and without control characters."""
    return " ".join("".join(c if c.isprintable() else " " for c in name).split()) or "?"


def format_code_span(name: str) -> str:
    """Format `name` as a Markdown code span, which neither Markdown nor MathJax interprets."""
    name = sanitize_name(name)
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    return f"{fence} {name} {fence}" if "`" in name else f"`{name}`"


def measure_width(text: str) -> int:
    """Count the terminal columns of `text`. A combining character, as in x̄, takes none."""
    return sum(not unicodedata.combining(character) for character in text)
