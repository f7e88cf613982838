"""A whole course as one zip file, and back."""

import filecmp
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from slrtools.course.directory import Course
from slrtools.course.storage.gradebook import copy_gradebook
from slrtools.course.storage.inventory import INVENTORY_FILE
from slrtools.course.storage.locking import open_transaction
from slrtools.errors import UserError

_ARCHIVE_COMMENT = b"slrtools course backup, format 1"
_MAX_LISTED_COUNT = 5


def back_up_course(course: Course, archive_path: Path) -> int:
    """Write every file of ``course`` to a new zip file, and return the file count."""
    if archive_path.exists():
        raise UserError(f"{archive_path} exists, and may be your only good backup. Use a new name.")
    with open_transaction(course, archive_path.parent) as transaction:
        files = {path.relative_to(course.root).as_posix(): path for path in _list_files(course)}
        if course.gradebook_path.exists():
            files[course.gradebook_path.name] = copy = transaction.create_temp_path()
            copy_gradebook(course, copy)
        temp_path = transaction.create_temp_path()
        archive = ZipFile(temp_path, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False)
        with archive:
            archive.comment = _ARCHIVE_COMMENT
            for name, path in files.items():
                archive.write(path, name)
        transaction.stage_replacement(archive_path, temp_path)
    return len(files)


def restore_course(archive_path: Path, root: Path) -> Course:
    """Unpack a backup into ``root``, which may be a clone's course. No file is overwritten."""
    root.mkdir(parents=True, exist_ok=True)
    course = Course(root.resolve())
    with open_transaction(course) as transaction:
        unpacked = transaction.create_temp_path()
        try:
            with ZipFile(archive_path) as archive:
                if archive.comment != _ARCHIVE_COMMENT:
                    raise BadZipFile("it was not written by slr backup")
                archive.extractall(unpacked)
        except BadZipFile as error:
            raise UserError(f"{archive_path} cannot be restored: {error}.") from error
        conflicts = []
        for path in sorted(filter(Path.is_file, unpacked.rglob("*"))):
            name = path.relative_to(unpacked).as_posix()
            if not (target := course.root / name).exists():
                transaction.stage_replacement(target, path)
            # A clone's inventory may know of releases that came after the backup.
            elif name != INVENTORY_FILE and not filecmp.cmp(path, target, shallow=False):
                conflicts.append(name)
        if conflicts:
            raise UserError(
                f"{root} has other versions of {len(conflicts)} of the backup's files, such as "
                f"{', '.join(conflicts[:_MAX_LISTED_COUNT])}. Nothing was changed. "
                "Restore into a new directory."
            )
    return course


def _list_files(course: Course) -> Iterator[Path]:
    """Skip hidden top-level entries, caches, SQLite's files, backups and students' links."""
    for entry in sorted(course.root.glob("[!.]*")):
        is_database = entry.name.startswith(course.gradebook_path.name)
        if entry.is_file() and not (is_database or _is_backup(entry)):
            yield entry
        is_trusted = entry.name == "source"
        for directory, subdirectories, names in os.walk(entry, followlinks=is_trusted):
            subdirectories[:] = sorted(set(subdirectories) - {"__pycache__"})
            paths = (Path(directory, name) for name in sorted(names))
            yield from (p for p in paths if p.is_file() and (is_trusted or not p.is_symlink()))


def _is_backup(path: Path) -> bool:
    with suppress(BadZipFile), ZipFile(path) as archive:
        return archive.comment == _ARCHIVE_COMMENT
    return False
