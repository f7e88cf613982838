"""The nbgrader preprocessors that turn a source notebook into the students' one."""

from copy import deepcopy
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode

from slrtools.course.notebook import regions
from slrtools.course.notebook.model import DATA_CELL, ID_CELL, NotebookCell
from slrtools.course.release.source import get_key_code
from slrtools.course.storage.variants import FrozenVariants
from slrtools.homework.notebook import NOTEBOOK_FORMAT_VERSION
from slrtools.homework.variants import encode_variants

Resources = dict[str, Any]

# Colab folds a cell that has a title and the form view; JupyterLab and VS Code, source_hidden.
_DATA_SOURCE = """\
# @title Run this cell first: it loads the homework's data
try:
    from slrtools.homework import Homework
except ImportError:
    raise ImportError("First install the slrtools file that your instructor gave you.") from None

hw = Homework("{name}", format={version}, edition="{edition}", variants="{variants}")"""
_ID_SOURCE = 'student_id = ""  # Type your student id between the quotes.'


def format_data_source(name: str, frozen: FrozenVariants) -> str:
    values = {"name": name, "edition": frozen.edition, "variants": encode_variants(frozen.variants)}
    return _DATA_SOURCE.format(version=NOTEBOOK_FORMAT_VERSION, **values)


class EmbedVariants(Preprocessor):
    """Replace the generator with ``resources["data_source"]``, if any, and remove the keys."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        for node in nb.cells if resources["data_source"] else []:
            cell = NotebookCell.from_json(node)
            if cell.grade_id == DATA_CELL:
                node.source = resources["data_source"]
                node.metadata.update(jupyter={"source_hidden": True}, cellView="form")
            elif cell.grade_id == ID_CELL:
                node.source = _ID_SOURCE
            elif not cell.is_answer and get_key_code(cell):
                node.source = regions.remove_region(node.source, regions.HIDDEN).strip()
        return nb, resources


class CaptureCells(Preprocessor):
    """Keep a copy with its hidden tests, for the gradebook once every stage has passed."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        resources["captured_notebook"] = deepcopy(nb)
        return nb, resources
