"""A small assert-based assignment, and helpers that fill it in, submit it and read its scores."""

import copy
import json
import logging
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory

from slrtools.course.config import load_config
from slrtools.course.directory import Course
from slrtools.course.notebook import regions
from slrtools.course.storage.gradebook import read_scores
from slrtools.course.storage.nbgrader_api import open_gradebook

REPOSITORY = Path(__file__).parents[2]
KEYED_HOMEWORK = "hw03"
KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
HIDDEN_TEST = "assert spread([81, 7, 40]) == 74, 'secret message'"
CORRECT_ANSWERS = {
    "mean": "result = sum(x) / len(x)",
    "top": "result = max(x)",
    "spread": 'def spread(v):\n    """Largest less smallest."""\n    return max(v) - min(v)',
    "why": "One far value pulls the mean towards it.",
}
FULL_SCORES = {"mean-test": 1, "top-test": 2, "spread-test": 3, "why": None}


def build_cell(cell_type, source, grade_id=None, **roles):
    node = (new_code_cell if cell_type == "code" else new_markdown_cell)(source)
    if grade_id:
        flags = {"grade": False, "solution": False, "locked": False, "task": False}
        node.metadata.nbgrader = {"schema_version": 3, "grade_id": grade_id, **flags, **roles}
    return node


def build_answer_cell(grade_id, source="pass"):
    return build_cell("code", source, grade_id, solution=True)


def build_test_cell(grade_id, source, points=1):
    return build_cell("code", source, grade_id, grade=True, locked=True, points=points)


def wrap_hidden_tests(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


def build_source_cells():
    """Build the source. Two questions assign `result`, so tests fail if run out of order."""
    function = 'def spread(v):\n    """Largest less smallest."""\n'
    return [
        build_cell("markdown", "# Summaries\n\nAnswer every question."),
        build_cell("code", "import math\n\nx = [1, 2, 9]", "setup", locked=True),
        build_cell("markdown", "Store the mean of `x` as `result`."),
        build_answer_cell("mean"),
        build_test_cell("mean-test", "assert math.isclose(result, 4)"),
        build_cell("markdown", "Now store the largest value as `result`."),
        build_answer_cell("top"),
        build_test_cell("top-test", "assert result == 9\nassert isinstance(result, int)", 2),
        build_cell("markdown", "Write a function that gives the range."),
        build_answer_cell(
            "spread", f"{function}    ### BEGIN SOLUTION\n    pass\n    ### END SOLUTION"
        ),
        build_test_cell(
            "spread-test", f"assert spread(x) == 8\n{wrap_hidden_tests(HIDDEN_TEST)}", 3
        ),
        build_cell("markdown", "Why is the mean above the median?"),
        build_cell("markdown", "The 9.", "why", grade=True, solution=True, points=2),
    ]


def write_source(course, cells, homework="ps", name="ps"):
    course.get_source_path(homework).mkdir(parents=True, exist_ok=True)
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
    nbformat.write(notebook, course.get_source_path(homework) / f"{name}.ipynb")


def release_with_nbgrader(course, homework="ps"):
    open_gradebook(course).close()
    config = load_config(course)
    config.CourseDirectory.assignment_id = homework
    directory = CourseDirectory(config=config)
    GenerateAssignment(
        directory, config=config, force=True, log=logging.Logger("quiet", 50)
    ).start()


def create_course(root, cells=None):
    course = Course(root)
    write_source(course, cells or build_source_cells())
    release_with_nbgrader(course)
    return course


class NotebookBuilder:
    """A student's copy of a released notebook."""

    def __init__(self, course, answers=CORRECT_ANSWERS, homework="ps", name=None, **changes):
        self.course, self.homework, self.name = course, homework, name or homework
        path = course.get_release_path(homework) / f"{self.name}.ipynb"
        self.notebook = nbformat.read(path, as_version=4)
        self.cells = self.notebook.cells
        for grade_id, source in (answers | changes).items():
            self[grade_id].source = source

    def __getitem__(self, grade_id):
        return self.cells[self.get_index(grade_id)]

    def get_index(self, grade_id):
        return [c.metadata.get("nbgrader", {}).get("grade_id") for c in self.cells].index(grade_id)

    def insert_cell(self, index, source, cell_type="code"):
        self.cells.insert(index, build_cell(cell_type, source))

    def duplicate_cell(self, grade_id, source=None, offset=1):
        duplicate = copy.deepcopy(self[grade_id])
        duplicate.id, duplicate.source = (
            build_cell("code", "").id,
            duplicate.source if source is None else source,
        )
        self.cells.insert(self.get_index(grade_id) + offset, duplicate)

    def move_cell(self, grade_id, index):
        self.cells.insert(index, self.cells.pop(self.get_index(grade_id)))

    def delete_cells(self, *grade_ids):
        for grade_id in grade_ids:
            del self.cells[self.get_index(grade_id)]

    def strip_metadata(self, remove_ids=True):
        for node in self.cells:
            node.metadata = {}
            if remove_ids:
                node.pop("id", None)
        return self

    def encode(self):
        return json.dumps(self.notebook, indent=1).encode()

    def submit(self, student, name=None):
        submit_file(
            self.course, student, name or f"{self.name}.ipynb", self.encode(), self.homework
        )


def build_solution(course, typed_id, **changes):
    source = nbformat.read(
        course.get_source_path(KEYED_HOMEWORK) / f"{KEYED_HOMEWORK}.ipynb", as_version=4
    )
    answers = {
        node.metadata.nbgrader.grade_id: "\n".join(
            line for line in node.source.split("\n") if regions.SOLUTION not in line
        )
        for node in source.cells
        if node.metadata.get("nbgrader", {}).get("solution")
    }
    return NotebookBuilder(
        course, answers | {"student-id": f"student_id = {typed_id!r}"} | changes, KEYED_HOMEWORK
    )


def get_failed_questions(course, student):
    scores = read_scores(course, KEYED_HOMEWORK)[student]
    return {s.grade_id for s in scores if not s.is_manually_graded and s.auto_score != s.points}


def submit_file(course, student, name, content, homework="ps"):
    path = course.get_submitted_path(student, homework) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def get_auto_scores(course, student, homework="ps"):
    return {s.grade_id: s.auto_score for s in read_scores(course, homework)[student]}


def get_flagged_grade_ids(course, student, homework="ps"):
    return {s.grade_id for s in read_scores(course, homework)[student] if s.needs_manual_grade}


def set_manual_score(course, student, grade_id, score, comment=None, homework="ps"):
    """Write a manual score through nbgrader's API, as formgrader does."""
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade(grade_id, homework, homework, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(grade_id, homework, homework, student).manual_comment = comment
        gradebook.db.commit()
