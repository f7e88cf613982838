"""Keys for single-choice and multiple-choice questions."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

from slrtools.homework.choices import parse_choice, parse_choices
from slrtools.marking.key import Key, QuestionContext
from slrtools.marking.verdict import Mistake


class Choices(Key):
    """The key of a "select all that apply" question.

    The credit is the fraction of correct options selected minus the fraction of wrong options
    selected, and at least 0. Selecting every option therefore earns 0.

    Parameters
    ----------
    right : sequence of str
        The texts of the correct options.
    wrong : mapping of str to str
        The text of each other option, with the feedback for selecting it. Entries that are also in
        ``right`` are ignored, so one mapping can serve whichever options the data make correct.
    clear : bool, default True
        False if a careful reader could disagree with ``right`` on these data, which are then
        drawn again.
    """

    kind = "choices"

    def __init__(
        self, right: Sequence[str], wrong: Mapping[str, str], *, clear: bool = True
    ) -> None:
        self.expected = frozenset(right)
        self.is_clear = clear
        self.mistakes = {
            Mistake(f"chose “{option}”", self._format_feedback(option, reason)): option
            for option, reason in wrong.items()
            if option not in self.expected
        }
        if not self.expected or not self.mistakes:
            raise ValueError("A choice needs an option in `right` and a different one in `wrong`.")

    @property
    def options(self) -> list[str]:
        """The text of every option, sorted so that the order does not reveal the answer."""
        return sorted([*self.expected, *self.mistakes.values()])

    def parse_answer(self, value: Any, context: QuestionContext) -> frozenset[str]:
        if unreleased := self.expected - set(context.options):
            raise ValueError(f"The correct option “{min(unreleased)}” is not a released option.")
        return frozenset(_parse_selection(value, context).values())

    def is_match(self, answer: Any, target: Any) -> bool:
        return target in answer

    def compute_credit(self, answer: Any) -> float:
        correct_fraction = len(answer & self.expected) / len(self.expected)
        return max(0.0, correct_fraction - len(answer - self.expected) / len(self.mistakes))

    def describe_error(self, answer: Any) -> str:
        if answer < self.expected:
            return "What you chose is right, but there is more to choose."
        return ""

    def describe_remaining_errors(self, answer: Any, mistakes: Sequence[Mistake]) -> str:
        return "You left out at least one right option." if self.expected - answer else ""

    def get_carried_value(self, answer: Any, *, is_explained: bool) -> Any:
        return answer

    def find_ambiguity(self, context: QuestionContext) -> str:
        return "" if self.is_clear else "the correct option is not clear on these data"

    def format_answer(self, value: Any, context: QuestionContext) -> str:
        selection = _parse_selection(value, context)
        return "; ".join(f"{letter}. {option}" for letter, option in selection.items())

    def format_expected(self) -> str:
        return "; ".join(sorted(self.expected))

    def _format_feedback(self, option: str, reason: str) -> str:
        return f"Not “{option.rstrip('.')}”. {reason}"


class Choice(Choices):
    """The key of a question with one correct option.

    Parameters
    ----------
    right : str
        The text of the correct option.
    wrong : mapping of str to str
        The text of each other option, with the feedback for selecting it. An entry for ``right``
        is ignored, so one mapping can serve whichever option the data make correct.
    clear : bool, default True
        False if a careful reader could disagree with ``right`` on these data, which are then
        drawn again.
    """

    kind = "choice"

    def __init__(self, right: str, wrong: Mapping[str, str], *, clear: bool = True) -> None:
        super().__init__([right], wrong, clear=clear)

    def parse_answer(self, value: Any, context: QuestionContext) -> frozenset[str]:
        return super().parse_answer(parse_choice(value, context.options), context)

    def describe_remaining_errors(self, answer: Any, mistakes: Sequence[Mistake]) -> str:
        return ""

    def _format_feedback(self, option: str, reason: str) -> str:
        return reason


def _parse_selection(value: Any, context: QuestionContext) -> dict[str, str]:
    """Return the text of each option that ``value`` selects, by letter."""
    letters = parse_choices(value, context.options)
    return {letter: context.options[ascii_uppercase.index(letter)] for letter in letters}
