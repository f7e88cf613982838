"""Archive each attempt, and select the one whose files are in ``submitted``."""

import hashlib
import shutil
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

import msgspec
from pathvalidate import sanitize_filename

from slrtools.course.diagnostics import Code
from slrtools.course.directory import RESULT_FILE
from slrtools.course.hashing import hash_file, hash_files
from slrtools.course.lms import get_adapter
from slrtools.course.lms.archive import IncomingAttempt, scan_members
from slrtools.course.serialization import encode_record
from slrtools.course.storage.attempts import GENERIC_ORIGIN, Attempt, AttemptState
from slrtools.course.storage.results import INVALIDATED_RESULT
from slrtools.course.storage.state import HomeworkState
from slrtools.course.storage.transaction import FileTransaction
from slrtools.course.timestamps import TIMESTAMP_FILE, read_timestamp_file


class AttemptStore:
    """One homework's attempts and files, as they will be when ``transaction`` is committed."""

    def __init__(self, transaction: FileTransaction, state: HomeworkState) -> None:
        self._transaction, self._state = transaction, state
        self._attempts = state.attempt_index.attempts
        self.current = state.attempt_index.get_current()
        self.reconfirmed_ids: set[str] = set()
        """The attempts that a later download has delivered again, unchanged."""
        self._by_id = {attempt.id: attempt for attempt in self._attempts}
        self._unpacked_paths: dict[str, Path] = {}
        self._staged_students: set[str] = set()

    def archive_attempt(self, incoming: IncomingAttempt, download: str) -> Attempt:
        """Store the files byte for byte. Return the earlier record if they were stored before."""
        attempt, directory = incoming.attempt, self._transaction.create_temp_path()
        attempt.files = _unpack_files(incoming, directory)
        key = get_adapter(attempt.origin).get_attempt_key(attempt)
        files = sorted(attempt.files.items())
        identity = attempt.origin, attempt.sender or attempt.path, key, files
        attempt.id = hashlib.sha256(ascii(identity).encode()).hexdigest()[:10]
        if attempt.id not in self._by_id:
            attempt.download, attempt.collection_time = download, datetime.now(UTC)
            attempt.submission_time = attempt.submission_time or self._read_timestamp(directory)
            self._attempts.append(attempt)
        stored = self._by_id.setdefault(attempt.id, attempt)
        is_decided = stored.state in (AttemptState.CURRENT, AttemptState.IGNORED)
        if is_decided and attempt.order > stored.order:
            stored.order = attempt.order
            self.reconfirmed_ids.add(stored.id)
        if not (archive_path := self._get_files_path(attempt)).exists():
            self._unpacked_paths[attempt.id] = directory
            self._transaction.stage_replacement(archive_path, directory)
        return stored

    def activate_if_latest(self, attempt: Attempt, student: str) -> None:
        """Make ``attempt`` current if ``student`` has no attempt, or it is clearly the newest."""
        attempt.student, current = student, self._sync_current(student)
        if current is None or current is attempt:
            self._activate(attempt)
        elif (signs := _compare_attempts(attempt, current)) == {-1}:
            attempt.state, attempt.problem = AttemptState.SUPERSEDED, None
        elif current.has_notebook and not attempt.has_notebook:
            attempt.problem = Code.WOULD_REPLACE_NOTEBOOK.create(student=student)
        elif signs == {1} or attempt.hashes == current.hashes or self._is_correction(attempt):
            self._activate(attempt)
        else:
            attempt.problem = Code.MAY_BE_OLDER.create(student=student)

    def assign_attempt(self, attempt: Attempt, student: str) -> None:
        """Make ``attempt`` current unconditionally. Files with no notebook are merged into it."""
        is_current = self.current.get(student) is attempt
        is_confirmation = is_current and bool(attempt.is_unconfirmed_draft or attempt.revision_time)
        if attempt.state is AttemptState.CURRENT and not is_current:
            self.ignore_attempt(attempt)
        attempt.submission_time = attempt.revision_time or attempt.submission_time
        attempt.revision_time, attempt.is_test_student = None, False
        attempt.is_accepted = is_confirmation
        if is_confirmation:
            # Activating it again would undo the instructor's edits in ``submitted``.
            self.restore_if_deleted(attempt)
            return
        current, attempt.student = self._sync_current(student), student
        if current and current.has_notebook and not attempt.has_notebook:
            attempt.state, attempt.problem = AttemptState.SUPERSEDED, None
            self._activate(current, supplement=attempt)
        else:
            self._activate(attempt)

    def ignore_attempt(self, attempt: Attempt) -> None:
        """If ``attempt`` was current, the student's previous attempt becomes current again."""
        student = attempt.student
        if attempt.state is AttemptState.CURRENT:
            if (current := self._sync_current(student)) and current is not attempt:
                current.state = AttemptState.IGNORED
            self.current.pop(student, None)
            self._stage_submitted(student, None)
            if (path := self._state.get_autograded_path(student) / RESULT_FILE).exists():
                self._transaction.stage_write(path, encode_record(INVALIDATED_RESULT))
            attempt.state = AttemptState.IGNORED
            for other in self._attempts:
                if other.student == student and other.state is AttemptState.SUPERSEDED:
                    self.activate_if_latest(other, student)
        attempt.state, attempt.student, attempt.problem = AttemptState.IGNORED, "", None

    def restore_if_deleted(self, attempt: Attempt) -> None:
        """Restore a missing or empty directory in ``submitted``. An edited one is kept."""
        directory = self._state.get_submitted_path(attempt.student)
        if attempt.student not in self._staged_students and not any(directory.glob("*")):
            self._activate(attempt)

    def _activate(self, attempt: Attempt, supplement: Attempt | None = None) -> None:
        if replaced := self.current.get(attempt.student):
            replaced.state = AttemptState.SUPERSEDED
            # A file sent by email has no time, and is no less late than the one it replaces.
            if attempt.is_generic and attempt.submission_time is None:
                attempt.is_late = replaced.is_late
                attempt.submission_time = replaced.submission_time
        attempt.state, attempt.problem = AttemptState.CURRENT, None
        self.current[attempt.student] = attempt
        directory = self._transaction.create_temp_path()
        for each in filter(None, (supplement, attempt)):
            shutil.copytree(self._get_files_path(each), directory, dirs_exist_ok=True)
        self._stage_submitted(attempt.student, directory)

    def _stage_submitted(self, student: str, directory: Path | None) -> None:
        self._staged_students.add(student)
        self._transaction.stage_replacement(self._state.get_submitted_path(student), directory)

    def _sync_current(self, student: str) -> Attempt | None:
        """Return the current attempt, first archiving any other work found in ``submitted``."""
        current, directory = self.current.get(student), self._state.get_submitted_path(student)
        if student in self._staged_students or not directory.is_dir():
            return current
        members = list(scan_members(directory.iterdir(), directory))
        if not members or (current and hash_files(directory) == current.hashes):
            return current
        if current:
            current.state = AttemptState.SUPERSEDED
            time = self._read_timestamp(directory) or current.submission_time
            found = msgspec.structs.replace(current, submission_time=time)
        else:
            order = max(member.modification_time for member in members)
            path = directory.relative_to(self._state.course.root).as_posix()
            found = Attempt(origin=GENERIC_ORIGIN, sender=student, path=path, order=order)
        found = self.archive_attempt(IncomingAttempt(found, [(m.path, m) for m in members]), "")
        found.student, found.state, self.current[student] = student, AttemptState.CURRENT, found
        return found

    def _is_correction(self, attempt: Attempt) -> bool:
        """Return whether this is a new file, from outside the LMS, for work that needs review."""
        result = self._state.get_result(attempt.student)
        if not attempt.is_generic or attempt.problem or not (result and result.review_reasons):
            return False
        directory = self._state.get_submitted_path(attempt.student)
        return bool(result.submission and result.submission.matches(directory))

    def _get_files_path(self, attempt: Attempt) -> Path:
        collected = self._state.course.get_collected_path(self._state.homework)
        return self._unpacked_paths.get(attempt.id) or collected / "originals" / attempt.id

    def _read_timestamp(self, directory: Path) -> datetime | None:
        with suppress(OSError, ValueError):
            return read_timestamp_file(directory, self._state.course.settings.zone)
        return None


def _unpack_files(incoming: IncomingAttempt, directory: Path) -> dict[str, str]:
    # A student who uploads nbgrader's timestamp to an LMS must not thereby choose their own time.
    is_hosted = get_adapter(incoming.attempt.origin).is_hosted
    name_counts = Counter([TIMESTAMP_FILE] if is_hosted else [])
    hashes = {}
    for name, member in incoming.members:
        path = safe_path = PurePosixPath(*map(_sanitize_name, name.parts))
        while count := name_counts[str(path).casefold()]:
            name_counts[str(path).casefold()] += 1
            path = safe_path.with_stem(f"{path.stem}-{count + 1}")
        name_counts[str(path).casefold()] = 1
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        with member.open() as source, (directory / path).open("wb") as target:
            shutil.copyfileobj(source, target)
        hashes[str(path)] = hash_file(directory / path)
    return hashes


def _sanitize_name(part: str) -> str:
    """Return a visible name that any file system accepts, keeping the suffix."""
    name = PurePosixPath(part.lstrip(".") or "file")
    stem = sanitize_filename(name.stem, "-", max_len=150) or "file"
    return sanitize_filename(stem + name.suffix[:20], "-")


def _compare_attempts(new: Attempt, old: Attempt) -> set[int]:
    """Return the sign of each piece of evidence: 1 if ``new`` is later, -1 if it is earlier."""
    differences = [new.order - old.order] if new.origin == old.origin else []
    new_time, old_time = new.submission_time, old.submission_time
    if new_time and old_time and bool(new_time.tzinfo) == bool(old_time.tzinfo):
        differences.append((new_time - old_time).total_seconds())
    return {1 if difference > 0 else -1 for difference in differences if difference}
