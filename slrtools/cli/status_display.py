"""Print the status of one homework, or of the whole term."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import tzinfo

from rich.console import Console
from rich.text import Text

from slrtools.cli.console import (
    format_count,
    format_truncated_list,
    print_command,
    print_message,
    print_table,
)
from slrtools.course.directory import Course
from slrtools.course.policy.extensions import CoursePolicy
from slrtools.course.progress import HomeworkProgress
from slrtools.course.spreadsheets import format_points
from slrtools.course.status import State, StatusResolver, SubmissionStatus
from slrtools.course.storage.attempts import Attempt
from slrtools.course.storage.state import HomeworkState
from slrtools.course.timestamps import format_time

STYLES = {
    State.GRADED: "green",
    State.UNMARKED: "yellow",
    State.UNGRADED: "yellow",
    State.ATTENTION: "red",
    State.MISSING: "magenta",
    State.EXCUSED: "cyan",
}


def print_homework_status(course: Course, homework: str, list_all: bool = False) -> None:
    print_progress(HomeworkProgress(StatusResolver(HomeworkState(course, homework))), list_all)


def print_progress(progress: HomeworkProgress, list_all: bool = False) -> None:
    zone = progress.course.settings.zone
    due = f", due {format_time(progress.due, zone)}" if progress.due else ""
    print_message(f"{progress.homework}{due}", "bold")
    if progress.has_work:
        _print_counts(progress)
        if list_all:
            _print_all_students(progress.statuses)
        _print_exceptions(progress)
    elif progress.release_mismatch:
        print_message(progress.release_mismatch, "red")
    else:
        print_message("Nothing has been collected." if progress.is_released else "Not released.")
    print_message()
    print_command(progress.course, progress.next_command)


def print_term_status(course: Course) -> None:
    policy = CoursePolicy(course)
    homeworks = (HomeworkState(course, name) for name in course.list_homeworks())
    if not (term := [HomeworkProgress(StatusResolver(each, policy)) for each in homeworks]):
        print_message(f"There is no homework in {course.root / 'source'} yet.")
        return
    states = [state for state in State if any(p.has_work and p.counts[state] for p in term)]
    header, rows = ["homework", *states, "late", ""], []
    for progress in term:
        counts = [progress.counts[state] for state in states]
        counts.append(sum(status.is_late for status in progress.statuses))
        cells = [str(count) if count and progress.has_work else "" for count in counts]
        rows.append([progress.homework, *cells, _describe_stage(progress)])
    print_table(header, rows, numeric_columns=range(1, len(header) - 1))
    print_message()
    first = max(term, key=lambda progress: progress.priority)
    # This table shows no reasons, so a remedy is reached through the homework's own status.
    problems = first.unresolved_attempts, first.counts[State.ATTENTION], first.release_mismatch
    print_command(course, ("status", first.homework) if any(problems) else first.next_command)


def print_foreign_ids(statuses: Iterable[SubmissionStatus]) -> None:
    lines = [f"{s.student.label} typed “{s.foreign_id}”" for s in statuses if s.foreign_id]
    _print_section("Typed an id that is not their own", "", lines)


def build_match_command(homework: str, attempt: Attempt) -> tuple[str, ...]:
    return "roster", "--match", homework, attempt.id, attempt.student or "STUDENT"


def _print_counts(progress: HomeworkProgress) -> None:
    counts = progress.counts
    parts = [Text(f"{counts[state]} {state}", STYLES[state]) for state in State if counts[state]]
    if late_count := sum(status.is_late for status in progress.statuses):
        parts.append(Text(f"{late_count} late"))
    scores = [status.score for status in progress.statuses if status.score is not None]
    # Until marking is complete, the only final scores may be those with nothing written.
    if scores and not counts[State.UNMARKED] + counts[State.UNGRADED]:
        max_score = format_points(progress.statuses[0].max_score)
        parts.append(Text(f"mean {sum(scores) / len(scores):.1f} of {max_score}"))
    Console().print(Text(" · ").join(parts), soft_wrap=True)


def _print_all_students(statuses: list[SubmissionStatus]) -> None:
    print_message()
    rows = (
        [s.student.id, s.student.name, s.state.value, "" if s.score is None else s.result]
        for s in statuses
    )
    print_table(["id", "name", "status", "score"], rows, numeric_columns=[3])


def _print_exceptions(progress: HomeworkProgress) -> None:
    statuses, zone = progress.statuses, progress.course.settings.zone
    by_state = {state: [status for status in statuses if status.state is state] for state in State}
    for state in (State.EXCUSED, State.MISSING):
        if labels := [_format_label_with_due(status, zone) for status in by_state[state]]:
            _print_section(state.capitalize(), STYLES[state], [", ".join(labels)])
    _print_section("Late", "", [_describe_lateness(s) for s in statuses if s.is_late])
    print_foreign_ids(statuses)
    if labels := [s.student.label for s in statuses if s.is_from_other_version]:
        note = "These results count. The next slr grade grades them again with this version."
        title = "Graded by nbgrader or another slrtools"
        _print_section(title, "", [format_truncated_list(labels), note])
    changed = [status for status in progress.changed_since_export if status.state.is_final]
    lines = [f"{status.student.label}: {status.result}" for status in changed]
    _print_section("Changed since the export", "yellow", lines)
    if progress.is_feedback_due:
        note = "Every deadline has passed. Export it again."
        _print_section("Withheld feedback", "yellow", [note])
    for state in (State.UNGRADED, State.UNMARKED):
        if labels := [status.student.label for status in by_state[state]]:
            messages = [s.message for s in by_state[state] if state is State.UNGRADED]
            lines = [format_truncated_list(labels), *dict.fromkeys(filter(None, messages))]
            _print_section(state.capitalize(), STYLES[state], lines)
    _print_attention(progress, by_state[State.ATTENTION])
    _print_unresolved(progress)


def _format_label_with_due(status: SubmissionStatus, zone: tzinfo | None) -> str:
    label, due = status.student.label, status.extended_due
    return f"{label} until {format_time(due, zone)}" if due else label


def _print_section(title: str, style: str, lines: list[str]) -> None:
    if lines:
        _print_title(title, style)
    for line in lines:
        print_message(line, indent=2)


def _print_title(title: str, style: str) -> None:
    print_message()
    print_message(title, f"bold {style}")


def _describe_lateness(status: SubmissionStatus) -> str:
    percent = status.lateness.penalty_percent
    penalty = f", {percent:g}% off" if percent else ""
    return f"{status.student.label}: {status.lateness.description}{penalty}"


def _print_attention(progress: HomeworkProgress, statuses: list[SubmissionStatus]) -> None:
    groups = defaultdict(list)
    for status in statuses:
        groups[status.message].append(status)
    if groups:
        _print_title("Needs attention", "red")
    for message, group in groups.items():
        print_message(", ".join(status.student.label for status in group), "bold", 2)
        print_message(message, indent=4)
        for remedy in dict.fromkeys(status.get_remedy(progress.homework) for status in group):
            # A message that is resolved by grading again contains its own command.
            if remedy and remedy[0] != "grade":
                print_command(progress.course, remedy, "    ")


def _print_unresolved(progress: HomeworkProgress) -> None:
    course, homework = progress.course, progress.homework
    if progress.unresolved_attempts:
        _print_title("Unresolved files", "red")
    for attempt in progress.unresolved_attempts:
        print_message(f"“{attempt.path}” {attempt.problem or 'is not matched'}.", indent=2)
        print_command(course, build_match_command(homework, attempt), "    Use it:    ")
        print_command(course, ("roster", "--ignore", homework, attempt.id), "    Ignore it: ")


def _describe_stage(progress: HomeworkProgress) -> str:
    if progress.release_mismatch:
        return "files missing or mismatched"
    if progress.unresolved_attempts:
        return format_count(len(progress.unresolved_attempts), "unresolved file")
    if progress.is_exported:
        count = len(progress.changed_since_export)
        return f"{count} changed since export" if count else "exported"
    if not progress.is_released:
        return "not released"
    if progress.has_work:
        return "not exported"
    zone = progress.course.settings.zone
    return f"due {format_time(progress.due, zone)}" if progress.due else "released"
