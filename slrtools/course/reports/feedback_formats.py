"""Convert a feedback page to each file format that a student may receive.

Every format is derived from the page's HTML, so only the template defines the content.
"""

import io
import json
from collections.abc import Callable
from zipfile import ZIP_DEFLATED, ZipFile

from slrtools.course.notebook.model import FEEDBACK_MARKER
from slrtools.course.reports.markdown_writer import MarkdownWriter, TextWriter, parse_main_element

_NOTEBOOK_NOTE = "*This notebook is your feedback, not your homework. It has nothing to run.*"
_RENAME_NOTE = "If you see this as raw text, rename the file so that it ends in .ipynb."


def render_notebook(page_html: str, note: str = _NOTEBOOK_NOTE) -> bytes:
    """Return a notebook with one Markdown cell for each section of the page."""
    writer = MarkdownWriter()
    sections = [writer.format_blocks([element]) for element in parse_main_element(page_html)]
    title, *others = filter(None, sections)
    cells = [
        {
            "cell_type": "markdown",
            "id": f"feedback-{index}",
            "metadata": {},
            "source": "\n\n".join([*blocks, FEEDBACK_MARKER]).splitlines(keepends=True),
        }
        for index, blocks in enumerate([[*title, note], *others])
    ]
    # Without a kernel, JupyterLab opens with a dialog that asks for one.
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode(errors="replace")


def render_json(page_html: str) -> bytes:
    return render_notebook(page_html, f"{_NOTEBOOK_NOTE} {_RENAME_NOTE}")


def render_text(page_html: str) -> bytes:
    blocks = TextWriter().format_blocks(parse_main_element(page_html))
    return "\n\n".join(blocks).encode("utf-8-sig", errors="replace")


def render_html(page_html: str) -> bytes:
    return page_html.encode(errors="replace")


def render_zip(page_html: str) -> bytes:
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("feedback.html", render_html(page_html))
    return content.getvalue()


RENDERERS: dict[str, Callable[[str], bytes]] = {
    ".ipynb": render_notebook,
    ".html": render_html,
    ".htm": render_html,
    ".zip": render_zip,
    ".txt": render_text,
    ".md": render_text,
    "": render_text,
    ".json": render_json,
}
"""By the lower-case suffix of the name that the student will see."""
