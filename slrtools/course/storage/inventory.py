"""``inventory.json``: the private files that an active course must have.

It names no student, so git tracks it. A clone can therefore tell that it lacks them, where it would
otherwise look like a new term.
"""

from collections.abc import Mapping
from typing import Literal

import msgspec

from slrtools.course.directory import EXTENSIONS_FILE, ROSTER_FILE, Course
from slrtools.course.serialization import encode_record, read_record
from slrtools.course.storage.transaction import write_file
from slrtools.errors import UserError

INVENTORY_FILE = "inventory.json"
# How to create each policy file again.
_POLICY_FILES = {
    "course.toml": "write it again, with its deadlines and late rule",
    ROSTER_FILE: "run `slr roster FILE`, and check that extensions.csv is not lost too",
    EXTENSIONS_FILE: "enter every extension, excusal and waiver again with `slr extend`",
}


class Inventory(msgspec.Struct, kw_only=True):
    """Each mapping is by homework."""

    format: Literal[1] = 1
    editions: dict[str, str] = {}
    supporting_files: dict[str, str] = {}
    """For an assert-based homework, a digest of the source's other files at release."""
    attempt_counts: dict[str, int] = {}
    """How many attempts have been collected from downloads."""
    policy_files: list[str] = []


def read_inventory(course: Course) -> Inventory:
    return read_record(course.root / INVENTORY_FILE, Inventory) or Inventory()


def update_inventory(course: Course, **entries: Mapping[str, object]) -> None:
    """Merge ``entries`` into the fields that they name, and list each policy file that exists.

    The caller must hold the course lock.
    """
    old = read_inventory(course)
    existing = {name for name in _POLICY_FILES if (course.root / name).exists()}
    new = msgspec.structs.replace(
        old,
        policy_files=sorted(existing.union(old.policy_files)),
        **{field: getattr(old, field) | values for field, values in entries.items()},
    )
    if new != old:
        write_file(course.root / INVENTORY_FILE, encode_record(new))


def require_policy_files(course: Course) -> None:
    """Raise ``UserError`` if the course had a policy file, and it is gone."""
    recorded = read_inventory(course).policy_files
    for name, remedy in _POLICY_FILES.items():
        if name in recorded and not (course.root / name).exists():
            raise UserError(
                f"{course.root / name} is missing, and grades depend on it. If you moved the "
                "course, continue from its backup (slr restore). Otherwise restore the file, or "
                f"{remedy}. For a new term, delete {INVENTORY_FILE}."
            )
