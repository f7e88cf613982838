"""Validate, for each variant, that the model solution scores 100% and a blank notebook 0%."""

import contextlib
import io
import warnings
from types import CodeType
from typing import Any
from unittest.mock import MagicMock

from slrtools.course.notebook.model import DATA_CELL, ID_CELL, NotebookCell
from slrtools.course.notebook.regions import HIDDEN, SOLUTION, extract_region, remove_region
from slrtools.course.release.source import SourceNotebook, get_key_code, transform_magics
from slrtools.homework.answers import Answer
from slrtools.homework.notebook import Homework
from slrtools.homework.notices import Notice
from slrtools.homework.variants import Data, Variant
from slrtools.marking.answer_marker import AnswerMarker
from slrtools.marking.choice import Choices
from slrtools.marking.scheme import MarkingScheme

_STUB = "raise NotImplementedError()"


class RecordingHomework(Homework):
    """A student's ``hw`` for the variant of ``marker``. It records answers and displays nothing."""

    def __init__(self, marker: AnswerMarker) -> None:
        self._marker = marker
        self.answers: dict[str, Answer] = {}

    def start(self, student_id: object) -> Data:
        self._variant = self._marker.variant.to_public()
        return self._variant.to_data()

    def _parse_answer(self, question: str, value: Any, kind: str, form: dict[str, Any]) -> Answer:
        if kind != (key_kind := self._marker.keys[question].kind):
            raise ValueError(f"it asks for kind={kind!r}, but its key is a {key_kind}")
        self.answers[question] = super()._parse_answer(question, value, kind, form)
        return self.answers[question]

    def _get_trials(self, question: str) -> list[Any]:
        key, variant = self._marker.keys[question], self._marker.variant
        return list(self._marker.scheme.build_context(question, key, variant).trials)

    def _show_notice(self, notice: Notice) -> None:
        pass


class KeyValidator:
    def __init__(self, source: SourceNotebook, scheme: MarkingScheme) -> None:
        self._source, self._scheme = source, scheme
        cells = [cell for cell in source.cells if cell.is_code and cell.grade_id != DATA_CELL]
        self._model_program = {cell: _compile_cell(cell, _remove_keys(cell)) for cell in cells}
        self._blank_program = {cell: _compile_cell(cell, _remove_solution(cell)) for cell in cells}

    def validate_variant(self, variant: Variant) -> list[str]:
        """Raise for an invalid question. Return the ambiguities that would reject a new variant."""
        marker = AnswerMarker(self._scheme, variant)
        self._scheme.validate_carry(variant, marker.keys)
        self._validate_options(marker)
        self._validate_model_solution(marker)
        self._validate_blank_notebook(marker)
        return self._scheme.find_ambiguities(variant, marker.keys)

    def _validate_options(self, marker: AnswerMarker) -> None:
        for name, key in marker.keys.items():
            released_options = marker.variant.options.get(name, [])
            if isinstance(key, Choices) and key.options != sorted(released_options):
                problem = "its options are not those released. Restore their words, or use --redraw"
                raise self._source.create_error(self._source.questions[name], problem)

    def _validate_model_solution(self, marker: AnswerMarker) -> None:
        answers, errors = _run_program(self._model_program, marker)
        for cell, error in errors.items():
            raise self._source.create_error(cell, f"with the model solution it raises {error!r}")
        for name in marker.keys:
            verdict = marker.mark_answer(name, answers.get(name))
            if verdict.credit < 1 or verdict.carried:
                raise self._source.create_error(
                    self._source.questions[name],
                    f"the model solution gives {verdict.given or 'no usable answer'}, and the key "
                    f"expects {verdict.right_value or 'another'}. {verdict.explanation}",
                )

    def _validate_blank_notebook(self, marker: AnswerMarker) -> None:
        answers, errors = _run_program(self._blank_program, marker)
        questions = self._source.questions
        scored = [questions[n] for n in marker.keys if marker.mark_answer(n, answers.get(n)).credit]
        asserts = [c for c in self._blank_program if c.is_test and c not in questions.values()]
        for cell in scored + [cell for cell in asserts if cell not in errors]:
            raise self._source.create_error(cell, "a blank notebook earns marks here")


def _remove_keys(cell: NotebookCell) -> str:
    return remove_region(cell.source, HIDDEN) if get_key_code(cell) else cell.source


def _remove_solution(cell: NotebookCell) -> str:
    source = _remove_keys(cell)
    if not cell.is_answer or cell.grade_id == ID_CELL:
        return source
    return remove_region(source, SOLUTION, _STUB) if extract_region(source, SOLUTION) else _STUB


def _compile_cell(cell: NotebookCell, source: str) -> CodeType:
    return compile(transform_magics(source), f"<{cell}>", "exec")


def _run_program(
    program: dict[NotebookCell, CodeType], marker: AnswerMarker
) -> tuple[dict[str, Answer], dict[NotebookCell, Exception]]:
    """Execute the author's cells with their output discarded. Return the answers and errors."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    hw, errors = RecordingHomework(marker), {}
    namespace = {"hw": hw, "get_ipython": MagicMock, "display": lambda *_, **__: None}
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for cell, code in program.items():
            try:
                exec(code, namespace)
            except Exception as error:
                errors[cell] = error
    plt.close("all")
    return hw.answers, errors
