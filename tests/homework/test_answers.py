"""`parse_answer` accepts the objects that students submit, and explains each rejection."""

import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import slrtools as slr
from slrtools.homework.answer_kinds import ANSWER_KINDS
from slrtools.homework.answers import parse_answer

OPTIONS = {"options": ["Linearity", "Independence", "Normality"]}
SYMBOLS = {"symbols": ["x", "b1", "Sxx", "mu"]}
LABELS = {"rows": ["regression", "residual"], "columns": ["df", "ss"]}


@pytest.mark.parametrize(
    "value",
    [2.5, np.float32(2.5), np.array(2.5), [2.5], (2.5,), pd.Series([2.5], index=[7]),
     pd.DataFrame([[2.5]]), "2.5", " 2.5 ", Fraction(5, 2), Decimal("2.5"), sympy.Rational(5, 2),
     pd.Series([2.5], dtype="Float64")],
    ids=repr,
)  # fmt: skip
def test_parse_answer_accepts_number_of_any_numeric_or_container_type(value):
    assert parse_answer(value, "number") == {"value": 2.5}


@pytest.mark.parametrize(
    ("value", "kind", "context", "expected"),
    [
        (pd.DataFrame([[1, 2]]), "interval", {}, [1, 2]),
        ((2, 1), "interval", {}, [1, 2]),
        (pd.Interval(1, 2), "interval", {}, [1, 2]),
        (np.array([[1], [2]]), "vector", {"size": 2}, [1, 2]),
        ({"a": 1, "b": np.nan}, "vector", {}, [1, None]),
        ((number for number in (1, 2)), "vector", {}, [1, 2]),
        ([[1, 2], [3, None]], "table", LABELS, [[1, 2], [3, None]]),
        ({"SS": [2, 4], "df": [1, 3]}, "table", LABELS, [[1, 2], [3, 4]]),
        (pd.DataFrame({"ss": [4, 2], "df": [3, 1], "f": 0}, ["Residual", "Regression"]),
         "table", LABELS, [[1, 2], [3, 4]]),
        (pd.DataFrame({"regression": [1, 2], "residual": [3, 4]}, ["df", "ss"]),
         "table", LABELS, [[1, 2], [3, 4]]),
        ({"source": ["Residual", "Regression"], "df": [3, 1], "ss": [4, 2]},
         "table", LABELS, [[1, 2], [3, 4]]),
        ({"well": ["A", "B"], "e": [1, 2]}, "table", {"rows": 2, "columns": 1}, [[1], [2]]),
        ("B. Independence.", "choice", OPTIONS, "B"),
        ("P(Y > t | x) = 1 - x", "expression", SYMBOLS, "1 - x"),
        ("∂ℓ/∂μ = x", "expression", SYMBOLS, "x"),
        ("ȳ - x̄", "expression", {"symbols": ["xbar", "ybar"]}, "ybar - xbar"),
        (" (b) ", "choice", OPTIONS, "B"),
        ("normality", "choice", OPTIONS, "C"),
        ("c and a", "choices", OPTIONS, ["A", "C"]),
        ("ca", "choices", OPTIONS, ["A", "C"]),
        ({"A", "c"}, "choices", OPTIONS, ["A", "C"]),
        ("B_1^2 × sxx", "expression", SYMBOLS, "b1 ** 2 * Sxx"),
        ("np.sqrt((x − μ)²)", "expression", SYMBOLS, "sqrt((x - mu) ** 2)"),
        ("b1 = x_i", "expression", SYMBOLS, "x"),
        ("-2x(1 - x)/(2mu)", "expression", SYMBOLS, "-2 * x * (1 - x) / (2 * mu)"),
        ("(x-1)(x+1) b1²sqrt(x)", "expression", SYMBOLS, "(x - 1) * (x + 1) * b1 ** 2 * sqrt(x)"),
        ("1e-3x + .5x", "expression", SYMBOLS, "0.001 * x + 0.5 * x"),
        (sympy.Symbol("x") / 2, "expression", SYMBOLS, "x / 2"),
    ],
)  # fmt: skip
def test_parse_answer_converts_valid_answer_to_json_value(value, kind, context, expected):
    assert parse_answer(value, kind, **context) == {"value": expected}


@pytest.mark.parametrize(
    ("value", "kind", "context", "expected_text"),
    [
        (None, "number", {}, "no answer"),
        (..., "number", {}, "no answer"),
        (True, "number", {}, "not True"),
        ((2, 5), "number", {}, "point, not a comma"),
        ("2,5", "number", {}, "the text '2,5'"),
        (np.nan, "number", {}, "finite"),
        ((-1) ** 0.5, "number", {}, "complex"),
        (np.ones(3).mean, "number", {}, "leave out the ()"),
        (np.zeros(10**6), "vector", {}, "1,000,000 values"),
        ([{"a": []}], "number", {}, "a list in place of a number"),
        ([[[1, 2]], [[3, 4]]], "vector", {"size": 2}, "a list in place of a number"),
        ([1, 2, 3], "interval", {}, "two numbers"),
        ([1, 2, 3], "vector", {"size": 2}, "Give 2 numbers"),
        ([[1, 2], [3]], "table", LABELS, "equally long rows"),
        ("2.5 km", "number", {}, "no quotes or units"),
        ({"df": [1, 2], "ss": [3, "?"]}, "table", LABELS, "such as text"),
        ("A. Independence", "choice", OPTIONS, "A to C"),
        ("mu(x - 1) = 0", "expression", SYMBOLS, "right-hand side"),
        ("D", "choice", OPTIONS, "A to C"),
        ("AB", "choice", OPTIONS, "one letter"),
        ("(x + 1", "expression", SYMBOLS, "Check its brackets"),
        ("1/2x", "expression", SYMBOLS, "two ways"),
        ("-mu/x(1 - x)", "expression", SYMBOLS, "two ways"),
        ("f(1 - x)", "expression", SYMBOLS, "* before the bracket"),
        ("b1 - x = 0", "expression", SYMBOLS, "right-hand side"),
        ("z + 1", "expression", SYMBOLS, "z is not a symbol"),
        ("__import__('os')", "expression", SYMBOLS, "only functions allowed"),
        ("x.real", "expression", SYMBOLS, "brackets only"),
        ("x+" * 500 + "x", "expression", SYMBOLS, "at most"),
        (3.0, "function", {"trials": [(1,)]}, "function itself"),
        (print, "function", {"trials": [()]}, "returns nothing"),
        (lambda x: 1 / x, "function", {"trials": [(0,)]}, "ZeroDivisionError"),
        (lambda x: slr.fit(x, x).slope, "function", {"trials": [([1, 2, 4],)]}, "calls slrtools"),
        ([1, 2], "plot", {}, "axes of one plot"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str) else "",
)
def test_parse_answer_describes_problem_of_malformed_answer(value, kind, context, expected_text):
    assert expected_text in parse_answer(value, kind, **context)["problem"]


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


@pytest.mark.parametrize("kind", ANSWER_KINDS)
@given(value=JSON_VALUES)
def test_parse_answer_returns_strict_json_for_any_json_input(kind, value):
    contexts = {"table": LABELS, "choice": OPTIONS, "choices": OPTIONS, "expression": SYMBOLS}
    context = (contexts | {"function": {"trials": []}}).get(kind, {})
    answer = parse_answer(value, kind, **context)
    assert json.loads(json.dumps(answer, allow_nan=False)) == answer
