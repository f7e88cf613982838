"""``slr check``."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from slrtools.cli.options import FILE, course_option, unconfined_option
from slrtools.errors import UserError

if TYPE_CHECKING:
    from slrtools.course.directory import Course
    from slrtools.course.notebook.outline import OutlineSection
    from slrtools.course.storage.results import GradingResult
    from slrtools.course.storage.state import HomeworkState


@click.command()
@click.argument("notebook", type=FILE)
@click.option("--homework", help="Which homework it is, if the notebook does not say.")
@unconfined_option
@course_option
def check(notebook: Path, homework: str | None, unconfined: bool, course: "Course") -> None:
    """Mark one notebook against its key. Nothing is written.

    Given a homework's source, validate its keys as a release would.
    """
    from slrtools.course.diagnostics import format_messages
    from slrtools.course.grading.batch import create_runner
    from slrtools.course.storage.release_check import require_consistent_release
    from slrtools.course.storage.state import HomeworkState

    is_source = notebook.resolve().parent.parent == course.root / "source"
    if is_source and _validate_keys(course, notebook.resolve()):
        return
    state = HomeworkState(course, homework or _detect_homework(course, notebook))
    require_consistent_release(state)
    with create_runner(state, confined=not unconfined) as runner:
        # The runner warms up during these imports.
        from slrtools.course.grading.context import GradingContext
        from slrtools.course.grading.pipeline import check_notebook

        result = check_notebook(GradingContext(state), notebook, runner)
    if result.review_reasons:
        raise UserError(format_messages(result.review_reasons))
    _print_result(state, result)


def _validate_keys(course: "Course", path: Path) -> bool:
    """Return False for an assert-based homework, which has no keys."""
    from slrtools.cli.release import print_variant_set
    from slrtools.course.notebook.model import read_notebook
    from slrtools.course.release.source import SourceNotebook
    from slrtools.course.release.variants import prepare_variants
    from slrtools.course.storage.state import HomeworkState

    if (source := SourceNotebook(path, read_notebook(path))).has_keys:
        state = HomeworkState(course, path.parent.name)
        print_variant_set(prepare_variants(state, source, redraw=False))
    return source.has_keys


def _detect_homework(course: "Course", path: Path) -> str:
    from slrtools.course.repair.reading import read_submitted_notebook
    from slrtools.course.repair.selection import find_declared_homework

    homework = find_declared_homework(read_submitted_notebook(path, str(path))[0]) or path.stem
    if homework not in course.list_homeworks():
        raise UserError(f"Say which homework {path.name} is, with --homework.")
    return homework


def _get_title(block: "OutlineSection") -> str:
    """Return "Question N" if the heading of ``block`` numbers a single question, else ""."""
    match = re.match(r"Question \d+", block.heading)
    return match[0] if match and len(block.graded_cells) == 1 else ""


def _print_result(state: "HomeworkState", result: "GradingResult") -> None:
    from slrtools.cli.console import print_message
    from slrtools.course.diagnostics import Code
    from slrtools.course.notebook.outline import build_outline
    from slrtools.course.spreadsheets import format_points
    from slrtools.marking.sections import SECTIONS

    for diagnostic in result.repairs + result.stopped_cells:
        # Whoever names the file knows what it is called.
        if diagnostic.code is not Code.FILE_RECOGNIZED:
            print_message(diagnostic, "yellow")
    total = max_total = 0.0
    for name, notebook in state.released_notebooks.items():
        for block, cell in ((b, cell) for b in build_outline(notebook) for cell in b.graded_cells):
            title = _get_title(block) or cell.grade_id
            if (verdict := result.verdicts[name].get(cell.grade_id)) is None:
                print_message(f"- {title}: left for a person to mark.")
                continue
            total, max_total = total + verdict.credit * cell.points, max_total + cell.points
            sign, style = ("✓", "green") if verdict.credit == 1 else ("✗", "red")
            score = f"{format_points(verdict.credit * cell.points)}/{format_points(cell.points)}"
            print_message(f"{sign} {title}: {score}. {verdict.explanation}", style)
            for mistake in verdict.mistakes:
                reading = f" Read {SECTIONS[mistake.section]}." if mistake.section else ""
                print_message(mistake.sentence + reading, indent=2)
            if verdict.credit < 1 and verdict.section and not verdict.mistakes:
                print_message(f"Read {SECTIONS[verdict.section]}.", indent=2)
    points = f"{format_points(total)} of the {format_points(max_total)} points"
    print_message(f"{points} that are marked automatically.", "bold")
