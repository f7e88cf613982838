"""Parsers for the answer to a multiple-choice question."""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from slrtools.homework.conversion import AnswerFormatError


def parse_choices(value: Any, options: Sequence[str]) -> list[str]:
    """Return the sorted letters in ``"AC"``, ``"a, c"``, ``["A", "C"]`` or the options' texts."""
    letters = ascii_uppercase[: len(options)]
    letters_by_text = {
        _normalize_option(spelling): letter
        for letter, text in zip(letters, options, strict=True)
        for spelling in (text, f"{letter}. {text}")
    }
    items = value if isinstance(value, list | tuple | set | np.ndarray | pd.Series) else [value]
    selected: set[str] = set()
    for item in items:
        text = _normalize_option(str(item))
        selected |= set(letters_by_text.get(text) or re.sub(r"\band\b|[\W_]", "", text).upper())
    if not selected or not selected <= set(letters):
        raise AnswerFormatError(
            f'Choose from the letters A to {letters[-1]}, in quotes, such as "A".'
        )
    return sorted(selected)


def parse_choice(value: Any, options: Sequence[str]) -> str:
    """Return the one letter that ``value`` selects from ``options``."""
    selected = parse_choices(value, options)
    if len(selected) > 1:
        raise AnswerFormatError(f"Choose one letter, not {len(selected)}.")
    return selected[0]


def _normalize_option(text: str) -> str:
    return text.strip().rstrip(".").casefold()
