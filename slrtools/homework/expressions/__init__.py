"""The parser for a formula that is typed, typeset or pasted. It never runs the text as Python.

``notation`` rewrites Unicode and LaTeX in one linear notation, ``symbols`` matches names to the
question's symbols, ``tokens`` splits the text, and ``parser`` builds the syntax tree. Each raises
AnswerFormatError for a formula that has no interpretation or more than one.
"""

import ast
import math
import re
import sys
from collections.abc import Sequence
from typing import Any

from slrtools.homework.conversion import AnswerFormatError
from slrtools.homework.expressions.notation import normalize_notation
from slrtools.homework.expressions.parser import FormulaParser
from slrtools.homework.expressions.symbols import WORD, SymbolTable
from slrtools.homework.expressions.tokens import tokenize

MAX_FORMULA_LENGTH = 1000

_FUNCTION_VALUE = rf"{WORD}'* ?[(\[{{][^=]*[)\]}}]"
_DERIVATIVE = (
    rf"(?:\\frac ?\{{ ?)?[d∂] ?(?:{WORD})? ?(?:/|\}} ?\{{) ?[d∂] ?{WORD} ?\}}?(?: ?[(\[][^=]*)?"
)


def parse_expression(value: Any, symbols: Sequence[str]) -> str:
    """Return ``value``, which is text, a number or a SymPy expression, in Python syntax.

    The result uses only ``symbols``, and is returned unchanged if it is passed in again.
    """
    table = SymbolTable(symbols)
    text = _convert_to_text(value)
    formula = _standardize_formula(text, table)
    # The result can be longer and deeper than the input, and marking applies the limits to it.
    return formula if formula == text else _standardize_formula(formula, table)


def _convert_to_text(value: Any) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        raise AnswerFormatError(f"Give a formula in quotes, not {value}.")
    try:
        text = str(value)
    except (ValueError, RecursionError):
        raise AnswerFormatError(
            f"Give a formula of at most {MAX_FORMULA_LENGTH} characters."
        ) from None
    sympy = sys.modules.get("sympy")  # Slow to import, and loaded already if value came from it.
    if sympy and isinstance(value, sympy.Basic):
        if isinstance(value, sympy.Eq):
            text = f"{value.lhs} = {value.rhs}"
        if value.has(sympy.E):
            text = re.sub(r"\bE\b", "exp(1)", text)
    return text


def _standardize_formula(text: str, table: SymbolTable) -> str:
    if len(text) > MAX_FORMULA_LENGTH:
        raise AnswerFormatError(f"Give a formula of at most {MAX_FORMULA_LENGTH} characters.")
    left_side, equals, right_side = normalize_notation(text, table.symbols).rpartition("=")
    if equals and not _is_definition(left_side.rstrip(" :"), right_side.strip(), table):
        raise AnswerFormatError(
            "Give only the right-hand side of the formula, with no equals sign."
        )
    return ast.unparse(FormulaParser(list(tokenize(right_side, table))).parse_formula())


def _is_definition(left_side: str, right_side: str, table: SymbolTable) -> bool:
    """Return whether ``left_side`` only names the formula: b1, P(Y > t), dl/dmu or y - ŷ.

    Otherwise it is part of an equation, such as n(x - 1) = 0 or 2*b1 = x, and cannot be dropped.
    """
    if re.fullmatch(WORD, left_side):
        return all(len(names) == 1 for names in table.find_interpretations(left_side))
    if right_side == "0":
        return False
    if difference := re.fullmatch(f"({WORD}) ?- ?({WORD})", left_side):
        return not any(map(table.find_interpretations, difference.groups()))
    return bool(re.fullmatch(f"{_FUNCTION_VALUE}|{_DERIVATIVE}", left_side))
