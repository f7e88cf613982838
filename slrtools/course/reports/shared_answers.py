"""Find the answers that a homework's variants have in common, by evaluating its keys."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from slrtools.course.directory import Course
from slrtools.course.release.source import find_keyed_source
from slrtools.course.storage.state import HomeworkState
from slrtools.course.storage.variants import read_frozen_variants
from slrtools.homework.answer_kinds import ANSWER_KINDS
from slrtools.homework.variants import compute_variant_index
from slrtools.marking.key import Key
from slrtools.marking.numeric import NumericKey
from slrtools.marking.scheme import AnswerKeyError

# Limits on the probability that two variants have the same whole answer, or the same entry.
MAX_ANSWER_MATCH_RATE = 0.05
MAX_ENTRY_MATCH_RATE = 0.5

AnswerValue = tuple[Hashable, ...]


@dataclass(frozen=True)
class AnswerIndex:
    """The expected answers of every frozen variant, by the grade id of each keyed question."""

    homework: str
    values: dict[str, list[AnswerValue]]
    shared_grade_ids: frozenset[str]
    """The questions whose answer on one variant is informative about many others."""

    def get_value(self, grade_id: str, student_id: str) -> AnswerValue:
        """Return the expected answer on the variant that ``student_id`` selects."""
        values = self.values[grade_id]
        return values[compute_variant_index(self.homework, student_id, len(values))]


def load_answer_index(state: HomeworkState) -> AnswerIndex:
    """Return the index, which is empty for an assert-based assignment. This executes keys."""
    return _build_answer_index(state.course, state.homework, state.input_fingerprint["key"])


# Formgrader rewrites a page after each saved score, and must not evaluate the keys each time.
@lru_cache(maxsize=4)
def _build_answer_index(course: Course, homework: str, _key_digest: str) -> AnswerIndex:
    source = find_keyed_source(HomeworkState(course, homework))
    frozen = read_frozen_variants(course, homework)
    if not (source and frozen):
        return AnswerIndex(homework, {}, frozenset())
    scheme = source.build_scheme(frozen.seed)
    try:
        keys = [scheme.build_keys(variant) for variant in frozen.variants]
    except AnswerKeyError as error:
        raise source.create_error(None, str(error)) from error
    values, shared_grade_ids = {}, set()
    for name, grade_id in frozen.questions.items():
        values[grade_id] = [_compute_value(variant_keys[name]) for variant_keys in keys]
        if ANSWER_KINDS[keys[0][name].kind].is_transferable or _is_common(values[grade_id]):
            shared_grade_ids.add(grade_id)
    return AnswerIndex(homework, values, frozenset(shared_grade_ids))


def _compute_value(key: Key) -> AnswerValue:
    """Return the marked entries of ``key.expected``, rounded as the question asks."""
    if not isinstance(key, NumericKey):
        return (repr(key.expected),)
    tolerance = key.compute_tolerance(key.expected)
    rounded = np.ravel(np.round(key.expected / tolerance) * tolerance)
    return tuple(f"{entry:z.9g}" for entry in rounded if not np.isnan(entry))


def _is_common(values: Sequence[AnswerValue]) -> bool:
    entries = zip(*values, strict=False)
    return _compute_match_rate(values) > MAX_ANSWER_MATCH_RATE or any(
        _compute_match_rate(entry) > MAX_ENTRY_MATCH_RATE for entry in entries
    )


def _compute_match_rate(values: Sequence[Hashable]) -> float:
    """Return the fraction of pairs in ``values`` that are equal; 1 for a single value."""
    pair_count = len(values) * (len(values) - 1)
    equal_pair_count = sum(count * (count - 1) for count in Counter(values).values())
    return equal_pair_count / pair_count if pair_count else 1.0
