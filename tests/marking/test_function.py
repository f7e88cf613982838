"""The key for a function, and the carrying of its results."""

import numpy as np
import pytest

from slrtools.marking import Function, Mistake, Number
from tests.support.marking import mark_answer, mark_questions

DOUBLED = Mistake("doubled", "You doubled it.")


def test_function_is_marked_on_generated_inputs():
    key = Function(
        np.mean, inputs=lambda rng: [rng.normal(size=5)], mistakes={DOUBLED: lambda x: 2 * x.mean()}
    )
    assert mark_answer(key, lambda x: sum(x) / len(x)).credit == 1
    assert mark_answer(key, lambda x: 2 * sum(x) / len(x)).mistakes == (DOUBLED,)
    assert "same whatever" in mark_answer(key, lambda x: 0.123456789).explanation


def mark_area_function(function, total):
    def build_function_key(_):
        return Function(np.multiply, inputs=lambda rng: rng.uniform(1, 2, 2), later_calls=[(3, 5)])

    questions = {
        "area": (build_function_key, ()),
        "total": (lambda _, areas: Number(10 * areas.item(), decimals=2), ["area"]),
    }
    verdicts = mark_questions(questions, {"area": function, "total": total})
    return [verdict.credit for verdict in verdicts.values()]


@pytest.mark.parametrize(
    ("function", "total", "credits"),
    [
        (lambda a, b: a + b, 80, [0, 1]),
        (lambda a, b: a + b, 150, [0, 1]),
        (lambda a, b: a + b, 81, [0, 0]),
        (lambda a, b: 8, 80, [0, 0]),
        (lambda a, b: (a + b, a), 80, [0, 0]),
        (lambda a, b: a + b if a < 2.5 else np.nan, 80, [0, 0]),
        (lambda a, b: a * b if a < 2.5 else 8, 80, [1, 0]),
        (lambda a, b: a * b if a < 2.5 else 1 / 0, 150, [1, 1]),
    ],
)
def test_function_is_carried_only_if_wrong_and_dependent_on_arguments(function, total, credits):
    assert mark_area_function(function, total) == credits
