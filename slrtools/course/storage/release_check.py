"""Whether the source, ``release/``, ``frozen/`` and the gradebook are of one release."""

import math
import re

from slrtools.course.diagnostics import Code, Diagnostic, DiagnosticError
from slrtools.course.hashing import compute_digest
from slrtools.course.storage.editions import diagnose_lost_variants, read_editions, select_edition
from slrtools.course.storage.state import HomeworkState


def find_release_mismatch(state: HomeworkState) -> Diagnostic | None:
    """Return the first mismatch. ``slr release`` repairs it, or names the file to restore."""
    editions, release = read_editions(state), str(state.release_path)
    if editions.distributed and not editions.frozen:
        return diagnose_lost_variants(state, editions.distributed)
    if editions.release not in ("", editions.frozen):
        path, old, new = str(state.variants_path), editions.release, editions.frozen
        cause = Code.EDITIONS_DIFFER.create(release=release, path=path, old=old, new=new)
    elif not (state.released_notebooks or state.grade_cells):
        cause = Code.NOT_RELEASED.create(homework=state.homework)
    elif not state.released_notebooks:
        cause = Code.RELEASE_MISSING.create(release=release)
    elif not state.grade_cells:
        path = str(state.course.gradebook_path)
        cause = Code.GRADEBOOK_MISSING.create(path=path, homework=state.homework)
    elif _differs_from_gradebook(state):
        cause = Code.GRADEBOOK_DIFFERS.create(release=release)
    elif grade_ids := _list_changed_tests(state):
        cause = Code.TESTS_DIFFER.create(grade_ids=grade_ids)
    elif not editions.frozen and _have_supporting_files_changed(state):
        cause = Code.SUPPORTING_FILES_DIFFER.create(source=str(state.source_path))
    else:
        return None
    return Code.RELEASE_MISMATCH.create(cause=cause, homework=state.homework)


def require_consistent_release(state: HomeworkState) -> None:
    if mismatch := find_release_mismatch(state):
        raise DiagnosticError(mismatch)


def require_submitted_edition(state: HomeworkState) -> None:
    """Raise ``UserError`` if the class worked on other data than this course released."""
    editions = read_editions(state)
    if editions.frozen and (edition := select_edition(state, editions)) != editions.frozen:
        raise DiagnosticError(diagnose_lost_variants(state, edition))


def _differs_from_gradebook(state: HomeworkState) -> bool:
    """Compare the grade ids, the points and the read-only code with the gradebook's copy."""
    points, total = {}, 0.0
    for name, notebook in state.released_notebooks.items():
        points[name] = {c.grade_id: c.points for c in notebook.cells if c.has_role("grade")}
        total += sum(cell.points for cell in notebook.cells)
        for cell in notebook.cells:
            recorded = state.cell_sources.get((name, cell.grade_id), cell.source)
            is_fixed = cell.is_code and cell.is_locked and not cell.has_points
            if is_fixed and cell.source.strip().splitlines() != recorded.strip().splitlines():
                return True
    recorded_points = {
        name: {grade_id: cell.points for grade_id, cell in cells.items()}
        for name, cells in state.grade_cells.items()
    }
    return points != recorded_points or not math.isclose(total, state.max_score)


def _list_changed_tests(state: HomeworkState) -> list[str]:
    """List the source's tests whose code or points differ from the gradebook's copy."""
    grade_ids = []
    for name, notebook in state.source_notebooks.items():
        for cell in notebook.cells:
            if recorded := state.grade_cells.get(name, {}).get(cell.grade_id):
                # Release rewrites a keyed test and nbgrader's generated tests.
                is_verbatim = cell.is_test and not re.search(r"hw\.answer\(|AUTOTEST", cell.source)
                is_edited = is_verbatim and cell.source.splitlines() != recorded.source.splitlines()
                if is_edited or recorded.points != cell.points:
                    grade_ids.append(cell.grade_id)
    return grade_ids


def _have_supporting_files_changed(state: HomeworkState) -> bool:
    """Compare the source's files, which grading uses, with those that were released."""
    source, released = state.supporting_file_hashes.values()
    recorded = state.inventory.supporting_files.get(state.homework)
    is_edited = any(source[name] != released[name] for name in source.keys() & released.keys())
    return is_edited or recorded not in (None, compute_digest(source))
