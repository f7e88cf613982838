"""List a zip or directory of students' files, and refuse one that is unsafe to unpack."""

import re
import stat
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import FileIO
from pathlib import Path, PurePosixPath
from typing import IO

from slrtools.course.settings import Limits
from slrtools.course.storage.attempts import Attempt, is_notebook
from slrtools.errors import UserError

MAX_FILE_COUNT = 50_000
MAX_DEPTH = 30
MAX_COMPRESSION_RATIO = 100
EXPORT_SIGNATURE = b"slrtools-feedback"
"""The start of the comment in an exported ``feedback.zip``."""
_IGNORED_NAMES = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Member:
    path: PurePosixPath
    size: int
    modification_time: float
    open: Callable[[], IO[bytes]]


@dataclass
class IncomingAttempt:
    """An attempt that is not stored yet, and its members by the names that the sender gave them."""

    attempt: Attempt
    members: list[tuple[PurePosixPath, Member]]


@contextmanager
def open_download(path: Path, limits: Limits) -> Iterator[list[Member]]:
    if not path.exists():
        raise UserError(f"There is no {path}. Name the LMS's zip, or a directory of notebooks.")
    if path.suffix.lower() in (".csv", ".xlsx"):
        raise UserError(f"{path} is a sheet, not students' work. Give it as --sheet {path}.")
    if path.is_dir():
        yield apply_limits(path, scan_members(path.iterdir(), path), limits)
    elif is_notebook(path.name) and not zipfile.is_zipfile(path):
        name, info = _normalize_name(path.name), path.stat()
        member = Member(name, info.st_size, info.st_mtime, partial(FileIO, path))
        yield apply_limits(path, [member], limits)
    else:
        try:
            with zipfile.ZipFile(path) as archive:
                if archive.comment.startswith(EXPORT_SIGNATURE):
                    raise UserError(f"{path} is exported feedback. Name the students' submissions.")
                yield apply_limits(path, _scan_zip(path, archive, limits), limits)
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise UserError(
                f"{path} is not a whole, ordinary zip ({error}). "
                "Download it again, or unpack it and name the directory."
            ) from error


def apply_limits(path: Path, members: Iterable[Member], limits: Limits) -> list[Member]:
    """Return ``members`` sorted by path, or raise ``UserError`` as soon as they exceed a limit."""
    accepted, total_size = [], 0
    for member in members:
        accepted.append(member)
        total_size += member.size
        if total_size > limits.download_mb * 10**6:
            raise UserError(
                f"{path} is too large: it unpacks to over {limits.download_mb:g} MB. "
                "If that is right, raise download_mb under [limits] in course.toml."
            )
        if len(accepted) > MAX_FILE_COUNT or len(member.path.parts) > MAX_DEPTH:
            raise UserError(
                f"{path} is too large: it has over {MAX_FILE_COUNT:,} files, or directories over "
                f"{MAX_DEPTH} deep. Remove what is not homework."
            )
    return sorted(accepted, key=lambda member: member.path)


def scan_members(paths: Iterable[Path], root: Path) -> Iterator[Member]:
    for path in paths:
        name, info = _normalize_name(path.relative_to(root).as_posix()), path.lstat()
        if _is_ignored(name):
            continue
        if stat.S_ISDIR(info.st_mode) and len(name.parts) <= MAX_DEPTH:
            yield from scan_members(path.iterdir(), root)
        elif stat.S_ISREG(info.st_mode) or stat.S_ISDIR(info.st_mode):
            yield Member(name, info.st_size, info.st_mtime, partial(FileIO, path))
        else:
            raise _create_error(root, name, "is a link or device, which could reach a private file")


def replace_unprintable(text: str) -> str:
    """Replace the characters that could control a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def _scan_zip(path: Path, archive: zipfile.ZipFile, limits: Limits) -> Iterator[Member]:
    for info in archive.infolist():
        name = _normalize_name(_decode_name(info).replace("\\", "/"))
        if name.is_absolute() or ".." in name.parts or re.match(r"[A-Za-z]:/", str(name)):
            raise _create_error(path, name, "is an unsafe path, leading out of its directory")
        if info.filename.endswith(("/", "\\")) or not name.parts or _is_ignored(name):
            continue
        if stat.S_ISLNK(info.external_attr >> 16):
            raise _create_error(path, name, "is a link, which could reach a private file")
        if info.flag_bits & 1:
            raise UserError(f"{path} needs a password. Unpack it and name the directory.")
        size = info.file_size
        if size > max(limits.file_mb * 10**6, info.compress_size * MAX_COMPRESSION_RATIO):
            raise _create_error(path, name, f"is too large: it unpacks to {size // 10**6} MB")
        modification_time = time.mktime((*info.date_time, 0, 0, -1))
        yield Member(name, size, modification_time, partial(archive.open, info))


def _decode_name(info: zipfile.ZipInfo) -> str:
    # macOS writes names in UTF-8 without setting the flag that says so.
    with suppress(UnicodeError):
        if not info.flag_bits & 0x800:
            return info.filename.encode("cp437").decode("utf-8")
    return info.filename


def _normalize_name(text: str) -> PurePosixPath:
    return PurePosixPath(replace_unprintable(unicodedata.normalize("NFC", text)))


def _is_ignored(name: PurePosixPath) -> bool:
    return any(p.startswith((".", "~$")) or p.lower() in _IGNORED_NAMES for p in name.parts)


def _create_error(download: Path, name: PurePosixPath, reason: str) -> UserError:
    return UserError(f"{download} is refused: “{name}” {reason}. Remove it and try again.")
