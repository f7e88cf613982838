"""Submit one value to a question of the course's homeworks, as a released notebook does."""

import ast
import json
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

from slrtools.course.release.source import find_answer_calls
from slrtools.homework import Homework
from slrtools.homework.notices import Notice
from slrtools.homework.variants import encode_variants
from slrtools.marking.answer_marker import AnswerMarker
from tests.assignments.sources import load_source


@cache
def load_marker(homework):
    scheme = load_source(homework).build_scheme("labels")
    return AnswerMarker(scheme, scheme.draw_variant(0))


def get_data(homework):
    return load_marker(homework).variant.to_public().to_data()


def get_expected(homework, question):
    return load_marker(homework).keys[question].expected


@cache
def get_answer_spec(homework, question):
    """Return the keywords of the question's ``hw.answer`` call.

    They must be literals, so that a student's variable named ``data`` or ``range`` has no effect.
    """
    (call,) = find_answer_calls(load_source(homework).questions[question])
    return {
        keyword.arg: ast.literal_eval(keyword.value)
        for keyword in call.keywords
        if keyword.arg != "example"
    }


@cache
def start_homework(homework):
    hw = Homework(
        homework, format=1, edition="", variants=encode_variants([load_marker(homework).variant])
    )
    with patch.object(Notice, "show"):
        hw.start("student")
    return hw


def submit_answer(homework, question, value, **spec):
    """Return the displayed text and the verdict. ``spec`` overrides the question's keywords."""
    marker = load_marker(homework)
    trials = {question: marker.scheme.get_json_trials(question, marker.keys[question])}
    with (
        patch.object(Notice, "show", autospec=True) as show,
        patch.object(Homework, "_trials", trials),
    ):
        start_homework(homework).answer(
            question, value, **(spec or get_answer_spec(homework, question))
        )
    (notice,) = show.call_args.args
    # nbformat sorts the keys of the outputs that it saves.
    answer = json.loads(json.dumps(notice.report["answer"], allow_nan=False, sort_keys=True))
    verdict = marker.mark_answer(question, answer)
    return SimpleNamespace(
        text=str(notice), is_recorded="value" in answer, credit=verdict.credit, verdict=verdict
    )
