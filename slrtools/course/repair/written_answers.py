"""Find a student's answer to a manually graded question, in its cell or in added cells."""

from itertools import dropwhile, takewhile

from slrtools.course.diagnostics import Code
from slrtools.course.notebook.model import Cells, NotebookCell
from slrtools.course.repair.repair_log import RepairLog

_MAX_HEADER_WORD_COUNT = 15


def merge_written_answers(cells: Cells, repairs: RepairLog) -> None:
    """Move added text into the adjacent answer cell, if that is blank or was split to make it."""
    for answer in [cell for cell in cells if cell.is_answer and not cell.is_code]:
        parts = [
            cell
            for cell in _list_adjacent_work(answer, cells)
            if not cell.is_code
            and (cell is answer or answer.is_blank or cell.copied_grade_id == answer.grade_id)
        ]
        if parts and parts != [answer]:
            repairs.add_cell(Code.TEXT_MERGED, answer)
            answer.source = "\n\n".join(part.source for part in parts)
            answer.attachments = {k: v for part in parts for k, v in part.attachments.items()}
            answer.is_blank = False
            cells[:] = [cell for cell in cells if cell is answer or cell not in parts]


def find_attempts(cells: Cells) -> dict[str, Cells]:
    """Map the id of each answer or task to the cells that may answer it: none if it is blank."""
    answers = [cell for cell in cells if cell.is_answer or cell.is_manually_graded]
    attempts = {answer.grade_id: _list_adjacent_work(answer, cells) for answer in answers}
    written_ids = [c.grade_id for c in answers if c.is_manually_graded and not c.is_code]
    assigned = {cell for grade_id in written_ids for cell in attempts[grade_id]}
    # Added text anywhere below the student's own header could answer a blank question.
    body = dropwhile(lambda cell: not (cell.is_answer or _is_long_added_text(cell)), cells)
    unassigned = [c for c in body if c.is_added and not c.is_code and c not in assigned]
    return attempts | {grade_id: unassigned for grade_id in written_ids if not attempts[grade_id]}


def _is_long_added_text(cell: NotebookCell) -> bool:
    return cell.is_added and not cell.is_code and len(cell.source.split()) > _MAX_HEADER_WORD_COUNT


def _list_adjacent_work(answer: NotebookCell, cells: Cells) -> Cells:
    """Return ``answer``, unless it is blank, with the added cells directly above and below it."""
    index = cells.index(answer)
    above = list(takewhile(lambda cell: cell.is_added, reversed(cells[:index])))
    below = takewhile(lambda cell: cell.is_added, cells[index + 1 :])
    return [cell for cell in (*reversed(above), answer, *below) if not cell.is_blank]
