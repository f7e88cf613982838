"""Parsing of a page's MyST Markdown into a tree of prose, code cells and directives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

EVAL_ROLE_PATTERN = re.compile(r"\{eval\}`([^`]+)`")
_DIRECTIVE_PATTERN = re.compile(r"\{([\w-]+)\}\s*(.*)")
_OPTION_PATTERN = re.compile(r":([\w-]+):\s*(.*)")
_BLOCK_PARSER = MarkdownIt().use(colon_fence_plugin).disable("inline")

# An output in nbformat's JSON schema.
CellOutput = dict[str, Any]


@dataclass
class ProseBlock:
    text: str
    line_number: int


@dataclass
class CodeCell:
    code: str
    options: dict[str, str]
    line_number: int
    outputs: list[CellOutput] = field(default_factory=list)

    @property
    def tags(self) -> list[str]:
        return re.findall(r"[\w-]+", self.options.get("tags", ""))

    @property
    def is_figure(self) -> bool:
        return "caption" in self.options

    @property
    def is_collapsed(self) -> bool:
        return "hide-input" in self.tags or (self.is_figure and "show-input" not in self.tags)


@dataclass
class DirectiveBlock:
    """Any directive other than ``code-cell``, such as ``exercise``, ``proof`` or ``note``."""

    name: str
    title: str
    options: dict[str, str]
    body: str
    children: list["SourceBlock"]
    line_number: int

    @property
    def is_collapsed(self) -> bool:
        return self.name in ("proof", "solution")


SourceBlock = ProseBlock | CodeCell | DirectiveBlock


def parse_blocks(text: str, first_line_number: int = 1) -> list[SourceBlock]:
    """Split `text` into its unindented directives and the prose between them."""
    lines = text.split("\n")
    blocks: list[SourceBlock] = []
    prose_start = 0

    def append_prose(end: int) -> None:
        prose = "\n".join(lines[prose_start:end])
        if prose.strip():
            blocks.append(ProseBlock(prose, first_line_number + prose_start))

    for token in _BLOCK_PARSER.parse(text) if "```" in text or ":::" in text else ():
        match = _DIRECTIVE_PATTERN.fullmatch(token.info.strip())
        if token.level > 0 or token.map is None or match is None:
            continue
        start, end = token.map
        append_prose(start)
        name, title = match.groups()
        blocks.append(_parse_directive(name, title, token.content, first_line_number + start))
        prose_start = end
    append_prose(len(lines))
    return blocks


def _parse_directive(
    name: str, title: str, content: str, line_number: int
) -> CodeCell | DirectiveBlock:
    lines = content.split("\n")
    options = {}
    while lines and (option := _OPTION_PATTERN.fullmatch(lines[0])):
        options[option[1]] = option[2].strip()
        del lines[0]
    body = "\n".join(lines)
    if name == "code-cell":
        return CodeCell(body.strip("\n"), options, line_number)
    children = parse_blocks(body, line_number + 1 + len(options))
    return DirectiveBlock(name, title, options, body, children, line_number)


def walk_blocks(blocks: list[SourceBlock]) -> Iterator[SourceBlock]:
    """Yield `blocks` and their descendants in document order."""
    for block in blocks:
        yield block
        if isinstance(block, DirectiveBlock):
            yield from walk_blocks(block.children)


def find_code_cells(blocks: list[SourceBlock]) -> list[CodeCell]:
    return [block for block in walk_blocks(blocks) if isinstance(block, CodeCell)]


def get_mime_bundle(output: CellOutput) -> dict[str, str]:
    """Return the data of `output` by MIME type. A stream's text is ``text/plain``."""
    return dict(output["data"]) if "data" in output else {"text/plain": output["text"]}


def extract_outline(text: str) -> str:
    """Return the title and labelled headings of `text`: the link targets for other pages."""
    title = re.search(r"^(\(.+\)=\n)?# .+", text, flags=re.MULTILINE)
    sections = re.findall(r"^(\(.+\)=\n)##+ (.+)", text, flags=re.MULTILINE)
    headings = [f"{label}## {heading}" for label, heading in sections]
    return "\n\n".join([title[0] if title else "# Untitled", *headings])
