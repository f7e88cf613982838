"""Which draw of a homework's data each stored file refers to.

An edition is a digest of the variants. Release writes it to the notebook, ``frozen/``, the
gradebook and the inventory, and each submitted notebook repeats it.
"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.hashing import scan_files
from slrtools.course.notebook.model import list_notebooks
from slrtools.course.serialization import read_record
from slrtools.course.storage.attempts import is_notebook
from slrtools.course.storage.state import HomeworkState

# With fewer, it is likelier that the students used last term's notebook than that ours is wrong.
MIN_CLASS_EVIDENCE_COUNT = 3
# The backslash is JSON's, so that a notebook file can be searched without parsing it.
_EDITION = re.compile(r"""edition\s*=\s*\\?["'](\w{1,40})\\?["']""")


class _FrozenEdition(msgspec.Struct):
    edition: str


class Editions(NamedTuple):
    """The edition that each file records, the most direct record first; empty if it has none."""

    release: str
    frozen: str
    gradebook: str
    inventory: str

    @property
    def distributed(self) -> str:
        return next(filter(None, self), "")


def find_editions(text: str) -> list[str]:
    """Return the editions named in notebook source or JSON, in order and without repeats."""
    return list(dict.fromkeys(_EDITION.findall(text)))


def read_editions(state: HomeworkState) -> Editions:
    """Search the released files as text, so that a corrupt one can still be released again."""
    frozen = read_record(state.variants_path, _FrozenEdition)
    return Editions(
        release=_find_released_edition(map(_read_text, list_notebooks(state.release_path))),
        frozen=frozen.edition if frozen else "",
        gradebook=_find_released_edition(state.cell_sources.values()),
        inventory=state.inventory.editions.get(state.homework, ""),
    )


def select_edition(state: HomeworkState, editions: Editions) -> str:
    """Return the edition that students were given, or "" if there is no sign of a release."""
    recorded, submitted = set(editions) - {""}, _count_submitted_editions(state)
    for edition, count in submitted.most_common(1):
        is_credible = count >= MIN_CLASS_EVIDENCE_COUNT or edition in recorded or not recorded
        if is_credible and count > submitted[editions.distributed]:
            return edition
    return editions.distributed


def diagnose_lost_variants(state: HomeworkState, edition: str) -> Diagnostic:
    """Describe a ``frozen/`` file that is missing or does not hold ``edition``."""
    condition = "holds other data" if state.variants_path.exists() else "is missing"
    return Code.VARIANTS_LOST.create(
        homework=state.homework, edition=edition, path=str(state.variants_path), condition=condition
    )


def _count_submitted_editions(state: HomeworkState) -> Counter[str]:
    counts: Counter[str] = Counter()
    max_size = state.course.settings.limits.file_mb * 2**20
    declaration = f'Homework(\\"{state.homework}\\"'
    for student in state.course.list_submitters(state.homework):
        files = scan_files(state.get_submitted_path(student))
        paths = (Path(entry) for name, entry in files if is_notebook(name))
        texts = (_read_text(path) for path in paths if path.stat().st_size <= max_size)
        counts.update({e for text in texts if declaration in text for e in find_editions(text)})
    return counts


def _find_released_edition(texts: Iterable[str]) -> str:
    editions = (e for text in texts if "slrtools.homework" in text for e in find_editions(text))
    return next(editions, "")


def _read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
