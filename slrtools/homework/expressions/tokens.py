"""Splits a formula in the linear notation into numbers, symbols, functions and operators."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from slrtools.homework.conversion import AnswerFormatError
from slrtools.homework.expressions.symbols import (
    EULER,
    FUNCTIONS,
    WORD,
    Interpretation,
    SymbolTable,
)

TokenKind = Literal["number", "symbol", "function", "open", "close", "operator", "end"]

_TOKEN = re.compile(
    rf"""(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)
    |(?P<word>{WORD})
    |(?P<function>√|\\frac|\\root)
    |(?P<open>[(\[{{])
    |(?P<close>[)\]}}])
    |(?P<operator>[-+*/^|])
    |\S""",
    re.VERBOSE,
)


class FormulaToken(NamedTuple):
    kind: TokenKind
    text: str
    follows_space: bool = False


def tokenize(text: str, table: SymbolTable) -> Iterator[FormulaToken]:
    """Yield the tokens of ``text``, with each name in its standard spelling."""
    for match in _TOKEN.finditer(text):
        follows_space = text.endswith(" ", 0, match.start())
        match match.lastgroup:
            case "word":
                names = _split_word(match[0], text[match.end() :], table)
                for index, name in enumerate(names):
                    is_function = name in FUNCTIONS and name not in table.symbols
                    yield FormulaToken(
                        "function" if is_function else "symbol", name, follows_space and index == 0
                    )
            case "number":
                _check_scientific_notation(match[0], table)
                yield FormulaToken("number", match[0], follows_space)
            case "function" | "open" | "close" | "operator" as kind:
                yield FormulaToken(kind, match[0], follows_space)
            case _ if match[0] == "∑":
                raise AnswerFormatError(_describe_sum(table))
            case _:
                raise AnswerFormatError(_describe_character(match[0]))


def _split_word(word: str, following_text: str, table: SymbolTable) -> Interpretation:
    interpretations = table.find_interpretations(word, has_exponent=following_text.startswith("^"))
    if len(interpretations) == 1:
        return interpretations[0]
    word = unicodedata.normalize("NFC", word[:40])
    if interpretations:
        products = " or ".join("*".join(names).replace(EULER, "e") for names in interpretations)
        raise AnswerFormatError(f"{word} can be read in more than one way. Write {products}.")
    message = f"{word} is not a symbol of this question. Use {', '.join(table.symbols)}."
    if "∑" in word:
        message = _describe_sum(table)
    elif (
        word.endswith("2") and table.find_interpretations(word[:-1]) and word[:-1] not in FUNCTIONS
    ):
        message += f" For a square, write {word[:-1]}^2."
    elif following_text.lstrip().startswith("("):
        message += (
            f" The only functions allowed are {', '.join(FUNCTIONS)}. "
            "For a product, write * before the bracket."
        )
    raise AnswerFormatError(message)


def _check_scientific_notation(number: str, table: SymbolTable) -> None:
    # A standard spelling never has a one-digit exponent: Python prints 1e-05.
    if "e" in table.symbols and (match := re.fullmatch(r"(.+)e([+-])(\d)", number)):
        raise AnswerFormatError(
            f"{number} can be read two ways, because e is a symbol of this question. "
            f"Write {match[1]}*e {match[2]} {match[3]} or {match[1]}*10^({match[2]}{match[3]})."
        )


def _describe_sum(table: SymbolTable) -> str:
    return f"Write each sum with the symbols of this question: {', '.join(table.symbols)}."


def _describe_character(character: str) -> str:
    name = f"“{character}”" if character.isprintable() else f"The character U+{ord(character):04X}"
    return (
        f"{name} cannot be read here. Write the formula in quotes, with + - * / ^ and brackets "
        "only, and a point for decimals."
    )
