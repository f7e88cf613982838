"""Marking of one student's answers, with errors carried forward."""

from collections.abc import Set
from dataclasses import replace
from typing import Any

import numpy as np

from slrtools.homework.answers import Answer
from slrtools.homework.conversion import AnswerFormatError
from slrtools.homework.variants import Variant
from slrtools.marking.carry import EarlierAnswers, is_rounded
from slrtools.marking.key import Key
from slrtools.marking.numeric import ArrayKey, Interval, Number
from slrtools.marking.scheme import AnswerKeyError, MarkingScheme
from slrtools.marking.sections import select_section
from slrtools.marking.verdict import Mistake, Verdict, describe_credit, join_with_and

NO_ANSWER_MESSAGE = "No answer was submitted."
# The message of a format error comes from the student's process.
_MAX_FORMAT_ERROR_LENGTH = 500


class AnswerMarker:
    """Marks one student's answers to one variant. Call ``mark_answer`` in question order."""

    def __init__(self, scheme: MarkingScheme, variant: Variant) -> None:
        self.scheme, self.variant = scheme, variant
        self.keys = scheme.build_keys(variant)
        self._earlier = EarlierAnswers(scheme, variant, self.keys)

    def mark_answer(self, name: str, answer: Answer | None) -> Verdict:
        """Mark ``answer`` to the question ``name``. Raise AnswerKeyError if its key fails."""
        key, section = self.keys[name], self.scheme.questions[name].section
        self._earlier.discard_answer(name)
        try:
            with np.errstate(all="ignore"):
                verdict = self._mark_and_record(name, answer or {"problem": NO_ANSWER_MESSAGE})
        except AnswerFormatError as error:
            verdict = Verdict(0.0, str(error)[:_MAX_FORMAT_ERROR_LENGTH])
        except Exception as error:
            raise AnswerKeyError(f"The key “{name}” failed: {error!r}", name) from error
        mistakes = tuple(
            replace(mistake, section=select_section(mistake.section, section))
            for mistake in verdict.mistakes
        )
        return replace(
            verdict, mistakes=mistakes, section=section, right_value=key.format_expected()
        )

    def _mark_and_record(self, name: str, submitted: Answer) -> Verdict:
        """Mark ``submitted``, and record what it passes to later questions."""
        if "value" not in submitted:
            raise AnswerFormatError(str(submitted.get("problem")))
        key, earlier = self.keys[name], self._earlier
        context = self.scheme.build_context(name, key, self.variant)
        answer = key.parse_answer(submitted["value"], context)
        verdict, best_key = _build_verdict(key, answer), key
        if verdict.credit < 1:
            verdict, best_key = self._mark_with_carried_keys(name, answer, verdict)
            earlier.mistake_names[name] = {mistake.name for mistake in verdict.mistakes}
        earlier.answered_questions.add(name)
        # Only the key that matched a formula has its text. The plausibility of a number is
        # measured against the original expected value.
        source_key = best_key if key.kind == "expression" else key
        is_explained = bool(verdict.mistakes or verdict.carried)
        value = source_key.get_carried_value(answer, is_explained=is_explained)
        if value is not None and not np.array_equal(value, key.get_expected_carried_value()):
            earlier.carried_values[name] = value
        return replace(verdict, given=key.format_answer(submitted["value"], context))

    def _mark_with_carried_keys(
        self, name: str, answer: Any, verdict: Verdict
    ) -> tuple[Verdict, Key]:
        """Return the best of ``verdict`` and the verdicts of the carried keys, with its key."""
        best_key = key = self.keys[name]
        uncarried = self._earlier.mistake_names.keys() & self.scheme.questions[name].carry
        is_unmatched = ~key.match_cells(answer) if isinstance(key, ArrayKey) else None
        cell_sources: set[str] = set()
        for carried in self._earlier.generate_keys(name):
            uncarried -= carried.sources
            candidate = _build_verdict(carried.key, answer)
            if _rank_verdict(candidate) > _rank_verdict(verdict):
                verdict, best_key = self._explain_carry(candidate, carried.sources), carried.key
            if verdict.credit == 1:
                return verdict, best_key
            if is_unmatched is not None and isinstance(carried.key, ArrayKey):
                is_new_match = is_unmatched & carried.key.match_cells(answer)
                is_unmatched &= ~is_new_match
                cell_sources |= carried.sources if is_new_match.any() else set()
        # Each cell of a vector or table may have been computed by a different route.
        if is_unmatched is not None and not is_unmatched.any():
            return self._explain_carry(Verdict(1.0, describe_credit(1)), cell_sources), key
        if uncarried and not verdict.mistakes:
            note = f"Nothing could be carried forward from {self._describe_answers(uncarried)}."
            verdict = replace(verdict, explanation=f"{verdict.explanation} {note}")
        return verdict, best_key

    def _explain_carry(self, verdict: Verdict, sources: Set[str]) -> Verdict:
        """Add to ``verdict`` that it used the student's answers to the questions ``sources``."""
        wrong_sources = self._earlier.mistake_names.keys() & sources
        if not wrong_sources:
            note = "You worked on from a rounded earlier answer; it is safer to keep every digit."
            return replace(verdict, explanation=f"{verdict.explanation} {note}")
        description = self._describe_answers(wrong_sources)
        if verdict.credit == 1:
            explanation = f"This follows correctly from {description}, so it earns its marks."
        else:
            explanation = f"{verdict.explanation} This was marked using {description}."
        return replace(verdict, explanation=explanation, carried=verdict.credit > 0)

    def _describe_answers(self, questions: set[str]) -> str:
        titles = [self.scheme.get_title(name) for name in self.keys if name in questions]
        return f"your own answer{'s' * (len(titles) > 1)} for {join_with_and(titles)}"


def _build_verdict(key: Key, answer: Any) -> Verdict:
    credit = key.compute_credit(answer)
    if credit == 1:
        return Verdict(1.0, describe_credit(credit))
    if mistakes := _find_closest_mistakes(key, answer):
        detail = key.describe_remaining_errors(answer, mistakes)
    else:
        detail = key.describe_error(answer)
    return Verdict(credit, f"{describe_credit(credit)} {detail}".strip(), mistakes=mistakes)


def _rank_verdict(verdict: Verdict) -> tuple[float, bool]:
    """Order verdicts by credit, then by whether they identify a mistake."""
    return verdict.credit, bool(verdict.mistakes)


def _find_closest_mistakes(key: Key, answer: Any) -> tuple[Mistake, ...]:
    """Return the mistakes that match ``answer``, using any digits beyond those required."""
    mistakes = key.find_mistakes(answer)
    if not isinstance(key, Number | Interval) or is_rounded(key, answer):
        return mistakes
    # The second tolerance allows for a quantile from a table, or a rounded intermediate value.
    for rtol in (1e-9, 0.02):
        closest = tuple(
            mistake
            for mistake in mistakes
            if np.allclose(answer, key.mistakes[mistake], rtol, atol=0)
        )
        if closest:
            return closest
    return ()
