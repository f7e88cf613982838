r"""A recursive-descent parser with Python's precedence, and implicit multiplication.

    sum     = product (("+" | "-") product)*
    product = signed (("*" | "/") signed | power)*
    signed  = ("+" | "-") signed | power
    power   = primary ("^" signed)?
    primary = number | symbol | open sum close | "|" sum "|" | function (primary | power)
            | "\frac" primary primary | "\root" primary primary

Where conventions disagree on how far a divisor, an exponent or an argument extends, it raises
AnswerFormatError with each way to write the formula.
"""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from slrtools.homework.conversion import AnswerFormatError
from slrtools.homework.expressions.symbols import EULER
from slrtools.homework.expressions.tokens import FormulaToken

MAX_OPERAND_COUNT = 120
MAX_NESTING_DEPTH = 50
MAX_NUMBER = 1e100

_END = FormulaToken("end", "")
_SYNTAX_MESSAGE = (
    "This formula cannot be read. Check its brackets, and that each operator has its operands."
)


class FormulaParser:
    """Builds a tree of numbers, names, arithmetic operators and calls of one argument."""

    def __init__(self, tokens: Sequence[FormulaToken]) -> None:
        if sum(token.kind in ("number", "symbol") for token in tokens) > MAX_OPERAND_COUNT:
            raise AnswerFormatError(
                f"Give a formula of at most {MAX_OPERAND_COUNT} numbers and symbols."
            )
        self._tokens = tokens
        self._index = 0
        self._depth = 0
        self._open_delimiters = [""]

    def parse_formula(self) -> ast.expr:
        tree = self._parse_sum()
        if self._peek() != _END:
            raise AnswerFormatError(_SYNTAX_MESSAGE)
        return tree

    def _parse_sum(self) -> ast.expr:
        tree = self._parse_product()
        while sign := self._accept("+", "-"):
            tree = ast.BinOp(tree, ast.Add() if sign == "+" else ast.Sub(), self._parse_product())
        return tree

    def _parse_product(self) -> ast.expr:
        tree, operator = self._parse_signed(), ""
        while True:
            if explicit_operator := self._accept("*", "/"):
                operator = explicit_operator
                operation = ast.Mult() if operator == "*" else ast.Div()
                tree = ast.BinOp(tree, operation, self._parse_signed())
            elif self._is_at_factor():
                tree = ast.BinOp(tree, ast.Mult(), self._parse_implicit_factor(operator))
            else:
                return tree

    def _parse_implicit_factor(self, previous_operator: str) -> ast.expr:
        if previous_operator == "/":
            raise AnswerFormatError(
                "A formula like a/2b can be read two ways. Write a/(2*b) or (a/2)*b."
            )
        if self._peek().kind == "number":
            number = self._peek().text[:20]
            raise AnswerFormatError(
                f"The number {number} has no operator before it, so it can be read two ways. "
                f"Write ^{number} for a power, or *{number} for a product."
            )
        follows_number = self._peek(-1).kind == "number" and self._peek(-2).text != "^"
        is_fraction = self._peek().text == r"\frac"
        match factor := self._parse_power():
            case ast.BinOp(ast.Constant(), _, ast.Constant()) if follows_number and is_fraction:
                raise AnswerFormatError(
                    "A formula like 2½ can be read two ways. Write 2 + 1/2 or 2*(1/2)."
                )
        return factor

    def _parse_signed(self) -> ast.expr:
        if sign := self._accept("+", "-"):
            with self._enter_level():
                return ast.UnaryOp(ast.UAdd() if sign == "+" else ast.USub(), self._parse_signed())
        return self._parse_power()

    def _parse_power(self) -> ast.expr:
        if self._accept(EULER):
            self._accept("^")
            return _build_call("exp", self._parse_exponent(is_exponential=True))
        base = self._parse_primary()
        return ast.BinOp(base, ast.Pow(), self._parse_exponent()) if self._accept("^") else base

    def _parse_exponent(self, *, is_exponential: bool = False) -> ast.expr:
        with self._enter_level():
            exponent = self._parse_signed()
        last, following = self._peek(-1), self._peek()
        # x^2y is the usual way to type x²y, but e^2x is as often meant for exp(2x).
        is_open_ended = last.kind == "symbol" or (last.kind == "number" and is_exponential)
        if is_open_ended and following.kind == "symbol" and not following.follows_space:
            raise AnswerFormatError(
                "A formula like a^bc can be read two ways. Write a^(b*c) or (a^b)*c."
            )
        return exponent

    def _parse_primary(self) -> ast.expr:
        token = self._peek()
        self._index += 1
        match token:
            case FormulaToken("number", text):
                if float(text) > MAX_NUMBER:
                    raise AnswerFormatError(f"Give a formula with no number above {MAX_NUMBER}.")
                return ast.Constant(int(text) if text.isdecimal() else float(text))
            case FormulaToken("symbol", text) if text != EULER:
                return ast.Name(text)
            case FormulaToken("open", text):
                return self._parse_group(text)
            case FormulaToken("operator", "|"):
                return _build_call("abs", self._parse_group("|"))
            case FormulaToken("function", text):
                with self._enter_level():
                    return self._parse_function(text)
        raise AnswerFormatError(_SYNTAX_MESSAGE)

    def _parse_group(self, delimiter: str) -> ast.expr:
        self._open_delimiters.append(delimiter)
        with self._enter_level():
            tree = self._parse_sum()
        self._open_delimiters.pop()
        if not (self._accept("|") if delimiter == "|" else self._accept(")", "]", "}")):
            raise AnswerFormatError(_SYNTAX_MESSAGE)
        return tree

    def _parse_function(self, name: str) -> ast.expr:
        if name == r"\frac":
            return ast.BinOp(self._parse_primary(), ast.Div(), self._parse_primary())
        if name == r"\root":
            exponent = ast.BinOp(ast.Constant(1), ast.Div(), self._parse_primary())
            return ast.BinOp(self._parse_argument("√"), ast.Pow(), exponent)
        return _build_call("sqrt" if name == "√" else name, self._parse_argument(name))

    def _parse_argument(self, name: str) -> ast.expr:
        """Parse a function's argument, which needs brackets unless its extent is unambiguous."""
        if self._peek().kind == "open" or self._peek().text == "|":
            return self._parse_primary()
        argument = self._parse_power()
        is_ambiguous = self._is_at_factor() or self._peek().text == "/"
        if name in ("√", "sqrt"):
            # In √1 - h and √a² + b², copying has dropped the bar that showed the extent.
            is_trivial = self._peek(-1).text == "1" or isinstance(argument, ast.BinOp)
            is_ambiguous |= is_trivial and self._peek().text in ("+", "-", "*")
        else:
            is_ambiguous |= self._peek().text == "*"
        if is_ambiguous:
            raise AnswerFormatError(
                f"This can be read two ways, because nothing shows where {name} ends. Put its "
                f"argument in brackets, as in {name}(2*x) or {name}(2)*x."
            )
        return argument

    def _is_at_factor(self) -> bool:
        token = self._peek()
        if token.text == "|":
            return self._open_delimiters[-1] != "|"
        return token.kind in ("number", "symbol", "function", "open")

    def _peek(self, offset: int = 0) -> FormulaToken:
        index = self._index + offset
        return self._tokens[index] if 0 <= index < len(self._tokens) else _END

    def _accept(self, *texts: str) -> str:
        """Consume the next token and return its text if that is in ``texts``, or return ""."""
        text = self._peek().text
        if text not in texts:
            return ""
        self._index += 1
        return text

    @contextmanager
    def _enter_level(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING_DEPTH:
            raise AnswerFormatError(
                f"Give a formula with at most {MAX_NESTING_DEPTH} levels of nesting."
            )
        yield
        self._depth -= 1


def _build_call(name: str, argument: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), [argument], [])
