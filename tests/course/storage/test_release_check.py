"""A source, release, set of variants and gradebook that are not of one release."""

import pytest

from slrtools.course.diagnostics import Code, DiagnosticError
from slrtools.course.release.generation import release_homework
from tests.support.courses import (
    NotebookBuilder,
    build_source_cells,
    wrap_hidden_tests,
    write_source,
)
from tests.support.quiz import FINAL_GRADES, QUIZ, QuizCourse

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["data.txt", "expected.txt"])
def test_damaged_supporting_file_stops_grading(course, grade, name):
    cells = build_source_cells()
    cells[4].source += "\n" + wrap_hidden_tests(
        "assert open('expected.txt').read() == open('data.txt').read()"
    )
    cells[2].source += " It is in data.txt."
    write_source(course, cells)
    for each in ("data.txt", "expected.txt"):
        (course.get_source_path("ps") / each).write_text("4", encoding="utf-8")
    release_homework(course, "ps")
    NotebookBuilder(course).submit("ann")
    (course.get_source_path("ps") / name).write_bytes(b"")
    with pytest.raises(DiagnosticError) as error:
        grade(course)
    assert error.value.diagnostic.values["cause"].code is Code.SUPPORTING_FILES_DIFFER


def test_unreleased_change_of_points_blocks_the_export(final_quiz):
    final_quiz.edit_source("why", lambda node: node.metadata.nbgrader.update(points=5))
    assert "slr release quiz" in final_quiz.run("export", QUIZ, exit_code=1)


@pytest.mark.parametrize("seed", ["", "another"])
def test_restored_frozen_variants_replace_a_mistaken_draw(term, tmp_path, seed, runner):
    quiz = QuizCourse.create(tmp_path / "fresh", seed, runners=[runner])
    quiz.run("release", QUIZ)
    quiz.replace_path("frozen", term.quiz)
    assert "edition" in quiz.run("grade", QUIZ, *term.download, exit_code=1)
    assert "delete" in quiz.run("release", QUIZ, exit_code=1)
    quiz.replace_path("release")
    quiz.replace_path("course.toml", term.quiz)
    quiz.run("release", QUIZ)
    assert quiz.read_edition() == term.quiz.read_edition()


@pytest.mark.parametrize("lost", [["frozen"], ["frozen", "release", "gradebook.db"]])
def test_release_needs_redraw_when_variants_are_lost_before_any_submission(tmp_path, lost, runner):
    quiz = QuizCourse.create(tmp_path / "course", runners=[runner])
    quiz.run("release", QUIZ)
    edition = quiz.read_edition()
    for name in lost:
        quiz.replace_path(name)
    assert "--redraw" in quiz.run("release", QUIZ, exit_code=1)
    assert "release" in lost or quiz.read_edition() == edition
    quiz.run("release", QUIZ, "--redraw")
    assert quiz.read_edition() != edition


def test_fixed_seed_reproduces_lost_variants_after_submissions(tmp_path, runner):
    quiz = QuizCourse.create(tmp_path / "course", seed="private", runners=[runner])
    quiz.run_first_round(tmp_path / "d.zip", late=[])
    expected = quiz.export_grades()
    quiz.replace_path("frozen")
    quiz.run("release", QUIZ)
    assert quiz.export_grades() == expected


def test_class_is_not_graded_on_a_second_draw(term, tmp_path, runner):
    quiz = QuizCourse.create(tmp_path / "fresh", runners=[runner])
    quiz.run("release", QUIZ)
    notebooks = {student: term.quiz.build_notebook(student) for student in ("ann", "bob", "cat")}
    download = quiz.write_download(tmp_path / "d.zip", notebooks)
    output = quiz.run("grade", QUIZ, *download, exit_code=1)
    assert term.quiz.read_edition() in output
    assert "--accept" not in output
    quiz.replace_path("frozen", term.quiz)
    quiz.run("release", QUIZ)
    assert "3 to mark" in quiz.run("grade", QUIZ)


def test_accepted_notebook_of_other_edition_gets_no_auto_score(term, final_quiz, tmp_path):
    notebooks = {"dan": term.foreign.build_notebook("dan")}
    final_quiz.run("extend", QUIZ, "dan", "--clear")
    final_quiz.run(
        "grade", QUIZ, *final_quiz.write_download(tmp_path / "d.zip", notebooks), exit_code=1
    )
    final_quiz.run("grade", QUIZ, "--accept", "dan")
    final_quiz.set_manual_score("dan", 4)
    assert final_quiz.export_grades() is None
    final_quiz.set_manual_score("dan", 2, "gain")
    assert final_quiz.export_grades() == FINAL_GRADES | {"dan": "6"}
