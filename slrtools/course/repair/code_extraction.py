"""Separate the work that a student typed into a non-answer cell from edits to that cell."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from slrtools.course.notebook.model import Cells, NotebookCell
from slrtools.course.notebook.names import analyze_names, split_statements
from slrtools.course.repair.matching import compute_similarity

_MIN_EDIT_SIMILARITY = 0.6


class ExtractedCode(NamedTuple):
    before: Cells
    after: Cells
    is_edited: bool
    """Whether released text was replaced, and not only deleted or extended."""


def extract_student_code(cell: NotebookCell, original: NotebookCell) -> ExtractedCode:
    """Return the work in ``cell``, as at most one added cell on each side of ``original``."""
    old, new = (_split_source(each.source, original.is_code) for each in (original, cell))
    old_keys, new_keys = ([_normalize(text, original.is_code) for text in s] for s in (old, new))
    before, after, is_edited = list[str](), list[str](), False
    opcodes = SequenceMatcher(None, old_keys, new_keys).get_opcodes()
    for tag, old_start, old_end, new_start, new_end in opcodes:
        # Work above any part of a test runs before the test. Work in set-up code runs after it.
        is_before = old_start < len(old) if original.is_test else old_end == 0
        is_edited |= original.is_test and tag == "replace"
        for text, key in zip(new[new_start:new_end], new_keys[new_start:new_end], strict=True):
            if tag == "equal" or (key and key in old_keys):
                continue
            if _is_edit(text, old[old_start:old_end], original.is_code):
                is_edited = True
            elif not (original.is_code and text.startswith("assert ")):
                is_required = analyze_names(text).defined & original.names.used
                (before if is_before or is_required else after).append(text)

    def to_cells(texts: list[str]) -> Cells:
        source = "\n".join(texts).strip("\n")
        new = NotebookCell(original.cell_type, source, attachments=cell.attachments, is_added=True)
        return [new] if source else []

    return ExtractedCode(to_cells(before), to_cells(after), is_edited)


def is_unedited(cell: NotebookCell, original: NotebookCell) -> bool:
    """Return whether ``cell`` equals ``original`` or, by its checksum, an earlier release of it."""
    if cell.lines == original.lines:
        return True
    if not cell.grade_id:
        return False
    from nbformat import from_dict
    from nbgrader.utils import compute_checksum

    node = from_dict({key: getattr(cell, key) for key in ("source", "cell_type", "metadata")})
    try:
        return bool(compute_checksum(node) == node.metadata.nbgrader.checksum)
    except (AttributeError, KeyError, TypeError, ValueError):
        return False


def _split_source(source: str, is_code: bool) -> list[str]:
    """Split ``source`` into statements if it is valid code, and otherwise into lines."""
    statements = split_statements(source) if is_code else None
    return source.split("\n") if statements is None else statements


def _normalize(text: str, is_code: bool) -> str:
    """Return a comparison key that reformatting does not change."""
    return re.sub(r"#.*|\s", "", text).replace("'", '"') if is_code else text.strip()


def _is_edit(text: str, replaced: list[str], is_code: bool) -> bool:
    if is_code and (defined := analyze_names(text).defined):
        return defined <= analyze_names("\n".join(replaced)).defined
    # A much longer line is an answer that was appended to a line of the prompt.
    candidates = (old for old in replaced if len(text) < len(old) + 20)
    return any(compute_similarity(text, old) >= _MIN_EDIT_SIMILARITY for old in candidates)
