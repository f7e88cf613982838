"""Find the tests whose result depends on how a notebook is interpreted."""

import re
from collections import Counter
from itertools import combinations, takewhile

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.notebook.model import Cells, NotebookCell
from slrtools.course.notebook.names import analyze_names
from slrtools.course.repair.matching import MIN_SIMILARITY, compute_similarity

_INPUT_CALL = re.compile(r"^[^#\n]*[=(,] *(input|getpass)\(", re.MULTILINE)
_DISPLAY_STATEMENT = re.compile(r"\w+|(print|display)\(.*")
_DEFINED_NAME = re.compile(r"^(?:def +)?(\w+)(?= *=|\(.*\):)", re.MULTILINE)
_MAX_COMPARED_CELL_COUNT = 50

Ambiguities = dict[str, Diagnostic]
"""By a test's grade id: why the test needs a review if it loses points."""


def find_ambiguities(cells: Cells, edited_ids: set[str], deleted_ids: set[str]) -> Ambiguities:
    """Check each test in ``cells``, given the grade ids of the edited and the deleted cells."""
    defined = {name for cell in cells if not cell.is_blank for name in cell.names.defined}
    defined_in_added = {name for cell in cells if cell.is_added for name in cell.names.defined}
    texts = (cell.source for cell in cells if cell.is_added and not cell.is_code)
    defined_in_text = {name for text in texts for name in _DEFINED_NAME.findall(text)}
    ambiguities = {
        test: Code.USES_INPUT.create(test=test)
        for cell in cells
        if not cell.is_locked and _INPUT_CALL.search(cell.code)
        for test in find_dependent_tests(cell, cells)
    }
    blank_ids = {cell.grade_id for cell in cells if cell.is_blank}
    redefined, answer = _find_redefined_names(cells, deleted_ids), ""
    for index, cell in enumerate(cells):
        answer = cell.grade_id if cell.is_answer else answer
        if not cell.is_test:
            continue
        test, used = cell.grade_id, cell.names.used
        if name := _find_conflicting_name(used, _list_attempts(cells, index), cells[index:]):
            ambiguities[test] = Code.CONFLICTING_ATTEMPTS.create(name=name, test=test)
        # An edited assert contains no answer, unless it uses another name for the answer.
        elif test in edited_ids and (used - defined or "assert" not in cell.code):
            ambiguities[test] = Code.TEST_EDITED.create(test=test)
        elif answer and answer in deleted_ids and (names := used & defined_in_added):
            ambiguities[test] = Code.ANSWER_IN_OTHER_CELL.create(answer=answer, name=min(names))
        elif answer in blank_ids and (names := used & defined_in_text):
            ambiguities[test] = Code.ANSWER_IN_TEXT_CELL.create(answer=answer, name=min(names))
        elif names := used & redefined.get(answer, set()):
            ambiguities[test] = Code.ANSWERS_MERGED.create(name=min(names))
    return ambiguities


def find_order_ambiguities(cells: Cells, moved: Cells, *, is_positional: bool) -> Ambiguities:
    """Find the tests that may depend on the student's order of the ``moved`` cells."""
    tests = [(index, cell.grade_id) for index, cell in enumerate(cells) if cell.is_test]
    if moved and is_positional:
        return {test: Code.CELLS_UNIDENTIFIED.create() for _, test in tests}
    if any(cell.is_code for cell in moved):
        return {test: Code.ORDER_CHANGED.create() for i, test in tests if _list_attempts(cells, i)}
    return {}


def find_dependent_tests(origin: NotebookCell, cells: Cells) -> list[str]:
    """Return the ids of the tests that use a name from ``origin``, directly or transitively."""
    affected, test_ids = set(origin.names.defined), []
    for cell in cells[cells.index(origin) + 1 :]:
        if affected & (cell.names.used | cell.names.deferred):
            affected |= cell.names.defined
            test_ids += [cell.grade_id] if cell.is_test else []
        else:
            affected -= cell.names.defined
    return test_ids


def _find_redefined_names(cells: Cells, deleted_ids: set[str]) -> dict[str, set[str]]:
    """Map an answer, and the deleted answers directly after it, to the names that it redefines."""
    groups: list[Cells] = []
    for cell in (cell for cell in cells if cell.is_answer and cell.is_code):
        if groups and cell.grade_id in deleted_ids:
            groups[-1].append(cell)
        else:
            groups.append([cell])
    redefined: dict[str, set[str]] = {}
    for answer, *deleted in groups:
        usages = map(analyze_names, answer.statements if deleted else [])
        counts = Counter(name for usage in usages for name in usage.defined - usage.used)
        names = {name for name, count in counts.items() if count > 1}
        redefined |= {cell.grade_id: names for cell in (answer, *deleted)}
    return redefined


def _list_attempts(cells: Cells, test_index: int) -> Cells:
    """Return the student's code from the previous question's last test to the next question."""
    answer_index = max((i for i in range(test_index) if cells[i].is_answer), default=test_index)
    start = max((i for i in range(answer_index) if cells[i].is_test), default=0)
    below = takewhile(lambda cell: cell.is_added or cell.is_test, cells[test_index:])
    return [cell for cell in (*cells[start:test_index], *below) if cell.is_code and cell.is_attempt]


def _find_conflicting_name(tested_names: set[str], attempts: Cells, remaining: Cells) -> str:
    """Return a name that two ``attempts`` define differently, ignoring drafts above the answer."""
    if not any(cell.is_added for cell in attempts):
        return ""
    # If no prompt follows them, the cells below a test may belong to the next answer.
    following = next((cell for cell in remaining if not (cell.is_added or cell.is_test)), None)
    below_test = [] if following and following.is_answer else remaining
    for first, second in combinations(attempts[-_MAX_COMPARED_CELL_COUNT:], 2):
        grade_id = first.grade_id or first.copied_grade_id
        is_copy = bool(grade_id) and grade_id == (second.grade_id or second.copied_grade_id)
        is_similar = compute_similarity(first.code, second.code) >= MIN_SIMILARITY
        is_revision = is_copy or second in below_test or (second.is_added and is_similar)
        if is_revision and _list_computations(first) != _list_computations(second):
            shared_names = tested_names & first.names.defined & second.names.defined
            if names := shared_names - second.names.used:
                return min(names)
    return ""


def _list_computations(cell: NotebookCell) -> list[str]:
    return [text for text in cell.statements if not _DISPLAY_STATEMENT.fullmatch(text)]
