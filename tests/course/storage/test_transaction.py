"""Atomic writes."""

import errno
import os
from pathlib import Path

import pytest

from slrtools.course.storage.transaction import (
    FileTransaction,
    remove_scratch_directories,
    write_file,
)


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "tree").mkdir()
    for name in ("replaced", "deleted", "tree/old"):
        (tmp_path / name).write_bytes(b"old")
    return tmp_path


def read_tree(directory):
    """Return the content of each file, and None for each directory, by relative name."""
    return {
        path.relative_to(directory).as_posix(): path.read_bytes() if path.is_file() else None
        for path in directory.rglob("*")
    }


def stage_every_kind_of_change(transaction, directory):
    transaction.stage_write(directory / "replaced", b"new")
    transaction.stage_write(directory / "a" / "b" / "created", b"new")
    transaction.stage_replacement(directory / "deleted", None)
    (tree := transaction.create_temp_path()).mkdir()
    (tree / "new").write_bytes(b"new")
    transaction.stage_replacement(directory / "tree", tree)


def test_transaction_applies_its_changes_on_exit_and_leaves_no_scratch_directory(directory):
    before = read_tree(directory)
    with FileTransaction(directory) as transaction:
        stage_every_kind_of_change(transaction, directory)
        assert read_tree(directory).items() >= before.items()
    expected = dict.fromkeys(["replaced", "a/b/created", "tree/new"], b"new")
    assert read_tree(directory) == expected | dict.fromkeys(["a", "a/b", "tree"])


@pytest.mark.parametrize("is_flushed", [False, True])
def test_interrupted_transaction_changes_nothing(directory, is_flushed):
    def interrupt_transaction():
        with FileTransaction(directory) as transaction:
            stage_every_kind_of_change(transaction, directory)
            if is_flushed:
                transaction.flush()
                assert (directory / "replaced").read_bytes() == b"new"
            raise KeyboardInterrupt

    before = read_tree(directory)
    with pytest.raises(KeyboardInterrupt):
        interrupt_transaction()
    assert read_tree(directory) == before


@pytest.mark.parametrize("failing_index", range(5))
def test_transaction_is_rolled_back_if_any_rename_fails(directory, monkeypatch, failing_index):
    calls = []

    def wrap_rename(rename):
        def wrapper(source, target):
            calls.append(target)
            if len(calls) == failing_index + 1:
                raise OSError(errno.EIO, "Input/output error")
            rename(source, target)

        return wrapper

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, wrap_rename(getattr(os, name)))
    before = read_tree(directory)
    with pytest.raises(OSError, match="Input/output"), FileTransaction(directory) as transaction:
        stage_every_kind_of_change(transaction, directory)
    assert read_tree(directory) == before


def test_write_file_creates_the_parent_directories(tmp_path):
    write_file(tmp_path / "a" / "b" / "file", b"new")
    assert read_tree(tmp_path) == {"a": None, "a/b": None, "a/b/file": b"new"}


def test_write_file_does_not_touch_a_file_that_has_the_content(directory):
    os.utime(directory / "replaced", (1000, 1000))
    write_file(directory / "replaced", b"old")
    assert (directory / "replaced").stat().st_mtime == 1000


def test_write_file_keeps_the_old_content_if_the_disk_is_full(directory, monkeypatch):
    def write_partially(path, content):
        path.write_text(content[:1].decode(), encoding="utf-8")
        raise OSError(errno.ENOSPC, "No space left on device")

    before = read_tree(directory)
    monkeypatch.setattr(Path, "write_bytes", write_partially)
    with pytest.raises(OSError, match="No space"):
        write_file(directory / "replaced", b"new")
    assert read_tree(directory) == before


def test_remove_scratch_directories_removes_only_those_of_transactions(tmp_path):
    for name in (".slr-a1b2c3d4", ".slr-notes"):
        (tmp_path / name / "0").mkdir(parents=True)
    remove_scratch_directories(tmp_path)
    assert set(read_tree(tmp_path)) == {".slr-notes", ".slr-notes/0"}
