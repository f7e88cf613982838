"""What `release_homework` writes, and which sources it rejects."""

import sqlite3
from contextlib import closing

import nbformat
import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.release.generation import release_homework
from slrtools.course.storage.release_check import find_release_mismatch
from slrtools.errors import UserError
from tests.support.author_guide import (
    build_guide_notebook,
    edit_guide_notebook,
    read_release,
    write_course,
)
from tests.support.courses import (
    build_cell,
    build_source_cells,
    write_source,
)
from tests.support.operations import load_state

pytestmark = pytest.mark.slow

SOURCE_ERRORS = [
    ("gain-answer", "### END SOLUTION", "", r"cell 5 \(“gain-answer”\): BEGIN SOLUTION has no END"),
    ("gain-answer", "### BEGIN SOLUTION", "", "cell 5.*END SOLUTION has no BEGIN"),
    ("gain", "BEGIN HIDDEN TESTS", "begin hidden tests", "cell 6.*not a marker"),
    ("gain", 'hw.answer("gain", gain, kind="number")', "hw.answer(name, 1)", "cell 6.*in quotes"),
    ("gain", 'hw.key("gain"', 'hw.key("gains"', "cell 6.*“gains” has no hw.answer"),
    ("gain", 'hw.answer("gain", gain, kind="number")', "", "cell 6.*“gain” has no hw.answer"),
    ("gain", '@hw.key("gain", section="change-of-units")', "", "cell 6.*“gain” has no key"),
    ("gain", "change-of-units", "nowhere", "cell 6.*no section"),
    ("gain", "reading-the-line", "nowhere", "cell 6.*no section"),
    (
        "gain",
        'section="change-of-units"',
        'carry=["slope"]',
        r"cell 6.*\): The key.*no earlier question",
    ),
    ("gain", "m.slope / 2,", "m.slop,", "cell 6.*AttributeError"),
    ("gain", "m.mean_at(0.5)", "m.slope / 2", "No valid data.*score for gain"),
    ("gain", 'kind="number"', 'kind="vector"', "cell 6.*its key is a number"),
    ("gain-answer", "/ 2", "/ 3", "cell 6.*the model solution gives"),
    ("gain-answer", "np.", "numpy.", "cell 5.*NameError"),
    ("gain-answer", "gain =", "gain = =", "cell 5.*not Python"),
    ("setup", "_id)", "_id)\ngain = np.polyfit(data.hours, data.score, 1)[0] / 2", "blank"),
    ("setup", "import numpy", "import slrtools.marking, numpy", "cell 3.*would see its key"),
    ("setup", "_id)", "_id)\n### BEGIN SOLUTION\n1\n### END SOLUTION", "cell 3.*answer cell"),
    ("data", "size=8", "sighs=8", "generator failed"),
]


@pytest.mark.parametrize(
    ("grade_id", "old", "new", "message"), SOURCE_ERRORS, ids=[case[3] for case in SOURCE_ERRORS]
)
def test_release_rejects_source_error_and_keeps_earlier_release(
    course, grade_id, old, new, message
):
    before = read_release(course), course.get_variants_path("quiz").read_bytes()
    write_course(course.root, edit_guide_notebook(grade_id, old, new))
    with pytest.raises(UserError, match=message):
        release_homework(course, "quiz", redraw=True)
    assert (read_release(course), course.get_variants_path("quiz").read_bytes()) == before


def test_release_rejects_repeated_grade_id(tmp_path):
    notebook = build_guide_notebook()
    notebook.cells[3].metadata.nbgrader.grade_id = "setup"
    with pytest.raises(UserError, match=r"cell 4.*same id"):
        release_homework(write_course(tmp_path, notebook), "quiz")


def test_release_rejects_supporting_file_of_keyed_homework(course):
    (course.get_source_path("quiz") / "answers.py").touch()
    with pytest.raises(UserError, match=r"answers\.py"):
        release_homework(course, "quiz")


def test_release_writes_no_key_to_notebook_or_gradebook(course):
    with closing(sqlite3.connect(course.gradebook_path)) as database:
        stored = "\n".join(database.iterdump())
    for private in ("polyfit", "hw.key", "def draw", "Mistake(", "slrtools.marking", "author"):
        assert private not in read_release(course) + stored


def test_release_folds_and_locks_data_cell(course):
    metadata = nbformat.reads(read_release(course), 4).cells[0].metadata
    assert (metadata.jupyter.source_hidden, metadata.cellView) == (True, "form")
    assert metadata.editable is False


def test_keyed_release_contains_only_notebook(tmp_path):
    course = write_course(tmp_path, build_guide_notebook())
    for name in ("_solution.py", ".notes"):
        (course.get_source_path("quiz") / name).write_text("private", encoding="utf-8")
    release_homework(course, "quiz")
    assert [path.name for path in course.get_release_path("quiz").iterdir()] == ["quiz.ipynb"]


def test_release_embeds_variants_only_in_notebook_with_keys(tmp_path):
    course = write_course(tmp_path, build_guide_notebook())
    write_source(course, [build_cell("code", "x = 1", "data", locked=True)], "quiz", "_extra")
    extra_path, _ = release_homework(course, "quiz").notebooks
    assert nbformat.read(extra_path, 4).cells[0].source == "x = 1"


@pytest.mark.parametrize("homework", ["quiz", "ps"])
def test_release_with_crlf_in_cells_is_consistent(tmp_path, homework):
    cells = build_guide_notebook().cells if homework == "quiz" else build_source_cells()
    for cell in cells:
        cell.source = cell.source.replace("\n", "\r\n")
    course = write_course(tmp_path, build_guide_notebook())
    write_source(course, cells, homework, homework)
    release_homework(course, homework)
    assert find_release_mismatch(load_state(course, homework)) is None


def test_source_with_byte_order_mark_gives_the_same_release(tmp_path):
    course = write_course(tmp_path, build_guide_notebook())
    expected = release_homework(course, "quiz").notebooks[0].read_bytes()
    path = course.get_source_path("quiz") / "quiz.ipynb"
    path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig")
    assert release_homework(course, "quiz").notebooks[0].read_bytes() == expected


def test_points_that_are_not_a_number_differ_from_release(course):
    notebook = build_guide_notebook()
    notebook.cells[5].metadata.nbgrader.points = "two"
    mismatch = find_release_mismatch(load_state(write_course(course.root, notebook), "quiz"))
    assert mismatch.values["cause"].code is Code.TESTS_DIFFER
    with pytest.raises(UserError, match="failed to validate"):
        release_homework(course, "quiz")
