"""On no variant does a plausible mistake earn full credit or match a different mistake."""

import ast
import re
from contextlib import suppress
from functools import cache
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from slrtools.course.release.source import find_answer_calls
from slrtools.marking.answer_marker import AnswerMarker
from slrtools.marking.numeric import NumericKey
from tests.assignments.model_runs import (
    execute_tree,
    parse_cells,
    replace_code,
)
from tests.assignments.sources import COURSE, load_scheme, load_source

pytestmark = pytest.mark.slow

VARIANT_COUNT = 16


@cache
def run_numeric_answers(homework):
    """Return each variant's marker, and the model's variables before each numeric question."""
    cells, runs = parse_cells(homework), []
    for variant in map(load_scheme(homework).draw_variant, range(VARIANT_COUNT)):
        marker, namespaces = AnswerMarker(load_scheme(homework), variant), {}
        namespace = {
            "hw": SimpleNamespace(start=lambda _, variant=variant: variant.to_public().to_data())
        }
        namespace["student_id"] = ""
        for grade_id in ["setup", "lamps-values"]:
            execute_tree(cells.get(grade_id, ast.parse("")), namespace)
        for name, key in marker.keys.items():
            if isinstance(key, NumericKey):
                namespaces[name] = dict(namespace)
                execute_tree(cells[f"{name}-answer"], namespace)
        runs.append((marker, namespaces))
    return runs


def mark_on_each_variant(homework, question, replacement):
    """Yield the verdict on one edited answer, with no earlier answer to carry."""
    tree = replace_code(parse_cells(homework)[f"{question}-answer"], replacement)
    variable = get_answer_variable(homework, question)
    for marker, namespaces in run_numeric_answers(homework):
        namespace = dict(namespaces[question])
        # A number that is swapped for an index or a count may raise.
        with suppress(ArithmeticError, LookupError):
            execute_tree(tree, namespace)
            verdict = marker.mark_answer(
                question, {"value": np.asarray(namespace[variable]).tolist()}
            )
            marker.mark_answer(question, None)
            yield verdict


def get_answer_variable(homework, question):
    return find_answer_calls(load_source(homework).questions[question])[0].args[1].id


def generate_substitutions(homework, question, namespace):
    """Yield the model answer with one input substituted for another, then each input itself."""
    code = ast.unparse(parse_cells(homework)[f"{question}-answer"])
    names = sorted(set(re.findall(r"\bdata\.\w+", code))) + ["len(x)"] * ("x" in namespace)
    inputs = [name for name in names if np.isscalar(eval(name, namespace))]
    for old, new in permutations(inputs, 2):
        if old != "len(x)":
            yield re.sub(rf"{re.escape(old)}\b", new, code)
    for name in inputs:
        yield f"{get_answer_variable(homework, question)} = {name}"


@pytest.mark.parametrize("homework", COURSE.list_homeworks())
def test_substituted_or_copied_input_earns_full_credit_on_no_variant(homework):
    _, namespaces = run_numeric_answers(homework)[0]
    substitutions = [
        (question, code)
        for question, namespace in namespaces.items()
        for code in generate_substitutions(homework, question, namespace)
    ]
    assert substitutions
    credited = [
        (question, code)
        for question, code in substitutions
        if any(verdict.credit == 1 for verdict in mark_on_each_variant(homework, question, code))
    ]
    assert credited == []


@pytest.mark.parametrize(
    ("homework", "question", "edit", "mistake"),
    [
        ("hw05", "rival-t", ("data.rival_days", "n"), "n of the wrong study"),
        ("hw06", "pears", ("data.pear_n", "n"), "n of the wrong study"),
        ("hw06", "cherries", ("data.cherry_n", "n"), "n of the wrong study"),
        ("hw07", "kerbs", ("data.kerb_n", "n"), "n of the wrong study"),
        ("hw09", "report", ("data.report_n", "n"), "n of the wrong study"),
        ("hw10", "report", ("data.report_n", "len(x)"), "n of the wrong study"),
        ("hw05", "rival-t", ("stats.t.ppf(0.975, data.rival_days - 2)", "t_star"),
         "multiplier of the wrong study"),
        ("hw04", "rounds", ("np.ceil", "round"), "one round short"),
        ("hw04", "s2", "s2 = data.sigma**2", "maker's σ² for s²"),
        ("hw04", "steadier", ("* s2", "* data.sigma**2"), "maker's σ² for s²"),
        ("hw08", "standardized", ("1 - leverage", "1 - 1 / 14"), "distance from x̄ ignored"),
        ("hw09", "forecast", ("(1 + h0)", "(1 + 1 / n)"), "distance from x̄ ignored"),
        ("hw07", "miss-chance", ("1 + h0", "1 + 1 / n"), "distance from x̄ ignored"),
        ("hw09", "forecast", ("data.future_cover - x.mean()", "data.future_cover"), "not centred"),
        ("hw09", "forecast", ("b1", "slope_without"), "slope without the street"),
        ("hw09", "without", ("row", "data.street"), "counted from 0"),
        ("hw09", "correlation", ("row", "data.street"), "counted from 0"),
        ("hw01", "board-score", ("means[1] - data.announced", "means[1]"), None),
        ("hw01", "mean-wait", ("data.k", "data.train"), None),
        ("hw03", "tomorrow", ("b1 * data.forecast", "b1 / data.forecast"), None),
        ("hw04", "smudged", (" / (goods_x[4] - goods_x[3])", ""), None),
        ("hw07", "kerbs", ("kerb_se_mean ** 2", "kerb_se_mean"), None),
        ("hw09", "forecast", ("x.mean()) ** 2", "x.mean())"), None),
    ],
)  # fmt: skip
def test_plausible_mistake_loses_credit_and_is_identified_on_every_variant(
    homework, question, edit, mistake
):
    verdicts = list(mark_on_each_variant(homework, question, edit))
    assert len(verdicts) == VARIANT_COUNT
    for verdict in verdicts:
        assert verdict.credit < 1
        assert mistake is None or [found.name for found in verdict.mistakes] == [mistake]
