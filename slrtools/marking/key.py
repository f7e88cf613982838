"""The base class of answer keys."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from slrtools.homework.answer_kinds import ANSWER_KINDS
from slrtools.marking.verdict import Mistake


@dataclass(frozen=True)
class QuestionContext:
    """The options and function arguments of one question in one variant."""

    options: Sequence[str] = ()
    """The options of a choice question, in the order displayed."""
    trials: Sequence[Sequence[Any]] = field(default=(), repr=False)
    """The argument lists on which a function is marked."""
    later_calls: Sequence[Sequence[Any]] = field(default=(), repr=False)
    """Further argument lists, whose results are carried forward and not marked."""


class Key(ABC):
    """The expected answer to one question on one variant of the data.

    A subclass sets the three attributes, and implements ``parse_answer`` and ``is_match``.
    """

    kind: ClassVar[str]
    """A name in ``slrtools.homework.answer_kinds.ANSWER_KINDS``."""
    expected: Any
    mistakes: Mapping[Mistake, Any]
    """The answer that each known mistake produces."""

    @abstractmethod
    def parse_answer(self, value: Any, context: QuestionContext) -> Any:
        """Validate a submitted value, and convert it to the form that the other methods take.

        Parameters
        ----------
        value : object
            An untrusted JSON value from the student's process.
        context : QuestionContext
            The options and function arguments of the student's variant.

        Returns
        -------
        object
            The parsed answer.

        Raises
        ------
        AnswerFormatError
            If ``value`` is malformed. Any other exception is reported as an error in the key.
        """

    @abstractmethod
    def is_match(self, answer: Any, target: Any) -> bool:
        """Compare an answer with a target.

        Parameters
        ----------
        answer : object
            The result of ``parse_answer``.
        target : object
            ``expected``, or a value in ``mistakes``.

        Returns
        -------
        bool
            Whether ``answer`` equals ``target`` within the key's tolerance.
        """

    def compute_credit(self, answer: Any) -> float:
        """Score an answer.

        Parameters
        ----------
        answer : object
            The result of ``parse_answer``.

        Returns
        -------
        float
            The fraction of the question's points earned, from 0 to 1.
        """
        return float(self.is_match(answer, self.expected))

    def find_mistakes(self, answer: Any) -> tuple[Mistake, ...]:
        """Find the known mistakes that produce an answer.

        Parameters
        ----------
        answer : object
            The result of ``parse_answer``.

        Returns
        -------
        tuple of Mistake
            The matching entries of ``mistakes``.
        """
        return tuple(
            mistake for mistake, value in self.mistakes.items() if self.is_match(answer, value)
        )

    def describe_error(self, answer: Any) -> str:
        """Describe a wrong answer that matches no known mistake.

        Parameters
        ----------
        answer : object
            The result of ``parse_answer``.

        Returns
        -------
        str
            Feedback for the student, or an empty string.
        """
        return ""

    def describe_remaining_errors(self, answer: Any, mistakes: Sequence[Mistake]) -> str:
        """Describe what the matching mistakes leave unexplained in a wrong answer.

        Parameters
        ----------
        answer : object
            The result of ``parse_answer``.
        mistakes : sequence of Mistake
            The one or more mistakes that feedback reports for ``answer``.

        Returns
        -------
        str
            Feedback for the student, or an empty string.
        """
        if len(mistakes) < 2:
            return ""
        return "More than one mistake gives this answer, so only one of these need be yours."

    def get_expected_carried_value(self) -> Any:
        """Get the expected answer in the form in which it is carried forward.

        Returns
        -------
        object
            The argument of each later key function that carries this question.
        """
        return self.expected

    def get_carried_value(self, answer: Any, *, is_explained: bool) -> Any:
        """Get a student's answer in the form in which it is carried forward.

        Parameters
        ----------
        answer : object
            The result of ``parse_answer``.
        is_explained : bool
            Whether a known mistake or an earlier error accounts for ``answer``.

        Returns
        -------
        object or None
            The replacement for ``get_expected_carried_value()``, or None to carry nothing.
        """
        return None

    def find_ambiguity(self, context: QuestionContext) -> str:
        """Check that the expected answer can be distinguished from the wrong ones on these data.

        Parameters
        ----------
        context : QuestionContext
            The options and function arguments of the variant.

        Returns
        -------
        str
            The reason to reject the variant, as a clause, or an empty string.
        """
        return ""

    def get_answer_spec(self) -> dict[str, Any]:
        """Get the required form of the answer, such as its size.

        Returns
        -------
        dict
            Keyword arguments for the answer kind's ``parse_value``.
        """
        return {}

    def format_answer(self, value: Any, context: QuestionContext) -> str:
        """Format a submitted value.

        Parameters
        ----------
        value : object
            A JSON value that ``parse_answer`` has accepted.
        context : QuestionContext
            The options and function arguments of the student's variant.

        Returns
        -------
        str
            The text of ``Verdict.given``.
        """
        return ANSWER_KINDS[self.kind].format_value(value)

    def format_expected(self) -> str:
        """Format the expected answer.

        Returns
        -------
        str
            The text of ``Verdict.right_value``; empty if the answer has no text form.
        """
        return ""
