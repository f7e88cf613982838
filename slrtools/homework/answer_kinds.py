"""The registry of answer kinds: the values of ``kind=`` in ``Homework.answer``.

No other module of this package depends on which kinds exist. To add one, add an entry to
``ANSWER_KINDS``, write a ``slrtools.marking.key.Key`` subclass whose ``kind`` is the entry's name,
and export that class in ``slrtools/marking/__init__.pyi``. A kind that needs options uses
``_build_options_context`` and a subclass of ``Choices``; one that needs trial inputs uses
``_build_trials_context`` and a subclass of ``Function``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from slrtools.homework import formatting, numeric
from slrtools.homework.choices import parse_choice, parse_choices
from slrtools.homework.expressions import parse_expression
from slrtools.homework.figures import parse_plot
from slrtools.homework.functions import describe_global_reads, parse_function
from slrtools.homework.variants import Variant, from_json_value

AnswerSpec = dict[str, Any]
"""The keywords of ``Homework.answer`` that describe the answer, such as ``labels``."""


class QuestionAccessors(NamedTuple):
    """Functions that return the data of one question. Each may raise if it has no such data."""

    get_variant: Callable[[], Variant]
    get_options: Callable[[], list[str]]
    get_trials: Callable[[], list[Any]]
    get_later_calls: Callable[[], list[Any]]


@dataclass(frozen=True, kw_only=True)
class AnswerKind:
    """How one kind of answer is parsed and displayed."""

    parse_value: Callable[..., Any]
    """Converts the student's object to a JSON value, or to a ``numeric.ParsedValue``.

    Its keyword arguments are the result of ``build_context``. It raises ``AnswerFormatError`` for
    an object of the wrong form. It runs in the student's process, so the key must validate the
    JSON value again, usually by passing it to the same function.
    """
    format_value: Callable[[Any], str]
    """Formats the JSON value on one line."""
    is_transferable: bool
    """Whether the expected answer on one variant reveals it on the others, whatever the data.

    If so, feedback withholds it while another student's deadline is open.
    """
    build_context: Callable[[AnswerSpec, QuestionAccessors], dict[str, Any]] = (
        lambda spec, _question: spec
    )
    """Builds the keyword arguments of ``parse_value`` from the ``AnswerSpec``."""
    format_with_labels: Callable[[Any, AnswerSpec], str] | None = None
    """Replaces ``format_value`` in the notebook. It may return several lines."""
    find_warnings: Callable[[Any], list[str]] = lambda _value: []
    """Returns warnings about the student's object, for display only."""


def _build_predictor_context(spec: AnswerSpec, question: QuestionAccessors) -> dict[str, Any]:
    if not (predictor := spec.get("predictor")):
        return spec
    # Read from the variant, because the student may have reassigned ``data``.
    values = from_json_value(question.get_variant().values[predictor])
    return spec | {"predictor_values": np.ravel(values).tolist()}


def _build_options_context(_spec: AnswerSpec, question: QuestionAccessors) -> dict[str, Any]:
    return {"options": question.get_options()}


def _build_trials_context(spec: AnswerSpec, question: QuestionAccessors) -> dict[str, Any]:
    return {
        "trials": question.get_trials() or [spec["example"]],
        "labels": spec.get("labels", ()),
        "later_calls": question.get_later_calls(),
    }


ANSWER_KINDS = {
    "number": AnswerKind(
        parse_value=numeric.parse_scalar,
        format_value=formatting.format_numbers,
        is_transferable=False,
    ),
    "interval": AnswerKind(
        parse_value=numeric.parse_interval,
        format_value=formatting.format_interval,
        is_transferable=False,
    ),
    "vector": AnswerKind(
        parse_value=numeric.parse_vector,
        format_value=formatting.format_numbers,
        is_transferable=False,
        build_context=_build_predictor_context,
        format_with_labels=formatting.format_labelled_vector,
    ),
    "table": AnswerKind(
        parse_value=numeric.parse_table,
        format_value=formatting.format_numbers,
        is_transferable=False,
        build_context=_build_predictor_context,
        format_with_labels=formatting.format_labelled_table,
    ),
    "choice": AnswerKind(
        parse_value=parse_choice,
        format_value=str,
        is_transferable=True,
        build_context=_build_options_context,
    ),
    "choices": AnswerKind(
        parse_value=parse_choices,
        format_value=", ".join,
        is_transferable=True,
        build_context=_build_options_context,
    ),
    "expression": AnswerKind(
        parse_value=parse_expression,
        format_value=str,
        is_transferable=True,
    ),
    "function": AnswerKind(
        parse_value=parse_function,
        format_value=lambda _results: "a function",
        is_transferable=True,
        build_context=_build_trials_context,
        find_warnings=describe_global_reads,
    ),
    "plot": AnswerKind(
        parse_value=parse_plot,
        format_value=formatting.format_plot,
        is_transferable=False,
    ),
}


def get_answer_kind(name: str) -> AnswerKind:
    """Return the kind called ``name``, or raise ValueError with the list of kinds."""
    if name not in ANSWER_KINDS:
        raise ValueError(
            f"There is no answer kind {name!r}. Use one of: {', '.join(ANSWER_KINDS)}."
        )
    return ANSWER_KINDS[name]
