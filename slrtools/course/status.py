"""Each student's status on a homework, which is derived from the stored state and never stored."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from slrtools.course.diagnostics import Code, Diagnostic, DiagnosticError, format_messages
from slrtools.course.directory import Course
from slrtools.course.hashing import hash_files
from slrtools.course.lms import get_adapter
from slrtools.course.policy.deadlines import Deadline, Lateness
from slrtools.course.policy.extensions import CoursePolicy
from slrtools.course.policy.identity import find_id_conflicts, is_own_id
from slrtools.course.roster import Student
from slrtools.course.spreadsheets import format_points
from slrtools.course.storage.attempts import Attempt, AttemptState
from slrtools.course.storage.index_verification import verify_attempt_index
from slrtools.course.storage.locking import lock_course
from slrtools.course.storage.release_check import find_release_mismatch, require_consistent_release
from slrtools.course.storage.results import INVALIDATED_RESULT, GradingResult
from slrtools.course.storage.staleness import find_staleness, get_seal, is_from_other_version
from slrtools.course.storage.state import HomeworkState


class State(StrEnum):
    GRADED = "graded"
    UNMARKED = "to mark"
    UNGRADED = "to grade"
    ATTENTION = "needs attention"
    MISSING = "missing"
    EXCUSED = "excused"

    @property
    def is_final(self) -> bool:
        return self in (State.GRADED, State.MISSING, State.EXCUSED)


@dataclass(frozen=True)
class SubmissionStatus:
    student: Student
    state: State
    max_score: float
    reasons: tuple[Diagnostic, ...] = ()
    """For the instructor only, since they may name a classmate. The last has the remedy."""
    raw_score: float | None = None
    """Before any penalty; None when no score in the gradebook counts."""
    lateness: Lateness = Lateness()  # noqa: RUF009 (frozen)
    extended_due: datetime | None = None
    foreign_id: str = ""
    """The id typed in the notebook, if it is not one of the student's own."""
    is_from_other_version: bool = False

    @property
    def message(self) -> str:
        return format_messages(self.reasons)

    @property
    def is_late(self) -> bool:
        return bool(self.lateness.description)

    @property
    def penalty(self) -> float:
        return round(max(0, self.raw_score or 0) * self.lateness.penalty_percent / 100, 2)

    @property
    def score(self) -> float | None:
        """The final score, once there is one."""
        if self.state is not State.GRADED or self.raw_score is None:
            return None
        return round(self.raw_score - self.penalty, 2)

    @property
    def result(self) -> str:
        """The final score as text, or the state if there is none."""
        return self.state.value if self.score is None else format_points(self.score)

    def get_remedy(self, homework: str) -> tuple[str, ...]:
        return self.reasons[-1].get_remedy(homework) if self.reasons else ()


class StatusResolver:
    """Applies the course's policy to ``state``. Create it after collection has finished."""

    def __init__(self, state: HomeworkState, policy: CoursePolicy | None = None) -> None:
        self.state, self.course, self.homework = state, state.course, state.homework
        self.policy = policy or CoursePolicy(state.course)
        self.deadline = Deadline(state, self.policy)
        verify_attempt_index(state)
        self._current = state.attempt_index.get_current()
        self._unresolved = {a.student: a for a in state.attempt_index.list_unresolved()}
        self._superseded: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in state.attempt_index.select_attempts(AttemptState.SUPERSEDED):
            self._superseded[attempt.student].append(attempt)

    @cached_property
    def statuses(self) -> dict[str, SubmissionStatus]:
        """By student id. A student who is not in ``roster.csv`` is never reported as missing."""
        pairs = ((id, self.resolve_status(id)) for id in self.policy.roster)
        return {id: s for id, s in pairs if s.student.is_listed or s.state is not State.MISSING}

    @property
    def final_results(self) -> dict[str, str]:
        """What an export would say of each student that it includes."""
        states = (State.GRADED, State.EXCUSED)
        return {id: status.result for id, status in self.statuses.items() if status.state in states}

    @cached_property
    def release_mismatch(self) -> Diagnostic | None:
        return find_release_mismatch(self.state)

    @cached_property
    def _id_conflicts(self) -> dict[str, Diagnostic]:
        students = self.course.list_submitters(self.homework)
        results = {id: result for id in students if (result := self.state.get_result(id))}
        return find_id_conflicts(self.policy.roster, results)

    def require_consistent_release(self) -> None:
        if self.release_mismatch:
            raise DiagnosticError(self.release_mismatch)

    def clear_cache(self) -> None:
        """Discard what depends on the whole class's results, after grading has changed them."""
        for name in ("statuses", "_id_conflicts"):
            vars(self).pop(name, None)

    def resolve_status(self, id: str) -> SubmissionStatus:
        student, attempt = self.policy.roster.get(id) or Student(id), self._current.get(id)
        if attempt and not student.name:
            student = replace(student, name=attempt.sender_name)
        due = self.deadline.get_extended_due(id)
        base = SubmissionStatus(student, State.MISSING, self.state.max_score, extended_due=due)
        if self.policy.get_extension(self.homework, id).is_excused:
            return replace(base, state=State.EXCUSED)
        if not self.state.get_submitted_path(id).is_dir():
            return self._resolve_without_files(base)
        base = replace(base, lateness=self.deadline.compute_lateness(id, attempt))
        if unresolved := self._unresolved.get(id):
            return _flag_status(base, Code.UNRESOLVED_ATTEMPT.create(file=unresolved.path))
        if attempt and (problem := self._diagnose_attempt(attempt)):
            return _flag_status(base, problem)
        status = self._resolve_from_result(base)
        if base.lateness.problem and status.raw_score is not None:
            return _flag_status(base, base.lateness.problem)
        return status

    def _resolve_without_files(self, base: SubmissionStatus) -> SubmissionStatus:
        student = base.student.id
        if student in self._current:
            return _flag_status(base, Code.COLLECTED_WORK_LOST.create())
        result = self.state.get_result(student)
        if get_seal(self.state, student).submission:
            is_deleted = result in (None, INVALIDATED_RESULT)
            return base if is_deleted else _flag_status(base, Code.GRADED_WORK_LOST.create())
        # In nbgrader, work on paper has manual scores and nothing in ``submitted``.
        is_marked = any(s.manual_score is not None for s in self.state.scores.get(student, []))
        return self._resolve_from_scores(base) if is_marked and not result else base

    def _diagnose_attempt(self, attempt: Attempt) -> Diagnostic | None:
        """Return why the instructor must confirm the current ``attempt``, if they must."""
        lms, homework = get_adapter(attempt.origin), self.homework
        id, student = attempt.id, attempt.student
        if attempt.is_unconfirmed_draft:
            return lms.create_diagnostic(
                Code.DRAFT_ATTEMPT, label=attempt.unsubmitted_label, homework=homework, attempt=id
            )
        if attempt.revision_time:
            time = f"{attempt.revision_time:%d %b at %H:%M}"
            return Code.REVISED_ATTEMPT.create(lms=lms.name, time=time, attempt=id, student=student)
        others = [other for other in self._superseded[student] if other.hashes != attempt.hashes]
        hashes = hash_files(self.state.get_submitted_path(student)) if others else []
        for other in others:
            if other.hashes == hashes:
                return Code.SUPERSEDED_ATTEMPT.create(earlier=other.id, attempt=id, student=student)
        return None

    def _resolve_from_result(self, base: SubmissionStatus) -> SubmissionStatus:
        state, student, homework = self.state, base.student.id, self.homework
        if self.release_mismatch:
            return replace(base, state=State.UNGRADED, reasons=(self.release_mismatch,))
        if staleness := find_staleness(state, student):
            return replace(base, state=State.UNGRADED, reasons=(staleness.create(),))
        base = replace(base, is_from_other_version=is_from_other_version(state, student))
        if not (result := state.get_result(student)):
            return self._resolve_from_scores(base)
        if not is_own_id(base.student, result.typed_id):
            base = replace(base, foreign_id=result.typed_id)
        conflict = self._find_id_conflict(student, result)
        if result.review_reasons:
            alteration = self._diagnose_altered_files(student)
            return _flag_status(base, alteration, conflict, *result.review_reasons)
        if conflict:
            remedy = Code.ACCEPT_ID.create(homework=homework, student=student)
            return _flag_status(base, conflict, remedy)
        return self._resolve_from_scores(base)

    def _find_id_conflict(self, student: str, result: GradingResult) -> Diagnostic | None:
        accepted_digest = self.state.get_grading_state(student).accepted_digest
        is_accepted = result.submission and result.submission.content == accepted_digest
        return None if is_accepted else self._id_conflicts.get(student)

    def _diagnose_altered_files(self, student: str) -> Diagnostic | None:
        attempt, homework = self._current.get(student), self.homework
        directory = self.state.get_submitted_path(student)
        if not attempt or set(attempt.hashes) <= set(hash_files(directory)):
            return None
        return Code.FILES_ALTERED.create(homework=homework, attempt=attempt.id, student=student)

    def _resolve_from_scores(self, base: SubmissionStatus) -> SubmissionStatus:
        scores = self.state.scores.get(base.student.id, [])
        changes = "; ".join(
            f"{s.grade_id} is {s.manual_score:g} by hand, now {s.auto_score:g} automatically"
            for s in scores
            if s.hides_regrade
        )
        if changes:
            return _flag_status(base, Code.REGRADE_HIDDEN.create(changes=changes))
        base = replace(base, state=State.GRADED, raw_score=sum(score.earned for score in scores))
        if grade_ids := [score.grade_id for score in scores if score.is_unmarked]:
            reason = Code.UNMARKED.create(grade_ids=grade_ids)
            return replace(base, state=State.UNMARKED, reasons=(reason,))
        return base


@contextmanager
def open_homework(course: Course, homework: str) -> Iterator[StatusResolver]:
    """Lock ``course`` and load ``homework`` for a command that writes. It must be released."""
    with lock_course(course):
        require_consistent_release(state := HomeworkState(course, homework))
        yield StatusResolver(state)


def _flag_status(base: SubmissionStatus, *reasons: Diagnostic | None) -> SubmissionStatus:
    return replace(base, state=State.ATTENTION, reasons=tuple(filter(None, reasons)))
