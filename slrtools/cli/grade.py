"""``slr grade``."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from slrtools.cli.options import DIRECTORY, course_option, sheet_option, unconfined_option

if TYPE_CHECKING:
    from slrtools.course.diagnostics import Diagnostic
    from slrtools.course.directory import Course
    from slrtools.course.grading.batch import GradingSummary
    from slrtools.course.sandbox import Runner
    from slrtools.course.status import StatusResolver
    from slrtools.course.storage.state import HomeworkState

_MAX_LINE_COUNT = 12


@click.command()
@click.argument("homework")
@click.argument("download", required=False, type=click.Path(exists=True, path_type=Path))
@sheet_option
@click.option(
    "--out",
    "output_directory",
    type=DIRECTORY,
    help="Export to this directory, if nothing is left to mark or resolve.",
)
@click.option(
    "--accept",
    "accepted",
    multiple=True,
    metavar="STUDENT[/FILE]",
    help="Grade a submission that needs attention as it is, or from the file named.",
)
@click.option("--everyone", is_flag=True, help="Grade again even where nothing has changed.")
@click.option(
    "--jobs", type=click.IntRange(min=1), help="Notebooks to run at once.  [default: one a core]"
)
@unconfined_option
@course_option
@click.pass_obj
def grade(
    runners: "Sequence[Runner] | None",  # from a caller that has already started them
    homework: str,
    download: Path | None,
    sheet: Path | None,
    output_directory: Path | None,
    accepted: tuple[str, ...],
    everyone: bool,
    jobs: int | None,
    unconfined: bool,
    course: "Course",
) -> None:
    """Collect DOWNLOAD (a zip or directory), grade what has changed, and write feedback.

    Exits with status 1 if anyone needs attention, or if --out was given and nothing was exported.
    """
    from slrtools.cli.console import print_message
    from slrtools.cli.status_display import print_foreign_ids, print_progress
    from slrtools.cli.summaries import print_collection
    from slrtools.course.collection.collect import collect_submissions
    from slrtools.course.config import load_config
    from slrtools.course.grading.batch import accept_submission, grade_homework
    from slrtools.course.progress import HomeworkProgress
    from slrtools.course.sandbox import require_confinement
    from slrtools.course.status import State, StatusResolver
    from slrtools.course.storage.index_verification import restore_attempt_index
    from slrtools.course.storage.locking import lock_course, open_transaction
    from slrtools.course.storage.release_check import require_consistent_release
    from slrtools.course.storage.state import HomeworkState

    with lock_course(course):
        require_consistent_release(state := HomeworkState(course, homework))
        load_config(course)
        if not unconfined:
            require_confinement()
        if restore_attempt_index(state):
            print_message(
                f"collected/{homework} was missing or out of date. Its index was recovered; "
                "collect each download again to recover the original files.",
                "yellow",
            )
        if download or sheet:
            with open_transaction(course) as transaction:
                collection = collect_submissions(transaction, state, download, sheet)
            print_collection(state, collection)
        resolver = StatusResolver(state)
        for student, _, file in (name.partition("/") for name in accepted):
            accept_submission(state, resolver.policy.roster.find_student(student).id, file)
        try:
            summary = grade_homework(
                resolver,
                force=everyone,
                confined=not unconfined,
                job_count=jobs,
                runners=runners or (),
                track_progress=_track_progress,
            )
        except KeyboardInterrupt:
            print_message("Stopped. Those graded so far are saved: run this again to go on.")
            raise SystemExit(130) from None
        _print_summary(state, summary)
        print_message()
        is_exported = output_directory is not None and _try_export(resolver, output_directory)
        progress = HomeworkProgress(resolver)
    if is_exported:
        print_foreign_ids(progress.statuses)
    else:
        print_progress(progress)
    if (
        progress.counts[State.ATTENTION]
        or progress.unresolved_attempts
        or (output_directory and not is_exported)
    ):
        raise SystemExit(1)


def _track_progress(students: Iterator[str], total: int) -> Iterable[str]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        yield from bar.track(students, total, description="Grading")


def _try_export(resolver: "StatusResolver", output_directory: Path) -> bool:
    from slrtools.cli.console import print_message
    from slrtools.cli.summaries import print_export
    from slrtools.course.export.upload_files import NotReadyError, export_grades

    try:
        print_export(resolver, export_grades(resolver, output_directory))
    except NotReadyError:
        print_message("Not exported yet, because of what is listed below.", "bold yellow")
        return False
    return True


def _print_summary(state: "HomeworkState", summary: "GradingSummary") -> None:
    from slrtools.cli.console import format_count, print_message

    unchanged = f"; {len(summary.unchanged)} unchanged" if summary.unchanged else ""
    print_message(f"Graded {format_count(len(summary.graded), 'submission')}{unchanged}.")
    results = {s: r for s in summary.graded if (r := state.get_result(s)) and not r.review_reasons}
    for title, lines in (
        ("Repaired", _group_students({s: result.repairs for s, result in results.items()})),
        ("Stopped", _group_students({s: result.stopped_cells for s, result in results.items()})),
    ):
        if lines:
            print_message(f"{title} (each student's feedback says so too)", "bold")
        for line in lines[:_MAX_LINE_COUNT]:
            print_message(line, indent=2)
        if len(lines) > _MAX_LINE_COUNT:
            print_message(f"… and {len(lines) - _MAX_LINE_COUNT} more.", indent=2)
    if summary.changes:
        print_message("Changed", "bold yellow")
    for student, changes in summary.changes.items():
        for change in changes:
            print_message(f"{student}: {change}.", indent=2)
    for note in summary.notes:
        print_message(note, "yellow")


def _group_students(diagnostics: "dict[str, list[Diagnostic]]") -> list[str]:
    """Return one line for each diagnostic, with the students who have it."""
    students = defaultdict(list)
    for student, own in diagnostics.items():
        for diagnostic in own:
            students[diagnostic].append(student)
    return [
        f"{', '.join(ids) if len(ids) <= 3 else f'{len(ids)} students'}: {diagnostic}"
        for diagnostic, ids in students.items()
    ]
