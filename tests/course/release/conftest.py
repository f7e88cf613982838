import pytest

from slrtools.course.release.generation import release_homework
from tests.support.author_guide import build_guide_notebook, write_course


@pytest.fixture
def course(tmp_path):
    """A course in which the homework of the authors' guide is released."""
    course = write_course(tmp_path, build_guide_notebook())
    release_homework(course, "quiz")
    return course
