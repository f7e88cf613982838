"""Match a student's cells to the released cells, by grade id, cell id, text and position."""

from collections import Counter
from dataclasses import dataclass

from rapidfuzz import fuzz

from slrtools.course.notebook.model import Cells, NotebookCell

MIN_SIMILARITY = 0.75
_MAX_COMPARED_LENGTH = 2_000

CellMap = dict[NotebookCell, NotebookCell]
"""Maps a student's cell to the released cell that it came from."""
_Candidates = dict[NotebookCell, dict[NotebookCell, float]]
_Lines = dict[NotebookCell, list[str]]


@dataclass
class CellMatches:
    in_order: CellMap
    moved: CellMap
    copies: CellMap
    """Further copies, and the other parts of a cell that was split."""


def compute_similarity(first: str, second: str) -> float:
    return fuzz.ratio(first[:_MAX_COMPARED_LENGTH], second[:_MAX_COMPARED_LENGTH]) / 100


def match_cells(released: Cells, submitted: Cells) -> CellMatches:
    candidates = _find_candidates(released, submitted)
    matches = CellMatches(_align_cells(released, candidates), {}, {})
    matched = set(matches.in_order.values())
    unaligned = (cell for cell in candidates if cell not in matches.in_order)
    for cell in sorted(unaligned, key=lambda cell: -max(candidates[cell].values())):
        original = next(iter(candidates[cell]))
        if original not in matched and len(candidates[cell]) == 1:
            matches.moved[cell] = original
            matched.add(original)
        elif cell.lines == original.lines or (cell.grade_id and cell.grade_id == original.grade_id):
            matches.copies[cell] = original
    return matches


def _find_candidates(released: Cells, submitted: Cells) -> _Candidates:
    """Map each submitted cell to the released cells that match it best, with their weight."""
    lines = {cell: cell.lines for cell in [*released, *submitted]}
    released_texts = {tuple(lines[original]) for original in released}
    answers = {original.grade_id: original for original in released if original.is_answer}
    candidates, max_weights = {}, Counter[NotebookCell]()
    for cell in submitted:
        originals = [answers[cell.grade_id]] if cell.grade_id in answers else released
        is_edited = tuple(lines[cell]) not in released_texts
        weights = {each: _compute_weight(cell, each, lines, is_edited) for each in originals}
        if best := max(weights.values(), default=0):
            candidates[cell] = {each: best for each, weight in weights.items() if weight == best}
            max_weights |= Counter(candidates[cell])
    # Discard a match by similarity alone if another cell matches the same original better.
    return {
        cell: weights
        for cell, weights in candidates.items()
        if cell.grade_id in {each.grade_id for each in weights if each.grade_id}
        or any(weights[each] == max_weights[each] or lines[cell] == lines[each] for each in weights)
    }


def _compute_weight(
    cell: NotebookCell, original: NotebookCell, lines: _Lines, is_edited: bool
) -> float:
    has_grade_id = bool(cell.grade_id) and cell.grade_id == original.grade_id
    weight = 2.0 * has_grade_id + (bool(cell.id) and cell.id == original.id)
    is_equal = lines[cell] == lines[original]
    if original.is_answer:
        # An edited copy outweighs an unedited one, and an answer outweighs a test.
        return weight + 0.5 * is_equal + (5 * (not is_equal) if weight else 0)
    if is_equal:
        return weight + 3.5
    if not (is_edited and lines[original] and (weight or cell.cell_type == original.cell_type)):
        return weight
    similarity = compute_similarity(cell.source, original.source)
    if len(original.source) > 15 and set(lines[original]) <= set(lines[cell]):
        similarity = max(similarity, MIN_SIMILARITY)
    return weight + 2 * similarity * (weight > 0 or similarity >= MIN_SIMILARITY)


def _align_cells(released: Cells, candidates: _Candidates) -> CellMap:
    """Return the common subsequence of both notebooks that has the greatest total weight."""
    indices = {original: index for index, original in enumerate(released)}
    # best[count] is the best alignment so far within released[:count], with its weight.
    best: list[tuple[float, CellMap]] = [(0.0, {})] * (len(released) + 1)
    for cell, weights in candidates.items():
        for original in sorted(weights, key=indices.__getitem__, reverse=True):
            total, alignment = best[indices[original]]
            extended = (total + weights[original], {**alignment, cell: original})
            for count in range(indices[original] + 1, len(best)):
                if extended[0] > best[count][0]:
                    best[count] = extended
    return best[-1][1]
