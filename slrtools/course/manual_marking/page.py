"""The nbconvert preprocessor of formgrader's marking page."""

from html import escape
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode

from slrtools.course.diagnostics import format_messages
from slrtools.course.directory import Course
from slrtools.course.notebook import regions
from slrtools.course.notebook.markup import render_markdown
from slrtools.course.notebook.model import NotebookCell, read_notebook
from slrtools.course.notebook.outline import build_outline
from slrtools.course.notebook.sanitization import sanitize_notebook
from slrtools.course.storage.results import GradingResult
from slrtools.course.storage.state import HomeworkState


class PrepareMarkingPage(Preprocessor):
    """Adds the rubrics and expected values, which the autograded notebook does not contain."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        # Stock nbgrader may have graded this notebook, and it does not sanitize.
        sanitize_notebook(nb)
        for node in nb.cells:
            if (cell := NotebookCell.from_json(node)).is_folded and not cell.is_student_cell:
                node.source = "# Folded away in the students' notebook."
        for name in ("first_name", "last_name", "student", "notebook_path"):
            resources[name] = escape(resources.get(name) or "")

        directory, name = Path(resources["metadata"]["path"]), resources["notebook_id"]
        course, (student, homework) = Course(directory.parents[2]), directory.parts[-2:]
        resources["manual_questions"] = {}
        if not (source_path := course.get_source_path(homework) / f"{name}.ipynb").exists():
            return nb, resources
        result = HomeworkState(course, homework).get_result(student) or GradingResult()
        resources["review_reasons"] = format_messages(result.review_reasons)
        # Each student has their own data, so the model answer's numbers do not apply to them.
        resources["answers"], verdicts = [], result.verdicts.get(name, {})
        for section in build_outline(read_notebook(source_path)):
            for cell in section.graded_cells:
                if cell.is_manually_graded:
                    question = {"title": section.title, "rubric": _render_rubric(cell)}
                    resources["manual_questions"][cell.grade_id] = question
                elif (verdict := verdicts.get(cell.grade_id)) and verdict.right_value:
                    resources["answers"].append((section.title, verdict))
        return nb, resources


def _render_rubric(cell: NotebookCell) -> Markup:
    texts = (
        regions.extract_region(cell.source, name) for name in (regions.SOLUTION, "MARK SCHEME")
    )
    # In a solution cell with no region, nbgrader treats the whole source as the solution.
    solution = cell.source if cell.is_answer else ""
    if cell.is_code:
        return Markup("<pre>{}</pre>").format(solution)
    return render_markdown("\n".join(texts).strip() or solution, cell.attachments)
