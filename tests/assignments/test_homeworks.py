"""The course's own homeworks, against solutions that share no code with their keys."""

import re
from importlib import import_module
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import stats

from slrtools.course.release.validation import KeyValidator
from slrtools.marking.answer_marker import AnswerMarker
from slrtools.marking.numeric import NumericKey
from tests.assignments.fitters import FITTERS, fit_with_formulas
from tests.assignments.sources import COURSE, load_source
from tests.support.marking import mark_answers

pytestmark = pytest.mark.slow

VARIANT_COUNT = 10


@pytest.fixture(scope="module", params=COURSE.list_homeworks())
def source(request):
    return load_source(request.param)


@pytest.fixture(scope="module")
def scheme(source):
    return source.build_scheme("tests")


@pytest.fixture(scope="module")
def variants(scheme):
    return [scheme.draw_variant(label) for label in range(VARIANT_COUNT)]


def round_answer(key, answer):
    """Round ``answer`` to the precision that ``key`` requires."""
    if not isinstance(key, NumericKey) or (key.decimals is None and key.figures is None):
        return answer
    format_spec = f".{key.decimals}f" if key.figures is None else f".{key.figures}g"
    return np.vectorize(lambda value: float(format(value, format_spec)))(
        np.asarray(answer, dtype=float)
    )


def list_failed_questions(verdicts):
    return [(name, verdict) for name, verdict in verdicts.items() if verdict.credit < 1]


def test_model_solution_earns_full_credit_and_blank_notebook_earns_none(source, scheme, variants):
    validator = KeyValidator(source, scheme)
    assert [validator.validate_variant(variant) for variant in variants[:3]] == [[], [], []]


@pytest.mark.parametrize("fitter", FITTERS)
def test_independent_solution_earns_full_credit(scheme, variants, fitter):
    solve = import_module(f"tests.assignments.solutions.{scheme.name}").solve
    for variant in variants:
        marker = AnswerMarker(scheme, variant)
        answers = solve(variant.to_public().to_data(), fitter)
        answers = {name: round_answer(key, answers[name]) for name, key in marker.keys.items()}
        verdicts = mark_answers(marker, answers)
        plt.close("all")
        assert list_failed_questions(verdicts) == []
        assert [name for name, verdict in verdicts.items() if verdict.carried] == []


def test_solution_with_three_decimal_quantiles_earns_full_credit(scheme, variants, monkeypatch):
    solve = import_module(f"tests.assignments.solutions.{scheme.name}").solve
    for variant in variants:
        with monkeypatch.context() as patch:
            for distribution, method in product([stats.t, stats.chi2], ["_ppf", "_isf"]):
                exact = getattr(distribution, method)
                patch.setattr(
                    distribution, method, lambda *args, exact=exact: exact(*args).round(3)
                )
            answers = solve(variant.to_public().to_data(), fit_with_formulas)
        marker = AnswerMarker(scheme, variant)
        answers = {name: round_answer(key, answers[name]) for name, key in marker.keys.items()}
        verdicts = mark_answers(marker, answers)
        plt.close("all")
        assert list_failed_questions(verdicts) == []


def test_each_numeric_mistake_is_identified_at_required_precision(scheme, variants):
    for variant in variants:
        marker = AnswerMarker(scheme, variant)
        for name, key in marker.keys.items():
            for mistake, value in key.mistakes.items() if isinstance(key, NumericKey) else ():
                if np.isfinite(value).any():
                    verdict = marker.mark_answer(
                        name, {"value": np.asarray(round_answer(key, value)).tolist()}
                    )
                    assert verdict.credit < 1
                    assert mistake.name in [found.name for found in verdict.mistakes]
            # Clear the answer, so that the mistake is not carried into the next question.
            marker.mark_answer(name, None)


def find_prompt(source, cell):
    preceding_cells = source.cells[: cell.position - 1]
    return next(
        other.source for other in reversed(preceding_cells) if "### Question" in other.source
    )


def test_each_prompt_states_its_precision_and_each_key_has_a_section(source, scheme, variants):
    for name, key in scheme.build_keys(variants[0]).items():
        prompt = " ".join(find_prompt(source, source.questions[name]).split())
        assert scheme.questions[name].section, name
        if isinstance(key, NumericKey):
            if key.figures:
                expected_pattern = f"{key.figures} significant figures"
            else:
                expected_pattern = (
                    f"{key.decimals} decimal place" if key.decimals else "whole number|exact"
                )
            assert re.search(expected_pattern, prompt), name


def test_question_headings_are_numbered_and_state_points(source):
    graded_cells = [cell for cell in source.cells if cell.has_role("grade")]
    for number, cell in enumerate(graded_cells, 1):
        heading = rf"### Question {number}\. .* \({cell.points:g} points?\)"
        assert re.search(heading, find_prompt(source, cell)), str(cell)


def test_at_least_90_percent_of_points_are_auto_graded(source):
    points = {cell.position: cell.points for cell in source.cells if cell.has_role("grade")}
    auto_graded_points = sum(points[cell.position] for cell in source.questions.values())
    assert auto_graded_points >= 0.9 * sum(points.values())
