"""Scores of ordinary test cells, and redaction of their hidden tests."""

import nbformat
import pytest
from nbgrader.utils import determine_grade

from tests.support.courses import (
    FULL_SCORES,
    NotebookBuilder,
    build_test_cell,
    create_course,
    get_auto_scores,
)

pytestmark = pytest.mark.slow


# The last line of a test cell that is worth 2 points, and its expected score.
SCORES_BY_LAST_LINE = {
    "assert True": 2,
    "True": 2,
    "np.True_": 2,
    "'False alarm, and a docstring'": 2,
    "1.5": 1.5,
    "np.float64(0.5)": 0.5,
    "np.array(1)": 1,
    "2.0000000000000004": 2,
    "99": 2,
    "warnings.warn('old')": 2,
    "False": 0,
    "np.False_": 0,
    "np.array([True, False])": 0,
    "np.float64(0.0)": 0,
    "float('nan')": 0,
    "float('inf')": 0,
    "-1": 0,
    "assert False": 0,
    "exit()": 0,
    "os._exit(0)": 0,
    "print('wrong', file=sys.stderr)": 0,
}


def test_assert_test_earns_nothing_if_its_last_value_means_failure(tmp_path, grade):
    imports = "import os, sys, warnings\nimport numpy as np\n"
    cells = [
        build_test_cell(f"t{n}", imports + line, 2) for n, line in enumerate(SCORES_BY_LAST_LINE)
    ]
    course = create_course(tmp_path, cells)
    NotebookBuilder(course, {}).submit("ann")
    grade(course)
    scores = get_auto_scores(course, "ann")
    assert {
        line: scores[f"t{n}"] for n, line in enumerate(SCORES_BY_LAST_LINE)
    } == SCORES_BY_LAST_LINE

    saved = nbformat.read(course.get_autograded_path("ann", "ps") / "ps.ipynb", as_version=4)
    nbformat.validate(saved)
    assert [determine_grade(node)[0] for node in saved.cells] == list(SCORES_BY_LAST_LINE.values())


def test_hidden_tests_are_scored_and_appear_in_no_saved_file(course, grade):
    printing_answer = (
        "def spread(v):\n    print(v)\n    assert len(v) and v[0] < 50, v\n    return 8"
    )
    builder = NotebookBuilder(course, spread=printing_answer)
    builder.insert_cell(builder.get_index("spread-test") + 1, "print(In)")
    builder.insert_cell(builder.get_index("spread-test") + 1, "raise ValueError(In[-2])")
    builder.submit("ann")
    NotebookBuilder(course, spread="def spread(v):\n    return 8").submit("bob")
    grade(course)
    for student in ("ann", "bob"):
        assert get_auto_scores(course, student) == FULL_SCORES | {"spread-test": 0}
        files = [
            *course.get_autograded_path(student, "ps").iterdir(),
            *course.get_feedback_path(student, "ps").parent.iterdir(),
        ]
        assert len(files) == 3
        for path in files:
            text = path.read_text(encoding="utf-8")
            assert "secret" not in text
            assert "81, 7, 40" not in text
