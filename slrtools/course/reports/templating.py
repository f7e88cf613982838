"""The Jinja environment of the feedback page and the class report."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from slrtools.course.notebook.markup import render_markdown
from slrtools.course.notebook.outline import render_cell
from slrtools.course.spreadsheets import format_points
from slrtools.marking.sections import SECTIONS

_ENVIRONMENT = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(
    format_number=lambda value: format_points(value).replace("-", "−"),
    render_markdown=render_markdown,
    render_cell=render_cell,
)
_ENVIRONMENT.globals.update(BOOK_SECTIONS=SECTIONS)


def render_page(template_name: str, **context: Any) -> str:
    return _ENVIRONMENT.get_template(f"{template_name}.html.j2").render(context)
