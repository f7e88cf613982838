"""The ``code-cell`` directive, which renders a cell's code and its stored outputs."""

import base64
import hashlib
import re
from html import escape
from pathlib import Path

from docutils import nodes
from docutils.statemachine import StringList

from slrtools.publishing.directives import BookDirective
from slrtools.publishing.html_nodes import (
    create_details,
    create_element,
    create_raw_html,
    create_text_element,
)
from slrtools.publishing.source import CellOutput, CodeCell, get_mime_bundle

_NEGATIVE_SIGN_PATTERN = re.compile(r"(?<=[>= ])-(?=\d)")
_INDEX_NAME_ROW_PATTERN = re.compile(
    r"<th></th>(.*?</tr>)\s*<tr>\s*(<th>[^<]+</th>)(?:\s*<th></th>)+\s*</tr>(?=\s*</thead>)",
    re.DOTALL,
)


def typeset_table(html: str) -> str:
    """Use U+2212 for minus in a DataFrame's `html`, and move its index name to the header row."""
    if 'class="dataframe"' not in html:
        return html
    return _INDEX_NAME_ROW_PATTERN.sub(r"\2\1", _NEGATIVE_SIGN_PATTERN.sub("−", html))


class CodeCellDirective(BookDirective):
    """Renders the next of the page's executed cells, which the ``source-read`` handler stores."""

    def run(self) -> list[nodes.Node]:
        cell: CodeCell | None = next(self.env.temp_data.get("code_cells", iter(())), None)
        if cell is None:
            raise self.error("A code cell of this page is indented or in an included file.")
        code = [] if "remove-input" in cell.tags else [self._build_code(cell)]
        outputs = [self._build_output(output, cell) for output in cell.outputs]
        if cell.is_figure:
            figure = self._build_figure(cell, outputs)
            children = [figure, *code] if cell.is_collapsed else [*code, figure]
        else:
            children = [*code, *outputs]
        return [create_element("div", "cell", *children)] if children else []

    def _build_code(self, cell: CodeCell) -> nodes.Node:
        code = nodes.literal_block(cell.code, cell.code, language="python")
        self.set_source_info(code)
        return create_details("code", [nodes.Text("Code")], code) if cell.is_collapsed else code

    def _build_figure(self, cell: CodeCell, outputs: list[nodes.Node]) -> nodes.Node:
        caption = self.parse_inline_text(cell.options["caption"])
        if self.env.docname == self.config.root_doc:
            # Unnumbered, because the root page and the appendices share one figure counter.
            figcaption = create_text_element("figcaption", "", *caption)
            return create_element("figure", "", *outputs, figcaption)
        figure = nodes.figure("", *outputs, nodes.caption("", "", *caption))
        self.set_source_info(figure)
        if "label" in cell.options:
            self.register_label(figure, cell.options["label"])
        return figure

    def _build_output(self, output: CellOutput, cell: CodeCell) -> nodes.Node:
        bundle = get_mime_bundle(output)
        alt_text = cell.options.get("alt", "")
        if markdown := bundle.get("text/markdown"):
            node = create_element("div", "output working")
            self.state.nested_parse(StringList(markdown.splitlines()), self.content_offset, node)
            return node
        if html := bundle.get("text/html"):
            if cell.is_figure:
                attributes = {"role": "group", "aria-label": alt_text}
                return create_element(
                    "div", "interactive-figure", create_raw_html(html), **attributes
                )
            return create_element("div", "output", create_raw_html(typeset_table(html)))
        if png := bundle.get("image/png"):
            size = output["metadata"]["image/png"]
            return self._write_image(base64.b64decode(png), alt_text, **size)
        if latex := bundle.get("text/latex"):
            return nodes.math_block("", latex.strip("$"), nowrap=False, number=None)
        return create_raw_html(f'<pre class="output">{escape(bundle["text/plain"])}</pre>')

    def _write_image(self, png: bytes, alt_text: str, width: int, height: int) -> nodes.Node:
        """Write `png` to the output directory, and return its ``<img>`` element."""
        digest = hashlib.sha256(png).hexdigest()[:16]
        relative_path = f"_images/{Path(self.env.docname).name}/{digest}.png"
        path = Path(self.env.app.outdir, relative_path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(png)
        # An explicit width and height prevent a layout shift when the image loads.
        return create_raw_html(
            f'<img src="../{relative_path}" alt="{escape(alt_text)}" width="{width}" '
            f'height="{height}" loading="lazy">'
        )
