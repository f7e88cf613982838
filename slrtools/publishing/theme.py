"""Sphinx event handlers that add to the output of Sphinx and of the Furo theme."""

import re
from pathlib import Path
from typing import Any, cast

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains.index import IndexDomain

from slrtools.publishing import font

FONT_STYLESHEET_NAME = "maths-font.css"
# Excludes other bold text: an exercise's part labels, such as (a), and lead-in sentences.
_TERM_PATTERN = re.compile(r"[a-zA-Z][\w ’–-]{2,}")


def set_sidebar_heading_levels(
    app: Sphinx, docname: str, template_name: str, context: dict[str, Any], doctree: object
) -> None:
    """Add ``aria-level`` to the sidebar's captions. Screen readers need it; Sphinx omits it."""
    context["furo_navigation_tree"] = context["furo_navigation_tree"].replace(
        'role="heading"', 'role="heading" aria-level="2"'
    )


def index_defined_terms(app: Sphinx, doctree: nodes.document) -> None:
    """Index each bold term of a chapter, so that a search finds the section that defines it."""
    domain = cast(IndexDomain, app.env.get_domain("index"))
    entries = domain.entries.setdefault(app.env.docname, [])
    for section in doctree.findall(nodes.section):
        body = [child for child in section.children if not isinstance(child, nodes.section)]
        bold_texts = {node.astext() for child in body for node in child.findall(nodes.strong)}
        # A search query has an ASCII apostrophe.
        terms = sorted(
            text.replace("’", "'") for text in bold_texts if _TERM_PATTERN.fullmatch(text)
        )
        if terms and Path(app.env.docname).name[0].isdigit():
            entries += [("single", term, section["ids"][0], "main", None) for term in terms]


def skip_tuple_fields(
    app: Sphinx, object_type: str, name: str, member: object, *_: object
) -> bool | None:
    """Make autodoc skip a named tuple's undocumented fields, which its signature lists."""
    return True if str(member.__doc__).startswith("Alias for field number") else None


def write_font_stylesheet(app: Sphinx) -> None:
    path = Path(app.outdir, "_static", FONT_STYLESHEET_NAME)
    if not path.exists() or path.stat().st_mtime < Path(font.__file__).stat().st_mtime:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(font.build_font_stylesheet(), encoding="utf-8")


def write_root_files(app: Sphinx, error: Exception | None) -> None:
    """Write ``index.html``, which redirects to the root page, and ``.nojekyll``."""
    root_url = f"{app.config.root_doc}.html"
    Path(app.outdir, "index.html").write_text(
        f'<!doctype html><html lang="en"><title>{app.config.project}</title>'
        f'<meta http-equiv="refresh" content="0; url={root_url}">'
        f'<a href="{root_url}">{app.config.project}</a></html>',
        encoding="utf-8",
    )
    # Without this file, GitHub Pages omits directories whose names start with an underscore.
    Path(app.outdir, ".nojekyll").touch()
