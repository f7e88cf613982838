"""Rebuilding a notebook after each kind of edit that students make."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slrtools.course.diagnostics import Code
from slrtools.course.grading.context import GradingContext
from slrtools.course.repair.reading import read_submitted_notebook
from slrtools.course.repair.rebuilding import rebuild_notebook
from slrtools.course.repair.written_answers import find_attempts
from tests.support.courses import CORRECT_ANSWERS, STUB, NotebookBuilder, create_course
from tests.support.operations import load_state

pytestmark = pytest.mark.slow

TEST_IDS = {"mean-test", "top-test", "spread-test"}
EDITS = []


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return create_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def rebuild(course, tmp_path_factory):
    released = GradingContext(load_state(course, "ps")).notebooks["ps"].cells
    path = tmp_path_factory.mktemp("submission") / "ps.ipynb"

    def rebuild(notebook):
        path.write_bytes(notebook.encode())
        submitted, _ = read_submitted_notebook(path, path.name)
        rebuilt = rebuild_notebook(released, submitted.cells)
        grade_ids = [cell.grade_id for cell in rebuilt.cells if not cell.is_added]
        assert grade_ids == [cell.grade_id for cell in released]
        return rebuilt

    return rebuild


def run_tests(rebuilt):
    """Execute every cell, and return the grade ids of the tests that pass."""
    namespace, grade_ids = {}, set()
    for cell in rebuilt.cells:
        with contextlib.suppress(Exception):
            exec(cell.code, namespace)
            grade_ids.add(cell.grade_id)
    return grade_ids & TEST_IDS


def get_written_answer(rebuilt):
    return "\n".join(cell.source for cell in find_attempts(rebuilt.cells)["why"])


def get_function_stub(notebook):
    return NotebookBuilder(notebook.course, {})["spread"].source


def register_edit(expected_repair):
    def register(edit):
        EDITS.append(pytest.param(edit, expected_repair, id=edit.__name__))
        return edit

    return register


@register_edit(None)
def change_nothing(notebook):
    pass


@register_edit(None)
def add_helper_above_answer(notebook):
    notebook.insert_cell(notebook.get_index("mean"), "total = sum(x)")
    notebook["mean"].source = "result = total / 3"


@register_edit(Code.CELL_RUN_EARLY)
def add_helper_at_end(notebook):
    notebook.insert_cell(len(notebook.cells), "def average(v):\n    return sum(v) / len(v)")
    notebook["mean"].source = "result = average(x)"


@register_edit(Code.CELL_RUN_EARLY)
def add_helper_above_setup(notebook):
    notebook.insert_cell(0, "total = sum(x)")
    notebook["mean"].source = "result = total / 3"


@register_edit(Code.CELL_RUN_EARLY)
def add_import_for_function_at_end(notebook):
    notebook.insert_cell(len(notebook.cells), "import math\nimport operator")
    notebook["spread"].source = "def spread(v):\n    return operator.sub(max(v), min(v))"


@register_edit(None)
def add_answer_below_stub(notebook):
    notebook["mean"].source = STUB
    notebook.insert_cell(notebook.get_index("mean") + 1, CORRECT_ANSWERS["mean"])


@register_edit(Code.STUB_DISABLED)
def add_function_above_stub(notebook):
    notebook["spread"].source = get_function_stub(notebook)
    notebook.insert_cell(notebook.get_index("spread"), "def spread(v):\n    return max(v) - min(v)")


@register_edit(Code.ANSWER_MOVED_UP)
def add_answer_below_test(notebook):
    notebook["top"].source = STUB
    notebook.insert_cell(notebook.get_index("top-test") + 1, CORRECT_ANSWERS["top"])


@register_edit(Code.STUB_DISABLED)
def type_answers_below_raise(notebook):
    notebook["mean"].source = f"{STUB}\n{CORRECT_ANSWERS['mean']}"
    notebook["spread"].source = get_function_stub(notebook) + "\n    return max(v) - min(v)"


@register_edit(Code.CODE_EXTRACTED)
def type_answer_into_test(notebook):
    notebook["top"].source = STUB
    notebook["top-test"].source = f"{CORRECT_ANSWERS['top']}\n{notebook['top-test'].source}"


@register_edit(Code.CODE_EXTRACTED)
def type_import_into_setup(notebook):
    notebook["setup"].source += "\nimport statistics"
    notebook["mean"].source = "result = statistics.mean(x)"


@register_edit(Code.CELLS_RESTORED)
def change_setup(notebook):
    notebook["setup"].source = "import math\n\nx = [5, 5, 5]"


@register_edit(Code.CODE_EXTRACTED)
def merge_answer_into_test(notebook):
    notebook["top-test"].source = f"{CORRECT_ANSWERS['top']}\n\n{notebook['top-test'].source}"
    notebook.delete_cells("top")


@register_edit(Code.CELLS_DELETED)
def delete_setup(notebook):
    notebook.delete_cells("setup")


@register_edit(Code.CELLS_DELETED)
def delete_all_tests(notebook):
    notebook.delete_cells(*TEST_IDS)


@register_edit(Code.CELLS_DELETED)
def delete_all_but_answers(notebook):
    notebook.cells[:] = [notebook[grade_id] for grade_id in CORRECT_ANSWERS]


@register_edit(Code.METADATA_LOST)
def delete_and_retype_answers(notebook):
    for grade_id, source in CORRECT_ANSWERS.items():
        index = notebook.get_index(grade_id)
        notebook.delete_cells(grade_id)
        notebook.insert_cell(index, source, "markdown" if grade_id == "why" else "code")


@register_edit(Code.CELLS_COPIED)
def duplicate_every_cell(notebook):
    for grade_id in [*CORRECT_ANSWERS, *TEST_IDS, "setup"]:
        notebook.duplicate_cell(grade_id)


@register_edit(Code.CELLS_COPIED)
def duplicate_stub_below_answer(notebook):
    notebook.duplicate_cell("spread", get_function_stub(notebook))


@register_edit(Code.CELLS_COPIED)
def split_answer(notebook):
    notebook["mean"].source = "result = sum(x)"
    notebook.duplicate_cell("mean", "result = result / len(x)")


@register_edit(Code.CELLS_COPIED)
def split_setup_and_test(notebook):
    notebook["top-test"].source, rest = notebook["top-test"].source.split("\n")
    notebook.duplicate_cell("top-test", rest)
    notebook["setup"].source = "import math"
    notebook.duplicate_cell("setup", "x = [1, 2, 9]")


@register_edit(Code.METADATA_LOST)
def replace_answer_with_copy_of_earlier(notebook):
    index = notebook.get_index("top")
    notebook.delete_cells("top")
    notebook.duplicate_cell("mean", CORRECT_ANSWERS["top"], index - notebook.get_index("mean"))


@register_edit(Code.CELLS_RETYPED)
def change_cell_types(notebook):
    notebook["top"].cell_type = "markdown"
    notebook["mean-test"].cell_type = "raw"
    notebook["why"].cell_type = "code"


@register_edit(Code.CELLS_MOVED)
def move_answer_below_test(notebook):
    notebook.move_cell("top", notebook.get_index("top-test"))


@register_edit(Code.CELLS_MOVED)
def move_setup_to_end(notebook):
    notebook.move_cell("setup", len(notebook.cells))


@register_edit(Code.CELLS_MOVED)
def move_function_up_and_call_it(notebook):
    notebook.move_cell("spread", notebook.get_index("mean"))
    notebook["top"].source = "result = min(x) + spread(x)"


@register_edit(Code.TEXT_MERGED)
def add_written_answer_in_new_cell(notebook):
    notebook["why"].source = "YOUR ANSWER HERE"
    notebook.insert_cell(len(notebook.cells), CORRECT_ANSWERS["why"], "markdown")


@register_edit(Code.TEXT_MERGED)
def type_written_answer_into_prompt(notebook):
    notebook["why"].source = "YOUR ANSWER HERE"
    notebook.cells[-2].source += f" {CORRECT_ANSWERS['why']}"


@register_edit(None)
def add_written_answer_far_from_prompt(notebook):
    notebook["why"].source = "YOUR ANSWER HERE"
    notebook.insert_cell(notebook.get_index("top"), CORRECT_ANSWERS["why"], "markdown")


@register_edit(Code.STUB_DISABLED)
def retype_or_annotate_raise(notebook):
    notebook["mean"].source = f"raise NotImplementedError\n{CORRECT_ANSWERS['mean']}"
    notebook["top"].source = f"raise NotImplementedError()  # delete?\n{CORRECT_ANSWERS['top']}"


@register_edit(Code.STUB_DISABLED)
def define_function_in_earlier_answer(notebook):
    notebook["spread"].source = get_function_stub(notebook)
    notebook["top"].source += f"\n{CORRECT_ANSWERS['spread']}"


@register_edit(Code.CELL_RUN_EARLY)
def add_import_to_later_answer(notebook):
    notebook["mean"].source = "result = statistics.mean(x)"
    notebook["top"].source = f"import statistics\nx = x[::-1]\n{CORRECT_ANSWERS['top']}"


@register_edit(Code.IMPORT_DISABLED)
def add_unused_imports_of_missing_libraries(notebook):
    imports = "%load_ext absent\nimport absent.plots as ap\nfrom absent import Model  # later"
    notebook["mean"].source = f"{imports}\n{CORRECT_ANSWERS['mean']}"


@register_edit(Code.COLAB_DISABLED)
def add_colab_lines(notebook):
    notebook[
        "mean"
    ].source = f"from google.colab import drive\ndrive.mount('/d')\n{CORRECT_ANSWERS['mean']}"


@pytest.mark.parametrize(("edit", "expected_repair"), EDITS)
@pytest.mark.parametrize("removed", ["nothing", "metadata", "metadata and ids"])
def test_rebuild_keeps_correct_answers_after_edit(course, rebuild, edit, expected_repair, removed):
    notebook = NotebookBuilder(course)
    edit(notebook)
    if removed != "nothing":
        notebook.strip_metadata(remove_ids="ids" in removed)
    rebuilt = rebuild(notebook)
    assert run_tests(rebuilt) == TEST_IDS
    assert CORRECT_ANSWERS["why"] in get_written_answer(rebuilt)
    codes = [repair.code for repair in rebuilt.repairs]
    if removed != "nothing":
        assert codes[0] is Code.METADATA_LOST
    elif expected_repair:
        assert expected_repair in codes
    else:
        assert codes == []


@settings(max_examples=60)
@given(order=st.permutations(range(13)), kept=st.lists(st.booleans(), min_size=13, max_size=13))
def test_rebuild_keeps_answers_with_grade_ids_after_any_reordering_and_deletion(
    course, rebuild, order, kept
):
    notebook = NotebookBuilder(course)
    answer_indices = {notebook.get_index(grade_id) for grade_id in CORRECT_ANSWERS}
    notebook.cells[:] = [notebook.cells[i] for i in order if kept[i] or i in answer_indices]
    rebuilt = rebuild(notebook)
    assert run_tests(rebuilt) == TEST_IDS
    assert get_written_answer(rebuilt) == CORRECT_ANSWERS["why"]


@settings(max_examples=100)
@given(kept=st.lists(st.booleans(), min_size=13, max_size=13))
def test_rebuild_keeps_answers_without_grade_ids_after_any_deletion(course, rebuild, kept):
    notebook = NotebookBuilder(course)
    answer_indices = {notebook.get_index(grade_id) for grade_id in CORRECT_ANSWERS}
    notebook.cells[:] = [
        node for i, node in enumerate(notebook.cells) if kept[i] or i in answer_indices
    ]
    rebuilt = rebuild(notebook.strip_metadata())
    assert run_tests(rebuilt) == TEST_IDS
    assert get_written_answer(rebuilt) == CORRECT_ANSWERS["why"]


@pytest.mark.parametrize("strip_metadata", [False, True])
def test_rebuild_leaves_blank_notebook_blank(course, rebuild, strip_metadata):
    notebook = NotebookBuilder(course, {})
    rebuilt = rebuild(notebook.strip_metadata() if strip_metadata else notebook)
    assert (run_tests(rebuilt), get_written_answer(rebuilt), rebuilt.ambiguities) == (set(), "", {})


def test_rebuild_does_not_copy_later_answer_to_blank_question(course, rebuild):
    assert run_tests(rebuild(NotebookBuilder(course, mean=STUB, top="result = 4"))) == {
        "spread-test"
    }


def test_rebuild_restores_edited_tests_and_data(course, rebuild):
    notebook = NotebookBuilder(
        course, mean="result = x[0]", top="result = 1", setup="import math\nx = [4, 2, 9]"
    )
    notebook["top-test"].source = "assert True"
    assert run_tests(rebuild(notebook)) == {"spread-test"}


def test_rebuild_keeps_conditional_raise(course, rebuild):
    source = "def spread(v):\n    if not v:\n        raise NotImplementedError()\n    return 8"
    assert source in [cell.source for cell in rebuild(NotebookBuilder(course, spread=source)).cells]


@pytest.mark.parametrize("offset", [0, 1, 2])
def test_two_different_attempts_are_ambiguous(course, rebuild, offset):
    notebook = NotebookBuilder(course)
    notebook.duplicate_cell("top", "result = min(x)", offset)
    assert set(rebuild(notebook).ambiguities) == {"top-test"}


def test_moved_answer_without_grade_id_is_ambiguous(course, rebuild):
    notebook = NotebookBuilder(course)
    notebook.move_cell("top", len(notebook.cells))
    assert set(rebuild(notebook.strip_metadata()).ambiguities) == {"top-test"}


def test_rebuild_does_not_copy_helper_that_redefines_data(course, rebuild):
    notebook = NotebookBuilder(course, mean="result = total / 3")
    notebook.insert_cell(len(notebook.cells), "total = sum(x)\nx = [0]")
    rebuilt = rebuild(notebook)
    assert run_tests(rebuilt) == TEST_IDS - {"mean-test"}
    assert set(rebuilt.ambiguities) == {"mean-test"}


@settings(max_examples=100)
@given(order=st.permutations(range(13)))
def test_every_test_passes_or_is_ambiguous_after_reordering_without_grade_ids(
    course, rebuild, order
):
    notebook = NotebookBuilder(course, top="largest = result = max(x)")
    notebook.cells[:] = [notebook.cells[i] for i in order]
    rebuilt = rebuild(notebook.strip_metadata())
    assert run_tests(rebuilt) | set(rebuilt.ambiguities | rebuilt.order_ambiguities) == TEST_IDS


@pytest.mark.parametrize(
    ("changes", "expected_ids"),
    [
        ({"mean": "n = int(input())\nresult = sum(x) / n"}, {"mean-test"}),
        ({"mean": "input('Ready?')\nresult = 3"}, set()),
        ({"mean": "result = total / 3", "top": "total = sum(x)\nresult = 9"}, {"mean-test"}),
        ({"mean": "result = total / 3"}, set()),
        ({"mean": STUB}, set()),
    ],
)
def test_value_from_input_or_later_answer_is_ambiguous(course, rebuild, changes, expected_ids):
    assert set(rebuild(NotebookBuilder(course, **changes)).ambiguities) == expected_ids


@pytest.mark.parametrize(
    ("offset", "source", "expected_ids"),
    [
        (0, "result = min(x) + 1", set()),
        (1, "result = min(x)\nprint(result)", set()),
        (2, "ordered = sorted(x)\nresult = ordered[-1]", {"top-test"}),
    ],
)
def test_added_attempt_is_ambiguous_only_if_later_and_different(
    course, rebuild, offset, source, expected_ids
):
    notebook = NotebookBuilder(course, top="result = min(x)")
    notebook.insert_cell(notebook.get_index("top") + offset, source)
    assert set(rebuild(notebook).ambiguities) == expected_ids


def test_rebuild_keeps_used_or_installed_import(course, rebuild):
    source = "import absent\nimport wave\nresult = absent.mean(x)"
    assert source in [cell.source for cell in rebuild(NotebookBuilder(course, mean=source)).cells]


def test_split_answer_is_not_ambiguous(course, rebuild):
    notebook = NotebookBuilder(course)
    split_answer(notebook)
    assert rebuild(notebook).ambiguities == {}


def test_renamed_answer_with_edited_test_is_ambiguous(course, rebuild):
    notebook = NotebookBuilder(
        course, spread=CORRECT_ANSWERS["spread"].replace("def spread", "def extent")
    )
    notebook["spread-test"].source = "assert extent(x) == 8"
    assert set(rebuild(notebook).ambiguities) == {"spread-test"}


def test_rebuild_lists_extracted_code_before_copied_cells(course, rebuild):
    notebook = NotebookBuilder(course)
    split_answer(notebook)
    type_answer_into_test(notebook)
    codes = [repair.code for repair in rebuild(notebook).repairs]
    assert codes[:2] == [Code.CODE_EXTRACTED, Code.CELLS_COPIED]
