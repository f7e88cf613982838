"""Sanitize a student's notebook for display in formgrader or any other viewer."""

import re
from base64 import b64encode
from collections.abc import Mapping, MutableMapping
from html import escape
from typing import Any

from markupsafe import Markup

from slrtools.course.notebook.markup import build_data_uri, render_markdown, sanitize_html

_INERT_MIME_TYPES = ("text/plain", "application/vnd.slrtools+json")
_CELL_METADATA_KEYS = ("nbgrader", "slrtools", "jupyter", "editable", "deletable")
_GRADE_ID = re.compile(r"[\w-]+")
# Without one of these, no renderer can find a tag, link, image or diagram in Markdown.
_ACTIVE_MARKUP = re.compile(r"<[A-Za-z/!?]|\][(:]|```|~~~|\\(?:href|style|bbox|require|mmlToken)")


def sanitize_notebook(notebook: MutableMapping[str, Any]) -> None:
    """Remove from ``notebook``, in place, anything that could run a script or make a request."""
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        cell["metadata"] = _sanitize_metadata(cell["metadata"])
        attachments = cell.pop("attachments", None)
        if cell["cell_type"] == "code":
            for output in cell["outputs"]:
                if "data" in output:
                    output["data"], output["metadata"] = _sanitize_bundle(output["data"]), {}
        elif _ACTIVE_MARKUP.search(cell["source"]):
            if cell["cell_type"] == "markdown":
                cell["source"] = _wrap_html_block(render_markdown(cell["source"], attachments))
            else:
                cell["source"] = escape(cell["source"], quote=False)


def render_bundle(bundle: Mapping[str, Any]) -> Markup:
    """Render the richest type in ``bundle`` as sanitized HTML; "" if it has only plain text."""
    if "text/html" in bundle:
        return sanitize_html("".join(bundle["text/html"]))
    if not (uri := build_data_uri(bundle)) and "image/svg+xml" in bundle:
        # Inside <img>, a browser neither runs an SVG's scripts nor follows its references.
        svg = "".join(bundle["image/svg+xml"]).encode(errors="replace")
        uri = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    if uri:
        return Markup(f'<img src="{uri}" alt="A figure drawn by this cell">')
    for mime_type in ("text/markdown", "text/latex"):
        if mime_type in bundle:
            return render_markdown("".join(bundle[mime_type]))
    return Markup()


def _sanitize_bundle(bundle: Mapping[str, Any]) -> dict[str, Any]:
    safe = {mime_type: bundle[mime_type] for mime_type in _INERT_MIME_TYPES if mime_type in bundle}
    if "image/png" in bundle and "text/html" not in bundle and build_data_uri(bundle):
        safe["image/png"] = bundle["image/png"]
    elif html := render_bundle(bundle):
        safe["text/html"] = str(html)
    return safe or {"text/plain": "(An interactive output, which is not shown here.)"}


def _sanitize_metadata(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Keep only the keys that grading needs. Formgrader does not escape a grade id."""
    safe = {name: metadata[name] for name in _CELL_METADATA_KEYS if name in metadata}
    if not _GRADE_ID.fullmatch(str(safe.get("nbgrader", {}).get("grade_id", "none"))):
        del safe["nbgrader"]
    return safe


def _wrap_html_block(html: str) -> str:
    """Wrap ``html`` in a one-line <div>, which every Markdown renderer leaves unchanged."""
    entities = {"\n": "&#10;", "$": "&#36;", "\\": "&#92;"}
    return f"<div>{str(html).strip().translate(str.maketrans(entities))}</div>"
