import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import slrtools as slr

FRAME = pd.DataFrame(
    {-1: [0.10, 0.57, 0.13, 0.20], 0: [0.90, 0.05, 0.05, 0], 1: [0.25] * 4}, index=[-2, -1, 0, 1]
)


def test_table_moments_match_manual_calculation():
    table = slr.ConditionalTable(FRAME)
    assert table.mean().to_dict() == pytest.approx({-1: -0.57, 0: -1.85, 1: -0.5})
    assert table.variance().to_dict() == pytest.approx({-1: 0.8451, 0: 0.2275, 1: 1.25})
    assert table.sd(1) == pytest.approx(math.sqrt(1.25))
    assert (table.pmf(-1, x=-1), table.pmf(7, x=-1)) == (0.57, 0)
    two_column_table = slr.ConditionalTable(
        pd.DataFrame({0: [0.1, 0.5, 0.4], 1: [0.4, 0.3, 0.3]}, index=[-1, 0, 1])
    )
    assert [*two_column_table.mean(), *two_column_table.variance()] == pytest.approx(
        [0.3, -0.1, 0.41, 0.69]
    )


def test_table_copies_frame_and_accepts_string_column_labels():
    frame = FRAME.rename(columns=str)
    table = slr.ConditionalTable(frame)
    frame.iloc[:, :] = 0
    assert table.mean(0) == table.mean("0") == pytest.approx(-1.85)
    with pytest.raises(slr.InputError, match="no column x = 5; choose one of -1, 0, 1"):
        table.mean(5)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (FRAME.replace(0.9, 0.8), "x = 0 sums to 0.9, not 1; correct it"),
        (FRAME.T, "pass frame.T"),
        (FRAME * 100, "divide percentages"),
        (FRAME / 3, "joint table"),
        (pd.DataFrame({0: [1.5, -0.5]}), "holds -0.5"),
        (FRAME.replace(0, np.nan), "x = 0 has 1 missing value"),
        (FRAME.set_axis(list("abcd")), "holds text"),
        (FRAME.set_axis([1, 1, 2, 3]), "appears twice"),
        ([[1]], "give a DataFrame"),
    ],
)
def test_table_rejects_invalid_distributions(frame, message):
    with pytest.raises(slr.InputError, match=message):
        slr.ConditionalTable(frame)


def test_geometric_family_matches_closed_forms_and_rejects_invalid_use():
    family = slr.conditional.geometric(lambda x: x)
    assert family.pmf(5, [0.2, 0.9]) == pytest.approx([0.08192, 0.00009])
    assert (family.mean(0.2), family.variance(0.2)) == pytest.approx((5, 20))
    assert (family.mean(1), family.variance(1), family.cdf(1, 1)) == (1, 0, 1)
    assert family.expectation(lambda y: y, 0.001) == pytest.approx(1000)
    assert family.sample([0.2] * 5000, seed=1).mean() == pytest.approx(5, abs=0.3)
    with pytest.raises(slr.InputError, match="At x = 0, geom cannot have p = 0"):
        family.pmf(5, [0.5, 0])
    with pytest.raises(slr.InputError, match="use pmf"):
        family.pdf(5, 0.5)


def test_continuous_family_matches_closed_forms_and_rejects_unknown_parameter():
    family = slr.ConditionalFamily(stats.uniform, loc=1, scale=math.exp)
    assert family.mean([0, 1]) == pytest.approx([1.5, 1 + math.e / 2])
    assert family.pdf(1.5, 1) == pytest.approx(1 / math.e)
    assert family.expectation(lambda y: (y - 1.5) ** 2, 0) == pytest.approx(1 / 12)
    wide = slr.ConditionalFamily(stats.gamma, a=2, scale=lambda x: x)
    assert wide.expectation(lambda y: y, 1e5) == pytest.approx(2e5)
    with pytest.raises(slr.InputError, match="parameters of norm are loc, scale"):
        slr.ConditionalFamily(stats.norm, mean=1)


def test_table_html_has_one_header_row_for_named_axes():
    frame = pd.DataFrame({0: [0.5, 0.5], 1: [0.2, 0.8]}, index=[3, 4])
    table = slr.ConditionalTable(frame.rename_axis(index="eggs", columns="<age>"))
    header, body = table._repr_html_().split("</thead>")
    assert header.count("<tr") == 1
    assert "&lt;age&gt; = 1" in header and "eggs = 4" in body
    assert list(table.frame.columns) == [0, 1]


def test_table_parses_numeric_string_labels():
    transposed = pd.DataFrame([[0.1, 0.5, 0.4]], index=["0.0"], columns=["-1", "0", "1"])
    assert slr.ConditionalTable(transposed.T).mean(0) == pytest.approx(0.3)


def test_expectation_accepts_scalar_only_function():
    tail = slr.conditional.geometric(0.2).expectation(lambda y: 1 if y > 2 else 0, x=0)
    assert tail == pytest.approx(0.8**2)
    assert slr.conditional.geometric(1).expectation(lambda y: y, x=0) == 1
