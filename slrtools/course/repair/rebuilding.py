"""Rebuild a submitted notebook: the released cells, with the student's work merged into them."""

from dataclasses import dataclass, field, replace
from itertools import takewhile

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.notebook.model import Cells, NotebookCell
from slrtools.course.repair.ambiguities import Ambiguities, find_ambiguities, find_order_ambiguities
from slrtools.course.repair.answer_search import assign_answers, move_answers_above_tests
from slrtools.course.repair.code_extraction import extract_student_code, is_unedited
from slrtools.course.repair.matching import match_cells
from slrtools.course.repair.ordering import DependencyResolver
from slrtools.course.repair.repair_log import RepairLog
from slrtools.course.repair.source_cleanup import disable_unsupported_lines
from slrtools.course.repair.written_answers import merge_written_answers


@dataclass(frozen=True)
class RebuiltNotebook:
    cells: Cells
    repairs: list[Diagnostic] = field(default_factory=list)
    ambiguities: Ambiguities = field(default_factory=dict)
    order_ambiguities: Ambiguities = field(default_factory=dict)
    """These need no review if the student's saved answer was no better."""
    is_altered: bool = False
    """Whether the code to run differs from the submitted code, or is in another order."""


def rebuild_notebook(released: Cells, submitted: Cells) -> RebuiltNotebook:
    return _NotebookRebuilder(released, submitted).rebuild()


class _NotebookRebuilder:
    def __init__(self, released: Cells, submitted: Cells) -> None:
        self.released, self.submitted = released, submitted
        self.matches, self.repairs = match_cells(released, submitted), RepairLog()
        self.edited_ids, self.deleted_ids = set[str](), set[str]()
        self.is_positional = False
        """Whether an answer was identified only by its position."""
        self.replacements: dict[NotebookCell, Cells] = {}
        """By released cell: its rebuilt version, and any added cells that move with it."""

    def rebuild(self) -> RebuiltNotebook:
        sequence, moved = self._convert_submitted_cells(), list(self.matches.moved.values())
        self._assign_missing_answers(sequence)
        cells = self._merge_with_released(sequence)
        merge_written_answers(cells, self.repairs)
        move_answers_above_tests(cells, self.repairs)
        disable_unsupported_lines(cells, self.released, self.repairs)
        copy_answers = self.is_positional or any(original.is_answer for original in moved)
        resolver = DependencyResolver(cells, copy_answers=copy_answers)
        for name in resolver.resolved_names:
            self.repairs.add_name(Code.CELL_RUN_EARLY, name)
        return RebuiltNotebook(
            resolver.cells,
            self.repairs.to_diagnostics(),
            resolver.ambiguities | find_ambiguities(cells, self.edited_ids, self.deleted_ids),
            find_order_ambiguities(cells, moved, is_positional=self.is_positional),
            is_altered=_list_code_lines(resolver.cells) != _list_code_lines(self.submitted),
        )

    def _convert_submitted_cells(self) -> Cells:
        """Return the added cells and the in-order originals, in the student's order."""
        originals = self.matches.copies | self.matches.moved | self.matches.in_order
        groups: list[Cells] = []
        for cell in self.submitted:
            if groups and cell in originals and originals.get(groups[-1][0]) is originals[cell]:
                groups[-1].append(cell)
            elif cell in originals or cell.lines:
                groups.append([cell])

        sequence = []
        for group in groups:
            original = originals.get(group[0])
            is_copy = all(cell in self.matches.copies for cell in group)
            if original is None or (is_copy and _is_student_work(group[0], original)):
                sequence += [self._create_added_cell(cell, original) for cell in group]
                continue
            distinct = self._remove_duplicates(group, original)
            cells = [new for cell in distinct for new in self._convert_cell(cell, original)]
            if any(cell in self.matches.moved for cell in group):
                self.repairs.add_cell(Code.CELLS_MOVED, original)
                rebuilt = self.replacements[original][0]
                self.replacements[original] = [rebuilt if c is original else c for c in cells]
            else:
                sequence += cells
        return sequence

    def _remove_duplicates(self, group: Cells, original: NotebookCell) -> Cells:
        """Drop each copy that is empty, or equals ``original`` or another cell in ``group``."""
        kept = [cell for cell in group if cell not in self.matches.copies]
        seen = {tuple(cell.lines) for cell in [*kept, original]}
        for copy in (cell for cell in group if cell in self.matches.copies):
            self.repairs.add_cell(Code.CELLS_COPIED, original)
            if copy.lines and tuple(copy.lines) not in seen:
                seen.add(tuple(copy.lines))
                kept.append(copy)
        return [cell for cell in group if cell in kept]

    def _convert_cell(self, cell: NotebookCell, original: NotebookCell) -> Cells:
        """Return the cells that ``cell`` becomes, with ``original`` for its rebuilt version."""
        is_copy = cell in self.matches.copies
        is_editable = original.is_answer or (original.is_code and not original.is_locked)
        if is_copy and is_editable:
            return [self._create_added_cell(replace(cell, cell_type=original.cell_type), original)]
        placeholder = [] if is_copy else [original]
        if not is_copy:
            self._set_replacement(cell, original, keep_source=is_editable)
        if is_editable or is_unedited(cell, original):
            return placeholder
        before, after, is_edited = extract_student_code(cell, original)
        if before or after:
            self.repairs.add_cell(Code.CODE_EXTRACTED, original)
        elif not is_copy and original.is_locked:
            self.repairs.add_cell(Code.CELLS_RESTORED, original)
        elif not is_copy:
            self._set_replacement(cell, original, keep_source=True)
        if is_edited:
            self.edited_ids.add(original.grade_id)
        return [*before, *placeholder, *after]

    def _set_replacement(
        self, cell: NotebookCell, original: NotebookCell, *, keep_source: bool
    ) -> None:
        if cell.cell_type != original.cell_type:
            self.repairs.add_cell(Code.CELLS_RETYPED, original)
        if cell.grade_id != original.grade_id and original.grade_id:
            self.repairs.add_cell(Code.METADATA_LOST, original)
        rebuilt = replace(original)
        if keep_source:
            rebuilt.source = cell.source
            rebuilt.attachments = original.attachments | cell.attachments
            rebuilt.is_blank = original.is_answer and cell.lines in ([], original.lines)
        self.replacements[original] = [rebuilt]

    def _create_added_cell(self, cell: NotebookCell, original: NotebookCell | None) -> NotebookCell:
        added = replace(cell, id="", metadata={}, is_added=True)
        if original and original.is_answer:
            added.copied_grade_id = original.grade_id
            self.repairs.add_cell(Code.CELLS_COPIED, original)
        return added

    def _assign_missing_answers(self, sequence: Cells) -> None:
        for skipped, added, _ in self._list_gaps(sequence):
            missing = [cell for cell in skipped if cell.is_answer and cell not in self.replacements]
            for cell, answer in assign_answers(missing, added, self.released).items():
                self._set_replacement(cell, answer, keep_source=True)
                sequence[sequence.index(cell)] = answer
                self.is_positional = True

    def _merge_with_released(self, sequence: Cells) -> Cells:
        """Return every released cell in order, with the added cells of ``sequence`` between."""
        cells: Cells = []
        for skipped, added, anchor in self._list_gaps(sequence):
            # Set-up code goes before the added cells, and tests after them.
            index = len(list(takewhile(lambda cell: not cell.is_test, skipped)))
            cells += self._replace_originals(skipped[:index]) + added
            cells += self._replace_originals(skipped[index:] + anchor)
        return cells

    def _list_gaps(self, sequence: Cells) -> list[tuple[Cells, Cells, Cells]]:
        """Return (skipped released cells, added cells, [original]) for each in-order original."""
        gaps, start, added = [], 0, list[NotebookCell]()
        for cell in sequence:
            if cell.is_added:
                added.append(cell)
            else:
                index = self.released.index(cell)
                gaps.append((self.released[start:index], added, [cell]))
                start, added = index + 1, []
        return [*gaps, (self.released[start:], added, [])]

    def _replace_originals(self, originals: Cells) -> Cells:
        for original in originals:
            if original not in self.replacements:
                self.replacements[original] = [replace(original, is_blank=original.is_answer)]
                self.deleted_ids.add(original.grade_id)
                if original.grade_id or original.code:
                    self.repairs.add_cell(Code.CELLS_DELETED, original)
        return [cell for original in originals for cell in self.replacements[original]]


def _is_student_work(copy: NotebookCell, original: NotebookCell) -> bool:
    """Return whether to keep ``copy``, which is not adjacent to ``original``, as an added cell."""
    if original.is_answer:
        return copy.lines != original.lines
    return original.is_code and not original.is_test


def _list_code_lines(cells: Cells) -> list[list[str]]:
    return [cell.lines for cell in cells if cell.is_code and cell.lines]
