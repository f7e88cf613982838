"""The homework of the authors' guide, built from the guide's own text."""

import re
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from slrtools.course.directory import Course
from slrtools.course.release.generation import release_homework

GUIDE_PATH = Path(__file__).parents[2] / "docs" / "authors.md"
ROLES = {
    "Read-only": {"locked": True},
    "Autograded answer": {"solution": True},
    "Autograder tests": {"grade": True, "locked": True, "points": 2},
}


def build_guide_notebook():
    pattern = r"^\*\*([\w -]+)\*\*, id `([\w-]+)`.*?```(\w+)\n(.*?)\n```"
    cells = []
    for role, grade_id, language, source in re.findall(
        pattern, GUIDE_PATH.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    ):
        roles = dict.fromkeys(("grade", "solution", "locked", "task"), False) | ROLES[role]
        metadata = {"nbgrader": {"grade_id": grade_id, "schema_version": 3, **roles}}
        new_cell = new_code_cell if language == "python" else new_markdown_cell
        cells.append(new_cell(source, metadata=metadata, id=grade_id))
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def write_course(root, notebook, seed="one"):
    (root / "source" / "quiz").mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, root / "source" / "quiz" / "quiz.ipynb")
    (root / "course.toml").write_text(f'seed = "{seed}"\nvariants = 6\n', encoding="utf-8")
    return Course.open(root)


def edit_guide_notebook(grade_id, old, new):
    notebook = build_guide_notebook()
    (cell,) = [cell for cell in notebook.cells if cell.id == grade_id]
    assert old in cell.source
    cell.source = cell.source.replace(old, new)
    return notebook


def read_release(course):
    return (course.get_release_path("quiz") / "quiz.ipynb").read_text(encoding="utf-8")


def release_and_read(root, notebook):
    [path] = release_homework(write_course(root, notebook), "quiz").notebooks
    return path.read_text(encoding="utf-8")
