"""The result of marking one answer.

``Verdict`` and ``Mistake`` are stored in ``outcome.json`` under their field names, so a field
cannot be renamed and a new field needs a default.
"""

from collections.abc import Sequence
from dataclasses import dataclass


def join_with_and(items: Sequence[str]) -> str:
    """Format non-empty ``items`` as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def describe_credit(credit: float) -> str:
    """Return the feedback sentence that states ``credit`` and gives no reason."""
    return "Right." if credit == 1 else "Partly right." if credit else "Not right."


@dataclass(frozen=True)
class Mistake:
    """A known error that a key can recognize from the answer that it produces.

    Parameters
    ----------
    name : str
        A short identifier, used by the class report and by ``charge_once``.
    sentence : str
        The feedback for a student who made the mistake.
    section : str, optional
        The label of the book section to read, from ``slrtools.marking.sections.SECTIONS``. If it
        is empty or in a later chapter than the question, feedback gives the question's section.
    """

    name: str
    sentence: str
    section: str = ""


@dataclass(frozen=True)
class Verdict:
    """The credit and feedback for one answer.

    All text is unescaped and may quote the student. Escape it before writing it to HTML.
    """

    credit: float
    """The fraction of the question's points earned, from 0 to 1."""
    explanation: str
    given: str = ""
    """The submitted answer as text; empty if there was no valid answer."""
    mistakes: tuple[Mistake, ...] = ()
    carried: bool = False
    """Whether the credit depends on an earlier wrong answer of the student."""
    section: str = ""
    """The label of the book section that teaches the question."""
    right_value: str = ""
    """The expected answer as text. Show it to a student only if ``show_right_values`` is set."""

    @property
    def needs_right_value(self) -> bool:
        """Whether ``right_value`` is set and differs from the student's answer."""
        return bool(self.right_value) and (self.credit < 1 or self.carried)
