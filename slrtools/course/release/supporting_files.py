"""Find the private files in the source directory of an assert-based homework."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from slrtools.course.notebook import regions
from slrtools.course.notebook.model import read_notebooks
from slrtools.course.release.privacy import is_mentioned

_MAX_SCANNED_LENGTH = 2**20
# A file name that code builds or globs, such as f"key{i}.csv", "key%d.csv" or "key*.csv".
_NAME_TEMPLATE = re.compile(r"(?<=[\"'/])[\w.-]*(?:(?:\{[^{}\n]*\}|%\w+|\*)[\w.-]*)+\.\w+(?=[\"'])")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\d*\w")


def find_private_files(source_directory: Path, release_directory: Path) -> list[str]:
    """Return the files in ``release_directory`` that hold a private region or that only one uses.

    A file that a solution's code reads is an input to the question, so it is not private.
    """
    files = {p for p in release_directory.rglob("*") if p.is_file() and p.suffix != ".ipynb"}
    texts = {path: _read_text(path) for path in files}
    with_regions = {path for path in files if regions.has_private_region(texts[path])}
    modules = {path: texts[path] for path in files if path.suffix == ".py"}

    source_cells = [c for nb in read_notebooks(source_directory).values() for c in nb.cells]
    used = _find_used_files((cell.source for cell in source_cells), files, modules)
    public_texts = [
        *(c.source for nb in read_notebooks(release_directory).values() for c in nb.cells),
        *(regions.remove_region(c.code, regions.HIDDEN) for c in source_cells if c.is_answer),
        *(text for path, text in modules.items() if path not in used | with_regions),
    ]
    private = with_regions | (used - _find_used_files(public_texts, files, modules))
    return sorted(path.relative_to(release_directory).as_posix() for path in private)


def _find_used_files(texts: Iterable[str], files: set[Path], modules: dict[Path, str]) -> set[Path]:
    """Return the ``files`` that ``texts`` refer to, directly or through one of ``modules``."""
    used: set[Path] = set()
    text = "\n".join(texts)
    while found := _find_references(text, files - used):
        used |= found
        text = "\n".join(modules.get(path, "") for path in found)
    return used


def _find_references(text: str, files: set[Path]) -> set[Path]:
    patterns = [_PLACEHOLDER.sub("*", template) for template in _NAME_TEMPLATE.findall(text)]
    imported = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s*(?:from|import) .*", text))))
    return {
        path
        for path in files
        if is_mentioned(path.name, text)
        or (path.suffix == ".py" and imported & {path.stem, path.parent.name})
        or any(fnmatchcase(path.name, pattern) for pattern in patterns)
    }


def _read_text(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(_MAX_SCANNED_LENGTH)
