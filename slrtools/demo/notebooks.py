"""Build a submission from a released notebook and a set of answers."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

NotebookJson = dict[str, Any]


def fill_notebook(released_path: Path, answers: Mapping[str, str]) -> NotebookJson:
    """Read ``released_path``, and put each of ``answers`` in the cell that has its grade id."""
    notebook: NotebookJson = json.loads(released_path.read_bytes())
    solutions = _index_solution_cells(notebook)
    for grade_id, answer in answers.items():
        solutions[grade_id]["source"] = answer
    return notebook


def read_model_answers(source_path: Path) -> dict[str, str]:
    """Return the source of each solution cell in ``source_path``, by grade id."""
    solutions = _index_solution_cells(json.loads(source_path.read_bytes()))
    return {grade_id: "".join(cell["source"]) for grade_id, cell in solutions.items()}


def _index_solution_cells(notebook: NotebookJson) -> dict[str, Any]:
    return {
        cell["metadata"]["nbgrader"]["grade_id"]: cell
        for cell in notebook["cells"]
        if cell["metadata"].get("nbgrader", {}).get("solution")
    }


def encode_notebook(notebook: NotebookJson) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()
