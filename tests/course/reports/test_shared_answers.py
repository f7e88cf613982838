"""The detection of shared answers, on the course's homeworks."""

import shutil

import pytest

from slrtools.course.directory import Course
from slrtools.course.release.generation import release_homework
from slrtools.course.reports.shared_answers import load_answer_index
from tests.support.courses import REPOSITORY
from tests.support.operations import load_state

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("homework", "shared", "individual"),
    [
        # The t multiplier depends only on n; the verdict is one of two options.
        ("hw05", {"multiplier", "verdict", "function", "variance-end"}, {"slope-se", "slope-t"}),
        # No two of these ANOVA tables are equal, but all have 1 regression degree of freedom.
        ("hw06", {"pears"}, set()),
    ],
)
def test_index_finds_answers_that_many_variants_share(tmp_path, homework, shared, individual):
    course = Course(tmp_path)
    shutil.copytree(
        REPOSITORY / "assignments" / "source" / homework, course.get_source_path(homework)
    )
    (tmp_path / "course.toml").write_text("seed = 'a'\nvariants = 16", encoding="utf-8")
    release_homework(course, homework)
    index = load_answer_index(load_state(course, homework))
    assert shared <= index.shared_grade_ids
    assert individual <= index.values.keys() - index.shared_grade_ids
