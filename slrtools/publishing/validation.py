"""Validation of an executed chapter. Each error becomes a Sphinx warning."""

import re
from collections.abc import Iterator
from itertools import pairwise

from slrtools.publishing.references import NOTEBOOK_ROLES, ROLE_PATTERN
from slrtools.publishing.source import (
    CodeCell,
    DirectiveBlock,
    ProseBlock,
    SourceBlock,
    find_code_cells,
    get_mime_bundle,
    walk_blocks,
)

_CELL_OPTIONS = {"label", "caption", "alt", "tags"}
_CELL_TAGS = {"hide-input", "show-input", "remove-input"}
# The directives that NotebookWriter can convert.
_NOTEBOOK_DIRECTIVES = {"exercise", "solution", "proof", "result", "quiz", "note", "warning"}
_FAILED_CHECK_PATTERN = re.compile(r'class="slr-notice slr-(?!right)')


def find_source_errors(blocks: list[SourceBlock]) -> Iterator[tuple[int, str]]:
    """Yield the line number and the message of each error in `blocks`."""
    code_cells = find_code_cells(blocks)
    for cell in code_cells:
        yield from ((cell.line_number, message) for message in _find_cell_errors(cell))
    for block, next_block in pairwise([*blocks, None]):
        if block and _is_directive(block, "exercise") and not _is_directive(next_block, "solution"):
            yield block.line_number, "An exercise needs a solution straight after it."
    for block in walk_blocks(blocks):
        if isinstance(block, DirectiveBlock):
            if block.name == "solution":
                yield from _find_failed_checks(block)
            if code_cells and block.name not in _NOTEBOOK_DIRECTIVES:
                yield block.line_number, f"A notebook cannot show {{{block.name}}}."
        elif isinstance(block, ProseBlock):
            if code_cells:
                roles = {match[1] for match in ROLE_PATTERN.finditer(block.text)}
                for role in roles - NOTEBOOK_ROLES:
                    yield block.line_number, f"A notebook cannot show {{{role}}}."
            if "```{code-cell}" in block.text:
                yield block.line_number, "A code cell cannot be indented in a list or a quotation."


def _find_cell_errors(cell: CodeCell) -> Iterator[str]:
    for name in sorted((cell.options.keys() - _CELL_OPTIONS) | (set(cell.tags) - _CELL_TAGS)):
        yield f"A code cell has no option or tag “{name}”."
    has_image = any("image/png" in get_mime_bundle(output) for output in cell.outputs)
    is_described = cell.options.get("caption") and cell.options.get("alt")
    if (has_image or cell.is_figure) and not is_described:
        yield "A figure needs both :caption: and :alt:."
    if cell.is_figure and not cell.outputs:
        yield "This cell has a caption, but draws nothing."


def _find_failed_checks(solution: DirectiveBlock) -> Iterator[tuple[int, str]]:
    for cell in find_code_cells(solution.children):
        for bundle in map(get_mime_bundle, cell.outputs):
            if _FAILED_CHECK_PATTERN.search(bundle.get("text/html", "")):
                feedback = bundle["text/plain"]
                yield cell.line_number, f"The model answer was not marked right: {feedback}"


def _is_directive(block: SourceBlock | None, name: str) -> bool:
    return isinstance(block, DirectiveBlock) and block.name == name
