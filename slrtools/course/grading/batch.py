"""Grade the submissions whose results are not current, and bring feedback up to date."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from shlex import quote

from msgspec.structs import replace

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.hashing import DirectoryFingerprint, compute_digest, hash_file, scan_files
from slrtools.course.reports.feedback import FeedbackWriter
from slrtools.course.sandbox import Runner
from slrtools.course.status import StatusResolver, SubmissionStatus
from slrtools.course.storage.editions import read_editions
from slrtools.course.storage.index_verification import stage_attempt_index
from slrtools.course.storage.inventory import update_inventory
from slrtools.course.storage.locking import open_transaction
from slrtools.course.storage.release_check import require_submitted_edition
from slrtools.course.storage.results import INVALIDATED_RESULT
from slrtools.course.storage.staleness import needs_grading, seal_manual_scores
from slrtools.course.storage.state import HomeworkState
from slrtools.errors import UserError

# Beyond this, scoring and saving on the main thread are the bottleneck.
MAX_JOB_COUNT = 8


@dataclass
class GradingSummary:
    graded: list[str]
    unchanged: list[str]
    changes: dict[str, list[Diagnostic]] = field(default_factory=dict)
    """By student: scores that changed and why, and manual scores to review."""
    notes: list[Diagnostic] = field(default_factory=list)


def grade_homework(
    resolver: StatusResolver,
    students: list[str] | None = None,
    *,
    force: bool = False,
    confined: bool = True,
    job_count: int | None = None,
    runners: Sequence[Runner] = (),
    track_progress: Callable[[Iterator[str], int], Iterable[str]] = lambda ids, _: ids,
) -> GradingSummary:
    """Grade those of ``students``, by default all, whose result is outdated; all with ``force``.

    Without ``runners``, up to ``job_count`` are started. ``track_progress`` wraps the iterator of
    graded students, given their count. The caller must hold the course lock.
    """
    resolver.require_consistent_release()
    state, submitters = resolver.state, resolver.course.list_submitters(resolver.homework)
    selected = submitters if students is None else students
    outdated = {student for student in selected if force or needs_grading(state, student)}
    summary = GradingSummary(sorted(outdated), sorted(set(selected) - outdated))
    page_digests: dict[str, str] = {}
    if summary.graded:
        require_submitted_edition(state)
        with ExitStack() as stack:
            count = min(job_count or min(_count_cores(), MAX_JOB_COUNT), len(summary.graded))
            new_runners = (create_runner(state, confined) for _ in range(count))
            runners = runners or [stack.enter_context(runner) for runner in new_runners]
            # The runners warm up during these imports, which take a second or two.
            from slrtools.course.grading.context import GradingContext
            from slrtools.course.grading.pipeline import grade_students

            context, writer = GradingContext(state), FeedbackWriter(resolver)
            summary.notes += context.notes
            saved = stack.enter_context(closing(grade_students(context, summary.graded, runners)))
            for student in track_progress(saved, len(summary.graded)):
                status = resolver.resolve_status(student)
                page_digests[student] = _write_page(writer, status, summary.notes)
        state.reload_grades()
        resolver.clear_cache()
    seal_manual_scores(state)

    # A later student's typed id can change a status and the embargo; formgrader, a comment.
    writer = FeedbackWriter(resolver)
    for student in submitters:
        status = resolver.statuses.get(student) or resolver.resolve_status(student)
        stored, digest = state.get_grading_state(student), _hash_page(writer, status)
        if digest != page_digests.get(student, stored.feedback_digest or None):
            digest = _write_page(writer, status, summary.notes)
        # Messages are stored until here, so that the next run reports an interrupted one's.
        if stored.pending_messages:
            summary.changes[student] = stored.pending_messages
        if (new := replace(stored, pending_messages=[], feedback_digest=digest)) != stored:
            state.save_grading_state(student, new)
    results = {student: state.get_result(student) for student in summary.graded}
    if stale := [s for s, r in results.items() if r and r.stale_grade_ids and not r.review_reasons]:
        summary.notes.append(Code.STALE_OUTPUTS.create(students=stale))
    _record_inventory(state)
    return summary


def accept_submission(state: HomeworkState, student: str, file: str = "") -> None:
    """Override the review reasons of the files now submitted, and grade ``file`` if it is given."""
    name, directory = state.homework, state.get_submitted_path(student)
    if not directory.is_dir():
        raise UserError(f"There is no {name} from “{student}”. See: slr status {quote(name)}")
    if file and file not in (files := dict(scan_files(directory))):
        raise UserError(f"{student} submitted no “{file}”. Choose from: {', '.join(files)}.")
    old, digest = state.get_grading_state(student), DirectoryFingerprint.compute(directory).content
    selected = old.get_selected_files(digest) + ([file] if file else [])
    state.save_result(student, INVALIDATED_RESULT)
    state.save_grading_state(student, replace(old, accepted_digest=digest, selected_files=selected))


def create_runner(state: HomeworkState, confined: bool) -> Runner:
    return Runner(confined, private_directories=[state.course.root])


def _count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _write_page(writer: FeedbackWriter, status: SubmissionStatus, notes: list[Diagnostic]) -> str:
    """Write one page, and return its digest."""
    try:
        writer.write_page(status)
    except (UserError, OSError):
        raise
    except Exception as error:
        # One page must not stop the batch. It stays missing, so each run tries it again.
        notes += [Code.FEEDBACK_FAILED.create(student=status.student.id, error=f"{error!r:.200}")]
        return ""
    return _hash_page(writer, status)


def _hash_page(writer: FeedbackWriter, status: SubmissionStatus) -> str:
    """Hash a page with its inputs, since export may rewrite it. Return "" if there is none."""
    state, student = writer.state, status.student.id
    if not (page := state.course.get_feedback_path(student, state.homework)).exists():
        return ""
    grades = state.scores.get(student), sorted(state.comments.get(student, {}).items())
    policy = repr((status, state.course.settings)), writer.embargo.fingerprint
    return compute_digest(grades, policy, hash_file(page))


def _record_inventory(state: HomeworkState) -> None:
    """Write the inventory and the attempt index's copy, which format 1 lacks and can be lost."""
    course, homework, index = state.course, state.homework, state.attempt_index
    with open_transaction(course) as transaction:
        if index.attempts:
            stage_attempt_index(transaction, state)
            update_inventory(course, attempt_counts={homework: index.count_downloaded()})
        if edition := read_editions(state).frozen:
            update_inventory(course, editions={homework: edition})
