"""Digests of values, files and directories."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import msgspec

from slrtools.course.timestamps import TIMESTAMP_FILE

_Entries = list[tuple[str, os.DirEntry[str]]]


class DirectoryFingerprint(msgspec.Struct, frozen=True):
    """The state of the files in a directory, or of those whose names end in ``suffix``."""

    listing: str
    """A hash of names, sizes and times: quick to check, but changed by copying the course."""
    content: str

    @classmethod
    def compute(cls, directory: Path, suffix: str = "") -> Self:
        entries = [entry for entry in scan_files(directory) if entry[0].endswith(suffix)]
        return cls(_hash_listing(entries), _hash_content(entries))

    def matches(self, directory: Path, suffix: str = "") -> bool:
        entries = [entry for entry in scan_files(directory) if entry[0].endswith(suffix)]
        return self.listing == _hash_listing(entries) or self.content == _hash_content(entries)


def compute_digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="sorted")).hexdigest()[:16]


def hash_file(path: os.PathLike[str]) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_files(directory: Path) -> list[str]:
    """Return the sorted hashes of the files in ``directory``, which ignore their names."""
    return sorted(hash_file(entry) for _, entry in scan_files(directory))


def scan_files(directory: Path | str, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield each file with its relative name. Skip hidden files, links and the timestamp file."""
    for entry in sorted(os.scandir(directory), key=lambda entry: entry.name):
        if entry.name.startswith(".") or prefix + entry.name == TIMESTAMP_FILE:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from scan_files(entry.path, f"{prefix}{entry.name}/")
        elif entry.is_file(follow_symlinks=False):
            yield prefix + entry.name, entry


def _hash_listing(entries: _Entries) -> str:
    listing = [(name, entry.stat().st_size, entry.stat().st_mtime_ns) for name, entry in entries]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()


def _hash_content(entries: _Entries) -> str:
    hashes = [(name, hash_file(entry)) for name, entry in entries]
    return hashlib.sha256(ascii(hashes).encode()).hexdigest()
