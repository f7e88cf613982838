"""Typed ids that are not the student's own: harmless typos, and signs of a classmate's data.

The typed id selects the data, so an id that selects a classmate's data makes their answers right.
"""

from collections import defaultdict
from collections.abc import Mapping

from rapidfuzz.distance import OSA

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.roster import Roster, Student, to_id_key, to_name_key
from slrtools.course.storage.results import GradingResult

MAX_TYPO_DISTANCE = 2
MIN_SHARED_ANSWER_FRACTION = 0.8
# If this many students, and this fraction of the class, type unknown ids, then the roster lacks
# the ids that the class was told to use, and an unknown id is no evidence by itself.
MIN_UNLISTED_COUNT, MIN_UNLISTED_FRACTION = 5, 0.2


def is_own_id(student: Student, typed_id: str) -> bool:
    return to_id_key(typed_id) in map(to_id_key, student.ids)


def find_id_conflicts(
    roster: Roster, results: Mapping[str, GradingResult]
) -> dict[str, Diagnostic]:
    """Return, by student, why the instructor must review a typed id."""
    typed = {id: result for id, result in results.items() if result.typed_id and id in roster}
    foreign = {id: r for id, r in typed.items() if not is_own_id(roster[id], r.typed_id)}
    unknown = {id for id, r in foreign.items() if not _resembles_own_id(roster[id], r.typed_id)}
    is_roster_complete = len(unknown) < max(MIN_UNLISTED_COUNT, MIN_UNLISTED_FRACTION * len(typed))
    by_id, by_variant, variants_by_answer = defaultdict(list), defaultdict(list), defaultdict(set)
    for id, result in typed.items():
        for answer in result.answer_digests:
            variants_by_answer[answer].add(result.variant_index)
        by_id[to_id_key(result.typed_id)].append(id)
        if result.variant_index is not None and result.answer_digests:
            by_variant[result.variant_index].append(id)
    common = {answer for answer, variants in variants_by_answer.items() if len(variants) > 1}

    conflicts: dict[str, Diagnostic] = {}
    for id, result in foreign.items():
        typed_id = result.typed_id
        if owners := roster.by_id.get(to_id_key(typed_id)):
            owner = roster[min(owners)].label
            conflicts[id] = Code.ID_OF_CLASSMATE.create(typed_id=typed_id, owner=owner)
        elif len(by_id[to_id_key(typed_id)]) > 1:
            conflicts[id] = Code.ID_SHARED.create(typed_id=typed_id)
        elif result.variant_index is not None and result.answer_digests:
            others = [other for other in by_variant[result.variant_index] if other != id]
            copies = [other for other in others if _is_copy(result, typed[other], common)]
            suspects = copies or (others if id in unknown and is_roster_complete else [])
            name, *names = (roster[student].label for student in (id, *suspects))
            reason = Code.ID_SELECTS_SAME_DATA.create(student=name, typed_id=typed_id, others=names)
            reason = Code.ID_SELECTS_SAME_ANSWERS.create(cause=reason) if copies else reason
            for student in [id, *suspects] if suspects else []:
                conflicts.setdefault(student, reason)
    return conflicts


def _resembles_own_id(student: Student, typed_id: str) -> bool:
    """Return whether ``typed_id`` is within a typo of one of the student's ids or names."""
    own = [*student.ids, student.email.partition("@")[0], to_name_key(student.name)]
    own += student.name.replace(",", " ").split()
    return any(
        OSA.distance(to_id_key(typed_id), to_id_key(text)) <= min(MAX_TYPO_DISTANCE, len(text) // 2)
        for text in own
    )


def _is_copy(result: GradingResult, other: GradingResult, common_answers: set[str]) -> bool:
    """Return whether most answers are identical, and not only those also given for other data."""
    answers = set(result.answer_digests)
    shared = answers.intersection(other.answer_digests)
    return len(shared) >= MIN_SHARED_ANSWER_FRACTION * len(answers) and not shared <= common_answers
