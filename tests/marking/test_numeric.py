"""Keys for numbers, intervals, vectors and tables."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slrtools.marking import Interval, Mistake, Number, Table, Vector
from tests.support.marking import mark_answer

DOUBLED = Mistake("doubled", "You doubled it.")
ADDED = Mistake("added", "You added 2.")


@given(st.floats(-1e6, 1e6), st.integers(0, 5))
def test_number_accepts_rounded_answer_and_rejects_error_of_two_units(expected, decimals):
    key = Number(expected, decimals=decimals)
    assert mark_answer(key, round(expected, decimals)).credit == 1
    assert mark_answer(key, expected + 2 * 10.0**-decimals).credit == 0


@given(st.floats(1e-200, 1), st.integers(2, 5))
def test_number_with_figures_uses_relative_tolerance(p, figures):
    key = Number(p, figures=figures)
    assert mark_answer(key, float(f"{p:.{figures}g}")).credit == 1
    assert mark_answer(key, 0).credit == mark_answer(key, p / 2).credit == 0


def test_number_reports_decimal_places_used_for_significant_figures():
    for p in (0.002387, 0.00002387):
        assert "3 significant figures" in mark_answer(Number(p, figures=3), round(p, 3)).explanation


def test_number_without_precision_requires_exact_answer():
    assert [mark_answer(Number(18), df).credit for df in (18, 18.0, 17.9, 19)] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [(-2.346, "sign"), (234.6, "100 times too large"), (0.2346, "10 times too small"),
     (2.36, "rounded too early"), (2.3, "rounded too far")],
)  # fmt: skip
def test_number_describes_sign_scale_and_rounding_errors_only(answer, expected_text):
    assert expected_text in mark_answer(Number(2.3456, decimals=3), answer).explanation
    assert mark_answer(Number(2.3456, decimals=3), 7).explanation == "Not right."


def test_number_reports_every_matching_mistake():
    key = Number(2, decimals=2, mistakes={DOUBLED: 4, ADDED: 4.001})
    assert mark_answer(key, 4).mistakes == (DOUBLED, ADDED)


def test_interval_distinguishes_wrong_width_from_wrong_center():
    key = Interval((1, 3), decimals=2)
    assert "too wide" in mark_answer(key, (0.5, 3.5)).explanation
    assert "centre is not" in mark_answer(key, (2, 4)).explanation


def test_array_key_gives_credit_per_cell_and_skips_nan_cells():
    verdict = mark_answer(Table([[1, 2], [3, np.nan]], decimals=1), [[1, 9], [3, 77]])
    assert verdict.credit == pytest.approx(2 / 3)
    assert "row 1 column 2" in verdict.explanation
    assert mark_answer(Vector([1, 2, 3, 4], decimals=1), [1, 2, 3, None]).credit == 0.75


def test_vector_reports_separate_mistakes_in_different_cells():
    first, last, both = (Mistake(name, "") for name in ("first", "last", "both"))
    key = Vector([1, 2, 3], mistakes={first: [9, 2, 3], last: [1, 2, 7], both: [9, 2, 5]})
    twice, once = mark_answer(key, [9, 2, 7]), mark_answer(key, [9, 2, 8])
    assert (twice.mistakes, once.mistakes) == ((first, last), (first,))
    assert once.explanation.endswith("Look again at value 1 and value 3.")
    assert mark_answer(key, [9, 2, 5]).mistakes == (both,)


def test_table_reports_wrong_column_once():
    verdict = mark_answer(Table([[1, 2], [3, 4]]), [[1, 0], [0, 0]])
    assert verdict.explanation.endswith("Look again at all of column 2 and row 2 column 1.")


def test_vector_reports_missing_signs():
    assert "not every sign" in mark_answer(Vector([1, -2], decimals=1), [1, 2]).explanation


def test_number_gives_no_credit_for_object_equal_to_everything():
    class AlwaysEqual(float):
        __hash__ = None

        def __eq__(self, other):
            return True

    assert mark_answer(Number(3), AlwaysEqual()).credit == 0
