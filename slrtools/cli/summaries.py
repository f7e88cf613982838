"""Print what an enrolment, a collection or an export did."""

from collections import defaultdict
from typing import TYPE_CHECKING

from slrtools.cli.console import format_count, format_truncated_list, print_command, print_message
from slrtools.cli.status_display import STYLES, build_match_command
from slrtools.course.status import State, StatusResolver
from slrtools.course.storage.state import HomeworkState

if TYPE_CHECKING:
    from slrtools.course.collection.collect import CollectionSummary
    from slrtools.course.collection.enrolment import Enrolment
    from slrtools.course.export.upload_files import ExportSummary


def print_enrolment(enrolment: "Enrolment") -> None:
    listed_count = sum(student.is_listed for student in enrolment.roster.values())
    print_message(f"Roster: {format_count(listed_count, 'student')}, {len(enrolment.added)} new.")
    for title, students in (
        ("Added", enrolment.added if len(enrolment.added) < listed_count else []),
        ("Matched by name, since they have no id in common", enrolment.matched_by_name),
        ("Not in this sheet (if they have left, delete them from roster.csv)", enrolment.absent),
    ):
        if labels := [student.label for student in students]:
            print_message(f"{title}: {format_truncated_list(labels)}", indent=2)


def print_collection(state: HomeworkState, summary: "CollectionSummary") -> None:
    """Unresolved files are only counted here: the status that follows has their remedies."""
    if summary.enrolment:
        print_enrolment(summary.enrolment)
    fields = ("new", "resubmitted", "unchanged", "older", "unresolved")
    if counts := [f"{count} {name}" for name in fields if (count := len(getattr(summary, name)))]:
        source = summary.source_description and f" from {summary.source_description}"
        print_message(f"Collected {state.homework}{source}: {', '.join(counts)}.")
    if students := ", ".join(attempt.student for attempt in summary.resubmitted):
        print_message(f"Resubmitted (earlier files are kept in collected): {students}", indent=2)
    for attempt in summary.older:
        print_message(f"{attempt.path} is older than the work on file, which counts.", "yellow", 2)
        command = build_match_command(state.homework, attempt)
        print_command(state.course, command, "    To use it anyway: ")
    for note in summary.notes:
        print_message(note, indent=2)


def print_export(
    resolver: StatusResolver, summary: "ExportSummary", missing_as_zero: bool = False
) -> None:
    labels = defaultdict(list)
    for status in resolver.statuses.values():
        labels[status.state].append(status.student.label)
    scores = format_count(len(labels.pop(State.GRADED, [])), "score")
    pages = format_count(summary.page_count, "feedback page")
    print_message(f"Exported {scores} and {pages}.", "bold")
    for path, menu_item in zip(summary.paths, summary.lms.upload_instructions, strict=True):
        print_message(f"{path}  ({summary.lms.name}: {menu_item})" if menu_item else path, indent=2)
    for note in summary.notes:
        print_message(note)
    missing = "0 unless spared above" if missing_as_zero else "no grade"
    titles = {State.MISSING: f"Missing, so {missing}", State.EXCUSED: "Excused"}
    for state, students in labels.items():
        title = titles.get(state, f"Left out ({state})")
        print_message(f"{title}: {', '.join(students)}", STYLES[state])
