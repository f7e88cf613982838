"""The progress of a whole homework, and the next command to run for it."""

from collections import Counter

from slrtools.course.reports.embargo import Embargo
from slrtools.course.status import State, StatusResolver


class HomeworkProgress:
    def __init__(self, resolver: StatusResolver) -> None:
        state, index = resolver.state, resolver.state.attempt_index
        self.course, self.homework, self.due = state.course, state.homework, resolver.deadline.due
        self.statuses = list(resolver.statuses.values())
        self.counts = Counter(status.state for status in self.statuses)
        self.unresolved_attempts = index.list_unresolved()
        self.is_released = (
            self.course.is_active(self.homework)
            or self.homework in state.inventory.editions
            or bool(self.statuses and state.max_score)
        )
        self.release_mismatch = resolver.release_mismatch if self.is_released else None
        self.is_exported = index.exported_results is not None
        old, new = index.exported_results, resolver.final_results
        changed_ids = [id for id in resolver.statuses if old and new.get(id) != old.get(id)]
        self.changed_since_export = [resolver.statuses[id] for id in changed_ids]
        self.is_feedback_due = index.is_export_redacted and not Embargo(resolver).is_active
        """Whether the last export withheld feedback, and every deadline has passed since."""

    @property
    def has_work(self) -> bool:
        return bool(self.unresolved_attempts or set(self.counts) - {State.MISSING, State.EXCUSED})

    @property
    def priority(self) -> tuple[bool, ...]:
        """Highest for lost files, then work waiting, a released homework, and the next release."""
        is_complete = self.next_command[0] == "report"
        return bool(self.release_mismatch), not is_complete, self.has_work, self.is_released

    @property
    def next_command(self) -> tuple[str, ...]:
        """The arguments of ``slr``. Words in capitals are for the instructor to fill in."""
        homework = self.homework
        if not self.is_released or self.release_mismatch:
            return "release", homework
        if not self.has_work:
            return "grade", homework, "DOWNLOAD.zip", "--sheet", "GRADES.csv"
        if self.unresolved_attempts:
            # The choice is the instructor's, so this cannot be pasted without making it.
            return "roster", "--match", homework, self.unresolved_attempts[0].id, "STUDENT"
        for state in (State.UNGRADED, State.UNMARKED, State.ATTENTION):
            for status in self.statuses:
                if status.state is state:
                    return status.get_remedy(homework) or ("status", homework)
        if self.changed_since_export or self.is_feedback_due or not self.is_exported:
            return "export", homework, "--out", f"to-upload/{homework}"
        return "report", homework
