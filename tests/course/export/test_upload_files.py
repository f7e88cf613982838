"""When the files for upload must not be written, and what is written beside them."""

import pytest

from slrtools.course.export.upload_files import NotReadyError
from slrtools.course.release.generation import release_homework
from slrtools.errors import UserError
from tests.support.classroom import CANVAS_SHEET, DAMAGED_NOTEBOOK
from tests.support.courses import build_cell, write_source
from tests.support.operations import run_export

pytestmark = pytest.mark.slow

ANN_FILE, EVE_FILE = "doeann_101_9001_work.ipynb", "cmdeve_LATE_104_9004_work.ipynb"


@pytest.mark.parametrize(
    ("name", "content", "is_graded", "message"),
    [
        ("cmdeve_104_9900_new.ipynb", "rewritten", True, "to mark: Eve"),
        ("cmdeve_104_9900_new.ipynb", DAMAGED_NOTEBOOK, True, "needs attention: Eve"),
        ("cmdeve_104_9900_new.ipynb", "rewritten", False, "to grade: Eve"),
        ("eve.ipynb", "by email", False, "unresolved files: eve.ipynb"),
    ],
)
def test_result_that_is_not_final_blocks_export_unless_partial(
    classroom, name, content, is_graded, message
):
    classroom.collect({ANN_FILE: "a", EVE_FILE: "b"}, CANVAS_SHEET)
    classroom.grade()
    classroom.collect({name: content})
    if is_graded:
        classroom.grade(essay_score=None)
    with pytest.raises(NotReadyError, match=message):
        classroom.export()
    assert not classroom.output_directory.exists()
    classroom.export(partial=True)
    assert [row[1] for row in classroom.read_exported_rows()] == ["ID", "101"]
    assert classroom.list_exported_pages() == [ANN_FILE]


def test_missing_as_zero_is_rejected_while_a_file_is_unmatched(classroom):
    classroom.collect({"ann.ipynb": "a", "Untitled.ipynb": "b"}, "id\nann\nbo\n")
    classroom.grade()
    with pytest.raises(NotReadyError, match=r"unresolved files: Untitled\.ipynb"):
        classroom.export()
    with pytest.raises(NotReadyError, match="nobody is given zero"):
        classroom.export(partial=True, missing_as_zero=True)


def test_export_rejects_output_directory_that_a_release_would_publish(classroom):
    classroom.submit("ann")
    classroom.grade()
    with pytest.raises(UserError, match="could reach a student"):
        run_export(classroom.course, "hw01", classroom.course.get_source_path("hw01"))


def test_export_writes_the_files_that_release_feedback_requires(classroom):
    write_source(classroom.course, [build_cell("markdown", "Part two.")], "hw01", "part2")
    release_homework(classroom.course, "hw01")
    classroom.submit("ann", "2027-02-05 12:00:00.000000 UTC")
    classroom.write_file("course/submitted/ann/hw01/submission_secret.txt", "secret")
    classroom.grade()
    classroom.export()
    names = {path.name for path in classroom.root.glob("feedback/ann/hw01/*")}
    assert names == {"hw01.html", "part2.html", "timestamp.txt", "submission_secret.txt"}
