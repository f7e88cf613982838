"""The source notebooks and marking schemes of the course's homeworks and of the demo."""

from functools import cache
from pathlib import Path

import slrtools.demo
from slrtools.course.directory import Course
from slrtools.course.notebook.model import read_notebook
from slrtools.course.release.source import SourceNotebook, find_keyed_source
from slrtools.course.storage.state import HomeworkState

COURSE = Course.open(Path(__file__).parents[2] / "assignments")
DEMO_SOURCE_PATH = Path(slrtools.demo.__file__).parent / "course/source/hw01/hw01.ipynb"


@cache
def load_source(homework):
    if homework == "demo":
        return SourceNotebook(DEMO_SOURCE_PATH, read_notebook(DEMO_SOURCE_PATH))
    return find_keyed_source(HomeworkState(COURSE, homework))


@cache
def load_scheme(homework):
    return load_source(homework).build_scheme("tests")
