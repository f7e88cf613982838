"""The error that bad input raises, and the wording that its messages share."""

from collections.abc import Iterable
from itertools import islice

from slrtools.errors import UserError

MAX_LISTED_NAME_COUNT = 20


class InputError(UserError, ValueError):
    """An argument is invalid. The message names the cause and the remedy.

    This is a subclass of `ValueError`.
    """


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_names(names: Iterable[str]) -> str:
    listed = list(islice(names, MAX_LISTED_NAME_COUNT + 1))
    return ", ".join(listed if len(listed) <= MAX_LISTED_NAME_COUNT else [*listed[:-1], "…"])
