"""Selection and repair of the submitted files, as grading applies them."""

import json

import pytest

from slrtools.course.diagnostics import Code
from slrtools.course.directory import Course
from slrtools.errors import UserError
from tests.support.courses import (
    CORRECT_ANSWERS,
    FULL_SCORES,
    KEYED_HOMEWORK,
    NotebookBuilder,
    build_answer_cell,
    build_cell,
    build_solution,
    build_source_cells,
    build_test_cell,
    get_auto_scores,
    get_failed_questions,
    release_with_nbgrader,
    set_manual_score,
    submit_file,
    write_source,
)
from tests.support.operations import (
    accept_student,
    read_repairs,
    read_result,
    read_review_reasons,
    read_status,
)

pytestmark = pytest.mark.slow


def encode_as_colab(builder):
    for node in builder.cells:
        node.metadata = {"id": node.pop("id"), "colab": {"base_uri": "https://localhost:8080/"}}
        node.source = node.source.splitlines(keepends=True)
    builder.notebook.update(nbformat_minor=0, metadata={"colab": {"provenance": []}})
    return builder.encode()


def encode_with_crlf(builder):
    for node in builder.cells:
        node.source = node.source.replace("\n", "\r\n")
    return builder.encode().replace(b"\n", b"\r\n")


def encode_with_invalid_metadata(builder):
    builder["top"].metadata.nbgrader = {"grade_id": ["top"], "points": "many"}
    builder["spread"].outputs = [{"output_type": 7}]
    builder["why"].source += " \ud800"
    builder["mean"].metadata.nbgrader = "gone"
    builder.notebook.metadata.kernelspec = {"name": "conda-env-stats-py"}
    return builder.encode()


@pytest.mark.parametrize(
    ("name", "encode", "code"),
    [
        ("Ann's homework (2).IPYNB", NotebookBuilder.encode, Code.FILE_RECOGNIZED),
        ("work/ps.ipynb.txt", NotebookBuilder.encode, Code.FILE_RECOGNIZED),
        ("ps.ipynb", lambda builder: b"\xef\xbb\xbf" + builder.encode(), Code.BYTE_ORDER_MARK),
        (
            "ps.ipynb",
            lambda builder: builder.encode().decode().encode("utf-16"),
            Code.BYTE_ORDER_MARK,
        ),
        ("ps.ipynb", encode_with_crlf, Code.LINE_ENDINGS),
        ("ps.ipynb", encode_as_colab, Code.METADATA_LOST),
        ("ps.ipynb", encode_with_invalid_metadata, Code.OTHER_KERNEL),
    ],
)
def test_notebook_with_other_name_or_encoding_is_repaired_and_earns_full_scores(
    course, grade, name, encode, code
):
    content = encode(NotebookBuilder(course))
    submit_file(course, "ann", name, content)
    grade(course)
    assert code in read_repairs(course)["ann"]
    assert get_auto_scores(course, "ann") == FULL_SCORES
    assert (course.get_submitted_path("ann", "ps") / name).read_bytes() == content


def test_unusable_files_need_attention_and_do_not_stop_the_batch(course, grade):
    (course.root / "course.toml").write_text("[limits]\nfile_mb = 0.5", encoding="utf-8")
    other = [
        build_cell("markdown", "# Medians"),
        build_answer_cell("mean"),
        build_test_cell("mean-test", "assert m == 2"),
    ]
    write_source(course, other, "other", "other")
    release_with_nbgrader(course, "other")
    valid = NotebookBuilder(course).encode()
    nested = json.loads("[" * 150 + "]" * 150)
    unrelated = {"cells": [build_cell("code", "print('hello')")]}
    cases = [
        (b"%PDF-1.7 ...", Code.FILE_NOT_NOTEBOOK, "is a PDF"),
        (b"<!DOCTYPE html>", Code.FILE_NOT_NOTEBOOK, "is a web page"),
        (b"PK\x03\x04", Code.FILE_NOT_NOTEBOOK, "is a zip"),
        (b"", Code.FILE_EMPTY, "ps.ipynb"),
        (valid[: len(valid) // 2], Code.FILE_DAMAGED, "ps.ipynb"),
        (b"[1, 2]", Code.FILE_NOT_FORMAT_4, "ps.ipynb"),
        (json.dumps({"cells": [], "metadata": {"a": nested}}).encode(), Code.FILE_TOO_DEEP, "100"),
        (b"[" * 200_000, Code.FILE_TOO_DEEP, "100"),
        (json.dumps({"cells": [{}] * 2001}).encode(), Code.FILE_TOO_LONG, "2,000 cells"),
        (valid + b" " * 600_000, Code.TOO_LARGE, "0.5 MB"),
        (NotebookBuilder(course, {}, "other").encode(), Code.FILE_IS_OTHER_HOMEWORK, "other"),
        (json.dumps(unrelated).encode(), Code.FILE_UNRECOGNIZED, "ps.ipynb"),
    ]
    for index, (content, _, _) in enumerate(cases):
        submit_file(course, f"s{index}", "ps.ipynb", content)
    course.get_submitted_path("empty", "ps").mkdir(parents=True)
    NotebookBuilder(course).submit("zoe")

    grade(course)
    reasons = read_review_reasons(course)
    for index, (_, code, text) in enumerate(cases):
        assert text in str(reasons[f"s{index}"][code])
        assert set(get_auto_scores(course, f"s{index}").values()) == {None}
    assert Code.NO_NOTEBOOK in reasons["empty"]
    assert get_auto_scores(course, "zoe") == FULL_SCORES


def test_files_with_no_other_answers_are_ignored(course, grade):
    NotebookBuilder(course, {}).submit("ann")
    NotebookBuilder(course).submit("ann", "ps (1).ipynb")
    NotebookBuilder(course).submit("ann", "ps-Copy1.ipynb")
    NotebookBuilder(course, mean="1").submit("ann", ".ipynb_checkpoints/ps-checkpoint.ipynb")
    submit_file(course, "ann", "ps.pdf", b"%PDF")
    grade(course)
    assert not read_review_reasons(course)
    assert get_auto_scores(course, "ann") == FULL_SCORES


def test_conflicting_files_need_attention_until_one_is_selected(course, grade):
    NotebookBuilder(course, mean="result = 0").submit("ann")
    NotebookBuilder(course).submit("ann", "final.ipynb")
    grade(course)
    assert "--accept ann/" in str(read_review_reasons(course)["ann"][Code.CONFLICTING_FILES])
    with pytest.raises(UserError, match=r"Choose from: final\.ipynb"):
        accept_student(course, "ps", "ann", "finale.ipynb")
    accept_student(course, "ps", "ann", "final.ipynb")
    grade(course)
    assert not read_review_reasons(course)
    assert get_auto_scores(course, "ann") == FULL_SCORES


def test_conflicting_attempts_need_attention_only_if_they_lose_points(course, grade):
    for student, offset in (("last-correct", 0), ("last-wrong", 1)):
        builder = NotebookBuilder(course)
        builder.duplicate_cell("top", "result = min(x)", offset)
        builder.submit(student)
    grade(course)
    assert list(read_review_reasons(course)) == ["last-wrong"]
    assert get_auto_scores(course, "last-correct") == FULL_SCORES


def test_accepted_pdf_scores_zero_until_it_is_replaced(course, grade):
    submit_file(course, "ann", "ps.pdf", b"%PDF one")
    grade(course)
    set_manual_score(course, "ann", "top-test", 2)
    accept_student(course, "ps", "ann")
    assert grade(course).changes == {}
    assert read_review_reasons(course) == {}
    assert set(get_auto_scores(course, "ann").values()) == {0}
    submit_file(course, "ann", "ps.pdf", b"%PDF two")
    grade(course)
    assert "ann" in read_review_reasons(course)


def test_several_notebooks_are_identified_by_content(course, grade):
    second = [
        build_cell("markdown", "# Part two"),
        build_answer_cell("two"),
        build_test_cell("two-test", "assert y == 2"),
    ]
    write_source(course, second, name="extra")
    release_with_nbgrader(course)
    NotebookBuilder(course, {"two": "y = 2"}, name="extra").submit("ann", "ps.ipynb")
    NotebookBuilder(course).submit("ann", "extra.ipynb")
    NotebookBuilder(course).submit("bob")
    NotebookBuilder(course).submit("cat")
    submit_file(course, "cat", "extra.ipynb", b"{")
    grade(course)
    assert get_auto_scores(course, "ann") == FULL_SCORES | {"two-test": 1}
    assert get_auto_scores(course, "bob") == FULL_SCORES | {"two-test": 0}
    assert read_repairs(course)["bob"][Code.NOTEBOOK_MISSING].values == {"notebook": "extra"}
    assert list(read_review_reasons(course)) == ["cat"]
    assert read_result(course, "cat", "ps").verdicts == {}


def test_merged_answers_that_share_a_name_need_attention(course, grade):
    builder = NotebookBuilder(course)
    builder["mean"].source += f"\n\n{builder['mean-test'].source}\n\n{builder['top'].source}"
    builder.delete_cells("mean-test", "top")
    builder.submit("ann")
    grade(course)
    assert Code.ANSWERS_MERGED in read_review_reasons(course)["ann"]


@pytest.mark.parametrize("cell_type", ["markdown", "raw"])
def test_answer_in_a_text_cell_needs_attention(course, grade, cell_type):
    builder = NotebookBuilder(course, spread="")
    builder.insert_cell(1, CORRECT_ANSWERS["spread"], "markdown")
    builder.cells[1].cell_type = cell_type
    builder.submit("ann")
    grade(course)
    assert Code.ANSWER_IN_TEXT_CELL in read_review_reasons(course)["ann"]


def test_added_paragraph_counts_as_a_written_attempt_but_a_name_does_not(course, grade):
    for student, text in [
        ("ann", f"My last answer. {CORRECT_ANSWERS['why'] * 2}"),
        ("bob", "Bob Li, 7B"),
    ]:
        builder = NotebookBuilder(course, why="")
        builder.insert_cell(0, text, "markdown")
        builder.submit(student)
    grade(course)
    assert [get_auto_scores(course, student)["why"] for student in ("ann", "bob")] == [None, 0]


def test_review_message_quotes_the_command_and_names_only_the_invalid_file(tmp_path, grade):
    course = Course(tmp_path)
    write_source(course, build_source_cells(), "lab 1")
    release_with_nbgrader(course, "lab 1")
    submit_file(course, "ann", "ps.ipynb", b"{", "lab 1")
    submit_file(course, "ann", "helpers.py", b"x = 1", "lab 1")
    grade(course, "lab 1")
    message = read_status(course, "lab 1", "ann").message
    assert "slr grade 'lab 1' --accept ann" in message
    assert "helpers.py" not in message


def test_cells_edited_after_release_are_not_reported_as_repairs(course, grade):
    NotebookBuilder(course).submit("ann")
    cells = build_source_cells()
    cells[1].source = "import math\n\nx = [1, 2, 9]  # the data"
    cells[7].source = "expected = 9\nassert expected == result"
    write_source(course, cells)
    release_with_nbgrader(course)
    grade(course)
    assert read_repairs(course) == {}
    assert get_auto_scores(course, "ann") == FULL_SCORES


def test_other_edition_or_homework_needs_attention(keyed_course, grade):
    for student, old, new in (
        ("ann", 'edition="', 'edition="x'),
        ("bob", f'"{KEYED_HOMEWORK}"', '"hw02"'),
    ):
        builder = build_solution(keyed_course, student)
        builder["data"].source = builder["data"].source.replace(old, new)
        builder.submit(student)
    grade(keyed_course, KEYED_HOMEWORK)
    reasons = read_review_reasons(keyed_course, KEYED_HOMEWORK)
    assert Code.OTHER_EDITION in reasons["ann"]
    assert reasons["bob"][Code.FILE_IS_OTHER_HOMEWORK].values["homework"] == "hw02"


def test_id_typed_in_the_setup_cell_is_moved_to_the_id_cell(keyed_course, grade):
    builder = build_solution(keyed_course, "ann", **{"student-id": "student_id = ''"})
    builder["setup"].source = builder["setup"].source.replace("(student_id)", '("ann")')
    builder.submit("ann")
    grade(keyed_course, KEYED_HOMEWORK)
    assert not read_review_reasons(keyed_course, KEYED_HOMEWORK)
    assert read_result(keyed_course, "ann", KEYED_HOMEWORK).typed_id == "ann"
    assert Code.ID_MOVED in read_repairs(keyed_course, KEYED_HOMEWORK)["ann"]
    assert not get_failed_questions(keyed_course, "ann")
