"""A second run keeps manual scores, and reports what changed."""

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.status import State
from slrtools.course.storage.gradebook import read_comments, read_scores
from slrtools.errors import UserError
from tests.support.courses import (
    NotebookBuilder,
    build_source_cells,
    get_auto_scores,
    get_flagged_grade_ids,
    release_with_nbgrader,
    set_manual_score,
    submit_file,
    write_source,
)
from tests.support.operations import read_status
from tests.support.quiz import FINAL_GRADES, QUIZ

pytestmark = pytest.mark.slow


def relax_top_test(course):
    cells = build_source_cells()
    cells[7].source = "assert result == 9"
    write_source(course, cells)


def test_corrected_test_changes_auto_scores_and_keeps_manual_scores(marked_course, grade):
    relax_top_test(marked_course)
    with pytest.raises(UserError, match="slr release ps"):
        grade(marked_course)
    release_with_nbgrader(marked_course)
    summary = grade(marked_course)
    assert list(summary.changes) == ["bob"]
    [change] = summary.changes["bob"]
    assert (change.values["old"], change.values["new"]) == (4, 6)
    assert change.values["causes"] == [Code.CAUSE_KEY.create()]
    [why] = [score for score in read_scores(marked_course, "ps")["bob"] if score.is_manually_graded]
    assert why.manual_score == 1.5
    assert read_comments(marked_course, "ps")["bob"]["ps", "why"] == "Say which value."
    assert get_flagged_grade_ids(marked_course, "bob") == set()
    assert read_status(marked_course, "ps", "bob").score == 7.5


def test_manual_score_that_hides_a_regrade_stays_flagged_until_it_is_saved(marked_course, grade):
    set_manual_score(marked_course, "bob", "top-test", 1)
    set_manual_score(marked_course, "ann", "top-test", 1)
    relax_top_test(marked_course)
    release_with_nbgrader(marked_course)
    message = grade(marked_course).changes["bob"][1]
    assert message.code is Code.AUTO_SCORE_HIDDEN
    assert "hides an automatic score that went from 0 to 2" in str(message)
    grade(marked_course, force=True)
    assert get_flagged_grade_ids(marked_course, "ann") == set()
    assert get_flagged_grade_ids(marked_course, "bob") == {"top-test"}
    set_manual_score(marked_course, "bob", "top-test", 1)
    grade(marked_course, force=True)
    assert get_flagged_grade_ids(marked_course, "bob") == set()


def test_rewritten_answer_is_flagged_and_keeps_its_manual_score(marked_course, grade):
    NotebookBuilder(marked_course, why="The 9 pulls it up.").submit("ann")
    NotebookBuilder(marked_course).submit("bob")
    assert grade(marked_course).changes["ann"] == [Code.ANSWER_REWRITTEN.create(question="why")]
    assert get_flagged_grade_ids(marked_course, "ann") == {"why"}
    assert get_flagged_grade_ids(marked_course, "bob") == set()
    assert read_scores(marked_course, "ps")["ann"][-1].manual_score == 1.5


def test_auto_scores_are_cleared_while_a_student_needs_attention(marked_course, grade):
    submit_file(marked_course, "ann", "ps.ipynb", b"%PDF")
    grade(marked_course)
    assert set(get_auto_scores(marked_course, "ann").values()) == {None}
    assert read_status(marked_course, "ps", "ann").state is State.ATTENTION
    NotebookBuilder(marked_course).submit("ann")
    assert grade(marked_course).changes == {}
    assert read_status(marked_course, "ps", "ann").score == 7.5


@pytest.mark.parametrize(("grade_id", "score"), [("why", 2), ("gain", 1)])
def test_manual_score_lost_with_an_older_gradebook_is_asked_for_again(
    final_quiz, tmp_path, grade_id, score
):
    backup = final_quiz.copy_to(tmp_path / "backup")
    final_quiz.set_manual_score("cat", score, grade_id)
    expected = FINAL_GRADES | {"cat": "5"}
    assert final_quiz.export_grades() == expected
    final_quiz.replace_path("gradebook.db", backup)
    assert f"{grade_id} last had a manual score of {score}" in final_quiz.run("grade", QUIZ)
    final_quiz.run("grade", QUIZ, "--everyone")
    assert final_quiz.export_grades() is None
    final_quiz.set_manual_score("cat", score, grade_id)
    assert final_quiz.export_grades() == expected


def test_rewritten_essay_is_flagged_when_history_is_lost(final_quiz, tmp_path):
    final_quiz.replace_path("history")
    notebooks = {"cat": final_quiz.build_notebook("cat", essay="Nonsense.")}
    final_quiz.run("grade", QUIZ, *final_quiz.write_download(tmp_path / "d.zip", notebooks, 30))
    assert final_quiz.export_grades("--partial").keys() == {"ann", "bob", "dan"}
