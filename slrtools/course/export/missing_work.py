"""Whether a missing submission can count as zero yet."""

from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.status import State, StatusResolver
from slrtools.course.storage.attempts import AttemptState
from slrtools.course.storage.grade_sheet import LmsStatus

# A reopened row implies an earlier attempt, which a download omits.
_STATUSES_WITH_WORK = LmsStatus.SUBMITTED, LmsStatus.REOPENED, LmsStatus.UNKNOWN


def find_pending_students(resolver: StatusResolver) -> dict[str, Diagnostic]:
    """Return, by student id, the reason why a missing submission may still arrive."""
    deadline, index, homework = resolver.deadline, resolver.state.attempt_index, resolver.homework
    download_time, lms, reasons = index.get_download_time(), deadline.sheet_lms, {}
    ignored_senders = {attempt.sender for attempt in index.select_attempts(AttemptState.IGNORED)}
    for student in (id for id, s in resolver.statuses.items() if s.state is State.MISSING):
        row = deadline.sheet_rows.get(student)
        if problem := deadline.diagnose_unreadable_due(student):
            reasons[student] = problem
        elif deadline.is_open(student):
            reasons[student] = Code.DEADLINE_OPEN.create()
        elif download_time and deadline.is_open(student, download_time):
            reasons[student] = Code.DOWNLOAD_OUTDATED.create(homework=homework)
        elif row and row.status in _STATUSES_WITH_WORK and row.sender not in ignored_senders:
            reasons[student] = lms.create_diagnostic(
                Code.ATTEMPT_NOT_COLLECTED, label=row.status_label, homework=homework
            )
        elif index.list_unresolved():
            reasons[student] = Code.ATTEMPT_MAY_BE_THEIRS.create()
    return reasons
