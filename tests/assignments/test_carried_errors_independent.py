"""An early error costs one question, in solutions that share no code with the model solution."""

import numpy as np
import pytest
from scipy import stats

from slrtools.marking.answer_marker import AnswerMarker
from tests.assignments.fitters import fit_with_formulas
from tests.assignments.sources import load_scheme
from tests.support.marking import mark_answers

pytestmark = pytest.mark.slow


def solve_with_wrong_degrees_of_freedom(data):
    s2 = fit_with_formulas(data.reference, data.sensor).s ** 2
    limits = 9 * s2 / stats.chi2.ppf([0.975, 0.025], 8)
    return {"variance-end": "(n-1)s^2/b", "variance-interval": limits}


def solve_with_normal_multiplier(data):
    fit = fit_with_formulas(data.cement - data.recipe, data.strength)
    multipliers = np.array([-1.96, 1.96])
    return {
        "mean-interval": fit.b0 + multipliers * fit.se0,
        "batch-interval": fit.b0 + multipliers * np.hypot(fit.s, fit.se0),
    }


def solve_with_scaled_log_slope(data):
    slope = 1.2 * fit_with_formulas(data.hours, np.log(data.bucket)).b1
    intercept = np.log(data.bucket).mean() - slope * data.hours.mean()
    return {"bucket": slope, "concentration": np.exp(intercept + slope * data.wait)}


def solve_without_constant_leverage_term(data):
    x, y, row = data.cover, data.heat, data.street - 1
    h = (x - x.mean()) ** 2 / np.sum((x - x.mean()) ** 2)
    fit, reduced_fit = (
        fit_with_formulas(x, y),
        fit_with_formulas(np.delete(x, row), np.delete(y, row)),
    )
    r, t = fit.e[row] / np.sqrt(1 - h[row]) / np.array([fit.s, reduced_fit.s])
    cook = r**2 * h[row] / (2 * (1 - h[row]))
    return {"leverages": h, "standardized": r, "studentized": t, "cook": cook}


def solve_with_off_by_one_row(data):
    fit = stats.linregress(np.delete(data.cover, data.street), np.delete(data.heat, data.street))
    return {"without": fit.slope, "correlation": fit.rvalue}


def solve_with_missing_factor_of_two(data):
    return {
        "kept-terms": "2*beta1*sum_xy - beta0*beta1*sum_x - beta1^2*sum_xx",
        "by-slope": "2*sum_xy - beta0*sum_x - 2*beta1*sum_xx",
        "best-slope": "(2*sum_xy - beta0*sum_x)/(2*sum_xx)",
    }


def test_explanation_cites_carried_answers_in_question_order():
    scheme = load_scheme("hw03")
    variant = scheme.draw_variant(0)
    answers = {"slope": 5, "intercept": 100, "tomorrow": 100 + 5 * variant.to_data().forecast}
    verdict = mark_answers(AnswerMarker(scheme, variant), answers)["tomorrow"]
    assert "answers for Question 7 and Question 8," in verdict.explanation


@pytest.mark.parametrize(
    ("homework", "solve"),
    [
        ("hw05", solve_with_wrong_degrees_of_freedom),
        ("hw07", solve_with_normal_multiplier),
        ("hw08", solve_with_scaled_log_slope),
        ("hw09", solve_without_constant_leverage_term),
        ("hw09", solve_with_off_by_one_row),
        ("hw10", solve_with_missing_factor_of_two),
    ],
)
def test_solution_with_one_error_loses_only_first_question(homework, solve):
    scheme = load_scheme(homework)
    for variant in map(scheme.draw_variant, range(3)):
        answers = solve(variant.to_data())
        verdicts = mark_answers(AnswerMarker(scheme, variant), answers)
        assert [verdicts[name].credit for name in answers] == [0] + [1] * (len(answers) - 1)
