"""The notebook that is saved in ``autograded``."""

from html import escape
from itertools import count
from typing import Any

from nbformat import NotebookNode, from_dict

from slrtools.course.grading.error_tracing import CellResults
from slrtools.course.notebook.model import NotebookCell
from slrtools.course.notebook.sanitization import sanitize_notebook
from slrtools.course.storage.results import Verdicts


def build_autograded_notebook(
    cells: list[NotebookCell], results: CellResults, verdicts: Verdicts, metadata: dict[str, Any]
) -> NotebookNode:
    """Return a notebook that is safe to display, with each score where nbgrader looks for it."""
    nodes, counter = [], count(1)
    for position, cell in enumerate(cells, 1):
        node: dict[str, Any] = {
            "id": f"cell-{position}",
            "cell_type": cell.cell_type,
            "metadata": {"slrtools": {"added": True}} if cell.is_added else cell.metadata,
            "source": cell.source,
        }
        if result := results.get(cell):
            node |= {"execution_count": next(counter), "outputs": result.outputs}
        elif cell.is_code:
            node |= {"execution_count": None, "outputs": []}
        elif cell.attachments:
            node["attachments"] = cell.attachments
        if cell.is_test and (verdict := verdicts.get(cell.grade_id)):
            score = verdict.credit * cell.points
            sentences = [verdict.explanation, *(mistake.sentence for mistake in verdict.mistakes)]
            output = {
                "output_type": "execute_result",
                "execution_count": node["execution_count"],
                "data": {"text/plain": repr(score), "text/html": escape(" ".join(sentences))},
                "metadata": {},
            }
            node["outputs"] = [output, *(o for o in node["outputs"] if o["output_type"] == "error")]
        nodes.append(node)
    document = {"cells": nodes, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    notebook: NotebookNode = from_dict(document)
    sanitize_notebook(notebook)
    return notebook
