"""A copy of the attempt index in ``history/``, by which a lost or older index is detected.

Lateness and unmatched files are recorded only in the index, so its loss would change grades. Each
write appends to ``AttemptIndex.revisions``: an older index's list is a prefix of a newer one's.
"""

from shlex import quote

from msgspec.structs import replace

from slrtools.course.hashing import compute_digest
from slrtools.course.serialization import encode_record, read_record
from slrtools.course.storage.attempts import AttemptIndex
from slrtools.course.storage.state import HomeworkState
from slrtools.course.storage.transaction import FileTransaction, write_file
from slrtools.errors import UserError


def stage_attempt_index(transaction: FileTransaction, state: HomeworkState) -> None:
    """Stage the writing of ``state.attempt_index`` and its copy."""
    _require_latest(state)
    course, index = state.course, state.attempt_index
    revision = compute_digest(encode_record(replace(index, revisions=[])))
    if index.revisions[-1:] != [revision]:
        index.revisions.append(revision)
    for get_path in (course.get_attempt_index_path, course.get_attempt_index_copy_path):
        transaction.stage_write(get_path(state.homework), encode_record(index))


def verify_attempt_index(state: HomeworkState) -> None:
    """Raise ``UserError`` unless the index covers everything that was collected."""
    _require_latest(state)
    course, homework, index = state.course, state.homework, state.attempt_index
    collected, command = course.get_collected_path(homework), f"slr grade {quote(homework)}"
    recorded = {attempt.id for attempt in index.attempts}
    if unrecorded := sorted(p for p in collected.glob("originals/[!.]*") if p.name not in recorded):
        raise UserError(
            f"{course.get_attempt_index_path(homework)} has no record of {unrecorded[0]}: a "
            "collection was interrupted, or the file is an older one. Collect that download "
            f"again ({command} DOWNLOAD), or delete the directory."
        )
    expected_count = state.inventory.attempt_counts.get(homework, 0)
    if (count := index.count_downloaded()) < expected_count:
        raise UserError(
            f"{collected} records {count} of the {expected_count} attempts that were collected, "
            "and lateness depends on them. Continue from a backup (slr restore), or collect each "
            f"download again ({command} DOWNLOAD --sheet FILE). "
            "If the rest are superseded attempts, lower attempt_counts in inventory.json."
        )
    sheet = course.get_sheet_path(homework)
    content = sheet.read_bytes() if sheet.exists() else b""
    if index.sheet_digest not in ("", compute_digest(content)):
        raise UserError(
            f"{sheet} is missing or is not the latest, and lateness can depend on it. "
            f"Give the LMS's sheet again: {command} --sheet FILE"
        )


def restore_attempt_index(state: HomeworkState) -> bool:
    """Replace a missing or older index with its copy, and return whether that was needed."""
    if copy := _find_newer_copy(state):
        write_file(state.course.get_attempt_index_path(state.homework), encode_record(copy))
        state.attempt_index = copy
    return copy is not None


def _require_latest(state: HomeworkState) -> None:
    if _find_newer_copy(state):
        raise UserError(
            f"{state.course.get_attempt_index_path(state.homework)} is missing or is an older "
            "version, and lateness depends on it. To recover it from history/, run: "
            f"slr grade {quote(state.homework)}"
        )


def _find_newer_copy(state: HomeworkState) -> AttemptIndex | None:
    course, homework, revisions = state.course, state.homework, state.attempt_index.revisions
    path = course.get_attempt_index_copy_path(homework)
    copy = read_record(path, AttemptIndex, "It is only a copy, so delete it.") or AttemptIndex()
    if revisions[: len(copy.revisions)] != copy.revisions[: len(revisions)]:
        raise UserError(
            f"{course.get_attempt_index_path(homework)} and {path} record different collections. "
            "Delete the one that came from another copy of the course, then: "
            f"slr grade {quote(homework)}"
        )
    return copy if len(copy.revisions) > len(revisions) else None
