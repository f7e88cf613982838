"""Withhold feedback that would reveal an answer to a student whose deadline is still open."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from slrtools.course.hashing import compute_digest
from slrtools.course.status import StatusResolver
from slrtools.marking.verdict import Verdict, describe_credit

if TYPE_CHECKING:
    from slrtools.course.reports.shared_answers import AnswerIndex, AnswerValue


class Embargo:
    """The students who can still submit one homework. Create it once for a batch of pages."""

    def __init__(self, resolver: StatusResolver) -> None:
        self._state, self._deadline, policy = resolver.state, resolver.deadline, resolver.policy
        # A student who is not on the roster yet has the class's deadline.
        self.is_class_open = self._deadline.is_open("")
        self.open_students = [
            student
            for id, student in policy.roster.items()
            if self._deadline.is_open(id)
            and not policy.get_extension(resolver.homework, id).is_excused
        ]
        """Those whose own deadline is open, whether or not they have submitted."""
        self.is_active = self.is_class_open or bool(self.open_students)

    @property
    def end_time(self) -> datetime | None:
        """When the last open deadline and its grace period end; None if a date is unknown."""
        ids = [""] * self.is_class_open + [student.id for student in self.open_students]
        grace = timedelta(minutes=self._state.course.settings.late.grace_minutes)
        end_times = [due + grace for due in map(self._deadline.get_due, ids) if due]
        end_times = [time for time in end_times if time > datetime.now(UTC)]
        return max(end_times, default=None) if len(end_times) == len(ids) else None

    @cached_property
    def open_ids(self) -> set[str]:
        """The ids that ``open_students`` are likely to type, each of which selects a variant."""
        ids: set[str] = set()
        for student in self.open_students:
            ids.update(student.ids, (id.partition("@")[0] for id in student.ids))
            if result := self._state.get_result(student.id):
                ids.add(result.typed_id)
        return ids - {""}

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the state that decides what is withheld."""
        return compute_digest(self.is_class_open or sorted(self.open_ids))

    def redact_verdict(self, verdict: Verdict, grade_id: str, typed_id: str) -> Verdict | None:
        """Return ``verdict`` without what reveals the answer, or None if nothing is withheld.

        ``typed_id`` selects the variant for which ``verdict`` was computed.
        """
        shows_value = self._state.course.settings.show_right_values and verdict.needs_right_value
        # Without a readable answer, the explanation is about the student's code and not the key.
        explains_error = bool(verdict.given) and verdict.credit < 1
        if not ((shows_value or explains_error) and self._is_shared(grade_id, typed_id)):
            return None
        explanation = describe_credit(verdict.credit) if explains_error else verdict.explanation
        return replace(verdict, explanation=explanation, mistakes=(), right_value="")

    def _is_shared(self, grade_id: str, typed_id: str) -> bool:
        if not self.is_active or grade_id not in self._index.values:
            return False
        return (
            self.is_class_open
            or grade_id in self._index.shared_grade_ids
            or self._index.get_value(grade_id, typed_id) in self._open_values[grade_id]
        )

    @cached_property
    def _index(self) -> "AnswerIndex":
        # Keys import SciPy and SymPy, which a homework with no open deadline does not need.
        from slrtools.course.reports.shared_answers import load_answer_index

        return load_answer_index(self._state)

    @cached_property
    def _open_values(self) -> "dict[str, set[AnswerValue]]":
        return {
            grade_id: {self._index.get_value(grade_id, student_id) for student_id in self.open_ids}
            for grade_id in self._index.values
        }
