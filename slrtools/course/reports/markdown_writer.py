"""Convert the HTML of a feedback page to Markdown that every notebook editor renders alike.

JupyterLab, VS Code and Colab share only plain Markdown, ``$`` maths and bitmaps as data URIs.
All markup in the result is generated here, so a student's text cannot become markup.
"""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import groupby
from textwrap import indent
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement

from slrtools.course.notebook.markup import IMAGE_DATA_URI, is_safe_latex

MAX_DEPTH = 50
MAX_COLUMN_COUNT = 100

_VOID_TAGS = {"br", "col", "hr", "img", "meta", "wbr"}
_HEADING_TAGS = {f"h{level}" for level in range(1, 7)}
_BLOCK_TAGS = _HEADING_TAGS | {
    "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt",
    "figcaption", "figure", "footer", "header", "hr", "li", "main", "nav", "ol", "p", "pre",
    "section", "summary", "table", "ul",
}  # fmt: skip
_EMPHASIS_DELIMITERS = {"b": "**", "strong": "**", "em": "*", "i": "*", "del": "~~", "s": "~~"}
_LINEAR_MATHML = {
    "mfrac": "({})/({})",
    "msub": "{}_({})",
    "msup": "{}^({})",
    "msubsup": "{}_({})^({})",
}

# MathJax searches the rendered text, where only an element boundary breaks up a delimiter.
_ESCAPES = str.maketrans(
    {character: f"&#{ord(character)};" for character in "&<>*_`[]#|~!"}
    | {character: f"<span>&#{ord(character)};</span>" for character in "$\\"}
)
_LIST_OR_RULE_START = re.compile(r"^(\d*)([-+=.):])", re.MULTILINE)
# Editors find maths before they find code spans, so a span must be inert even if it is missed.
_UNSAFE_IN_CODE_SPAN = re.compile(r"[`$\\<|]|\]\(")
# Adjacent delimiters would merge, and VS Code finds no formula adjacent to a word.
_AMBIGUOUS_JOIN = re.compile(r"``|\$[$\w]|\w\$")
_WORD_JOINER = "\u2060"
# The children of a formula that has its LaTeX in alttext are never read.
_FORMULA_BODY = re.compile(r'(<math\b[^<>]* alttext="[^<>]*>).*?(?=</math>)', re.DOTALL)


class _TreeParser(HTMLParser):
    """Builds a tree of at most ``MAX_DEPTH`` levels, since the writer is recursive."""

    def __init__(self) -> None:
        super().__init__()
        self.root = Element("root")
        self._stack = [self.root]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = SubElement(self._get_parent(), tag, {name: value or "" for name, value in attrs})
        if tag not in _VOID_TAGS:
            self._stack.append(element)

    def handle_endtag(self, tag: str) -> None:
        # A prompt that was split at a heading may have an unclosed or an unopened element.
        for index in range(len(self._stack) - 1, 0, -1):
            if self._stack[index].tag == tag:
                del self._stack[index:]
                return

    def handle_data(self, data: str) -> None:
        SubElement(self._get_parent(), "#text").text = data

    def _get_parent(self) -> Element:
        return self._stack[min(len(self._stack), MAX_DEPTH) - 1]


def parse_main_element(page_html: str) -> Element:
    """Return the page's ``<main>``. Each run of text is a child with the tag ``#text``."""
    parser = _TreeParser()
    parser.feed(_FORMULA_BODY.sub(r"\1", page_html))
    parser.close()
    return next(parser.root.iter("main"))


class CodeBlock(str):
    """A block that is never indented or quoted: JupyterLab finds maths inside a nested fence."""


class MarkdownWriter:
    """Recognizes the template's elements by CSS class, which sanitized content never has."""

    def format_blocks(self, elements: Iterable[Element], *, is_nested: bool = False) -> list[str]:
        """Format ``elements``. If ``is_nested`` (a prompt, answer or output), emit no headings."""
        blocks: list[str] = []
        for is_block, group in groupby(elements, lambda element: element.tag in _BLOCK_TAGS):
            if is_block:
                for element in group:
                    blocks += self._format_block(element, is_nested)
            else:
                blocks.append(self.format_paragraph(self._format_inlines(group)))
        return [block for block in blocks if block]

    def _format_block(self, element: Element, is_nested: bool) -> list[str]:
        tag, classes = element.tag, element.get("class", "").split()
        is_nested = is_nested or "text" in classes
        if tag == "pre":
            language = "python" if "code" in classes else "text"
            return [CodeBlock(self.format_code_block(_get_text(element).strip("\n"), language))]
        if tag == "table":
            return self._format_table(element)
        if "total" in classes:
            return [f"## Score: {self.escape_text(_get_text(element))}"]
        if "jumps" in classes:
            return [" · ".join(map(self._format_line, element.findall("li/a")))]
        if tag in ("ol", "ul"):
            return list(self._format_list(element))
        if element.find("span[@class='marks']") is not None:
            return [f"### {' — '.join(filter(None, map(self._format_line, element)))}"]
        if tag in _HEADING_TAGS and not is_nested:
            return [f"{'#' * int(tag[1])} {self._format_line(element)}"]
        if tag in _HEADING_TAGS or tag == "summary" or "label" in classes:
            return [self.format_emphasis(self._format_line(element), "**")]
        if tag == "details" and not is_nested and (summary := element.find("summary")) is not None:
            content = self.format_blocks(child for child in element if child is not summary)
            return self.format_details(self._format_line(summary), content)
        blocks = self.format_blocks(element, is_nested=is_nested)
        if tag == "blockquote" or {"why", "answer"}.intersection(classes):
            return list(_indent_blocks(blocks, "> ", "> "))
        return blocks

    def _format_list(self, element: Element) -> Iterator[str]:
        start = element.get("start", "")
        items = (child for child in element if _get_text(child).strip() or child.tag != "#text")
        for number, item in enumerate(items, int(start) if re.fullmatch(r"\d{1,6}", start) else 1):
            marker = f"{number}. " if element.tag == "ol" else "- "
            blocks = self.format_blocks([item], is_nested=True)
            yield from _indent_blocks(blocks, marker, " " * len(marker))

    def _format_table(self, table: Element) -> list[str]:
        rows: list[list[str]] = []
        last_spanned_row: dict[int, int] = {}
        for row_index, row in enumerate([*table.findall("tr"), *table.findall("*/tr")]):
            texts: list[str] = []
            for cell in (child for child in row if child.tag in ("td", "th")):
                while last_spanned_row.get(len(texts), -1) >= row_index:
                    texts.append("")
                last_spanned_row[len(texts)] = row_index + _get_span(cell, "rowspan") - 1
                # Only a formula can still contain "|", which would end the cell.
                text = self._format_line(cell).replace("\\|", "\\Vert ").replace("|", "\\vert ")
                texts += [text, *[""] * (_get_span(cell, "colspan") - 1)]
            rows.append(texts[:MAX_COLUMN_COUNT])
        if not (column_count := max(map(len, rows), default=0)):
            return []
        rows.insert(1, ["---"] * column_count)
        lines = (" | ".join(row + [""] * (column_count - len(row))) for row in rows)
        captions = self.format_blocks(table.findall("caption"), is_nested=True)
        return [*captions, "\n".join(f"| {line} |" for line in lines)]

    def _format_line(self, element: Element) -> str:
        return " ".join(self._format_inlines(element).split())

    def _format_inlines(self, elements: Iterable[Element]) -> str:
        text = ""
        for element in elements:
            fragment = self._format_inline(element)
            is_ambiguous = _AMBIGUOUS_JOIN.fullmatch(text[-1:] + fragment[:1])
            text += _WORD_JOINER + fragment if is_ambiguous else fragment
        return text

    def _format_inline(self, element: Element) -> str:
        match element.tag:
            case "#text":
                return self.escape_text(re.sub(r"\s+", " ", element.text or ""))
            case "br":
                return "\n"
            case "code" | "kbd" | "samp" | "tt":
                return self.format_code_span(" ".join(_get_text(element).split()))
            case "math":
                latex = element.get("alttext", "")
                if latex and is_safe_latex(latex):
                    return self.format_formula(latex, element.get("display") == "block")
                return self.escape_text(" ".join((latex or _linearize_mathml(element)).split()))
            case "img":
                description = " ".join(element.get("alt", "").split()) or "A picture"
                return self.format_image(self.escape_text(description), element.get("src", ""))
        text = self._format_inlines(element)
        if element.tag == "a" and (url := element.get("href")):
            return self.format_link(" ".join(text.split()), quote(url, safe="/:#?=&%@+,;"))
        if element.tag in ("sub", "sup"):
            return self.format_script(text, element.tag)
        if delimiter := _EMPHASIS_DELIMITERS.get(element.tag):
            return self.format_emphasis(text, delimiter)
        return f" {text} " if element.tag in _BLOCK_TAGS else text

    def escape_text(self, text: str) -> str:
        return text.translate(_ESCAPES)

    def format_paragraph(self, text: str) -> str:
        lines = (" ".join(line.split()) for line in text.split("\n"))
        text = "  \n".join(filter(None, lines))
        return _LIST_OR_RULE_START.sub(lambda match: f"{match[1]}&#{ord(match[2])};", text)

    def format_emphasis(self, text: str, delimiter: str) -> str:
        if not (content := text.strip()) or delimiter[0] in content:
            return text
        return text.replace(content, f"{delimiter}{content}{delimiter}")

    def format_script(self, text: str, tag: str) -> str:
        return f"<{tag}>{text}</{tag}>"

    def format_code_span(self, code: str) -> str:
        if not code or _UNSAFE_IN_CODE_SPAN.search(code):
            return self.escape_text(code)
        return f"`{code}`"

    def format_code_block(self, code: str, language: str) -> str:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"{fence}{language}\n{code}\n{fence}" if code.strip() else ""

    def format_formula(self, latex: str, is_display: bool) -> str:
        # With this space, an editor that misses the delimiters still finds no link or image.
        latex = " ".join(latex.split()).replace("](", "] (")
        return f"$${latex}$$" if is_display else f"${latex}$"

    def format_link(self, text: str, url: str) -> str:
        return f"[{text}]({url})"

    def format_image(self, description: str, url: str) -> str:
        if not IMAGE_DATA_URI.fullmatch(url):
            return f"({description})"
        if url.startswith("data:image/svg"):
            # VS Code's Markdown parser accepts only bitmaps as data URIs.
            return f'<img src="{url}" alt="A picture">'
        return f"![{description}]({url})"

    def format_details(self, summary: str, blocks: list[str]) -> list[str]:
        """Wrap ``blocks`` in <details>. An editor that drops the tags still shows ``blocks``."""
        return [f"<details><summary>{summary}</summary>", *blocks, "</details>"]


class TextWriter(MarkdownWriter):
    """The same layout for a text editor: nothing is escaped, and images become their alt text."""

    def escape_text(self, text: str) -> str:
        return text

    def format_paragraph(self, text: str) -> str:
        return "\n".join(" ".join(line.split()) for line in text.strip().split("\n"))

    def format_emphasis(self, text: str, delimiter: str) -> str:
        return text

    def format_script(self, text: str, tag: str) -> str:
        return f"{'_' if tag == 'sub' else '^'}({text})"

    def format_code_block(self, code: str, language: str) -> str:
        return indent(code, "    ")

    def format_link(self, text: str, url: str) -> str:
        return f"{text} ({url})"

    def format_image(self, description: str, url: str) -> str:
        return f"({description})"

    def format_details(self, summary: str, blocks: list[str]) -> list[str]:
        return [f"{summary}:", *blocks]


def _get_text(element: Element) -> str:
    return "".join(element.itertext())


def _get_span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "")
    return int(value) if re.fullmatch(r"[1-9]\d?", value) else 1


def _linearize_mathml(element: Element) -> str:
    """Return a formula that has no LaTeX as one line of text."""
    if element.tag == "#text":
        return element.text or ""
    parts = [_linearize_mathml(child) for child in element]
    template = _LINEAR_MATHML.get(element.tag, "")
    if template and template.count("{}") == len(parts):
        return template.format(*parts)
    return f"√({''.join(parts)})" if element.tag == "msqrt" else "".join(parts)


def _indent_blocks(blocks: Iterable[str], first_prefix: str, prefix: str) -> Iterator[str]:
    """Nest ``blocks`` in a quotation or a list item, which each ``CodeBlock`` interrupts."""
    for is_code, group in groupby(blocks, lambda block: isinstance(block, CodeBlock)):
        if is_code:
            yield from group
        else:
            yield first_prefix + "\n\n".join(group).replace("\n", f"\n{prefix}")
