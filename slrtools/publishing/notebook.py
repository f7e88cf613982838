"""Conversion of an executed chapter to a notebook, with outputs and without MyST syntax."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from slrtools.publishing.quiz import parse_quiz
from slrtools.publishing.references import ReferenceResolver
from slrtools.publishing.source import (
    CellOutput,
    CodeCell,
    DirectiveBlock,
    ProseBlock,
    SourceBlock,
    get_mime_bundle,
)

KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
# Inside <summary>, Jupyter renders maths but not Markdown.
_SUMMARY_RENDERER = MarkdownIt().use(dollarmath_plugin, renderer=lambda latex, _: f"${latex}$")

# A cell in nbformat's JSON schema.
_CellJson = dict[str, Any]


class NotebookWriter:
    """Converts one chapter. Figures and exercises take the site's numbers, in document order."""

    def __init__(self, resolver: ReferenceResolver) -> None:
        self._resolver = resolver
        self._figure_numbers = iter(resolver.list_numbers("figure"))
        self._exercise_numbers = iter(resolver.list_numbers("exercise"))

    def build_notebook(self, title: str, blocks: list[SourceBlock]) -> dict[str, Any]:
        cells = [
            cell | {"id": f"cell-{number}"}
            for number, cell in enumerate(self._convert_blocks(blocks), start=1)
        ]
        metadata = {"title": title, "kernelspec": KERNELSPEC, "language_info": {"name": "python"}}
        return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}

    def _convert_blocks(self, blocks: list[SourceBlock]) -> Iterator[_CellJson]:
        for block in blocks:
            match block:
                case ProseBlock():
                    # One cell for each section, so that JupyterLab can collapse it by heading.
                    markdown = self._convert_text(block.text)
                    sections = re.split(r"^(?=#+ )", markdown, flags=re.MULTILINE)
                    yield from (_build_markdown_cell(text) for text in sections if text.strip())
                case CodeCell():
                    yield _build_code_cell(block)
                    if block.is_figure:
                        yield _build_markdown_cell(self._format_caption(block))
                case DirectiveBlock(name="quiz"):
                    yield from self._convert_quiz(block)
                case DirectiveBlock(name="exercise"):
                    number = next(self._exercise_numbers, "")
                    yield _build_markdown_cell(f"### {number}: {self._convert_text(block.title)}")
                    yield from self._convert_blocks(block.children)
                case DirectiveBlock() if block.is_collapsed:
                    title, body = self._format_title(block), self._format_as_markdown(block)
                    yield _build_markdown_cell(_format_details(title, body))
                case DirectiveBlock():
                    yield from self._convert_to_blockquotes(block)

    def _convert_text(self, myst: str) -> str:
        return self._resolver.to_markdown(myst).strip()

    def _format_title(self, directive: DirectiveBlock) -> str:
        return f"**{self._convert_text(directive.title) or directive.name.capitalize()}**"

    def _format_caption(self, cell: CodeCell) -> str:
        return f"**{next(self._figure_numbers, '')}** {self._convert_text(cell.options['caption'])}"

    def _convert_to_blockquotes(self, directive: DirectiveBlock) -> Iterator[_CellJson]:
        # An HTML tag, because a "> " prefix on each line would become part of display maths.
        title = self._format_title(directive)
        for cell in self._convert_blocks(directive.children):
            if cell["cell_type"] == "markdown":
                source = f"<blockquote>\n\n{title}\n\n{cell['source']}\n\n</blockquote>"
                cell = _build_markdown_cell(source)
                title = ""
            yield cell

    def _convert_quiz(self, directive: DirectiveBlock) -> Iterator[_CellJson]:
        for number, question in enumerate(parse_quiz(self._convert_text(directive.body)), start=1):
            options = [
                _format_details(option.text, f"> {option.feedback}") for option in question.options
            ]
            yield _build_markdown_cell("\n\n".join([f"**{number}.** {question.text}", *options]))

    def _format_as_markdown(self, directive: DirectiveBlock) -> str:
        """Format code as Markdown too, so that Run All never overwrites a reader's answer."""
        paragraphs = []
        for block in directive.children:
            if isinstance(block, ProseBlock):
                paragraphs.append(self._convert_text(block.text))
            elif isinstance(block, CodeCell):
                if "remove-input" not in block.tags:
                    paragraphs.append(f"```python\n{block.code}\n```")
                alt_text = block.options.get("alt", "")
                paragraphs += [_format_output(output, alt_text) for output in block.outputs]
                if block.is_figure:
                    paragraphs.append(self._format_caption(block))
        return "\n\n".join(paragraphs)


def _build_markdown_cell(source: str) -> _CellJson:
    return {"cell_type": "markdown", "metadata": {}, "source": source.strip()}


def _build_code_cell(cell: CodeCell) -> _CellJson:
    is_source_hidden = cell.is_collapsed or "remove-input" in cell.tags
    return {
        "cell_type": "code",
        "metadata": {"jupyter": {"source_hidden": True}} if is_source_hidden else {},
        "source": cell.code,
        "execution_count": None,
        "outputs": cell.outputs,
    }


def _format_details(summary: str, body: str) -> str:
    summary_html = _SUMMARY_RENDERER.renderInline(summary)
    return f"<details><summary>{summary_html}</summary>\n\n{body}\n\n</details>"


def _format_output(output: CellOutput, alt_text: str) -> str:
    bundle = get_mime_bundle(output)
    if markdown := bundle.get("text/markdown"):
        return markdown
    if html := bundle.get("text/html"):
        return " ".join(html.split())  # A blank line would end the HTML block.
    if png := bundle.get("image/png"):
        width = output["metadata"]["image/png"]["width"]
        return f'<img alt="{escape(alt_text)}" width="{width}" src="data:image/png;base64,{png}">'
    if latex := bundle.get("text/latex"):
        return f"$${latex.strip('$')}$$"
    return f"```\n{bundle['text/plain'].rstrip()}\n```"
