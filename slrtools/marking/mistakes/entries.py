"""The constructor of catalogue entries."""

from typing import Any

from slrtools.marking.verdict import Mistake

MistakeValues = dict[Mistake, Any]


def build_mistakes(section: str, *entries: tuple[str, Any, str]) -> MistakeValues:
    """Build mistakes in ``section`` from (name, value, feedback sentence) ``entries``.

    An entry whose value is None is omitted: that mistake cannot be made on these data.
    """
    return {
        Mistake(name, sentence, section): value
        for name, value, sentence in entries
        if value is not None
    }
