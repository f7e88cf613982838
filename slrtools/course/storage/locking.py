"""The one lock that every command holds while it writes to a course."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from slrtools.course.directory import Course
from slrtools.course.storage.inventory import update_inventory
from slrtools.course.storage.transaction import FileTransaction, remove_scratch_directories


@contextmanager
def lock_course(course: Course) -> Iterator[None]:
    """Wait for any other writer to finish. The lock is re-entrant, and a kill releases it."""
    # filelock imports asyncio, which read-only commands should not wait for.
    from filelock import FileLock, Timeout

    lock = FileLock(course.root / ".slr.lock", is_singleton=True)
    try:
        acquired = lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another command that is changing {course.root} …", file=sys.stderr)
        acquired = lock.acquire()
    with acquired:
        if lock.lock_counter == 1:
            remove_scratch_directories(course.root)
        yield


@contextmanager
def open_transaction(course: Course, directory: Path | None = None) -> Iterator[FileTransaction]:
    """Hold the lock during a transaction on the files of ``directory``, by default the course."""
    with lock_course(course):
        if directory and directory.resolve() != course.root:
            remove_scratch_directories(directory)
        with FileTransaction(directory or course.root) as transaction:
            yield transaction
        update_inventory(course)
