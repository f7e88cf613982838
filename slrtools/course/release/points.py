"""Derive the points that a heading states from the graded cells in its section."""

import re
from typing import Any

from markdown_it import MarkdownIt
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode

from slrtools.course.notebook.model import NotebookCell

_POINTS = re.compile(r"(?<=[(\[])\d+(?:\.\d+)? *(point|mark|pt)s?(?=[)\]])", re.IGNORECASE)


class UpdateHeadingPoints(Preprocessor):
    """Rewrite "(N points)" in each heading as the total of the cells in its section."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        parser = MarkdownIt()
        # By heading level: the points of the cells from here to the end of that level's section.
        totals: dict[int, list[float]] = {level: [] for level in range(1, 7)}
        for node in reversed(nb.cells):
            cell = NotebookCell.from_json(node)
            if cell.has_points:
                for points in totals.values():
                    points.append(cell.points)
            if cell.cell_type != "markdown":
                continue
            lines = node.source.split("\n")
            for token in reversed(parser.parse(node.source)):
                if token.type == "heading_open" and token.map:
                    level, index = int(token.tag[1]), token.map[0]
                    if totals[level]:
                        lines[index] = _replace_points(lines[index], sum(totals[level]))
                    totals |= {deeper: [] for deeper in range(level, 7)}
            node.source = "\n".join(lines)
        return nb, resources


def _replace_points(heading: str, points: float) -> str:
    return _POINTS.sub(lambda match: f"{points:g} {match[1]}{'s' * (points != 1)}", heading)
