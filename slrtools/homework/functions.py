"""The parser for a function answer, which is recorded as its results on given arguments."""

import copy
import dis
import sys
from collections.abc import Callable, Sequence
from numbers import Number
from types import CodeType, FrameType
from typing import Any

import numpy as np
import pandas as pd

from slrtools.homework.conversion import (
    AnswerFormatError,
    StudentFunctionError,
    to_float_array,
    to_json_list,
)
from slrtools.homework.labels import Label
from slrtools.homework.numeric import order_by_label
from slrtools.homework.variants import Data


def parse_function(
    value: Any,
    trials: Sequence[Sequence[Any]],
    labels: Sequence[Label] = (),
    later_calls: Sequence[Sequence[Any]] = (),
) -> list[list[Any]]:
    """Return the result of ``value`` for each argument list in ``trials``, then ``later_calls``.

    A later call that fails gives an empty list, and does not affect the form of the answer.
    """
    if not callable(value):
        raise AnswerFormatError(
            "Give the function itself, by its name, and not the result of calling it."
        )

    def compute_result(arguments: Sequence[Any]) -> list[Any]:
        return flatten_result(order_by_label(_call_student_function(value, arguments), labels))

    results = list(map(compute_result, trials))
    for arguments in later_calls:
        try:
            results.append(compute_result(arguments))
        except AnswerFormatError:
            results.append([])
    return results


def describe_global_reads(function: Any) -> list[str]:
    """Return a warning if ``function`` reads global data, which its arguments do not affect."""
    if not hasattr(function, "__code__"):
        return []
    data_types = Number | np.ndarray | pd.Series | pd.DataFrame | Data
    names = sorted(
        name
        for name in _find_global_names(function.__code__)
        if isinstance(function.__globals__.get(name), data_types)
    )
    warning = (
        f"Take care: it reads {', '.join(names)} from the rest of the notebook. It "
        "will be tried on other data, so work out from its arguments all that can vary."
    )
    return [warning] if names else []


def _find_global_names(code: CodeType) -> set[str]:
    names = {
        instruction.argval
        for instruction in dis.get_instructions(code)
        if instruction.opname == "LOAD_GLOBAL"
    }
    return names.union(
        *(
            _find_global_names(constant)
            for constant in code.co_consts
            if isinstance(constant, CodeType)
        )
    )


def flatten_result(result: Any) -> list[Any]:
    """Convert a function's ``result`` to a one-dimensional JSON list."""
    if result is None:
        raise AnswerFormatError("Your function returns nothing. End it with return, not print.")
    return to_json_list(to_float_array(result, "a function that returns numbers").ravel())


def _call_student_function(student_function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """Call ``student_function`` on a copy of ``arguments``; reject it if it calls a formula."""
    calls_formulas = False

    def trace_call(frame: FrameType, _event: str, _argument: object) -> None:
        nonlocal calls_formulas
        calls_formulas |= str(frame.f_globals.get("__name__")).startswith("slrtools.formulas")

    arguments = copy.deepcopy(arguments)
    previous_trace = sys.gettrace()
    sys.settrace(trace_call)
    try:
        result = student_function(*arguments)
    except Exception as error:
        raise StudentFunctionError(error) from None
    finally:
        sys.settrace(previous_trace)
    if calls_formulas:
        raise AnswerFormatError(
            "Your function calls slrtools. Here, write the calculation yourself."
        )
    return result
