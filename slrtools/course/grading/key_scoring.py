"""Score the answers that a notebook emitted against the keys, outside the student's process."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from shlex import quote
from typing import Any

from slrtools.course.diagnostics import Code, DiagnosticError
from slrtools.course.grading.error_tracing import CellResults
from slrtools.course.grading.saved_outputs import NotebookScore
from slrtools.course.notebook.model import ID_CELL, NotebookCell
from slrtools.course.release.source import find_keyed_source
from slrtools.course.storage.state import HomeworkState
from slrtools.course.storage.variants import read_frozen_variants
from slrtools.errors import UserError
from slrtools.homework.answers import Answer
from slrtools.homework.notices import REPORT_MIME_TYPE
from slrtools.homework.variants import compute_variant_index, normalize_student_id
from slrtools.marking.answer_marker import NO_ANSWER_MESSAGE, AnswerMarker
from slrtools.marking.function import Function
from slrtools.marking.scheme import AnswerKeyError
from slrtools.marking.verdict import Verdict

_STUB = re.compile(r"^[ \t]*raise NotImplementedError|\A\s*(YOUR ANSWER HERE)?\s*\Z", re.MULTILINE)
_Json = dict[str, Any]


class KeyScorer:
    """Creating one runs key code, so never fork a student's process from this one."""

    def __init__(self, state: HomeworkState) -> None:
        homework = state.homework
        source, frozen = find_keyed_source(state), read_frozen_variants(state.course, homework)
        if not (source and frozen):
            raise UserError(f"The source of {homework} lacks the keys of its release. Restore it.")
        if frozen.questions != source.question_grade_ids:
            raise source.create_error(None, "its questions are not those released. Restore them")
        if frozen.key_digest != source.key_digest:
            raise source.create_error(
                None,
                "its keys have changed, and an error in one would affect the whole class. Validate "
                f"them with `slr release {quote(homework)}`, which keeps the students' data",
            )
        self.edition, self._variants = frozen.edition, frozen.variants
        self._grade_ids = frozen.questions
        self._scheme = scheme = source.build_scheme(frozen.seed)
        try:
            keys = scheme.build_keys(frozen.variants[0])
            self._function_names = [name for name, key in keys.items() if isinstance(key, Function)]
            trials = {name: scheme.get_json_trials(name, key) for name, key in keys.items()}
            later_calls = {
                name: [scheme.list_later_calls(name, variant) for variant in frozen.variants]
                for name in self._function_names
                if scheme.list_later_calls(name, frozen.variants[0])
            }
        except AnswerKeyError as error:
            raise source.create_error(None, str(error)) from error
        self.preamble = "\n".join(
            f"__import__('slrtools.homework').homework.Homework.{method}({json.dumps(value)!r})"
            for method, value in (("set_trials", trials), ("set_later_calls", later_calls))
        )

    def score_notebook(
        self, cells: list[NotebookCell], results: CellResults, saved_outputs: list[_Json]
    ) -> NotebookScore:
        """Raise ``DiagnosticError`` if a key fails."""
        reports = [(c.grade_id, r) for c in results for r in _find_reports(results[c].outputs)]
        if not (ids := _list_student_ids(report for _, report in reports)):
            return self._score_without_id(cells)
        grade_ids = self._grade_ids
        # Only a question's own test cell can report its answer.
        valid = (r for grade_id, r in reports if grade_id == grade_ids.get(str(r.get("question"))))
        answers = _index_answers(valid)
        try:
            index, marker = self._create_marker(ids[0])
            verdicts = {grade_ids[n]: marker.mark_answer(n, answers.get(n)) for n in marker.keys}
            score = NotebookScore(ids[0], index, verdicts)
            if len(set(map(normalize_student_id, ids))) > 1:
                return replace(score, review_reasons=[Code.SEVERAL_IDS.create()])
            if all(verdict.credit == 1 for verdict in verdicts.values()):
                return score
            saved = list(_find_reports(saved_outputs))
            saved_id = (_list_student_ids(saved) or ids)[0]
            saved_verdicts = self._score_saved_answers(saved_id, _index_answers(saved), answers)
        except AnswerKeyError as error:
            raise DiagnosticError(Code.KEY_FAILED.create(error=str(error).rstrip("."))) from error
        is_id_changed = normalize_student_id(saved_id) != normalize_student_id(ids[0])
        return replace(score, saved_verdicts=saved_verdicts, is_id_changed=is_id_changed)

    def _create_marker(self, student_id: str) -> tuple[int, AnswerMarker]:
        index = compute_variant_index(self._scheme.name, student_id, len(self._variants))
        return index, AnswerMarker(self._scheme, self._variants[index])

    def _score_saved_answers(
        self, student_id: str, saved: dict[str, Answer], new: dict[str, Answer]
    ) -> dict[str, Verdict]:
        if not (saved := {name: answer for name, answer in saved.items() if "value" in answer}):
            return {}
        (_, marker), verdicts = self._create_marker(student_id), {}
        for name in marker.keys:
            if name not in self._function_names:
                # A saved answer that crashes a key must not block the scoring of the new ones.
                with suppress(AnswerKeyError):
                    verdicts[name] = marker.mark_answer(name, saved.get(name) or new.get(name))
            elif name not in new or new[name].get("exception") == NameError.__name__:
                # It ran for the student, on other inputs than ours, so it may have been correct.
                verdicts[name] = Verdict(1.0, "", given="a function that ran")
        return {self._grade_ids[n]: v for n, v in verdicts.items() if n in saved and v.given}

    def _score_without_id(self, cells: list[NotebookCell]) -> NotebookScore:
        """Score zero, since there are no data, and ask for a review if any work was done."""
        answers = [cell for cell in cells if cell.is_answer and cell.grade_id != ID_CELL]
        answers += [cell for cell in cells if cell.is_code and not cell.grade_id]
        reasons = [] if all(_STUB.search(c.source) for c in answers) else [Code.NO_ID.create()]
        verdicts = dict.fromkeys(self._grade_ids.values(), Verdict(0.0, NO_ANSWER_MESSAGE))
        return NotebookScore(verdicts=verdicts, review_reasons=reasons)


def _find_reports(outputs: Iterable[_Json]) -> Iterator[_Json]:
    for data in (output.get("data") for output in outputs):
        if isinstance(data, dict) and isinstance(report := data.get(REPORT_MIME_TYPE), dict):
            yield report


def _list_student_ids(reports: Iterable[_Json]) -> list[str]:
    return [str(report["student"])[:200] for report in reports if "student" in report]


def _index_answers(reports: Iterable[_Json]) -> dict[str, Answer]:
    """Return the last answer to each question."""
    valid = (report for report in reports if isinstance(report.get("answer"), dict))
    return {str(report.get("question")): report["answer"] for report in valid}
