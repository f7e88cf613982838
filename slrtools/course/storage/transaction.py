"""The one atomic-write mechanism: stage files in a scratch directory, then rename them."""

import os
import shutil
from contextlib import ExitStack
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

_SCRATCH_PREFIX = ".slr-"


class FileTransaction:
    """Changes all its targets, which must be on the file system of ``directory``, or none."""

    def __init__(self, directory: Path) -> None:
        self._directory, self._counter = directory, count()
        self._cleanup, self._rollback = ExitStack(), ExitStack()
        self._staged: dict[Path, Path | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        with self._cleanup, self._rollback:
            if error_type is None:
                self.flush()
                self._rollback.pop_all()

    @cached_property
    def _scratch_directory(self) -> Path:
        self._directory.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(dir=self._directory, prefix=_SCRATCH_PREFIX)
        return Path(self._cleanup.enter_context(scratch))

    def create_temp_path(self) -> Path:
        """Return an unused path, which is deleted when the transaction ends."""
        return self._scratch_directory / str(next(self._counter))

    def stage_replacement(self, target: Path, temp_path: Path | None) -> None:
        """Replace ``target`` with the file or directory at ``temp_path``; None deletes it."""
        self._staged[target] = temp_path

    def stage_write(self, target: Path, content: bytes) -> None:
        if not target.exists() or target.read_bytes() != content:
            temp_path = self._staged[target] = self.create_temp_path()
            temp_path.write_bytes(content)

    def flush(self) -> None:
        """Apply the changes staged so far. They are rolled back if the transaction then fails."""
        staged, self._staged, rollback = self._staged, {}, self._rollback
        for target, temp_path in staged.items():
            for directory in reversed([] if target.parent.exists() else target.parents):
                if not directory.exists():
                    directory.mkdir()
                    rollback.callback(directory.rmdir)
            if temp_path and target.is_file():
                # One rename, so that not even a kill leaves the file missing.
                backup = shutil.copy2(target, self.create_temp_path())
                temp_path.replace(target)
                rollback.callback(os.replace, backup, target)
                continue
            if target.exists():
                rollback.callback(target.rename(self.create_temp_path()).rename, target)
            if temp_path:
                rollback.callback(temp_path.rename(target).rename, temp_path)


def write_file(path: Path, content: bytes) -> None:
    """Write ``path`` in a transaction of its own."""
    with FileTransaction(path.parent) as transaction:
        transaction.stage_write(path, content)


def remove_scratch_directories(directory: Path) -> None:
    """Delete the scratch directories that a killed command left in ``directory``."""
    for prefix in (_SCRATCH_PREFIX, ".release-"):
        for path in directory.glob(f"{prefix}????????"):
            shutil.rmtree(path, ignore_errors=True)
