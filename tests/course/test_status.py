"""Which scores count."""

import logging
import os
import shutil

import pytest
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory

from slrtools.course.config import load_config
from slrtools.course.diagnostics import Code
from slrtools.course.release.generation import release_homework
from slrtools.course.status import State
from slrtools.course.storage.gradebook import read_comments, read_max_score, read_scores
from tests.support.classroom import DAMAGED_NOTEBOOK, build_homework_cells, get_codes
from tests.support.courses import build_cell, write_source
from tests.support.operations import read_status

pytestmark = pytest.mark.slow


def resolve_result(classroom):
    """Return Ann's state, score and first reason, which must not depend on how they are read."""
    status = classroom.read_status("ann")
    assert status == read_status(classroom.course, "hw01", "ann")
    return status.state, status.score, *get_codes(status.reasons[:1])


def release_with_cell(classroom, cell):
    write_source(classroom.course, [*build_homework_cells(), cell], "hw01", "hw01")
    release_homework(classroom.course, "hw01")


def test_scores_agree_with_nbgrader(classroom):
    task = build_cell("markdown", "Draw it.", "poster", task=True, locked=True, points=3)
    release_with_cell(classroom, task)
    classroom.submit("ann")
    classroom.grade()
    with classroom.open_gradebook() as gradebook:
        grade = gradebook.find_grade("slope", "hw01", "hw01", "ann")
        grade.manual_score, grade.extra_credit = 1.5, 0.25
        gradebook.find_comment("why", "hw01", "hw01", "ann").manual_comment = "Say why."
        gradebook.db.commit()
        submission = gradebook.find_submission("hw01", "ann")
        expected = submission.score, submission.max_score
    scores = read_scores(classroom.course, "hw01")["ann"]
    assert (sum(s.earned for s in scores), read_max_score(classroom.course, "hw01")) == expected
    assert [(s.grade_id, s.is_manually_graded, s.is_unmarked) for s in scores] == [
        ("slope", False, False),
        ("why", True, False),
        ("poster", True, True),
    ]
    assert read_comments(classroom.course, "hw01") == {"ann": {("hw01", "why"): "Say why."}}


def test_score_counts_only_for_the_submission_and_release_that_were_graded(classroom):
    classroom.submit("ann")
    classroom.grade()
    directory = classroom.course.get_submitted_path("ann", "hw01")
    os.utime(directory / "hw01.ipynb", (0, 0))
    assert resolve_result(classroom) == (State.GRADED, 8)
    classroom.submit("ann", content=DAMAGED_NOTEBOOK)
    assert resolve_result(classroom) == (State.UNGRADED, None, Code.SUBMISSION_CHANGED)
    classroom.grade(essay_score=None)
    assert resolve_result(classroom) == (State.ATTENTION, None, Code.FILE_DAMAGED)
    classroom.submit("ann")
    classroom.grade()
    assert resolve_result(classroom) == (State.GRADED, 8)
    release_with_cell(classroom, build_cell("markdown", "A correction."))
    assert resolve_result(classroom) == (State.UNGRADED, None, Code.HOMEWORK_CHANGED)
    shutil.rmtree(directory)
    assert resolve_result(classroom) == (State.ATTENTION, None, Code.GRADED_WORK_LOST)
    shutil.rmtree(classroom.course.get_autograded_path("ann", "hw01"))
    assert resolve_result(classroom) == (State.MISSING, None)


def test_manual_score_of_rewritten_essay_does_not_count(classroom):
    classroom.submit("ann")
    classroom.grade()
    classroom.submit("ann", content="Another essay.")
    classroom.grade(essay_score=None)
    assert resolve_result(classroom) == (State.UNMARKED, None, Code.UNMARKED)


def test_manual_score_that_hides_a_regrade_needs_attention_until_saved_again(classroom):
    classroom.submit("ann", content=classroom.build_notebook("An essay.", slope=3))
    classroom.grade()
    classroom.set_manual_score("ann", score=3, grade_id="slope")
    classroom.submit("ann")
    classroom.grade(essay_score=None)
    changes = "slope is 3 by hand, now 6 automatically"
    assert classroom.read_status("ann").reasons == (Code.REGRADE_HIDDEN.create(changes=changes),)
    classroom.set_manual_score("ann", score=3, grade_id="slope")
    assert resolve_result(classroom) == (State.GRADED, 5)


@pytest.mark.filterwarnings("ignore:Object of type <Submitted")
def test_score_from_stock_nbgrader_counts_unless_submission_is_newer(classroom):
    classroom.submit("ann")
    config = load_config(classroom.course)
    config.CourseDirectory.assignment_id = "hw01"
    Autograde(
        CourseDirectory(config=config), config=config, log=logging.Logger("quiet", 50)
    ).start()
    classroom.set_manual_score("ann", score=2)
    assert resolve_result(classroom) == (State.GRADED, 8)
    assert classroom.read_status("ann").is_from_other_version
    os.utime(classroom.course.get_autograded_path("ann", "hw01") / "hw01.ipynb", (1, 1))
    assert resolve_result(classroom) == (State.UNGRADED, None, Code.SUBMISSION_CHANGED)
