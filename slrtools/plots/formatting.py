"""Formatting of the numbers and names in labels and legends."""

import math

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def escape_mathtext(text: object) -> str:
    """Escape the dollar signs in `text`, so that Matplotlib does not parse it as mathtext."""
    return str(text).replace("$", r"\$")


def format_number(value: float, digits: int = 3) -> str:
    """Format `value` to `digits` significant digits, keeping all integer digits below 10⁷.

    >>> [format_number(value) for value in (-3.5306, 5780.83, 2.04e-46, math.nan)]
    ['−3.53', '5781', '2.04 × 10⁻⁴⁶', 'undefined']
    """
    if math.isnan(value):
        return "undefined"
    as_integer = 10**digits - 0.5 <= abs(value) < 1e7
    text = f"{value:,.0f}" if as_integer else f"{value + 0:,.{digits}g}"  # −0 + 0 is 0.
    if abs(value) < 9999.5:
        text = text.replace(",", "")
    if "e" in text:
        mantissa, exponent = text.split("e")
        text = f"{mantissa} × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
    return text.replace("-", "−").replace("inf", "∞")


def format_three_decimals(value: float) -> str:
    return f"{value:z.3f}".replace("-", "−").replace("nan", "undefined")


def format_p_value(p: float) -> str:
    return "p < 10⁻³⁰⁰" if p < 1e-300 else f"p = {format_number(p, 2)}"


def format_percent(proportion: float) -> str:
    return f"{format_number(100 * proportion)}%"


def format_equation(intercept: float, slope: float) -> str:
    if slope == 0:
        return f"ŷ = {format_number(intercept)}"
    sign = "−" if slope < 0 else "+"
    return f"ŷ = {format_number(intercept)} {sign} {format_number(abs(slope))} x"
