"""Marking of malformed answers, failing keys and overlapping mistakes."""

import numpy as np
import pytest

from slrtools.homework.variants import Variant
from slrtools.marking import (
    Choice,
    Expression,
    Function,
    Interval,
    Mistake,
    Number,
    Plot,
    Table,
    Vector,
)
from slrtools.marking.answer_marker import AnswerMarker
from slrtools.marking.scheme import AnswerKeyError, KeyDefinition, MarkingScheme
from tests.support.marking import mark_answer

DOUBLED = Mistake("doubled", "You doubled it.")
HALVED = Mistake("halved", "You halved it.")
X, Y = np.array([1.0, 2, 4, 7]), np.array([3.0, 6, 8, 16])


def test_marker_replaces_mistake_section_in_later_chapter():
    known_mistakes = {Mistake("early", "", "weights"): 2, Mistake("late", "", "leverage"): 2}
    definition = KeyDefinition(lambda data: Number(1, mistakes=known_mistakes), (), "mean-response")
    marker = AnswerMarker(MarkingScheme("test", dict, questions={"q": definition}), Variant({}))
    reported = marker.mark_answer("q", {"value": 2}).mistakes
    assert [mistake.section for mistake in reported] == ["weights", "mean-response"]


KEYS = [
    Number(1.5), Interval((1, 2)), Vector([1, 2]), Table([[1, 2]]), Choice("yes", {"no": ""}),
    Expression("x", ["x"]), Plot((X, Y)), Function(abs, inputs=lambda rng: [rng.normal()]),
]  # fmt: skip


MALFORMED_VALUES = [
    None,
    {},
    [],
    "?",
    True,
    [[None]],
    [[1]] * 6,
    {"points": [[1], "x"], "lines": [[]]},
    {"points": [[[1]]], "lines": [[], [[0, None]]], "x_label": "", "y_label": ""},
]


@pytest.mark.parametrize("key", KEYS, ids=lambda key: key.kind)
def test_marker_gives_no_credit_for_malformed_json(key):
    scheme = MarkingScheme("test", dict, questions={"q": KeyDefinition(lambda data: key, (), "")})
    marker = AnswerMarker(scheme, Variant({}, {"q": ["no", "yes"]}))
    for value in MALFORMED_VALUES:
        assert marker.mark_answer("q", {"value": value, "credit": 1}).credit == 0, value


def test_marker_raises_answer_key_error_if_key_function_fails():
    scheme = MarkingScheme("test", dict, questions={"q": KeyDefinition(lambda data: 1 / 0, (), "")})
    with pytest.raises(AnswerKeyError, match="ZeroDivisionError"):
        AnswerMarker(scheme, Variant({}))


@pytest.mark.parametrize(
    ("answer", "expected"), [(1.2312, (HALVED,)), (1.2338, (DOUBLED,)), (1.23, (HALVED, DOUBLED))]
)
def test_marker_uses_extra_digits_to_select_between_close_mistakes(answer, expected):
    key = Number(2, decimals=2, mistakes={HALVED: 1.2312, DOUBLED: 1.2338})
    assert mark_answer(key, answer).mistakes == expected


@pytest.mark.parametrize(("answer", "expected"), [(3e-9, ()), (2e-4, (HALVED,)), (0, (HALVED,))])
def test_marker_does_not_report_near_zero_mistake_for_other_tiny_answer(answer, expected):
    assert (
        mark_answer(Number(0.2, decimals=3, mistakes={HALVED: 2e-4}), answer).mistakes == expected
    )
