"""Split a notebook into sections at its headings and questions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from markupsafe import Markup

from slrtools.course.notebook.markup import render_markdown
from slrtools.course.notebook.model import Notebook, NotebookCell
from slrtools.course.notebook.numbering import HeadingNumber, parse_heading_number

# The points are not captured, since the templates show them next to the heading.
_HEADING = re.compile(r"<h([1-6])>(.*?)(?: \([\d.]+ points?\))?</h\1>", re.DOTALL)
_HORIZONTAL_RULE = Markup("<hr>")
# `sanitize_notebook` wraps a cell's source in this.
_WRAPPER = re.compile(r"\A<div>(.*)</div>\Z", re.DOTALL)


def render_cell(cell: NotebookCell) -> Markup:
    html = render_markdown(cell.source, cell.attachments)
    is_wrapped = _WRAPPER.match(cell.source) and _WRAPPER.match(html)
    return html[len("<div>") : -len("</div>")] if is_wrapped else html


@dataclass
class OutlineSection:
    """A heading and the content up to the next. It is a question if any of its cells has points."""

    level: int = 3
    heading: Markup = field(default_factory=Markup)
    prompt: Markup = field(default_factory=Markup)
    cells: list[NotebookCell] = field(default_factory=list)
    heading_number: HeadingNumber | None = None
    """From ``heading``, or else from the enclosing question's heading."""

    @property
    def graded_cells(self) -> list[NotebookCell]:
        return [cell for cell in self.cells if cell.has_points]

    @property
    def title(self) -> Markup:
        return self.heading or Markup.escape(next((c.grade_id for c in self.graded_cells), ""))


def build_outline(notebook: Notebook) -> list[OutlineSection]:
    sections = [OutlineSection()]
    for cell in notebook.cells:
        if cell.cell_type == "raw":
            continue
        if not cell.is_code and not cell.is_student_cell:
            for level, heading, body in _split_at_headings(render_cell(cell)):
                if heading or (body.strip() and sections[-1].graded_cells):
                    sections.append(OutlineSection(level, heading))
                sections[-1].prompt += body
            if not cell.has_points:
                continue
        elif cell.is_answer and cell.has_points and sections[-1].graded_cells:
            sections.append(OutlineSection())
        sections[-1].cells.append(cell)
    _assign_numbers(sections)
    return sections


def list_question_numbers(questions: Iterable[OutlineSection]) -> list[str]:
    """Return the numbers in the headings or, if no heading has one, the positions from 1."""
    numbers = [q.heading_number.number if q.heading_number else "" for q in questions]
    return numbers if any(numbers) else [str(index + 1) for index in range(len(numbers))]


def _assign_numbers(sections: list[OutlineSection]) -> None:
    question: OutlineSection | None = None
    for previous, section in pairwise(sections):
        if not section.heading:
            section.heading_number = previous.heading_number
            continue
        parsed = parse_heading_number(section.heading.striptags())
        if parsed and parsed.is_question:
            question, section.heading_number = section, parsed
        elif question and section.level > question.level:
            section.heading_number = question.heading_number
        else:
            # The number in a level 1 heading is the homework's.
            question, section.heading_number = None, parsed if section.level > 1 else None


def _split_at_headings(html: Markup) -> Iterator[tuple[int, Markup, Markup]]:
    """Yield the level, heading and body of each section of ``html``; the first has no heading."""
    level, heading, start = 3, Markup(), 0
    for match in _HEADING.finditer(html):
        parsed = parse_heading_number(Markup(match[2]).striptags())
        # A heading below level 3 is part of a prompt, unless it numbers a question.
        if int(match[1]) <= 3 or (parsed and parsed.is_question):
            yield level, heading, html[start : match.start()].replace(_HORIZONTAL_RULE, "")
            level, heading, start = int(match[1]), Markup(match[2]), match.end()
    yield level, heading, html[start:].replace(_HORIZONTAL_RULE, "")
