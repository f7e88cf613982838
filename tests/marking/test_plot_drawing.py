"""Plot answers as JSON: saved by an earlier release, malformed or oversized."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from slrtools.homework.answers import parse_answer
from slrtools.homework.variants import Variant
from slrtools.marking import Plot
from slrtools.marking.answer_marker import AnswerMarker
from slrtools.marking.scheme import KeyDefinition, MarkingScheme

X, Y = np.array([1.0, 2, 4, 7]), np.array([3.5, 6, 8, 16])
LINES = {"the line": lambda x: 1 + 2 * x}
# As version 0.1.0 saved a loop of scatter calls, the mean and a line: one list for each artist.
SAVED_ANSWER = {
    "points": [[[1.0, 3.5]], [[2.0, 6.0]], [[4.0, 8.0]], [[7.0, 16.0]], [[3.5, 8.375]], []],
    "lines": [[], [[1.0, 3.0], [7.0, 15.0]]],
    "x_label": "x",
    "y_label": "y",
}


def mark_json(value):
    definition = KeyDefinition(lambda data: Plot((X, Y), lines=LINES), (), "")
    scheme = MarkingScheme("test", dict, questions={"q": definition})
    return AnswerMarker(scheme, Variant({})).mark_answer("q", {"value": value})


def test_plot_marks_output_saved_by_first_release():
    assert mark_json(SAVED_ANSWER).credit == 1
    assert mark_json(SAVED_ANSWER | {"points": SAVED_ANSWER["points"][1:]}).credit == 0
    assert mark_json(SAVED_ANSWER | {"lines": [[[1.0, 4.0], [7.0, 16.0]]]}).credit == 0.75


@pytest.mark.parametrize(
    "fields",
    [
        {"line_styles": [0]},
        {"line_styles": "ab"},
        {"limits": [0, 1]},
        {"limits": [[None, None], [None, None]]},
        {"tick_scales": {"x": 1}},
        {"tick_scales": [[10**400, 1], [0, 1]]},
        {"points": [[[1e308, -1e308]]], "tick_scales": [[1e308, 1e308], [0, None]]},
        {"points": [*SAVED_ANSWER["points"], [[0, 0]] * 10_001]},
        {"lines": [[]] * 10_001},
        {"lines": [[[0, 0], [1]]]},
    ],
    ids=range(10),
)
def test_plot_gives_no_credit_for_malformed_or_oversized_json(fields):
    assert mark_json(SAVED_ANSWER | fields).credit == 0


def test_plot_ignores_extra_elements_with_extreme_coordinates():
    extreme = [[-1e308, -1e308], [1e308, 1e308]]
    value = SAVED_ANSWER | {
        "points": [*SAVED_ANSWER["points"], extreme],
        "lines": [*SAVED_ANSWER["lines"], extreme],
    }
    assert mark_json(value).credit == 1


def test_parse_answer_rejects_more_markers_than_limit():
    ax = Figure().add_subplot()
    ax.scatter(np.arange(10_001), np.zeros(10_001))
    assert "problem" in parse_answer(ax, "plot")
