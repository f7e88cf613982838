"""Population, measurement and removal of a notebook's scratch directory."""

import math
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

# Every file and directory counts as at least this size, which bounds their number.
MIN_ENTRY_BYTES = 2**16


def copy_files(files: Mapping[str, Path], directory: Path) -> None:
    for name, source in files.items():
        target = (directory / name).resolve()
        if not target.is_relative_to(directory):
            raise ValueError(f"{name!r} resolves to a path outside the scratch directory")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def measure_size(directory: Path, max_bytes: float = math.inf) -> float:
    """Count the bytes in `directory` until they exceed `max_bytes`; infinity if it cannot."""
    total, pending = 0, [str(directory)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    total += max(_get_entry_size(entry), MIN_ENTRY_BYTES)
                    if total > max_bytes:
                        return total
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # student code is modifying the directory concurrently
        except OSError:
            return math.inf
    return total


def _get_entry_size(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except FileNotFoundError:
        return 0


def remove_directory(directory: Path) -> None:
    try:
        shutil.rmtree(directory)
    except (OSError, RecursionError):
        # A subdirectory is unreadable, or nested deeper than the recursion limit.
        if os.name == "posix" and directory.exists():
            for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
                subprocess.run([*command, directory], capture_output=True, check=False)
