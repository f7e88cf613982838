"""Find an answer in the added cells near its question, when its own cell is missing or blank."""

from itertools import takewhile

from slrtools.course.diagnostics import Code
from slrtools.course.notebook.model import Cells, NotebookCell
from slrtools.course.notebook.names import analyze_names
from slrtools.course.repair.matching import CellMap
from slrtools.course.repair.repair_log import RepairLog


def assign_answers(answers: Cells, added: Cells, released: Cells) -> CellMap:
    """Map ``added`` cells to the missing ``answers``, in order. Omit uncertain assignments."""
    answer_types = [answer.cell_type for answer in answers]
    if answer_types == [cell.cell_type for cell in added] or len(answers) == len(added) == 1:
        by_position = dict(zip(added, answers, strict=True))
        if all(_can_answer(cell, answer) for cell, answer in by_position.items()):
            return by_position
    assigned = {}
    for answer in answers:
        required = _find_required_names(answer, released) if answer.is_code else set()
        defining = [cell for cell in added if analyze_names(cell.source).defined & required]
        candidates = sorted(defining, key=lambda cell: not cell.is_code)
        if not candidates and answer_types.count(answer.cell_type) == 1:
            candidates = [cell for cell in added if cell.cell_type == answer.cell_type]
        if candidates:
            assigned[candidates[0]] = answer
            added = added[added.index(candidates[0]) + 1 :]
    return assigned


def move_answers_above_tests(cells: Cells, repairs: RepairLog) -> None:
    """Reorder ``cells`` where an answer cell is blank and the answer is below its tests."""
    released = [cell for cell in cells if not cell.is_added]
    for answer in [cell for cell in released if cell.is_blank and cell.is_code]:
        start = cells.index(answer) + 1
        below = list(takewhile(lambda cell: cell.is_added or cell.is_test, cells[start:]))
        end, required = start + len(below), _find_required_names(answer, released)
        defining = [cell for cell in below if cell.is_added and cell.names.defined & required]
        # If no prompt follows it, the cell may belong to the next answer.
        if defining and not (end < len(cells) and cells[end].is_answer):
            below = below[: below.index(defining[0]) + 1]
            if any(cell.is_test for cell in below):
                cells[start : start + len(below)] = sorted(below, key=lambda cell: cell.is_test)
                repairs.add_cell(Code.ANSWER_MOVED_UP, answer)


def _find_required_names(answer: NotebookCell, released: Cells) -> set[str]:
    """Return the names that ``answer`` must define."""
    index = released.index(answer)
    provided = {name for c in released[:index] if not c.is_answer for name in c.names.defined}
    following = takewhile(lambda cell: not cell.is_answer, released[index + 1 :])
    return answer.names.defined.union(*(cell.names.used for cell in following)) - provided


def _can_answer(cell: NotebookCell, answer: NotebookCell) -> bool:
    return cell.is_code or not answer.is_code or bool(analyze_names(cell.source).defined)
