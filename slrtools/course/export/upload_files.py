"""Write both files for upload, or neither."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from shlex import quote
from zipfile import ZIP_DEFLATED, ZipFile

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.export import earlier_export
from slrtools.course.export.feedback_archive import write_feedback_archive
from slrtools.course.export.grade_rows import build_lms_rows, build_term_rows, find_sheet
from slrtools.course.hashing import hash_file
from slrtools.course.lms import get_adapter
from slrtools.course.lms.adapter import LmsAdapter
from slrtools.course.lms.archive import replace_unprintable
from slrtools.course.spreadsheets import encode_csv
from slrtools.course.status import State, StatusResolver
from slrtools.course.storage.index_verification import stage_attempt_index
from slrtools.course.storage.locking import open_transaction
from slrtools.course.storage.staleness import seal_manual_scores
from slrtools.errors import UserError


class NotReadyError(UserError):
    """Some grades are not final, and nothing was written."""


@dataclass(frozen=True)
class ExportSummary:
    paths: tuple[Path, Path]
    """``grades.csv`` and ``feedback.zip``."""
    lms: LmsAdapter
    page_count: int
    notes: list[Diagnostic]


def export_grades(
    resolver: StatusResolver,
    output_directory: Path,
    *,
    column: str = "",
    partial: bool = False,
    missing_as_zero: bool = False,
) -> ExportSummary:
    """With ``partial``, omit whoever has no final grade. The caller must hold the course lock."""
    state, course, homework = resolver.state, resolver.course, resolver.homework
    for directory in map(course.root.joinpath, ("source", "release", "submitted")):
        if output_directory.resolve().is_relative_to(directory):
            raise UserError(
                f"Files in {directory} are treated as homework, and could reach a student. "
                "Export to another directory."
            )
    resolver.require_consistent_release()
    _require_final(resolver, partial=partial, missing_as_zero=missing_as_zero)
    sheet, index = find_sheet(state), state.attempt_index
    if (lms := get_adapter(sheet.origin)).is_hosted:
        title = lms.select_column(sheet, homework, column, index.column_id)
        index.column_id = lms.get_column_id(title) if column else index.column_id
        rows, notes = build_lms_rows(resolver, sheet, title, missing_as_zero)
    else:
        rows, notes = build_term_rows(resolver, missing_as_zero)
    grades_csv = encode_csv(rows)
    paths = grades, feedback = output_directory / "grades.csv", output_directory / "feedback.zip"
    earlier_export.require_replaceable(course, grades, feedback, sheet.header)
    is_lossy = grades.exists() and earlier_export.has_lost_results(grades.read_bytes(), grades_csv)
    states = {status.state for status in resolver.statuses.values()}
    if is_lossy and State.GRADED not in states and states != {State.EXCUSED}:
        raise NotReadyError(
            f"Nobody has a score for {homework}, so {grades} was not replaced. "
            f"`slr status {quote(homework)}` says what to do."
        )

    with open_transaction(course, output_directory) as transaction:
        if is_lossy:
            kept = output_directory / f"replaced-{hash_file(grades)[:8]}"
            for path in filter(Path.exists, paths):
                transaction.stage_write(kept / path.name, path.read_bytes())
            notes.append(Code.EARLIER_EXPORT_KEPT.create(file=grades.name, directory=str(kept)))
        transaction.stage_write(grades, grades_csv)
        transaction.stage_replacement(feedback, temp_path := transaction.create_temp_path())
        with ZipFile(temp_path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            notes += write_feedback_archive(archive, resolver, sheet)
            earlier_export.sign_archive(archive, grades_csv)
    index.exported_results = resolver.final_results
    index.is_export_redacted = any(note.code is Code.FEEDBACK_WITHHELD for note in notes)
    with open_transaction(course) as transaction:
        stage_attempt_index(transaction, state)
    seal_manual_scores(state)
    return ExportSummary(paths, lms, len(archive.filelist), notes)


def _require_final(resolver: StatusResolver, *, partial: bool, missing_as_zero: bool) -> None:
    homework, unresolved = resolver.homework, resolver.state.attempt_index.list_unresolved()
    status_command, pending = f"`slr status {quote(homework)}`", defaultdict(list)
    for status in resolver.statuses.values():
        if not status.state.is_final:
            pending[status.state.value].append(status.student.label)
    for attempt in unresolved:
        pending["unresolved files"].append(attempt.path)
    if pending and not partial:
        lines = (replace_unprintable(f"  {why}: {', '.join(who)}") for why, who in pending.items())
        raise NotReadyError(
            "\n".join([f"{homework} is not ready to export.", *lines, ""])
            + f"{status_command} says what to do. "
            f"To export the rest now, use `slr export {quote(homework)} --partial`."
        )
    if not resolver.final_results:
        raise NotReadyError(
            f"Nobody has a final grade for {homework} yet. {status_command} says what to do."
        )
    if missing_as_zero and unresolved:
        raise NotReadyError(
            "An unmatched file may be a missing student's, so nobody is given zero yet. "
            f"{status_command} shows how to resolve it."
        )
