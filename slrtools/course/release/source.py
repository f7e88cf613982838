"""A homework's source notebook: its questions, and the keys in its hidden regions."""

import ast
from collections import Counter
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from slrtools.course.hashing import compute_digest
from slrtools.course.notebook import regions
from slrtools.course.notebook.model import Notebook, NotebookCell
from slrtools.course.notebook.outline import build_outline
from slrtools.course.storage.state import HomeworkState
from slrtools.errors import UserError
from slrtools.marking.live import Source
from slrtools.marking.scheme import AnswerKeyError, MarkingScheme


class SourceNotebook:
    def __init__(self, path: Path, notebook: Notebook) -> None:
        self.path, self._notebook, self.cells = path, notebook, notebook.cells
        self.has_keys = any("slrtools.marking" in cell.code for cell in self.cells)

    def create_error(self, cell: NotebookCell | None, problem: str) -> UserError:
        location = f"{self.path.name}, {cell}" if cell else self.path.name
        return UserError(f"{location}: {problem.rstrip('.')}.")

    def validate_cells(self) -> None:
        """Raise for a repeated grade id, an invalid marker or a solution in a non-answer cell."""
        id_counts = Counter(cell.grade_id for cell in self.cells)
        for cell in reversed(self.cells):
            if cell.grade_id and id_counts[cell.grade_id] > 1:
                problem = "an earlier cell has the same id. Give this one its own"
                raise self.create_error(cell, problem)
        for cell in self.cells:
            if problem := regions.find_marker_error(cell.source):
                raise self.create_error(cell, problem)
            if regions.extract_region(cell.source, regions.SOLUTION) and not cell.is_answer:
                raise self.create_error(cell, "it holds a solution. Make it an answer cell")

    @cached_property
    def questions(self) -> dict[str, NotebookCell]:
        """The test cell that submits each question's answer."""
        self.validate_cells()
        cells: dict[str, NotebookCell] = {}
        for cell in self.cells:
            try:
                calls = find_answer_calls(cell)
            except SyntaxError as error:
                problem = f"line {error.lineno} is not Python: {error.msg}"
                raise self.create_error(cell, problem) from None
            match calls:
                case []:
                    continue
                case _ if not cell.is_test:
                    raise self.create_error(cell, "hw.answer belongs in a test cell, with points")
                case [ast.Call(args=[ast.Constant(value=str(name)), *_])]:
                    if cells.setdefault(name, cell) is not cell:
                        raise self.create_error(cell, f"{cells[name]} already answers “{name}”")
                case _:
                    problem = 'call hw.answer("name", …) once, with the name in quotes'
                    raise self.create_error(cell, problem)
        return cells

    @property
    def question_grade_ids(self) -> dict[str, str]:
        return {name: cell.grade_id for name, cell in self.questions.items()}

    @cached_property
    def _key_programs(self) -> dict[NotebookCell, str]:
        """Each cell's key code, after the visible imports that it may rely on."""
        programs = {}
        for cell in (cell for cell in self.cells if cell.is_code and not cell.is_answer):
            body = _parse_visible_code(cell.source).body
            imports = [ast.unparse(n) for n in body if isinstance(n, ast.Import | ast.ImportFrom)]
            # Keys draw nothing, and pyplot would cost every grading process half a second.
            lines = [*(line for line in imports if "matplotlib" not in line), get_key_code(cell)]
            programs[cell] = "\n".join(lines).strip()
        return {cell: program for cell, program in programs.items() if program}

    @property
    def key_digest(self) -> str:
        return compute_digest(list(self._key_programs.values()))

    def build_scheme(self, seed: str) -> MarkingScheme:
        """Run the key code, and match its keys to the test cells."""
        questions, key_cells = self.questions, dict[str, NotebookCell]()
        namespace: dict[str, Any] = {"__name__": "keys"}
        for cell, program in self._key_programs.items():
            old_keys = dict(_get_keys(namespace))
            try:
                exec(compile(program, f"<{cell}>", "exec"), namespace)
            except AnswerKeyError as error:
                raise self.create_error(cell, str(error)) from error
            except Exception as error:
                raise self.create_error(cell, f"its hidden code failed: {error!r}") from error
            for name, key in _get_keys(namespace).items():
                if old_keys.get(name, key) is not key:
                    problem = f"{key_cells[name]} already has a key for “{name}”"
                    raise self.create_error(cell, problem)
                key_cells.setdefault(name, cell)
        if not isinstance(hw := namespace.get("hw"), Source):
            raise self.create_error(None, "no hidden region sets hw = Source(name, generator)")
        for name in key_cells.keys() - questions.keys():
            problem = f"the key “{name}” has no hw.answer in a test cell"
            raise self.create_error(key_cells[name], problem)
        for name in questions.keys() - key_cells.keys():
            raise self.create_error(questions[name], f"“{name}” has no key in a hidden region")
        hw.scheme.name, hw.scheme.seed = self.path.stem, seed
        # A heading's number is the title of the first question under it.
        names, first_names = {cell: name for name, cell in questions.items()}, dict[str, str]()
        for block in build_outline(self._notebook):
            for cell in block.graded_cells:
                if block.heading_number and cell in names:
                    first_names.setdefault(block.heading_number.label, names[cell])
        hw.scheme.titles.update((name, title) for title, name in first_names.items())
        return hw.scheme


def list_sources(state: HomeworkState) -> list[SourceNotebook]:
    notebooks = state.source_notebooks.items()
    return [SourceNotebook(state.source_path / f"{name}.ipynb", each) for name, each in notebooks]


def find_keyed_source(state: HomeworkState) -> SourceNotebook | None:
    """Return the source that has keys, or None for an assert-based homework."""
    return next((source for source in list_sources(state) if source.has_keys), None)


def find_answer_calls(cell: NotebookCell) -> list[ast.Call]:
    """Return the calls of ``hw.answer`` that a student will see."""
    nodes = ast.walk(_parse_visible_code(cell.source)) if cell.is_code else ()
    return [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "hw.answer"]


def get_key_code(cell: NotebookCell) -> str:
    """Return the hidden code of ``cell``, unless it is an ordinary ``assert`` test."""
    # The stored key digest includes the original line endings.
    hidden = regions.extract_region(cell.saved_source, regions.HIDDEN) if cell.is_code else ""
    return hidden if not cell.is_test or "hw.key(" in hidden or find_answer_calls(cell) else ""


def transform_magics(source: str) -> str:
    return str(TransformerManager().transform_cell(source))


@lru_cache(maxsize=256)
def _parse_visible_code(source: str) -> ast.Module:
    return ast.parse(transform_magics(regions.remove_region(source, regions.HIDDEN)))


def _get_keys(namespace: dict[str, Any]) -> dict[str, Any]:
    hw = namespace.get("hw")
    return hw.scheme.questions if isinstance(hw, Source) else {}
