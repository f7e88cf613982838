"""Parsing of notebooks and cells, and the roles that nbgrader's metadata gives a cell."""

import json
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slrtools.course.notebook.model import Notebook, NotebookCell, read_notebook, read_notebooks
from slrtools.errors import UserError

ROLES = ("is_answer", "is_test", "is_task", "is_locked", "has_points", "is_manually_graded")
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.text("a\r\n", max_size=3),
    lambda values: (
        st.lists(values, max_size=2)
        | st.dictionaries(st.sampled_from(["nbgrader", "grade", "grade_id", "points"]), values)
    ),
    max_leaves=4,
)


def parse_cell(cell_type="code", **nbgrader):
    return NotebookCell.from_json({"cell_type": cell_type, "metadata": {"nbgrader": nbgrader}})


@pytest.mark.parametrize(
    ("cell_type", "flags", "expected"),
    [
        ("code", [], set()),
        ("code", ["locked"], {"is_locked"}),
        ("code", ["solution"], {"is_answer"}),
        ("code", ["solution", "locked"], {"is_answer"}),
        ("code", ["grade"], {"is_test", "is_locked", "has_points"}),
        ("code", ["grade", "solution"], {"is_answer", "has_points", "is_manually_graded"}),
        ("markdown", ["grade", "solution"], {"is_answer", "has_points", "is_manually_graded"}),
        ("raw", ["task", "locked"], {"is_task", "is_locked", "has_points", "is_manually_graded"}),
    ],
)
def test_cell_roles_follow_nbgrader_flags(cell_type, flags, expected):
    cell = parse_cell(cell_type, **dict.fromkeys(flags, True))
    assert {role for role in ROLES if getattr(cell, role)} == expected


def test_points_are_zero_unless_cell_is_graded():
    assert parse_cell(grade=True, points=1.5).points == 1.5
    assert parse_cell(task=True, points=2).points == 2
    assert parse_cell(grade=True, points=None).points == 0
    assert parse_cell(solution=True, points=3).points == 0


@pytest.mark.parametrize("points", ["2", "two", [2]])
def test_points_are_nan_if_not_a_number(points):
    assert math.isnan(parse_cell(grade=True, points=points).points)


def test_from_json_joins_lines_and_converts_line_endings():
    cell = NotebookCell.from_json({"source": ["a\r\n", 7, "\n", "  b\rc"]})
    assert cell.source == "a\n\n  b\nc"
    assert cell.saved_source == "a\r\n\n  b\rc"
    assert cell.lines == ["a", "b", "c"]


def test_from_json_replaces_lone_surrogates():
    metadata = {"nbgrader": {"grade_id": "\ud800"}}
    cell = NotebookCell.from_json({"source": "β\ud800", "metadata": metadata})
    assert (cell.source, cell.grade_id) == ("β?", "?")


def test_from_json_reads_colab_id_only_if_cell_has_none():
    assert NotebookCell.from_json({"metadata": {"id": "colab"}}).id == "colab"
    assert NotebookCell.from_json({"id": "own", "metadata": {"id": "colab"}}).id == "own"


@given(values=st.lists(JSON_VALUES, min_size=6, max_size=6))
def test_from_json_returns_declared_types_for_any_json(values):
    keys = ["cell_type", "source", "id", "metadata", "attachments", "outputs"]
    cell = NotebookCell.from_json(dict(zip(keys, values, strict=True)))
    assert cell.is_code
    assert all(isinstance(text, str) for text in (cell.source, cell.id, cell.grade_id))
    assert all(isinstance(each, dict) for each in (*cell.outputs, *cell.attachments.values()))
    assert all(isinstance(getattr(cell, role), bool) for role in ROLES)
    assert isinstance(cell.points, float)


def test_code_and_names_use_full_source_of_code_cells_only():
    cell = NotebookCell("code", "a = b", full_source="a = b\nassert c")
    assert cell.statements == ["a = b", "assert c"]
    assert (cell.names.defined, cell.names.used) == ({"a"}, {"b", "c"})
    text_cell = replace(cell, cell_type="markdown")
    assert (text_cell.code, text_cell.statements, text_cell.names.defined) == ("", [], set())


def test_replace_discards_cached_roles():
    cell = parse_cell(solution=True, grade_id="mean")
    assert (cell.is_answer, cell.grade_id) == (True, "mean")
    copy = replace(cell, metadata={})
    assert (copy.is_answer, copy.grade_id) == (False, "")


def test_equal_cells_are_distinct_dictionary_keys():
    assert len({NotebookCell("code", ""), NotebookCell("code", "")}) == 2


def test_str_gives_position_from_one_and_grade_id():
    notebook = Notebook.from_json({"cells": [{}, {"metadata": {"nbgrader": {"grade_id": "a"}}}]})
    assert list(map(str, notebook.cells)) == ["cell 1", "cell 2 (“a”)"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_read_notebook_detects_encoding(tmp_path, encoding):
    document = {"cells": [{"source": "β"}], "metadata": {"kernelspec": {"name": "python3"}}}
    path = tmp_path / "a.ipynb"
    path.write_text(json.dumps(document, ensure_ascii=False), encoding=encoding)
    notebook = read_notebook(path)
    assert (notebook.cells[0].source, notebook.kernelspec) == ("β", {"name": "python3"})


@pytest.mark.parametrize("text", ["", "[]", '{"worksheets": []}', '{"cells": [1]}'])
def test_read_notebook_names_invalid_file(tmp_path, text):
    path = tmp_path / "a.ipynb"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=r"a\.ipynb"):
        read_notebook(path)


def test_read_notebooks_sorts_by_name_and_skips_hidden_files(tmp_path):
    for name in ("b.ipynb", "a.ipynb", "._a.ipynb", "c.txt"):
        (tmp_path / name).write_text('{"cells": []}', encoding="utf-8")
    assert list(read_notebooks(tmp_path)) == ["a", "b"]
