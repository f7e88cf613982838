"""``slr extend``."""

from dataclasses import asdict
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

import click

from slrtools.cli.options import course_option
from slrtools.errors import UserError

if TYPE_CHECKING:
    from slrtools.course.directory import Course
    from slrtools.course.policy.extensions import Extension
    from slrtools.course.status import StatusResolver
    from slrtools.course.storage.state import HomeworkState


@click.command()
@click.argument("homework")
@click.argument("students", nargs=-1, required=True)
@click.option("--until", metavar="TIME", help='A new deadline, like "2027-02-05 23:59".')
@click.option("--days", type=click.IntRange(1, 366), help="Days after the class's deadline.")
@click.option("--excuse", is_flag=True, help="The homework does not count for them.")
@click.option("--waive", is_flag=True, help="Take nothing off for lateness.")
@click.option(
    "--handed-in",
    "submission_time",
    metavar="TIME",
    help="When the work arrived, if the LMS does not say.",
)
@click.option("--note", help="A reminder for yourself; students never see it.")
@click.option("--clear", is_flag=True, help="Revoke all that was granted.")
@course_option
def extend(
    homework: str,
    students: tuple[str, ...],
    until: str | None,
    days: int | None,
    excuse: bool,
    waive: bool,
    submission_time: str | None,
    note: str | None,
    clear: bool,
    course: "Course",
) -> None:
    """Give students more time, or excuse them.

    STUDENTS are ids, email addresses or full names in quotes. It makes no difference whether
    their work is in yet. All is kept in extensions.csv, which you may also edit.
    """
    from slrtools.cli.console import print_command, print_message
    from slrtools.course.policy.extensions import Extension, update_extensions
    from slrtools.course.progress import HomeworkProgress
    from slrtools.course.reports.embargo import Embargo
    from slrtools.course.status import StatusResolver
    from slrtools.course.storage.locking import lock_course
    from slrtools.course.storage.state import HomeworkState

    state = HomeworkState(course, homework)
    if until and days:
        raise click.UsageError("Give --until or --days, not both.")
    requested: dict[str, Any] = {
        "due": _compute_due(state, until, days),
        "submission_time": _parse_option(course, submission_time),
        "is_excused": excuse,
        "is_penalty_waived": waive,
        "note": note,
    }
    changes = asdict(Extension()) if clear else {}
    changes |= {field: value for field, value in requested.items() if value}
    if not changes:
        raise click.UsageError("Give --until, --days, --excuse, --waive, --handed-in or --clear.")
    with lock_course(course):
        update_extensions(course, homework, *students, **changes)
        resolver = StatusResolver(state)
        for student in map(resolver.policy.roster.find_student, students):
            terms = _describe_extension(course, resolver.policy.get_extension(homework, student.id))
            print_message(f"{student.label}, {homework}: {terms}.")
        if course.settings.late.lms_deducts and (until or days or waive):
            warning = "Your LMS deducts for lateness itself, so change their due date there too."
            print_message(warning, "yellow")
        if (progress := HomeworkProgress(resolver)).has_work:
            if Embargo(resolver).is_active:
                _withhold_feedback(resolver)
            print_command(course, progress.next_command)


def _withhold_feedback(resolver: "StatusResolver") -> None:
    """Rewrite the pages in ``feedback/`` at once, since the exchange returns them as they are."""
    from slrtools.cli.console import print_message
    from slrtools.course.reports.feedback import FeedbackWriter

    writer = FeedbackWriter(resolver)
    for status in resolver.statuses.values():
        writer.rewrite_page(status)
    if resolver.state.attempt_index.exported_results is not None:
        warning = "An earlier feedback.zip may reveal answers. Export again before uploading."
        print_message(warning, "yellow")


def _parse_option(course: "Course", text: str | None) -> datetime | None:
    from slrtools.course.timestamps import parse_time

    try:
        return parse_time(text, course.settings.zone) if text else None
    except ValueError as error:
        raise UserError(str(error)) from error


def _compute_due(state: "HomeworkState", until: str | None, days: int | None) -> datetime | None:
    from slrtools.course.policy.deadlines import read_class_due
    from slrtools.course.timestamps import format_time

    due, zone = read_class_due(state), state.course.settings.zone
    if days and due is None:
        raise UserError(
            f"{state.homework} has no deadline to add days to. "
            "Set one in course.toml, or use --until."
        )
    if days and due:
        return due.astimezone(zone or due.tzinfo) + timedelta(days)
    new_due = _parse_option(state.course, until)
    if new_due and due and new_due < due:
        raise UserError(
            f"{format_time(new_due, zone)} is before the class's deadline, "
            f"{format_time(due, zone)}. Give a later time."
        )
    return new_due


def _describe_extension(course: "Course", extension: "Extension") -> str:
    from slrtools.course.timestamps import format_time

    times = {"due": extension.due, "submitted": extension.submission_time}
    parts = [f"{name} {format_time(t, course.settings.zone)}" for name, t in times.items() if t]
    parts += ["excused"] * extension.is_excused + ["no late penalty"] * extension.is_penalty_waived
    return ", ".join(parts) or "the same terms as the class"
