"""Released and graded courses. A conftest.py imports the fixtures that its directory uses."""

import shutil
from types import SimpleNamespace

import pytest

from slrtools.course.directory import Course
from slrtools.course.release.generation import release_homework
from tests.support.courses import KEYED_HOMEWORK, REPOSITORY, create_course
from tests.support.operations import run_grading
from tests.support.quiz import FINAL_GRADES, QUIZ, QuizCourse


@pytest.fixture(scope="session")
def course_template(tmp_path_factory):
    """The assert-based homework `ps`, released by stock nbgrader. Tests must not modify it."""
    return create_course(tmp_path_factory.mktemp("assert_based"))


@pytest.fixture
def course(course_template, tmp_path):
    return Course(shutil.copytree(course_template.root, tmp_path / "course"))


@pytest.fixture(scope="session")
def keyed_course_template(tmp_path_factory):
    """One of the project's own homeworks, released. Tests must not modify it."""
    course = Course(tmp_path_factory.mktemp("keyed"))
    source = REPOSITORY / "assignments" / "source" / KEYED_HOMEWORK
    shutil.copytree(source, course.get_source_path(KEYED_HOMEWORK))
    (course.root / "course.toml").write_text("seed = 'a'\nvariants = 2", encoding="utf-8")
    release_homework(course, KEYED_HOMEWORK)
    return course


@pytest.fixture
def keyed_course(keyed_course_template, tmp_path):
    return Course(shutil.copytree(keyed_course_template.root, tmp_path / "course"))


@pytest.fixture
def grade(runner):
    """A function that grades a homework with the shared runner."""
    return lambda course, homework="ps", **options: run_grading(
        course, homework, runners=[runner], **options
    )


@pytest.fixture(scope="session")
def term(tmp_path_factory, runner):
    """A quiz that was released and graded twice, with an older and an unrelated copy."""
    directory = tmp_path_factory.mktemp("term")
    foreign = QuizCourse.create(directory / "foreign", runners=[runner])
    foreign.run_first_round(directory / "foreign.zip", late=["cat"])
    quiz = QuizCourse.create(directory / "course", runners=[runner])
    quiz.run_first_round(directory / "first.zip", late=["bob"])
    older = quiz.copy_to(directory / "older")
    quiz.edit_source("gain", lambda node: node.metadata.nbgrader.update(points=3))
    quiz.run("release", QUIZ)
    notebooks = {
        "ann": quiz.build_notebook("ann", essay="Rewritten."),
        "cat": quiz.build_notebook("cat"),
    }
    download = quiz.write_download(directory / "second.zip", notebooks, 20, late=["ann"])
    quiz.run("grade", QUIZ, *download)
    quiz.enter_final_scores()
    assert quiz.export_grades() == FINAL_GRADES
    return SimpleNamespace(quiz=quiz, older=older, foreign=foreign, download=download)


@pytest.fixture
def final_quiz(term, tmp_path):
    """A copy of ``term.quiz``, whose export gives ``FINAL_GRADES``."""
    return term.quiz.copy_to(tmp_path / "course")
