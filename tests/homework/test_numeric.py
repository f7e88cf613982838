"""Labelled numeric answers. tests/assignments covers the questions of the course itself."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from slrtools.homework.answers import parse_answer
from slrtools.marking import Vector
from tests.support.marking import mark_answer


def test_vector_with_duplicate_x_labels_is_accepted_only_if_those_rows_are_equal():
    context = {"labels": ["A", "B", "C"], "predictor_values": [5, 9, 5]}
    assert parse_answer(pd.Series([1, 1, 2], [5, 5, 9]), "vector", **context) == {
        "value": [1, 2, 1]
    }
    assert "problem" in parse_answer(pd.Series([1, 3, 2], [5, 5, 9]), "vector", **context)


def test_vector_with_default_index_is_rejected_if_question_permutes_those_numbers():
    assert "problem" in parse_answer(pd.Series([5, 6, 7]), "vector", labels=[2, 1, 0])
    assert parse_answer({1: 6, 0: 7, 2: 5}, "vector", labels=[2, 1, 0]) == {"value": [5, 6, 7]}


def test_unlabelled_vector_question_accepts_sorted_series_in_submitted_order():
    residuals, key = pd.Series([0.5, -1.5, 2.5, -0.5]), Vector([-1.5, -0.5, 0.5, 2.5])
    assert mark_answer(key, residuals.sort_values()).credit == 1
    assert mark_answer(key, residuals.sort_values(ascending=False)).credit < 1
    assert mark_answer(key, residuals).credit < 1


def test_ordered_vector_question_ignores_index():
    descending = pd.Series([1, 2, 3])[::-1]
    assert parse_answer(descending, "vector", size=3, ordered=True) == {"value": [3, 2, 1]}


@pytest.mark.parametrize(
    "value",
    [{"p": 0.375}, {0.375}, "3/8", [[0.375]], [Fraction(3, 8)], sympy.Matrix([0.375]),
     sympy.sqrt(sympy.Rational(9, 64)), np.ones((1, 1, 1)) * 0.375, {"p": np.array([0.375])},
     [sympy.Float(0.375)], {"p": 0.375}.values(), ["0.375"]],
    ids=repr,
)  # fmt: skip
def test_number_is_parsed_from_one_element_container(value):
    assert parse_answer(value, "number") == {"value": 0.375}


def test_number_with_several_labelled_values_is_rejected_with_their_labels():
    answer = parse_answer(stats.pearsonr([1, 2, 4], [1, 3, 4]).confidence_interval(), "number")
    assert answer["problem"].endswith("Select one of “low”, “high”.")


LABELS = st.sampled_from(["A", "b", "z", "e", "y", "Total", "lower", "upper", "", "2", 0, 1, 2])
VALUES = st.recursive(
    st.none() | st.floats() | st.integers(0, 3) | LABELS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(LABELS, inner, max_size=4),
    max_leaves=14,
)


@pytest.mark.parametrize(
    ("kind", "context"),
    [
        ("interval", {"quantity": "z"}),
        ("vector", {"size": 2}),
        ("vector", {"labels": ["A", "B"], "quantity": "z"}),
        ("table", {"rows": 2, "columns": 2}),
        ("table", {"rows": ["A", "B"], "columns": ["error", "z"]}),
    ],
)
@given(value=VALUES | st.dictionaries(LABELS, st.tuples(st.floats(), st.floats()), max_size=3))
def test_numeric_parser_is_idempotent(kind, context, value):
    answer = parse_answer(value, kind, **context)
    if "value" in answer:
        assert parse_answer(answer["value"], kind, **context) == {"value": answer["value"]}
