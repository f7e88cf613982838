"""Collect a download and its grade sheet in one transaction."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from shlex import quote

from slrtools.course.collection.attempt_store import AttemptStore
from slrtools.course.collection.enrolment import Enrolment, stage_enrolment
from slrtools.course.diagnostics import Code, Diagnostic, DiagnosticError
from slrtools.course.directory import Course
from slrtools.course.hashing import hash_file
from slrtools.course.lms import ADAPTERS, get_adapter
from slrtools.course.lms.archive import IncomingAttempt, Member, open_download
from slrtools.course.lms.matching import MatchContext, compile_word_pattern
from slrtools.course.roster import has_roster_file, read_roster
from slrtools.course.storage.attempts import Attempt, AttemptIndex, AttemptState, is_notebook
from slrtools.course.storage.grade_sheet import GradeSheet, read_test_student_ids
from slrtools.course.storage.index_verification import stage_attempt_index
from slrtools.course.storage.locking import open_transaction
from slrtools.course.storage.state import HomeworkState
from slrtools.course.storage.transaction import FileTransaction
from slrtools.errors import UserError


@dataclass
class CollectionSummary:
    enrolment: Enrolment | None = None
    source_description: str = ""
    new: list[Attempt] = field(default_factory=list)
    resubmitted: list[Attempt] = field(default_factory=list)
    unchanged: list[Attempt] = field(default_factory=list)
    older: list[Attempt] = field(default_factory=list)
    """In the download, but superseded by an attempt that was collected before."""
    unresolved: list[Attempt] = field(default_factory=list)
    notes: list[Diagnostic] = field(default_factory=list)


def collect_submissions(
    transaction: FileTransaction,
    state: HomeworkState,
    download: Path | None = None,
    sheet_path: Path | None = None,
) -> CollectionSummary:
    """Stage the work in ``download``, and retry every unmatched attempt. This updates ``state``."""
    course, homework, index = state.course, state.homework, state.attempt_index
    summary = CollectionSummary()
    if sheet_path:
        summary.enrolment = stage_enrolment(transaction, course, sheet_path, state)
        name = hash_file(sheet_path)[:10] + sheet_path.suffix
        path = course.get_collected_path(homework) / "sheets" / name
        transaction.stage_write(path, sheet_path.read_bytes())
    roster = summary.enrolment.roster if summary.enrolment else read_roster(course)
    sheet = summary.enrolment.sheet if summary.enrolment else state.sheet or GradeSheet()
    test_ids = sheet.test_student_ids or read_test_student_ids(course)
    is_open = not sheet_path and not has_roster_file(course)
    context = MatchContext(course, homework, roster, sheet, index.attempts, test_ids, is_open)
    store, submitters = AttemptStore(transaction, state), set(course.list_submitters(homework))
    previous, collected = dict(store.current), []
    if download:
        with _open_attempts(download, sheet_path, context) as incoming:
            collected = [_store_attempt(store, each, download, summary) for each in incoming]
        [(origin, _)] = Counter(attempt.origin for attempt in collected).most_common(1)
        summary.source_description = get_adapter(origin).description
        _record_download_time(index, download, collected)
        context = replace(context)  # Discard any index that lacks the new attempts.

    sheet_lms = get_adapter(sheet.origin)
    if sheet_path:
        sheet_lms.validate_sheet(sheet_path, collected or index.attempts, context)
    summary.notes += sheet_lms.apply_sheet(context, store.reconfirmed_ids)
    for attempt in index.list_unmatched():
        _match_attempt(store, attempt, context)
    stage_attempt_index(transaction, state)

    ids = {attempt.id for attempt in collected}
    for student, attempt in store.current.items():
        if attempt is previous.get(student) and attempt.id in ids:
            summary.unchanged.append(attempt)
        elif attempt is not previous.get(student) and attempt.download:
            (summary.resubmitted if student in submitters else summary.new).append(attempt)
    for attempt in collected:
        current = store.current.get(attempt.student)
        if attempt.state is AttemptState.SUPERSEDED and current and current.id not in ids:
            summary.older.append(attempt)
        if attempt.is_test_student:
            note = Code.TEST_STUDENT_IGNORED.create(file=attempt.path, lms=attempt.origin)
            summary.notes.append(note)
    summary.unresolved = index.list_unresolved()
    return summary


def assign_attempt(state: HomeworkState, query: str, student: str | None) -> Attempt:
    """Assign the attempt whose id or file name is ``query`` to ``student``; None ignores it."""
    with open_transaction(state.course) as transaction:
        store, attempts = AttemptStore(transaction, state), state.attempt_index.attempts
        named = [a for a in attempts if query in (a.id, a.path, Path(a.path).name)]
        matches = [a for a in named if a.state is AttemptState.UNRESOLVED] or named
        if len(matches) != 1:
            raise UserError(
                f"{len(matches) or 'No'} files collected for {state.homework} are called “{query}”."
                f" Use the code that `slr status {quote(state.homework)}` shows."
            )
        if student is None:
            store.ignore_attempt(matches[0])
        else:
            store.assign_attempt(matches[0], read_roster(state.course).find_student(student).id)
        stage_attempt_index(transaction, state)
    return matches[0]


@contextmanager
def _open_attempts(
    path: Path, sheet_path: Path | None, context: MatchContext
) -> Iterator[list[IncomingAttempt]]:
    """Yield the attempts in a download, whose LMS is detected from the names of its files."""
    for adapter in ADAPTERS:
        if incoming := adapter.scan_directory(path, context):
            yield incoming
            return
    if path.is_dir() and context.course.root.is_relative_to(path.resolve()):
        raise UserError(f"{path} holds the course itself. Put the submissions in a new directory.")
    with open_download(path, context.course.settings.limits) as members:
        members = [m for m in members if not (sheet_path and m.path.name == sheet_path.name)]
        _require_homework(context.course, context.homework, path, members)
        adapter = next(a for a in ADAPTERS if 2 * len(a.select_members(members)) > len(members))
        selected = dict.fromkeys(adapter.select_members(members))
        others = [member for member in members if member not in selected]
        incoming = adapter.parse_attempts(list(selected), context)
        # A stray file in an LMS's download must not enrol a new student.
        closed_context = replace(context, is_enrolment_open=False)
        yield incoming + ADAPTERS[-1].parse_attempts(others, closed_context)


def _require_homework(course: Course, homework: str, path: Path, members: list[Member]) -> None:
    """Refuse a download with no notebook in it, or one that is clearly another homework's."""
    names = [str(member.path) for member in members if is_notebook(member.path.name)]
    if not names:
        raise UserError(f"{path} holds no notebooks. Check that it is the download of submissions.")
    counts = {
        known: sum(map(bool, map(compile_word_pattern(known).search, names)))
        for known in course.list_homeworks()
    }
    likeliest = max(counts, key=lambda name: counts[name])
    if counts[likeliest] > max(1, len(names) / 2, 2 * counts[homework]):
        raise UserError(
            f"Most notebooks in {path} are called {likeliest}, not {homework}. "
            f"Name the right homework, or the download for {homework}."
        )


def _store_attempt(
    store: AttemptStore, incoming: IncomingAttempt, download: Path, summary: CollectionSummary
) -> Attempt:
    attempt = store.archive_attempt(incoming, download.name)
    if attempt.state is AttemptState.CURRENT:
        store.restore_if_deleted(attempt)
    if get_adapter(attempt.origin).has_late_flag and attempt.is_late != incoming.attempt.is_late:
        attempt.is_late = incoming.attempt.is_late
        flag = "late" if attempt.is_late else "on time"
        note = Code.LATE_FLAG_CHANGED.create(lms=attempt.origin, file=attempt.path, flag=flag)
        summary.notes.append(note)
    return attempt


def _record_download_time(index: AttemptIndex, download: Path, collected: list[Attempt]) -> None:
    """Record when the class's work was downloaded. Work sent by email says nothing about that."""
    is_generic = all(attempt.is_generic for attempt in collected)
    uses_lms = not all(attempt.is_generic for attempt in index.attempts)
    if is_generic and (uses_lms or (download.is_file() and len(collected) == 1)):
        return
    time = datetime.now(UTC)
    # A zip, or a directory unpacked from an LMS's zip, is as old as its modification time.
    if download.is_file() or get_adapter(collected[0].origin).is_hosted:
        time = min(time, datetime.fromtimestamp(download.stat().st_mtime, UTC))
    index.download_time = max(time, index.download_time or time)


def _match_attempt(store: AttemptStore, attempt: Attempt, context: MatchContext) -> None:
    adapter = get_adapter(attempt.origin)
    attempt.is_test_student = adapter.is_test_student(attempt, context)
    attempt.state = AttemptState.IGNORED if attempt.is_test_student else AttemptState.UNRESOLVED
    if attempt.is_test_student:
        return
    try:
        student = attempt.student or adapter.match_student(attempt, context)
        store.activate_if_latest(attempt, student)
    except DiagnosticError as error:
        attempt.problem = error.diagnostic
