"""Which supporting files an assert-based homework's release withholds."""

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.directory import Course
from slrtools.course.release.generation import release_homework
from tests.support.courses import (
    build_answer_cell,
    build_cell,
    build_test_cell,
    wrap_hidden_tests,
    write_source,
)

pytestmark = pytest.mark.slow


def test_release_withholds_files_that_only_private_regions_name(tmp_path):
    course = Course(tmp_path / "Stat [101]")
    cells = [
        build_cell("markdown", "See ![](given.png)."),
        build_answer_cell("load", "rows = open('input.csv').read()"),
        build_test_cell(
            "load-test",
            wrap_hidden_tests("import oracle\nopen('expected.csv'), open(f'key{1}.csv')"),
        ),
        build_cell("markdown", "![](model.png)", "why", grade=True, solution=True, points=1),
    ]
    write_source(course, cells)
    public = {"given.png", "input.csv", "unmentioned.txt"}
    private = {"model.png", "expected.csv", "key1.csv", "oracle.py", "inner.py", "ps.py"}
    texts = {"oracle.py": "from inner import answer", "ps.py": "### BEGIN SOLUTION"}
    (course.get_source_path("ps") / ".ipynb_checkpoints").mkdir()
    for name in (*public, *private, ".ipynb_checkpoints/ps.ipynb", "ps.ipynb.bak"):
        (course.get_source_path("ps") / name).write_text(texts.get(name, "{}"), encoding="utf-8")
    result = release_homework(course, "ps")
    assert {path.name for path in course.get_release_path("ps").iterdir()} == {"ps.ipynb", *public}
    assert {warning.values["file"] for warning in result.warnings} == private
    assert {warning.code for warning in result.warnings} == {Code.FILE_WITHHELD}
