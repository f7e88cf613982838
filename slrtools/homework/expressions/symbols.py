"""Matches the names in a formula to a question's symbols, and splits concatenated names."""

import re
from collections.abc import Callable, Sequence

from slrtools.homework.expressions.notation import ACCENT_NAMES, GREEK_NAMES

FUNCTIONS = ("sqrt", "log", "ln", "exp", "abs")
EULER = "ℯ"
"""The base of natural logarithms in an interpretation, distinct from a symbol named ``e``."""
MAX_WORD_LENGTH = 60

_SUBSCRIPT = r"_(?:\{[\w (),|+-]*\}|\(\w+\)|\w)?"
# A letter with its accents, digits and subscripts. A word is split only between these.
_UNIT = rf"(?:[^\W\d]|∑(?=_))(?:[{''.join(ACCENT_NAMES)}\d]|{_SUBSCRIPT})*+"
WORD = f"(?:{_UNIT})++"

_INDEX = "ᵢ"
_SPELLED_CHARACTERS = str.maketrans(
    GREEK_NAMES | ACCENT_NAMES | {"∑": "sum"} | dict.fromkeys("_{} ", "")
)
# These would otherwise be read as products, where their letters happen to be symbols.
_UNSUPPORTED_NAMES = ("sin", "cos", "tan", "min", "max", "sum", "var", "cov", "mean")

Interpretation = tuple[str, ...]


class SymbolTable:
    """The names that a formula may use."""

    def __init__(self, symbols: Sequence[str]) -> None:
        self.symbols = tuple(symbols)
        self._spellings = {symbol: _normalize_name(symbol) for symbol in symbols}

    def find_interpretations(
        self, word: str, *, has_exponent: bool = False
    ) -> list[Interpretation]:
        """Return up to three interpretations of ``word`` as a sequence of symbols and functions.

        A word that matches one symbol is never split. With ``has_exponent``, a final ``e`` that
        is not a symbol is ``EULER``.
        """
        if matches := self._match_name(word):
            return [(name,) for name in matches]
        if len(word) > MAX_WORD_LENGTH or word.lower() in _UNSUPPORTED_NAMES:
            return []
        units = re.findall(_UNIT, word)
        suffix_interpretations: dict[int, list[Interpretation]] = {len(units): [()]}
        for start in reversed(range(len(units))):
            suffix_interpretations[start] = [
                (name, *suffix)
                for end, suffixes in suffix_interpretations.items()
                if suffixes
                for name in self._match_name("".join(units[start:end]))
                for suffix in suffixes
            ][:3]
            if has_exponent and units[start:] == ["e"] and not suffix_interpretations[start]:
                suffix_interpretations[start] = [(EULER,)]
        return suffix_interpretations[0]

    def _match_name(self, name: str) -> list[str]:
        """Return the closest matches of ``name``: B_1 is b1, β̂₁ is beta1_hat, and e_i is e."""
        if name in self.symbols:
            return [name]
        spelling = _normalize_name(name)
        if matches := self._select_symbols(spelling, str) or self._select_symbols(
            spelling, str.lower
        ):
            return matches
        if spelling.lower() in (*FUNCTIONS, "pi"):
            return [spelling.lower()]
        # Copying flattens the subscript of xᵢ, which leaves xi.
        is_flattened = name.endswith("i") and "i" not in self.symbols
        return (
            self._select_symbols(spelling, lambda text: text.lower().replace(_INDEX, ""))
            or self._select_symbols(spelling, lambda text: text.lower().replace(_INDEX, "i"))
            or (self._select_symbols(spelling.removesuffix("i"), str.lower) if is_flattened else [])
        )

    def _select_symbols(self, spelling: str, key: Callable[[str], str]) -> list[str]:
        return [name for name, other in self._spellings.items() if key(other) == key(spelling)]


def _normalize_name(name: str) -> str:
    """Spell out Greek letters and accents, drop the subscript marks, and put the accent last."""
    name = re.sub(r"_(?:\{ii?\}|ii?(?![a-z\d]))", _INDEX, name).translate(_SPELLED_CHARACTERS)
    name = re.sub("lamb?da", "lam", name).replace("epsilon", "eps")
    return re.sub(f"(?<=.)({'|'.join(ACCENT_NAMES.values())})(.+)", r"\2\1", name)
