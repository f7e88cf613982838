"""Remove the metadata, attachments and link targets that could disclose private content."""

import re
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode

# Other metadata can hold outputs (widgets), names (Colab) or an extension's copy of a solution.
PUBLIC_NOTEBOOK_METADATA = {"kernelspec", "language_info"}
PUBLIC_CELL_METADATA = {
    "nbgrader", "editable", "deletable", "jupyter", "cellView", "tags", "slideshow",
    "format", "raw_mimetype",
}  # fmt: skip


class RemovePrivateContent(Preprocessor):
    """Drop unlisted metadata, and the attachments and link targets that no visible text uses."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        _keep_keys(nb.metadata, PUBLIC_NOTEBOOK_METADATA)
        for cell in nb.cells:
            _keep_keys(cell.metadata, PUBLIC_CELL_METADATA)
            if cell.cell_type == "markdown":
                cell.source = _remove_unused_references(cell.source)
            attachments = cell.get("attachments", {})
            used = {name for name in attachments if is_mentioned(f"attachment:{name}", cell.source)}
            _keep_keys(attachments, used)
            if not attachments:
                cell.pop("attachments", None)
        return nb, resources


def is_mentioned(name: str, text: str) -> bool:
    """Return whether ``text`` contains ``name`` as a whole token, literal or percent-encoded."""
    pattern = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)")
    return bool(pattern.search(text) or pattern.search(unquote(text)))


def _remove_unused_references(markdown: str) -> str:
    """Delete each ``[label]: target`` definition that nothing uses; a target can be an image."""
    environment: dict[str, Any] = {}
    MarkdownIt().parse(markdown, environment)
    lines, normalized = markdown.split("\n"), " ".join(markdown.upper().split())
    for label, reference in reversed(environment.get("references", {}).items()):
        if normalized.count(f"[{label}]") == 1:
            del lines[slice(*reference["map"])]
    return "\n".join(lines)


def _keep_keys(mapping: dict[str, Any], keys: set[str]) -> None:
    for key in mapping.keys() - keys:
        del mapping[key]
