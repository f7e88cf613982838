"""Decide whether the files in an output directory are an earlier export, and may be replaced."""

import csv
import io
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from slrtools.course.directory import Course
from slrtools.course.export.grade_rows import TERM_ID_TITLES, is_term_header
from slrtools.course.hashing import compute_digest, hash_file
from slrtools.course.lms import ADAPTERS
from slrtools.course.lms.archive import EXPORT_SIGNATURE
from slrtools.course.spreadsheets import parse_number
from slrtools.course.status import State
from slrtools.errors import UserError


def sign_archive(archive: ZipFile, grades_csv: bytes) -> None:
    """Record digests of the archive's entries and of ``grades_csv`` in the archive's comment."""
    archive.comment = b" ".join([_compute_signature(archive), compute_digest(grades_csv).encode()])


def require_replaceable(course: Course, grades: Path, feedback: Path, id_titles: list[str]) -> None:
    """Raise ``UserError`` unless each of ``grades`` and ``feedback`` is absent or as exported.

    ``id_titles`` precede the grade column in an export for the LMS.
    """
    grades_hash = _verify_archive(feedback) if feedback.exists() else None
    if not grades.exists():
        return
    if not grades.is_file():
        raise _create_error(grades, "is a directory")
    # Collection keeps each --sheet under a name that starts with its hash.
    if any(course.root.glob(f"collected/*/sheets/{hash_file(grades)[:10]}*")):
        raise _create_error(grades, "is a sheet that was given with --sheet")
    content = grades.read_bytes()
    if grades_hash and compute_digest(content).encode() != grades_hash:
        raise _create_error(grades)
    if not grades_hash and not _has_export_layout(content, id_titles):
        raise _create_error(grades)


def has_lost_results(earlier_csv: bytes, new_csv: bytes) -> bool:
    """Return whether ``earlier_csv`` has a score or an excusal where ``new_csv`` has neither."""
    return not set(_list_results(earlier_csv)) <= set(_list_results(new_csv))


def _verify_archive(path: Path) -> bytes | None:
    """Return the digest of the ``grades.csv`` exported with it, or None if it is unsigned."""
    try:
        with ZipFile(path) as archive:
            signature, _, grades_hash = archive.comment.rpartition(b" ")
            if signature == _compute_signature(archive):
                return grades_hash
            if not signature and all(_is_page(archive, name) for name in archive.namelist()):
                return None
    except (BadZipFile, IsADirectoryError, RuntimeError, zlib.error):
        pass
    raise _create_error(path)


def _is_page(archive: ZipFile, name: str) -> bool:
    with archive.open(name) as entry:
        return name.endswith(".html") and b"<title>Feedback: " in entry.read(1000)


def _has_export_layout(content: bytes, id_titles: list[str]) -> bool:
    """Recognize a ``grades.csv`` that has no signed archive beside it."""
    if not content.startswith(BOM_UTF8) or not (rows := _parse_rows(content)):
        return False
    header, *body = rows
    # An LMS's own sheet has more columns, students with no grade, or a row of maximum points.
    is_filled = all(len(row) == len(header) > 1 and row[1] and row[-1] for row in body)
    return is_term_header(header) or (header[:-1] == id_titles and is_filled)


def _list_results(content: bytes) -> Iterator[tuple[str, ...]]:
    """Yield the student's identifying cells and the column title of each result."""
    header, *body = _parse_rows(content)
    id_count = len(TERM_ID_TITLES) if is_term_header(header) else len(header) - 1
    excused_cells = {State.EXCUSED.value, *(adapter.excused_grade for adapter in ADAPTERS)}
    for row in body:
        for title, cell in zip(header[id_count:], row[id_count:], strict=False):
            if cell in excused_cells or parse_number(cell) is not None:
                yield *row[: min(id_count, 2)], title


def _parse_rows(content: bytes) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    except (UnicodeDecodeError, csv.Error):
        return []


def _compute_signature(archive: ZipFile) -> bytes:
    digest = compute_digest([(entry.filename, entry.CRC) for entry in archive.infolist()])
    return b" ".join([EXPORT_SIGNATURE, digest.encode()])


def _create_error(path: Path, reason: str = "") -> UserError:
    reason = reason or "was not written by an export, or has been edited since"
    return UserError(
        f"{path} {reason}, so it was not replaced and nothing was exported. "
        "Name another directory with --out, or move it away."
    )
