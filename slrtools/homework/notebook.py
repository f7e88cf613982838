"""The ``hw`` object of a released notebook."""

import json
from string import ascii_uppercase
from typing import Any, ClassVar

from slrtools.homework.answer_kinds import AnswerSpec, QuestionAccessors, get_answer_kind
from slrtools.homework.answers import Answer, format_recorded_value, parse_answer
from slrtools.homework.notices import Notice
from slrtools.homework.variants import (
    Data,
    Variant,
    compute_variant_index,
    decode_variants,
    from_json_value,
    normalize_student_id,
)

NOTEBOOK_FORMAT_VERSION = 2
"""Increment this when older code cannot run a new notebook. 2 added the labels of ``answer``."""


class BaseHomework:
    """The questions on one variant of the data. A subclass sets ``_variant``."""

    _variant: Variant | None = None

    @property
    def variant(self) -> Variant:
        """The variant that the student id selected."""
        if self._variant is None:
            raise RuntimeError("Run the cells at the top of the notebook first.")
        return self._variant

    def options(self, question: str) -> None:
        """Display the lettered options of a choice question, in the order of this variant.

        Parameters
        ----------
        question : str
            The name of the question.
        """
        options = zip(ascii_uppercase, self._get_options(question), strict=False)
        self._show_notice(Notice(tuple(f"{letter}. {text}" for letter, text in options)))

    def letter(self, question: str, words: str) -> str:
        """Return the letter of the one option that equals, or else contains, ``words``.

        Parameters
        ----------
        question : str
            The name of a choice question.
        words : str
            The text of an option, or a substring of it.

        Returns
        -------
        str
            The option's letter in this variant.

        Raises
        ------
        ValueError
            If no option, or more than one, contains ``words``.
        """
        options = self._get_options(question)
        matches = [words] if words in options else [text for text in options if words in text]
        if len(matches) != 1:
            raise ValueError(f"{len(matches)} options of {question!r} contain {words!r}, not one.")
        return ascii_uppercase[options.index(matches[0])]

    def _get_options(self, question: str) -> list[str]:
        return self.variant.options[question]

    def _get_trials(self, question: str) -> list[Any]:
        """Return the argument lists that test a function question; empty if unavailable."""
        return []

    def _get_later_calls(self, question: str) -> list[Any]:
        """Return the argument lists that later questions pass to it; empty if unavailable."""
        return []

    def _parse_answer(self, question: str, value: Any, kind: str, spec: AnswerSpec) -> Answer:
        accessors = QuestionAccessors(
            get_variant=lambda: self.variant,
            get_options=lambda: self._get_options(question),
            get_trials=lambda: self._get_trials(question),
            get_later_calls=lambda: self._get_later_calls(question),
        )
        context = get_answer_kind(kind).build_context(spec, accessors)
        return parse_answer(value, kind, **context)

    def _show_notice(self, notice: Notice) -> None:
        notice.show()


class Homework(BaseHomework):
    """Select a student's data, and record their answers as JSON in cell outputs.

    ``slr release`` writes the call of this constructor into the notebook's first code cell.

    Parameters
    ----------
    name : str
        The name of the homework, such as ``"hw03"``.
    format : int
        The format version of the notebook.
    edition : str
        The identifier of the released set of variants.
    variants : str
        The public data of every variant, from ``encode_variants``.

    Raises
    ------
    RuntimeError
        If ``format`` is newer than this version of slrtools supports.
    """

    _trials: ClassVar[dict[str, list[Any]]] = {}
    _later_calls: ClassVar[dict[str, list[Any]]] = {}
    _variant_index = 0

    def __init__(self, name: str, *, format: int, edition: str, variants: str) -> None:
        if format > NOTEBOOK_FORMAT_VERSION:
            raise RuntimeError("This homework needs a newer slrtools. Ask your instructor for it.")
        self.name = name
        self.edition = edition
        self._encoded_variants = variants

    @classmethod
    def set_trials(cls, trials_json: str) -> None:
        """Set the arguments that test each function. Grading calls this before the first cell.

        Parameters
        ----------
        trials_json : str
            A JSON object that maps a question to argument lists that the student has not seen.
        """
        cls._trials = json.loads(trials_json)

    @classmethod
    def set_later_calls(cls, calls_json: str) -> None:
        """Set the arguments that later questions pass to each function, as ``set_trials`` does.

        Parameters
        ----------
        calls_json : str
            A JSON object that maps a question to a list of argument lists for each variant.
        """
        cls._later_calls = json.loads(calls_json)

    def start(self, student_id: object) -> Data:
        """Select the variant of ``student_id``, and record the id in the cell's output.

        Parameters
        ----------
        student_id : str or int
            The student's id. Letter case and whitespace are ignored.

        Returns
        -------
        Data
            A new copy of the variant's values, as attributes such as ``data.x``.

        Raises
        ------
        ValueError
            If ``student_id`` is blank.
        """
        if not normalize_student_id(student_id):
            raise ValueError("Type your student id between the quotes in the cell above; run it.")
        variants = decode_variants(self._encoded_variants)
        self._variant_index = compute_variant_index(self.name, student_id, len(variants))
        self._variant = variants[self._variant_index]
        message = f"These are the data for {student_id}. Another id would get other numbers."
        self._show_notice(Notice((message,), report={"student": str(student_id)}))
        return self.variant.to_data()

    def answer(self, question: str, value: Any, *, kind: str, **spec: Any) -> None:
        """Record ``value`` in the cell's output, and display how it was parsed.

        This checks the form of the answer, and never whether it is correct.

        Parameters
        ----------
        question : str
            The name of the question.
        value : object
            The student's answer.
        kind : str
            A name in ``slrtools.homework.answer_kinds.ANSWER_KINDS``, such as ``"number"``.
        **spec
            The required form, such as ``labels`` for a vector or ``symbols`` for an expression.
            ``docs/authors.md`` lists the keywords of each kind.

        Raises
        ------
        ValueError
            If ``kind`` is unknown. A malformed ``value`` displays a message and does not raise.
        """
        answer = self._parse_answer(question, value, kind, spec)
        report = {"question": question, "answer": answer}
        if "problem" in answer:
            self._show_notice(Notice((f"✗ Not recorded. {answer['problem']}",), "wrong", report))
            return
        lines = (
            *format_recorded_value(answer["value"], kind, spec),
            *answer.get("notes", ()),
            "It has the right form. Whether it is right is marked after you submit.",
            *get_answer_kind(kind).find_warnings(value),
        )
        self._show_notice(Notice(lines, "plain", report))

    def _get_trials(self, question: str) -> list[Any]:
        return [list(map(from_json_value, trial)) for trial in self._trials.get(question, [])]

    def _get_later_calls(self, question: str) -> list[Any]:
        if question not in self._later_calls:
            return []
        calls = self._later_calls[question][self._variant_index]
        return [list(map(from_json_value, call)) for call in calls]
