"""Keys for single-choice and multiple-choice questions."""

import pytest

from slrtools.marking import Choice, Choices
from tests.support.marking import mark_answer


def test_choices_reports_missing_option_beside_wrong_option():
    key = Choices(["one", "two"], {"six": "No.", "ten": "No."})
    assert "left out" in mark_answer(key, ["one", "six"]).explanation
    assert "left out" not in mark_answer(key, ["one", "two", "six"]).explanation
    assert mark_answer(Choice("one", {"six": "No."}), "six").explanation == "Not right."


def test_choice_is_all_or_nothing_and_choices_gives_partial_credit():
    single = Choice("yes", {"no": "Because."})
    assert mark_answer(single, "yes").credit == 1
    assert [mistake.sentence for mistake in mark_answer(single, "no").mistakes] == ["Because."]
    multiple = Choices(["p", "q"], {"r": "", "s": "", "t": ""})
    credits = [
        mark_answer(multiple, list(selection)).credit
        for selection in ("pq", "p", "pqr", "pqrst", "r")
    ]
    assert credits == pytest.approx([1, 0.5, 2 / 3, 0, 0])
