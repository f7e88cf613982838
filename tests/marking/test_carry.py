"""Errors carried forward through keys, routes and shared mistakes."""

import math

import numpy as np
import pytest
import sympy

from slrtools.homework.variants import Variant
from slrtools.marking import (
    Choice,
    Expression,
    Mistake,
    Number,
    Source,
    Vector,
)
from slrtools.marking.answer_marker import AnswerMarker
from slrtools.marking.scheme import AnswerKeyError
from tests.support.marking import mark_answers, mark_questions

ADDED = Mistake("added", "You added 2.")
HALVED = Mistake("halved", "You halved it.")


# The data have x̄ = 40 and ȳ = 100.
QUESTIONS = {
    "slope": (lambda _: Number(1.23456, decimals=3), ()),
    "intercept": (
        lambda _, b1: Number(100 - 40 * b1, decimals=3, mistakes={ADDED: 100 + 40 * b1}),
        ["slope"],
    ),
    "fitted": (lambda _, b0, b1: Number(b0 + 10 * b1, decimals=3), ["intercept", "slope"]),
    "root": (lambda _, b1: Number(math.sqrt(b1), decimals=3), ["slope"]),
    "trend": (
        lambda _, b1: Choice("up" if b1 > 0 else "down", {"up": "", "down": ""}),
        ["slope"],
    ),
}


def mark_from_slope(slope, submitted_slope=None):
    intercept = 100 - 40 * slope
    answers = {
        "slope": slope if submitted_slope is None else submitted_slope,
        "intercept": intercept,
    }
    return mark_questions(QUESTIONS, answers | {"fitted": intercept + 10 * slope, "root": slope})


def test_carry_limits_one_error_to_one_question():
    slope, intercept, fitted, *_ = mark_from_slope(1.9).values()
    assert (slope.credit, intercept.credit, fitted.credit) == (0, 1, 1)
    assert intercept.carried
    assert "your own answer for “slope”" in intercept.explanation


def test_carry_accepts_wrong_value_submitted_rounded_and_used_unrounded():
    assert mark_from_slope(1.90049, submitted_slope=1.900)["intercept"].credit == 1


def test_carry_accepts_result_computed_from_rounded_correct_answer():
    verdicts = mark_from_slope(1.235)
    assert [verdicts[name].credit for name in ("slope", "intercept", "fitted")] == [1, 1, 1]
    assert not verdicts["intercept"].carried


def test_expected_answer_earns_credit_after_wrong_earlier_answer():
    verdicts = mark_from_slope(1.23456, submitted_slope=5)
    assert (verdicts["intercept"].credit, verdicts["intercept"].carried) == (1, False)


@pytest.mark.parametrize("slope", [0, 1, -1, 1e-9, 0.001, 1e12])
def test_carry_skips_degenerate_value(slope):
    assert not any(verdict.credit for verdict in mark_from_slope(slope).values())


def test_carry_skips_value_that_makes_next_answer_zero():
    assert mark_from_slope(2.5)["intercept"].credit == 0


@pytest.mark.parametrize(("slope", "is_reported"), [(2.5, True), (1e12, True), (1.9, False)])
def test_feedback_reports_value_that_was_not_carried(slope, is_reported):
    verdict = mark_questions(QUESTIONS, {"slope": slope, "intercept": 7})["intercept"]
    assert (
        "carried forward from your own answer for “slope”" in verdict.explanation
    ) == is_reported


def test_carried_key_reports_second_mistake():
    verdict = mark_questions(QUESTIONS, {"slope": 1.9, "intercept": 176})["intercept"]
    assert (verdict.credit, verdict.mistakes) == (0, (ADDED,))


def test_carry_skips_key_undefined_for_value_and_still_applies_to_choice():
    verdicts = mark_questions(QUESTIONS, {"slope": -2, "root": 1.414, "trend": "down"})
    assert (verdicts["root"].credit, verdicts["trend"].credit) == (0, 1)


@pytest.mark.parametrize(
    ("first", "second", "credit"),
    [("(a+x)^2", "2*(x+a)", 1), ("(x-2*a)^2", "8*a-4*x", 1), ("a", "1", 0), ("a^2", "2*a", 0)],
)
def test_expression_is_carried_only_if_its_error_is_recognized(first, second, credit):
    symbols = ["a", "x"]
    questions = {
        "square": (lambda _: Expression("(x-a)^2", symbols, mistakes={ADDED: "(x+a)^2"}), ()),
        "slope": (lambda _, square: Expression(sympy.diff(square, "a"), symbols), ["square"]),
    }
    assert mark_questions(questions, {"square": first, "slope": second})["slope"].credit == credit


@pytest.fixture
def hw():
    """A square with side 3: its side, its perimeter and its area."""
    hw = Source("square", dict)
    hw.key("side")(lambda _: Number(3, decimals=2, mistakes={HALVED: 1.5}))
    hw.key("perimeter", carry=["side"])(lambda _, side: Number(4 * side, decimals=2))
    hw.key("area", carry=["side"])(lambda _, a: Number(a**2, decimals=2, mistakes={HALVED: 4.5}))
    return hw


def mark_square(hw, **answers):
    verdicts = mark_answers(AnswerMarker(hw.scheme, Variant({})), answers)
    return {name: verdicts[name].credit for name in answers}


def validate_carry(hw):
    hw.scheme.validate_carry(Variant({}), hw.scheme.build_keys(Variant({})))


@pytest.mark.parametrize(("area", "credit"), [(25, 1), (9, 1), (24, 0), (20, 0)])
def test_route_accepts_only_answer_that_follows_from_its_input(hw, area, credit):
    hw.route("area", carry=["perimeter"])(lambda _, p: Number((p / 4) ** 2, decimals=2))
    validate_carry(hw)
    assert mark_square(hw, side=3, perimeter=20, area=area)["area"] == credit


def test_validate_carry_rejects_route_that_disagrees_with_key(hw):
    hw.route("area", carry=["perimeter"])(lambda _, p: Number(p**2, decimals=2))
    with pytest.raises(AnswerKeyError, match="area"):
        validate_carry(hw)


@pytest.mark.parametrize(("name", "carry"), [("side", "area"), ("area", "area"), ("x", "side")])
def test_route_rejects_missing_key_or_later_input(hw, name, carry):
    with pytest.raises(AnswerKeyError):
        hw.route(name, carry=[carry])(lambda _, value: Number(value))


@pytest.mark.parametrize(("side", "credit"), [(1.5, 1), (3, 0), (2, 0), (None, 0)])
def test_shared_mistake_is_accepted_only_after_it_was_charged(hw, side, credit):
    hw.charge_once(["halved"], questions=["side", "area"])
    assert mark_square(hw, side=side, area=4.5) == {"side": side == 3, "area": credit}


def test_validate_carry_rejects_shared_mistake_missing_from_key(hw):
    hw.charge_once(["halved"], questions=["side", "perimeter"])
    with pytest.raises(AnswerKeyError, match="perimeter"):
        validate_carry(hw)


@pytest.mark.parametrize(("pair", "credit"), [([8, 9], 1), ([12, 4], 1), ([8, 5], 0.5)])
def test_vector_accepts_each_cell_from_carried_or_expected_value(hw, pair, credit):
    hw.key("pair", carry=["side"])(lambda _, a: Vector([4 * a, a**2], decimals=2))
    assert mark_square(hw, side=2, pair=pair)["pair"] == credit


@pytest.mark.parametrize(
    ("probability", "credit"), [(np.exp(-12), 1), (6.1e-6, 1), (0, 0), (1e-5, 0)]
)
def test_carried_value_that_rounds_to_zero_requires_leading_digits(hw, probability, credit):
    hw.key("probability", carry=["side"])(lambda _, a: Number(np.exp(-a), decimals=3))
    assert mark_square(hw, side=12, probability=probability)["probability"] == credit


@pytest.mark.parametrize(("perimeter", "credit"), [(None, 1), (8, 1), (12, 0)])
def test_choice_is_carried_through_blank_answer_but_not_conflicting_answer(perimeter, credit):
    options = {"long": "", "short": ""}
    questions = {
        "side": (lambda _: Number(3, decimals=2), ()),
        "perimeter": (lambda _, side: Number(4 * side, decimals=2), ["side"]),
        "size": (lambda _, p: Choice("long" if p > 10 else "short", options), ["perimeter"]),
    }
    verdicts = mark_questions(questions, {"side": 2, "perimeter": perimeter, "size": "short"})
    assert verdicts["size"].credit == credit
