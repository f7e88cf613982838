"""Fixtures for the tests of a second grading run."""

import pytest

from tests.support.courses import NotebookBuilder, set_manual_score


@pytest.fixture
def marked_course(course, grade):
    """Graded and marked. Ann is correct, and Bob gives the largest value as a float."""
    NotebookBuilder(course).submit("ann")
    NotebookBuilder(course, top="result = 9.0").submit("bob")
    grade(course)
    for student in ("ann", "bob"):
        set_manual_score(course, student, "why", 1.5, "Say which value.")
    return course
