import re

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from math_core import LatexToMathML

import slrtools as slr

TABLE = pd.DataFrame({0: [0.1, 0.5, 0.4], 1: [0.4, 0.3, 0.3]}, index=[-1, 0, 1])
X = np.array([1, 2, 4, 7, 8.0])
DATA = {
    "ordinary": (X - 5, [9, 8, 8, 3, 4]),
    "perfect": (X, 2 * X),
    "constant y": (X, [3] * 5),
    "leverage 1": ([1, 1, 1, 1, 2], X),
    "huge": (X * 1e150, [9, 8, 8, 3, 4]),
    "tiny": (X * -1e-150, [9, 8, 8, 3, 4]),
    "long": (np.arange(100), np.sin(np.arange(100))),
}


def build_all_calculations(fit):
    return [
        fit.worked_table(),
        fit.worked_residuals(),
        fit.worked_anova(),
        fit.worked_test("intercept"),
        fit.worked_test("slope", -1, "less"),
        fit.worked_test("slope", 1, "greater"),
        fit.worked_interval(),
        fit.worked_sigma2_interval(),
        fit.worked_prediction(fit.x[0]),
        fit.worked_prediction(2 * fit.x[-1], "prediction"),
        fit.summary(),
        slr.mle.regression(fit.x, fit.y).worked_table(),
        slr.mle.normal(fit.y).worked_table(),
        slr.mle.bernoulli(fit.y > 3).worked_table(),
        slr.ConditionalTable(TABLE).worked_table(),
    ]


@pytest.mark.parametrize("case", DATA)
def test_every_calculation_renders_as_markdown_text_and_frame(case):
    converter = LatexToMathML()
    for worked in build_all_calculations(slr.fit(*DATA[case])):
        formulas = re.findall(r"\$(.+?)\$", worked._repr_markdown_())
        assert formulas
        for formula in formulas:
            assert "<merror" not in converter.convert_with_local_state(formula, displaystyle=False)
        assert not re.search(r"[\\{}$_]|%s|\bnan\b|None", repr(worked))
        assert len(worked.frame)


def test_substituted_expression_evaluates_to_step_result():
    """Evaluate the arithmetic that each step prints."""
    checked_count = 0
    for worked in build_all_calculations(slr.fit(*DATA["ordinary"])):
        for step in worked.round(15).steps.itertuples():
            if not step.working or re.search(r"[Pχt]", step.working):
                continue  # a quantile or a tail probability, with no arithmetic
            expression = re.sub(r"(√|log )([\d.]+)", r"\1(\2)", step.working).replace(
                " log", " * log"
            )
            operators = {"×": "*", "²": "**2", "^": "**", "√": "sqrt", "π": "*pi", "±": "+ signs *"}
            namespace = {"sqrt": np.sqrt, "log": np.log, "pi": np.pi, "signs": np.array([-1, 1])}
            assert eval(expression.translate(str.maketrans(operators)), namespace) == pytest.approx(
                step.result
            )
            checked_count += 1
    assert checked_count > 40


def test_worked_table_matches_manual_calculation(five_points):
    worked = five_points.worked_table()
    assert worked.frame.loc[3, "x_deviation"] == pytest.approx(0.316)
    assert list(worked.frame.loc["total"]) == pytest.approx(
        [2.37, 3.16, 0, 0, 0.33952, 0.34708, -0.32214]
    )
    assert "b1 = Sxy / Sxx = -0.32214 / 0.33952 = -0.94881" in str(worked)
    assert "b0 = ȳ - b1 x̄ = 0.632 - (-0.94881) × 0.474 = 1.0817" in str(worked)


def test_round_changes_display_and_not_results(five_points):
    worked = five_points.worked_table().round(2)
    assert "-0.32 / 0.34 = -0.95" in str(worked)
    assert worked.steps.result["Slope"] == pytest.approx(-0.948810084825636, rel=1e-14)


def test_worked_table_shows_varying_digits_with_large_offset():
    text = str(slr.fit(1.7e9 + np.arange(4), 1e9 + np.array([0.1, 0.25, 0.2, 0.5])).worked_table())
    assert "= 1700000001.5" in text
    assert "1700000001  1000000000.25" in text


def test_summary_contains_every_value_from_r_summary(mpg):
    text = str(mpg.summary().round(6))
    expected_values = """hwy displ -7.103 -2.164 -0.2242 2.058 15.0105 35.6977 0.720368
        49.5548 2.12352e-125 -3.53059 0.194514 -18.1508 2.03897e-46 *** 3.83598 232 0.586787
        0.585006 329.453"""
    assert [value for value in expected_values.split() if value not in text] == []


def test_worked_steps_state_decision_and_extrapolation(mpg):
    assert "p < α, reject H0" in str(mpg.worked_test())
    assert "do not reject H0" in str(mpg.worked_test("slope", -3.5))
    assert "extrapolation" in str(mpg.worked_prediction(7.1))
    assert "extrapolation" not in str(mpg.worked_prediction(7))
    assert "= (8.6657, 23.893)" in str(mpg.worked_prediction(5.5, "prediction"))


def test_conditional_worked_table_shows_totals():
    table = slr.ConditionalTable(TABLE)
    assert "0.324 + 0.003 + 0.363 = 0.69" in str(table.worked_table(1))
    assert table.worked_table().frame.loc[(0, "total"), "variance_term"] == pytest.approx(0.41)


def test_long_table_is_truncated_in_display_and_complete_in_frame(mpg):
    worked = mpg.worked_residuals()
    assert "10 of the 234 rows" in str(worked)
    assert len(str(worked).splitlines()) < 50
    assert len(worked.frame) == 235


@pytest.mark.parametrize(
    "name", ["<b>x</b>", "a | b", "$x$ in US$", "*a*_b_", "`a`` b", "[a](b)", r"\(x\) %s {0}"]
)
def test_variable_names_are_not_interpreted_as_markup(name):
    fit = slr.fit(pd.Series(X, name=name), [9, 8, 8, 3, 4])
    table = slr.ConditionalTable(TABLE.rename(columns={0: name}))
    for worked in fit.summary(), table.worked_table():
        tokens = MarkdownIt().enable("table").parse(worked.to_markdown())
        inline = [child for token in tokens for child in token.children or []]
        assert [child.type for child in inline if name in child.content] == ["code_inline"]
        assert name in str(worked)


def test_control_characters_are_removed_from_variable_names():
    fit = slr.fit(pd.Series(X, name="a\n\n# b\x1b[2J"), [9, 8, 8, 3, 4])
    assert "x is a # b [2J," in str(fit.summary())


def test_sum_of_squares_symbols_use_mathrm_only_in_latex():
    x, y = [1, 2, 3, 4], [2, 3, 5, 6]
    fit = slr.fit(x, y)
    for worked in (
        fit.worked_anova(),
        fit.worked_residuals(),
        fit.worked_sigma2_interval(),
        slr.mle.regression(x, y).worked_table(),
    ):
        latex = " ".join(worked.to_markdown().split("$")[1::2])
        assert r"\mathrm{SS}" in latex
        assert re.findall(r"(?<!\\mathrm\{)\b[SM]S", latex) == []
        assert "SSres" in repr(worked) and "mathrm" not in repr(worked)


def test_worked_test_statistic_subtracts_null_value():
    worked = slr.fit([1, 2, 3, 4], [2, 3, 5, 6]).worked_test("slope", 2)
    assert worked.steps.formula["Test statistic"] == "(b1 - c) / se(b1)"
    assert "with c = 2." in repr(worked)


@pytest.mark.parametrize(
    "data",
    [
        ([0.1, 0.2, 0.3], [0.7, 0.2, 0.7]),  # no slope
        ([0.1, 0.2, 0.3, 0.4], [0.3, 0.6, 0.9, 1.2]),  # no intercept, and no scatter
        ([0.2, 0.1, 0.1, 0.3, 0.3], [0.7, 0.3, 0.5, 0.9, 1.1]),  # no first residual
    ],
)
def test_rounding_error_is_shown_as_zero(data):
    fit = slr.fit(*data)
    for result in fit, *build_all_calculations(fit):
        assert not re.search(r"e-\d\d", repr(result))


def test_steps_show_guard_digits_for_cancellation():
    fit = slr.fit([1, 2, 3, 4, 5], [2.001, 3.999, 6.002, 7.998, 10.001])
    assert "39.9960108 - 39.9960001 = 0.0000107" in str(fit.worked_anova())
    assert "= (1.998, 2.002)" in str(fit.worked_interval().round(3))
    assert "t(0.975, 3)" in str(fit.worked_interval().round(2))


def test_underflowed_probability_is_reported_as_nonzero():
    x = np.arange(1000)
    fit, perfect = slr.fit(x, x + np.sin(x)), slr.fit(x, x)
    for name in "summary", "worked_test", "worked_anova":
        assert "not exactly 0" in str(getattr(fit, name)())
        assert "not exactly 0" not in str(getattr(perfect, name)())
    assert "not exactly 0" in str(slr.mle.bernoulli(successes=1200, n=2000).worked_table())
