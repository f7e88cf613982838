"""The Sphinx extension that ``_config.yml`` loads."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.typing import ExtensionMetadata

from slrtools.publishing import directives, incremental, mathml, theme
from slrtools.publishing.code_cells import CodeCellDirective
from slrtools.publishing.execution import ChapterExecutor
from slrtools.publishing.html_nodes import (
    ExerciseNode,
    ExerciseTitleNode,
    HtmlElement,
    create_raw_html,
)
from slrtools.publishing.notebook import NotebookWriter
from slrtools.publishing.references import NumrefTransform, ReferenceResolver
from slrtools.publishing.runner import ChapterError
from slrtools.publishing.source import extract_outline, find_code_cells
from slrtools.publishing.validation import find_source_errors

logger = logging.getLogger(__name__)

_EXTENSION_FILES = list(Path(__file__).parent.glob("*.py"))
# Jupyter Book always sets these, for extensions that this book does not load. Sphinx warns about
# a setting that is not registered.
_IGNORED_CONFIG_NAMES = (
    "comments_config", "latex_individualpages", "nb_execution_allow_errors",
    "nb_execution_cache_path", "nb_execution_excludepatterns", "nb_execution_in_temp",
    "nb_execution_mode", "nb_execution_timeout", "nb_output_stderr",
)  # fmt: skip


def setup(app: Sphinx) -> ExtensionMetadata:
    for name in _IGNORED_CONFIG_NAMES:
        app.add_config_value(name, None, "")

    app.add_directive("code-cell", CodeCellDirective)
    app.add_directive("exercise", directives.ExerciseDirective)
    app.add_directive("solution", directives.CollapsibleDirective)
    app.add_directive("proof", directives.CollapsibleDirective)
    app.add_directive("result", directives.ResultDirective)
    app.add_directive("quiz", directives.QuizDirective)
    app.add_node(HtmlElement, html=_create_visitors(HtmlElement))
    app.add_node(ExerciseTitleNode, html=_create_visitors(ExerciseTitleNode))
    app.add_enumerable_node(ExerciseNode, "exercise", html=_create_visitors(ExerciseNode))
    app.add_html_math_renderer(
        "mathml", (mathml.visit_inline_math, None), (mathml.visit_display_math, None)
    )
    app.add_post_transform(NumrefTransform)
    app.add_css_file(theme.FONT_STYLESHEET_NAME)

    executor = ChapterExecutor(Path(app.doctreedir).parent / "executed")
    app.connect("env-before-read-docs", partial(_submit_chapters, executor))
    app.connect("source-read", partial(_execute_chapter, executor))
    app.connect("autodoc-skip-member", theme.skip_tuple_fields)
    app.connect("doctree-read", _add_notebook_link)
    app.connect("doctree-read", theme.index_defined_terms)
    app.connect("doctree-resolved", mathml.attach_punctuation)
    app.connect("html-page-context", partial(_write_notebook, executor))
    app.connect("html-page-context", theme.set_sidebar_heading_levels, priority=900)
    app.connect("build-finished", lambda *_: executor.close())
    app.connect("build-finished", theme.write_root_files)
    incremental.connect_handlers(app)
    return {"parallel_read_safe": False, "parallel_write_safe": True}


def _create_visitors(node_class: Any) -> Any:
    return (
        lambda translator, node: node_class.visit_html(node, translator),
        lambda translator, node: node_class.depart_html(node, translator),
    )


def _submit_chapters(
    executor: ChapterExecutor, app: Sphinx, env: BuildEnvironment, docnames: list[str]
) -> None:
    for docname in docnames:
        executor.submit_chapter(docname, _read_source(env, docname))
    theme.write_font_stylesheet(app)  # Concurrently with the chapters.


def _execute_chapter(
    executor: ChapterExecutor, app: Sphinx, docname: str, source: list[str]
) -> None:
    """Replace ``source[0]`` with the executed text, and store its cells for CodeCellDirective."""
    try:
        chapter = executor.execute_chapter(docname, source[0])
    except ChapterError as error:
        line_number, message = error.args
        logger.warning("This code failed:\n%s", message, location=(docname, line_number))
        source[0] = extract_outline(source[0])  # Links to this page then raise no more warnings.
        return
    for line_number, message in find_source_errors(chapter.blocks):
        logger.warning(message, location=(docname, line_number))
    for path in [*chapter.dependencies, *_EXTENSION_FILES]:
        app.env.note_dependency(str(path))
    code_cells = find_code_cells(chapter.blocks)
    app.env.temp_data["code_cells"] = iter(code_cells)
    app.env.temp_data["has_notebook"] = bool(code_cells) and docname != app.config.root_doc
    source[0] = chapter.text


def _write_notebook(executor: ChapterExecutor, app: Sphinx, docname: str, *_: object) -> None:
    if docname not in app.env.all_docs or not app.env.metadata[docname].get("has_notebook"):
        return
    chapter = executor.execute_chapter(docname, _read_source(app.env, docname))
    writer = NotebookWriter(ReferenceResolver(app.env, docname))
    notebook = writer.build_notebook(app.env.titles[docname].astext(), chapter.blocks)
    path = Path(app.outdir, f"{docname}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), encoding="utf-8")


def _add_notebook_link(app: Sphinx, doctree: nodes.document) -> None:
    title = doctree.next_node(nodes.title)
    if title is not None and app.env.temp_data.get("has_notebook"):
        app.env.metadata[app.env.docname]["has_notebook"] = True
        link = f'<a href="{Path(app.env.docname).name}.ipynb" download>Download as a notebook</a>'
        paragraph = create_raw_html(f'<p class="download">{link}</p>')
        title.parent.insert(title.parent.index(title) + 1, paragraph)


def _read_source(env: BuildEnvironment, docname: str) -> str:
    return Path(env.doc2path(docname)).read_text(encoding="utf-8-sig")
