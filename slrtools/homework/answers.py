"""Conversion of a student's answer to JSON, or to a message about its form."""

from typing import Any

from slrtools.homework.answer_kinds import AnswerSpec, get_answer_kind
from slrtools.homework.conversion import AnswerFormatError, StudentFunctionError
from slrtools.homework.numeric import ParsedValue

Answer = dict[str, Any]
"""``{"value": JSON value}`` with optional ``"notes"`` on its parsing, or ``{"problem": text}``.

If a function answer raised an exception, ``"exception"`` has the name of its class.
"""

BLANK_ANSWER_MESSAGE = "There is no answer yet."


def is_blank(value: Any) -> bool:
    """Return whether ``value`` is a placeholder: None, ``...`` or an empty string."""
    return value is None or value is ... or (isinstance(value, str) and not value.strip())


def parse_answer(value: Any, kind: str, **context: Any) -> Answer:
    """Parse ``value`` as an answer of ``kind``, whose ``parse_value`` receives ``context``."""
    answer_kind = get_answer_kind(kind)
    if is_blank(value):
        return {"problem": BLANK_ANSWER_MESSAGE}
    try:
        result = answer_kind.parse_value(value, **context)
    except StudentFunctionError as error:
        return {"problem": str(error), "exception": error.exception_name}
    except AnswerFormatError as error:
        return {"problem": str(error)}
    if not isinstance(result, ParsedValue):
        return {"value": result}
    return {"value": result.value} | ({"notes": list(result.notes)} if result.notes else {})


def format_recorded_value(value: Any, kind: str, spec: AnswerSpec) -> list[str]:
    """Return the lines that display the parsed ``value``, with any labels in ``spec``."""
    answer_kind = get_answer_kind(kind)
    if answer_kind.format_with_labels is None:
        return [f"Recorded: {answer_kind.format_value(value)}"]
    return f"Recorded: {answer_kind.format_with_labels(value, spec)}".split("\n")
