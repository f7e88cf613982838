"""Canvas's download, and feedback that opens under the name of the submitted file."""

import io
import json
import zipfile

import nbformat
import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.status import State
from tests.support.classroom import CANVAS_SHEET, select_values
from tests.support.operations import accept_student

pytestmark = pytest.mark.slow


def test_files_are_grouped_by_user_id_with_their_late_flag(classroom):
    files = {
        "doeann_101_9001_hw01.ipynb": "first Ann",
        "doeann_101_9002_data_2027_01.csv": "her data",
        "doeann_LATE_102_9003_My_12_34_copy.ipynb": "second Ann",
        "doeann_LATE_102_9004_timestamp.txt": "2020-01-01",
        "núñez_josé_103_text.html": "sorry",
        "__MACOSX/._doeann_101_9001_hw01.ipynb": b"metadata",
        ".DS_Store": b"metadata",
    }
    summary = classroom.collect(files, CANVAS_SHEET)
    assert (summary.source_description, len(summary.new), summary.unresolved) == ("Canvas", 3, [])
    assert classroom.read_submitted() == {
        "adoe": {"hw01.ipynb": "first Ann", "data_2027_01.csv": "her data"},
        "adoe2": {"My_12_34_copy.ipynb": "second Ann", "timestamp-2.txt": "2020-01-01"},
        "jnunez": {"text.html": "sorry"},
    }
    assert [id for id, status in classroom.read_statuses().items() if status.is_late] == ["adoe2"]


def test_student_collected_before_any_sheet_keeps_user_id_as_directory(classroom):
    classroom.collect({"doeann_101_9001_hw01.ipynb": "a"})
    classroom.collect({"doeann_101_9002_hw02.ipynb": "b"}, CANVAS_SHEET, "hw02")
    assert list(classroom.read_submitted()) == list(classroom.read_submitted("hw02")) == ["101"]
    assert classroom.read_status("101").student.name == "Ann Doe"
    assert classroom.read_status("jnunez").state is State.MISSING  # whose school id is 101


def test_file_names_with_dates_are_not_detected_as_canvas(classroom):
    summary = classroom.collect({"ann_2027_11_05.ipynb": "a", "bo_2027_11_06.ipynb": "b"})
    assert [attempt.is_generic for attempt in summary.new] == [True, True]


def test_user_id_matches_class_list_only_if_name_agrees(classroom):
    files = {"doeann_101_9001_a.ipynb": "a", "roecy_102_9002_a.ipynb": "b"}
    [attempt] = classroom.collect(files, "id,name\n101,Ann Doe\n102,Bo Li\n").unresolved
    assert (list(classroom.read_submitted()), attempt.sender) == (["101"], "102")


def export_feedback(classroom, *submitted_names):
    """Return the export's notes, and Ann's files by the name that Canvas would give each."""
    names_by_id = {str(9001 + index): name for index, name in enumerate(submitted_names)}
    files = {
        f"doeann_101_{file_id}_{name}": b"%PDF" if name.endswith(".pdf") else name
        for file_id, name in names_by_id.items()
    }
    classroom.collect(files | {"cmdeve_104_8000_hw01.ipynb": "b"}, CANVAS_SHEET)
    classroom.run("extend", "hw01", "eve", "--excuse")
    # Without a notebook, the instructor must accept the files and score the test by hand.
    accept_student(classroom.course, "hw01", "adoe")
    classroom.grade()
    classroom.set_manual_score("adoe", score=6, grade_id="slope")
    notes = classroom.export().notes
    received = {}
    with zipfile.ZipFile(classroom.output_directory / "feedback.zip") as archive:
        # The rules of infer_comment_context_from_filename in Canvas's abstract_assignment.rb.
        for name in archive.namelist():
            fields = name.split("_")
            user_id, file_id, *_ = filter(str.isdecimal, fields)
            if user_id == "101" and not fields[-1].startswith("link"):
                received[names_by_id[file_id]] = archive.read(name)
    return notes, received


def read_notebook_text(content):
    notebook = json.loads(content)
    nbformat.validate(notebook)
    assert {cell["cell_type"] for cell in notebook["cells"]} == {"markdown"}
    return "".join(line for cell in notebook["cells"] for line in cell["source"])


def read_plain_text(content):
    text = content.decode("utf-8-sig")
    assert not set("<{&") & set(text)
    return text


def read_html_text(content):
    assert content.startswith(b"<!DOCTYPE html>")
    return content.decode()


def read_zip_text(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return read_html_text(archive.read("feedback.html"))


@pytest.mark.parametrize(
    ("submitted_names", "expected_name", "read_text"),
    [
        (["hw01.ipynb"], "hw01.ipynb", read_notebook_text),
        (["HW01.IPYNB"], "HW01.IPYNB", read_notebook_text),
        (["hw_linked.ipynb"], "hw_linked.ipynb", read_notebook_text),
        (["hw01.ipynb.json"], "hw01.ipynb.json", read_notebook_text),
        (["hw01.ipynb.txt"], "hw01.ipynb.txt", read_plain_text),
        (["hw01.html"], "hw01.html", read_html_text),
        (["hw01.zip"], "hw01.zip", read_zip_text),
        (["hw01.ipynb - Colab.pdf", "data.csv", "hw01.ipynb"], "hw01.ipynb", read_notebook_text),
        (["hw01.ipynb.pdf", "hw01.ipynb.txt"], "hw01.ipynb.txt", read_plain_text),
    ],
)
def test_feedback_opens_under_submitted_name(classroom, submitted_names, expected_name, read_text):
    _, received = export_feedback(classroom, *submitted_names)
    assert list(received) == [expected_name]
    text = read_text(received[expected_name])
    assert "Feedback for Ann Doe" in text
    assert "6 / 6" in text


@pytest.mark.parametrize("submitted_name", ["hw01.pdf", "hw01.docx"])
def test_export_names_page_to_attach_if_no_format_fits(classroom, submitted_name):
    notes, received = export_feedback(classroom, submitted_name)
    assert received == {}
    [values] = select_values(notes, Code.FEEDBACK_TYPE_UNSUPPORTED)
    assert values["path"] == str(classroom.course.get_feedback_path("adoe", "hw01"))
