"""Run a homework's model solution with some answer cells replaced, and mark the result."""

import ast
import contextlib
import io
import warnings
from functools import cache

import matplotlib.pyplot as plt

from slrtools.course.notebook import regions
from slrtools.course.notebook.model import DATA_CELL
from slrtools.course.release.validation import RecordingHomework
from slrtools.marking.answer_marker import AnswerMarker
from tests.assignments.sources import COURSE, load_scheme, load_source

HOMEWORKS = [*COURSE.list_homeworks(), "demo"]


@cache
def parse_cells(homework):
    """Map each code cell's grade id to its syntax tree, without hidden regions."""
    return {
        cell.grade_id: ast.parse(regions.remove_region(cell.source, regions.HIDDEN))
        for cell in load_source(homework).cells
        if cell.is_code and cell.grade_id != DATA_CELL
    }


@cache
def run_model(homework, variant_label):
    return ModelRun(homework, load_scheme(homework).draw_variant(variant_label))


def list_names(tree, context):
    """Return the names that ``tree`` reads (``ast.Load``) or defines (``ast.Store``)."""
    names = {
        node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, context)
    }
    functions = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    return names | functions if context is ast.Store else names


def replace_code(tree, replacement):
    if isinstance(replacement, tuple):
        assert replacement[0] in ast.unparse(tree), replacement
        replacement = ast.unparse(tree).replace(*replacement)
    return ast.parse(replacement) if isinstance(replacement, str) else replacement


def execute_tree(tree, namespace):
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(compile(ast.fix_missing_locations(tree), "<cell>", "exec"), namespace)


class HomeworkWithLaterCalls(RecordingHomework):
    """Also makes a function's later calls, as grading does."""

    def _get_later_calls(self, question):
        marker = self._marker
        return marker.scheme.build_context(
            question, marker.keys[question], marker.variant
        ).later_calls


class ModelRun:
    """The model solution on one variant, with a snapshot of its variables before each cell."""

    def __init__(self, homework, variant):
        plt.switch_backend("agg")
        self.cells = parse_cells(homework)
        self.marker = AnswerMarker(load_scheme(homework), variant)
        self.hw = HomeworkWithLaterCalls(self.marker)
        self.namespaces, namespace = {}, {"hw": self.hw}
        for grade_id, tree in self.cells.items():
            self.namespaces[grade_id] = dict(namespace)
            execute_tree(tree, namespace)
        plt.close("all")
        self.final_namespace, self.answers = namespace, dict(self.hw.answers)

    def mark_with_replacements(self, replacements):
        """Replace cells by grade id, run those that they affect, and return every verdict.

        A replacement is a syntax tree, source code, or an (old, new) edit of the model's code.
        """
        assert replacements.keys() <= self.cells.keys()
        self.hw.answers = dict(self.answers)
        namespace, changed = {}, {}
        for grade_id, tree in self.cells.items():
            tree = replace_code(tree, replacements.get(grade_id, tree))
            if grade_id in replacements or changed.keys() & list_names(tree, ast.Load):
                namespace |= self.namespaces[grade_id] | changed
                execute_tree(tree, namespace)
                stored = list_names(tree, ast.Store) & namespace.keys()
                changed |= {name: namespace[name] for name in stored}
            else:
                for name in list_names(tree, ast.Store):
                    changed.pop(name, None)
        plt.close("all")
        return {
            name: self.marker.mark_answer(name, self.hw.answers[name]) for name in self.marker.keys
        }

    def list_failed_questions(self, replacements):
        """Return the questions that earn less than full credit with ``replacements``."""
        return [
            name
            for name, verdict in self.mark_with_replacements(replacements).items()
            if verdict.credit < 1
        ]
