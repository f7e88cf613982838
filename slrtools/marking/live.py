"""Immediate marking inside a notebook: a homework's source, or the book's practice exercises."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any

from slrtools.homework.answer_kinds import AnswerSpec
from slrtools.homework.answers import BLANK_ANSWER_MESSAGE, Answer, is_blank
from slrtools.homework.notebook import BaseHomework
from slrtools.homework.notices import Notice
from slrtools.homework.variants import Data, normalize_student_id
from slrtools.marking.answer_marker import AnswerMarker
from slrtools.marking.choice import Choices
from slrtools.marking.key import Key, QuestionContext
from slrtools.marking.scheme import (
    AnswerKeyError,
    DataGenerator,
    KeyDefinition,
    KeyFunction,
    MarkingScheme,
    SharedMistake,
)
from slrtools.marking.sections import SECTIONS
from slrtools.marking.verdict import Verdict


class LiveHomework(BaseHomework):
    """A set of questions that holds its keys, and marks each answer when it is given."""

    def __init__(self, name: str, generator: DataGenerator) -> None:
        self.scheme = MarkingScheme(name, generator)
        self._variant_id: object = None
        self._answers: dict[str, Answer] = {}

    def key(
        self, question: str, *, carry: Sequence[str] = (), section: str = ""
    ) -> Callable[[KeyFunction], KeyFunction]:
        """Register the decorated function as the key of a question.

        The function takes the data, then the answer to each question in ``carry``, and returns a
        key such as ``Number``. It is called with the expected answers, then with the student's.

        Parameters
        ----------
        question : str
            The name of the question.
        carry : sequence of str, optional
            The earlier questions whose answers the function takes.
        section : str, optional
            The label of the book section that teaches the question.

        Returns
        -------
        callable
            A decorator that returns the function unchanged.
        """

        def register_key(function: KeyFunction) -> KeyFunction:
            self.scheme.add_question(question, KeyDefinition(function, carry, section))
            return function

        return register_key

    def route(self, question: str, *, carry: Sequence[str]) -> Callable[[KeyFunction], KeyFunction]:
        """Register the decorated function as another way to compute the key of a question.

        Given the expected earlier answers, it must give the same answer as the key.

        Parameters
        ----------
        question : str
            The name of a question that already has a key.
        carry : sequence of str
            The earlier questions whose answers the function takes, after the data.

        Returns
        -------
        callable
            A decorator that returns the function unchanged.
        """

        def register_route(function: KeyFunction) -> KeyFunction:
            self.scheme.add_route(question, KeyDefinition(function, carry, ""))
            return function

        return register_route

    def charge_once(self, mistakes: Sequence[str], *, questions: Sequence[str]) -> None:
        """Deduct credit for a repeated mistake only in the first answer that contains it.

        Parameters
        ----------
        mistakes : sequence of str
            The names that the mistake has in the keys of ``questions``.
        questions : sequence of str
            The questions that it affects. Each must already have a key.
        """
        self.scheme.add_shared_mistake(SharedMistake(frozenset(mistakes), tuple(questions)))

    def _draw_data(self, variant_id: object) -> Data:
        self._variant = self.scheme.draw_variant(variant_id)
        self._variant_id, self._answers = variant_id, {}
        return self.variant.to_data()

    def _build_key(self, question: str) -> Key:
        if question not in self.scheme.questions:
            names = ", ".join(self.scheme.questions)
            raise AnswerKeyError(f"“{question}” has no key yet. These questions have one: {names}.")
        return self.scheme.build_keys(self.variant)[question]

    def _build_context(self, question: str) -> QuestionContext:
        return self.scheme.build_context(question, self._build_key(question), self.variant)

    def _get_options(self, question: str) -> list[str]:
        # A source notebook registers its keys after the variant is drawn, so the variant does not
        # contain their options yet.
        key = self._build_key(question)
        if not isinstance(key, Choices):
            raise AnswerKeyError(f"“{question}” is not a choice question.")
        options = self.scheme.shuffle_options(question, key, self._variant_id)
        self.variant.options[question] = options
        return options

    def _get_trials(self, question: str) -> list[Any]:
        return list(self._build_context(question).trials)

    def _get_later_calls(self, question: str) -> list[Any]:
        return list(self._build_context(question).later_calls)

    def _mark_answer(self, question: str, value: Any, spec: AnswerSpec) -> None:
        key = self._build_key(question)
        spec = key.get_answer_spec() | spec
        self._answers[question] = self._parse_answer(question, value, key.kind, spec)
        if is_blank(value):
            self._show_notice(Notice((BLANK_ANSWER_MESSAGE,), "blank"))
            return
        marker = AnswerMarker(self.scheme, self.variant)
        verdicts = {name: marker.mark_answer(name, self._answers.get(name)) for name in marker.keys}
        self._show_notice(_build_notice(verdicts[question], key))


class Source(LiveHomework):
    """The ``hw`` object of a source notebook.

    ``slr release`` replaces it with a ``slrtools.homework.Homework``, which has no keys.

    Parameters
    ----------
    name : str
        The name of the homework.
    generator : callable
        Takes a ``numpy.random.Generator`` and returns a dict of numbers, text, arrays and
        DataFrames. Only the keys can read the values whose names start with an underscore.
    """

    def start(self, student_id: object) -> Data:
        """Draw a variant of the data, and discard the answers given so far.

        Parameters
        ----------
        student_id : str or int
            The seed of the draw. Letter case and whitespace are ignored.

        Returns
        -------
        Data
            The generator's values, as attributes such as ``data.x``.
        """
        return self._draw_data(normalize_student_id(student_id))

    def answer(self, question: str, value: Any, *, kind: str, **spec: Any) -> None:
        """Mark an answer, and display the feedback.

        Parameters
        ----------
        question : str
            The name of the question.
        value : object
            The model answer.
        kind : str
            The answer kind, such as ``"number"``. It must be the kind of the question's key.
        **spec
            The required form, as for ``slrtools.homework.Homework.answer``.
        """
        if kind != (key_kind := self._build_key(question).kind):
            raise AnswerKeyError(f"“{question}” has kind={kind!r}, but its key is a {key_kind}.")
        self._mark_answer(question, value, spec)


class Practice(LiveHomework):
    """An exercise in the book, which a reader can answer any number of times.

    Parameters
    ----------
    generator : callable
        Takes a ``numpy.random.Generator`` and returns a dict of numbers, text, arrays and
        DataFrames.
    """

    def __init__(self, generator: DataGenerator) -> None:
        super().__init__("practice", generator)

    def data(self, *, fresh: bool = False) -> Data:
        """Draw the data, and discard the answers given so far.

        Parameters
        ----------
        fresh : bool, default False
            Whether to draw new random values instead of those printed in the book.

        Returns
        -------
        Data
            The generator's values, as attributes such as ``data.x``.
        """
        return self._draw_data(secrets.token_hex() if fresh else "book")

    def check(self, question: str, value: Any, **spec: Any) -> None:
        """Mark an answer, and display whether it is correct and any mistake that explains it.

        Parameters
        ----------
        question : str
            The name of the question.
        value : object
            The reader's answer. ``...`` and None count as no answer.
        **spec
            The required form, as for ``slrtools.homework.Homework.answer``.
        """
        self._mark_answer(question, value, spec)


def _build_notice(verdict: Verdict, key: Key) -> Notice:
    parsed = [f"Read as: {verdict.given}"] if key.kind == "expression" and verdict.given else []
    if verdict.credit == 1:
        return Notice((f"✓ {verdict.explanation}", *parsed), "right")
    sentences = [mistake.sentence for mistake in verdict.mistakes]
    labels = dict.fromkeys([*(mistake.section for mistake in verdict.mistakes), verdict.section])
    references = [f"Read {SECTIONS[label]}." for label in labels if label]
    return Notice((f"✗ {verdict.explanation}", *sentences, *references, *parsed), "wrong")
