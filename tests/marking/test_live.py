"""Immediate marking in a notebook."""

import pytest

from slrtools.marking import Mistake, Number, Practice

DOUBLED = Mistake("doubled", "You doubled it.")


def test_practice_check_displays_feedback_immediately(capsys):
    practice = Practice(lambda rng: {"x": rng.uniform(5, 9)})
    practice.key("half", section="weights")(
        lambda data: Number(data.x / 2, decimals=2, mistakes={DOUBLED: data.x * 2})
    )
    x = practice.data().x
    for answer in (..., x * 2, x / 2):
        practice.check("half", answer)
    assert capsys.readouterr().out.splitlines() == [
        "There is no answer yet.",
        "✗ Not right.",
        "You doubled it.",
        "Read Chapter 4, “The estimates as weighted sums”.",
        "✓ Right.",
    ]
    assert practice.data().x == x != practice.data(fresh=True).x


@pytest.mark.parametrize("blank", [None, ..., " "])
def test_practice_check_with_blank_value_discards_earlier_answer(blank, capsys):
    practice = Practice(lambda rng: {})
    practice.key("side")(lambda _: Number(3, decimals=2))
    practice.key("area", carry=["side"])(lambda _, side: Number(side**2, decimals=2))
    practice.data()
    for question, value in [("side", 5), ("area", 25), ("side", blank), ("area", 25)]:
        practice.check(question, value)
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].startswith("✓ This follows correctly")
    assert lines[2:] == ["There is no answer yet.", "✗ Not right."]
