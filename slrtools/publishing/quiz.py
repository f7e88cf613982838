"""Parsing of a quiz: a numbered list of questions, each with a task list of options."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class QuizOption:
    text: str
    is_correct: bool
    explanation: str

    @property
    def feedback(self) -> str:
        """The Markdown that is shown when this option is selected."""
        return f"**{'Yes.' if self.is_correct else 'Not quite.'}** {self.explanation}"


@dataclass(frozen=True)
class QuizQuestion:
    text: str
    options: list[QuizOption]


def parse_quiz(body: str) -> list[QuizQuestion]:
    """Parse the `body` of a ``quiz`` directive. Raise ValueError for an incomplete question."""
    return [_parse_question(text) for text in re.split(r"^\d+\. ", body, flags=re.MULTILINE)[1:]]


def _parse_question(source: str) -> QuizQuestion:
    text, *fields = re.split(r"^\s*- \[([ x])\] ", source, flags=re.MULTILINE)
    options = list(map(_parse_option, fields[::2], fields[1::2]))
    question = QuizQuestion(_collapse_whitespace(text), options)
    if len(options) < 2 or sum(option.is_correct for option in options) != 1:
        raise ValueError(f"“{question.text}” needs two or more options, with one ticked.")
    if not all(option.explanation for option in options):
        raise ValueError(f"Each option of “{question.text}” needs a reason, on a line after “> ”.")
    return question


def _parse_option(checkbox: str, source: str) -> QuizOption:
    text, *explanation_lines = re.split(r"^\s*> ", source, flags=re.MULTILINE)
    explanation = _collapse_whitespace(" ".join(explanation_lines))
    return QuizOption(_collapse_whitespace(text), checkbox == "x", explanation)


def _collapse_whitespace(text: str) -> str:
    return " ".join(text.split())
