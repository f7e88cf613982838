"""Render untrusted Markdown, LaTeX and HTML as HTML that runs no script and makes no request."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Parsers slow down on deep nesting. Input over these limits is shown as truncated plain text.
MAX_MARKDOWN_LENGTH = 100_000
MAX_TAG_COUNT = 20_000
# math-core recurses at each level of a formula, and a stack overflow would kill the grader.
MAX_FORMULA_TOKEN_COUNT = 400
_MACRO = re.compile(r"\\(?:[gex]?def|let|[a-z]*command)(?![A-Za-z])")
# These end a formula, or open a comment, a code span or a tag, in a notebook editor.
_UNSAFE_IN_NOTEBOOK = re.compile(r"[$`<>]|(?<!\\)%|\\\Z")

IMAGE_DATA_URI = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
_IMAGE_PATH = re.compile(r"(?:\./)?(?:[\w-]+/)*[\w-][\w.-]*\.(?:png|jpe?g|gif|svg)")
_IMAGE_SRC = re.compile(f' src="({_IMAGE_PATH.pattern})"')
_ATTACHMENT = re.compile(r"""attachment:([^)"'\n]+)""")
_LINK_SCHEME = re.compile(r"https?://|mailto:", re.IGNORECASE)

_MATHML_TAGS = {
    "math", "merror", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom",
    "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup",
    "mtable", "mtd", "mtext", "mtr", "munder", "munderover",
}  # fmt: skip
_MATHML_ATTRIBUTES = {
    "accent", "accentunder", "columnspan", "depth", "display", "displaystyle", "form", "height",
    "largeop", "linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits",
    "rspace", "scriptlevel", "stretchy", "style", "symmetric", "width",
}  # fmt: skip


def _filter_url_attribute(_tag: str, attribute: str, value: str) -> str | None:
    if attribute == "href":
        return value if _LINK_SCHEME.match(value) else None
    if attribute == "src":
        is_local = IMAGE_DATA_URI.fullmatch(value) or _IMAGE_PATH.fullmatch(value)
        return value if is_local else None
    return value


# `id` and `class` are removed, since formgrader selects its score inputs by them.
_SANITIZER = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS - {"area", "map"}) | {"tfoot"} | _MATHML_TAGS,
    attributes={
        "a": {"href", "title"},
        "img": {"src", "alt", "width"},
        "ol": {"start"},
        **{tag: {"colspan", "rowspan", "style"} for tag in ("td", "th")},
        **dict.fromkeys(_MATHML_TAGS, _MATHML_ATTRIBUTES),
        "math": _MATHML_ATTRIBUTES | {"alttext"},
    },
    # An element that may scroll horizontally must be able to take the keyboard focus.
    tag_attribute_values={"math": {"tabindex": {"0"}}},
    set_tag_attribute_values={"table": {"tabindex": "0"}},
    attribute_filter=_filter_url_attribute,
    url_schemes={"http", "https", "mailto", "data"},
    filter_style_properties={"text-align", "justify-items", "padding-left", "padding-right"},
)
_LATEX_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)


def _convert_latex(latex: str, is_display: bool) -> str | None:
    if sum(map(latex.count, "\\{^_")) <= MAX_FORMULA_TOKEN_COUNT and not _MACRO.search(latex):
        with suppress(LatexError):
            return _LATEX_CONVERTER.convert_with_local_state(latex, displaystyle=is_display)
    return None


@lru_cache(maxsize=1024)
def is_safe_latex(latex: str) -> bool:
    """Return whether ``latex`` between ``$`` delimiters affects no text outside them."""
    return not _UNSAFE_IN_NOTEBOOK.search(latex) and _convert_latex(latex, True) is not None


def _render_mathml(latex: str, is_display: bool) -> str:
    """Render ``latex``, and keep it in ``alttext`` for the feedback notebook's writer."""
    if (mathml := _convert_latex(latex, is_display)) is None:
        return f"<code>{escape(latex)}</code>"
    source = " ".join(latex.replace("<", r"\lt ").replace(">", r"\gt ").split())
    attributes = f' alttext="{escape(source)}"' + ' tabindex="0"' * is_display
    return mathml.replace("<math", f"<math{attributes}", 1)


_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,  # so that "$5 or $6" is not a formula
        double_inline=True,
        renderer=lambda latex, options: _render_mathml(latex, options["display_mode"]),
    )
    .use(amsmath_plugin, renderer=lambda latex: _render_mathml(latex, True))
)


def _truncate(text: str) -> Markup:
    return Markup("<pre>{}\n… (too long to show in full)</pre>").format(text[:10_000])


def sanitize_html(html: str) -> Markup:
    return _truncate(html) if html.count("<") > MAX_TAG_COUNT else Markup(_SANITIZER.clean(html))


@lru_cache(maxsize=512)
def _render_cached(source: str) -> str:
    """Render ``source`` through a cache, since all students have the same prompts."""
    return str(sanitize_html(_MARKDOWN.render(source)))


def render_markdown(source: str, attachments: Mapping[str, Any] | None = None) -> Markup:
    """Render Jupyter Markdown, with formulas as MathML and ``attachments`` as data URIs."""
    attached = {name: build_data_uri(bundle) for name, bundle in (attachments or {}).items()}
    uris: dict[str, str] = {}

    def extract_uri(uri: str) -> str:
        name = f"embedded-picture-{len(uris)}.png"
        uris[name] = uri
        return name

    # A data URI can be megabytes long, so a placeholder replaces it in the parser and the cache.
    source = IMAGE_DATA_URI.sub(lambda match: extract_uri(match[0]), source)
    source = _ATTACHMENT.sub(lambda match: extract_uri(attached.pop(unquote(match[1]), "")), source)
    if len(source) > MAX_MARKDOWN_LENGTH:
        return _truncate(source)
    return embed_images(_render_cached(source), lambda name: uris.pop(name, ""))


def embed_images(html: str, get_uri: Callable[[str], str]) -> Markup:
    """Replace each image path in sanitized ``html`` with ``get_uri(path)``, unless it is empty."""
    return Markup(_IMAGE_SRC.sub(lambda match: f' src="{get_uri(match[1]) or match[1]}"', html))


def build_data_uri(bundle: Mapping[str, Any]) -> str:
    """Return the bitmap in the MIME ``bundle`` as a data URI, or "" if it has no valid one."""
    for mime_type in ("image/png", "image/jpeg", "image/gif", "image/webp"):
        if mime_type in bundle:
            uri = f"data:{mime_type};base64,{''.join(bundle[mime_type])}".replace("\n", "")
            return uri if IMAGE_DATA_URI.fullmatch(uri) else ""
    return ""
