"""Trace the failure of a test cell back to its root error."""

import re
from itertools import takewhile

from slrtools.course.notebook.model import NotebookCell
from slrtools.course.notebook.names import analyze_names
from slrtools.course.sandbox import CellResult

CellResults = dict[NotebookCell, CellResult]
"""The result of each code cell of one notebook, in order."""
MAX_MESSAGE_LENGTH = 200
_MISSING_NAME = re.compile(r"name '(\w+)' is not defined")


def describe_root_error(test: NotebookCell, cells: list[NotebookCell], results: CellResults) -> str:
    """Return a sentence for the student, or "" if ``test`` and its answer cell both finished."""
    answer = _find_answer_cell(test, results)
    root = answer if results[test].finished else test
    if root is None or results[root].finished:
        return ""
    while earlier := _find_cause(root, results):
        root = earlier
    name, message = _get_error(results[root])
    if name == "NotImplementedError" and root in (test, answer):
        is_answered = results[test].finished and not root.is_blank
        return "" if is_answered else "This question was not answered."
    subjects = {test: "The check", answer: "Your answer cell"}
    subject = subjects.get(root) or f"It depends on {describe_cell(root, cells)}, which"
    if stop := results[root].stop:
        return f"{subject} {stop.format_predicate()}."
    if name == "NotImplementedError":
        return f"{subject} was not answered."
    return f"{subject} failed with {name}{f': {message}' if message else ''}".rstrip(".") + "."


def describe_cell(cell: NotebookCell, cells: list[NotebookCell]) -> str:
    if cell.grade_id:
        return f"the cell “{cell.grade_id}”"
    above = [other.grade_id for other in cells[: cells.index(cell)] if other.grade_id]
    return f"a cell below “{above[-1]}”" if above else "a cell at the top"


def _find_cause(cell: NotebookCell, results: CellResults) -> NotebookCell | None:
    """Return the earlier cell whose failure left undefined a name that ``cell`` needed."""
    error_name, message = _get_error(results[cell])
    if error_name != "NameError" or not (match := _MISSING_NAME.match(message)):
        return None
    name, earlier = match[1], list(takewhile(lambda other: other is not cell, results))
    failed = [c for c in earlier if not (results[c].finished or c.is_test)]
    # A cell with a syntax error cannot be analyzed, and a stub defines no names at all.
    assignment = re.compile(rf"^[ \t]*(def +{name}\b|{name}\s*=)", re.MULTILINE)
    definers = [
        c for c in failed if name in analyze_names(c.code).defined or assignment.search(c.code)
    ]
    tests = [c for c in [*earlier, cell] if c.is_test and name in analyze_names(c.code).used]
    answer = _find_answer_cell((tests or [cell])[-1], results) if tests or cell.is_test else None
    if answer is None or answer not in failed:
        return definers[-1] if definers else None
    # A name may be redefined in each question, so this question's own cells have priority.
    question = list(takewhile(lambda c: not c.is_test, earlier[earlier.index(answer) :: -1]))
    question += takewhile(lambda c: not c.is_test, earlier[earlier.index(answer) :])
    return next((c for c in reversed(definers) if c in question), answer)


def _find_answer_cell(test: NotebookCell, results: CellResults) -> NotebookCell | None:
    above = takewhile(lambda cell: cell is not test, results)
    return next((cell for cell in reversed(list(above)) if cell.is_answer), None)


def _get_error(result: CellResult) -> tuple[str, str]:
    errors = [output for output in result.outputs if output["output_type"] == "error"]
    name, message = (errors[0]["ename"], errors[0]["evalue"]) if errors else ("an error", "")
    message = re.sub(r" \(<ipython-input-[\w-]+>, (line \d+)\)", r" (\1)", message)
    return name[:MAX_MESSAGE_LENGTH], message[:MAX_MESSAGE_LENGTH]
