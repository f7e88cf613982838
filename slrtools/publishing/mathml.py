"""Conversion of LaTeX to MathML at build time, so that a page needs no JavaScript for maths."""

import re
from collections.abc import Iterator

from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

logger = logging.getLogger(__name__)

_CONVERTER = LatexToMathML(fancy_error=False, macros={"colon": r"{:}\;"})
_PUNCTUATION_PATTERNS = {
    "before": re.compile(r"[(“]+\Z"),
    "after": re.compile(r"\A[.,;:?!)”’-]+"),
}
_SCRIPTED_BRACKET_PATTERN = re.compile(r"(<msu(?:b|p|bsup)>)(<mo [^>]*minsize[^<]*</mo>)")
_TOKEN_PATTERN = re.compile(r"\\[a-zA-Z]+|\\.|[{}()]| = ")
# In characters of LaTeX. A short formula, such as β₁ = 50, is easier to read on one line.
_MAX_UNBROKEN_LENGTH = 30


def attach_punctuation(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Move adjacent punctuation into each inline formula, so that no line starts with a comma."""
    for node in list(doctree.findall(nodes.math)):
        parent, node_index = node.parent, node.parent.index(node)
        for side, index in (("before", node_index - 1), ("after", node_index + 1)):
            if 0 <= index < len(parent) and isinstance(parent[index], nodes.Text):
                text = str(parent[index])
                if match := _PUNCTUATION_PATTERNS[side].search(text):
                    node[side] = match[0]
                    parent[index] = nodes.Text(text[: match.start()] + text[match.end() :])


def visit_inline_math(translator: HTML5Translator, node: nodes.math) -> None:
    segments = [
        _convert_latex(latex, node, display=False) for latex in _split_at_equals(node.astext())
    ]
    segments[0] = node.get("before", "") + segments[0]
    segments[-1] += node.get("after", "")
    spans = [f'<span class="unbroken">{segment}</span>' for segment in segments]
    translator.body.append("<wbr>".join(spans))
    raise nodes.SkipNode


def visit_display_math(translator: HTML5Translator, node: nodes.math_block) -> None:
    mathml = _convert_latex(node.astext(), node, display=True)
    translator.body.append(translator.starttag(node, "div", CLASS="equation"))
    translator.body.append(f'<div class="formula">{mathml}</div>')
    if node.get("number"):
        equation_number = get_node_equation_number(translator, node)
        translator.body.append(f'<span class="number">({equation_number})</span>')
    translator.body.append("</div>\n")
    raise nodes.SkipNode


def _split_at_equals(latex: str) -> Iterator[str]:
    """Split `latex` after each top-level equals sign. A browser cannot wrap inside ``<math>``."""
    style = "\\displaystyle " if latex.startswith("\\displaystyle") else ""
    depth = start = 0
    for token in _TOKEN_PATTERN.finditer(latex):
        depth += token[0] in ("{", "(", "\\left", "\\begin")
        depth -= token[0] in ("}", ")", "\\right", "\\end")
        if token[0] == " = " and depth == 0 and len(latex) > _MAX_UNBROKEN_LENGTH:
            yield style + latex[start : token.end()] + "{}"
            start = token.end()
    yield style + latex[start:]


def _convert_latex(latex: str, node: nodes.Element, *, display: bool) -> str:
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        logger.warning("Cannot typeset %s: %s", latex, error, location=node)
        return ""
    # Without <mrow>, Chromium draws a sized bracket with a script, as in \bigr)^2, too low.
    return _SCRIPTED_BRACKET_PATTERN.sub(r"\1<mrow>\2</mrow>", mathml)
