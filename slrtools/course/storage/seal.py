"""The seal that ties a student's rows in the gradebook to a submission and a ``GradingState``.

nbgrader's schema has no column for it, so it is the id of the ``submitted_assignment`` row, which
nbgrader treats as opaque. It is written in the same transaction as the scores.
"""

import re
from typing import NamedTuple

from slrtools.course.hashing import compute_digest
from slrtools.course.storage.gradebook import Score
from slrtools.course.storage.results import GradingState

_SEAL = re.compile(r"s([0-9a-f]{12})([0-9a-f]{8})([0-9a-f]{6})([0-9a-f]{5})")


class Seal(NamedTuple):
    """The default represents rows that stock nbgrader or format 1 wrote."""

    submission: str = ""
    """A digest of the homework, the student and the files that the scores are for."""
    answers: str = ""
    """A digest of the written answers that the manual scores and review flags are for."""
    manual_scores: str = ""
    """A digest of the manual scores when the seal was written."""
    revision: int = 0
    """Increases with each write, so that the older of two seals can be identified."""

    @classmethod
    def parse(cls, row_id: str) -> "Seal":
        match = _SEAL.fullmatch(row_id)
        return cls(match[1], match[2], match[3], int(match[4], 16)) if match else cls()

    @classmethod
    def create(
        cls, homework: str, student: str, content_hash: str, state: GradingState, revision: int
    ) -> "Seal":
        submission = compute_digest(homework, student, content_hash)[:12]
        answers, scores = compute_digest(state.answer_digests), compute_digest(state.manual_scores)
        return cls(submission, answers[:8], scores[:6], revision)

    def __str__(self) -> str:
        return f"s{self.submission}{self.answers}{self.manual_scores}{self.revision:05x}"

    def matches_submission(self, homework: str, student: str, content_hash: str) -> bool:
        """Return False only if the seal is for other files; the default matches any."""
        return compute_digest(homework, student, content_hash).startswith(self.submission)

    def matches_answers(self, answer_digests: dict[str, str]) -> bool:
        return compute_digest(answer_digests).startswith(self.answers)


def collect_manual_scores(scores: list[Score]) -> dict[str, tuple[float | None, float]]:
    """Return the manual score and extra credit of each question that has either, by key."""
    changed = (score for score in scores if score.manual_score is not None or score.extra_credit)
    return {score.key: (score.manual_score, score.extra_credit) for score in changed}
