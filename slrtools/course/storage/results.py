"""What grading stores for each student besides the scores, which are in the gradebook."""

from typing import Any, Literal

from msgspec import Struct, field

from slrtools.course.diagnostics import Diagnostic, migrate_messages
from slrtools.course.hashing import DirectoryFingerprint
from slrtools.marking.verdict import Verdict

Verdicts = dict[str, Verdict]
"""By the grade id of each test cell."""


class GradingResult(Struct, kw_only=True):
    """``outcome.json``, beside the autograded notebooks: the reasons for the scores."""

    format: Literal[3] = 3
    review_reasons: list[Diagnostic] = field(default_factory=list, name="attention")
    """While there are any, the student needs attention and no score in the gradebook counts."""
    repairs: list[Diagnostic] = []
    stopped_cells: list[Diagnostic] = field(default_factory=list, name="incidents")
    stale_grade_ids: list[str] = field(default_factory=list, name="stale")
    """The tests for which the file's saved output holds a better answer than running it gives."""
    verdicts: dict[str, Verdicts] = {}
    """By notebook name."""
    typed_id: str = ""
    variant_index: int | None = None
    """The variant that ``typed_id`` selected."""
    answer_digests: list[str] = []
    """A digest of each cell that the student wrote, by which a copy is recognized."""
    submission: DirectoryFingerprint | None = None
    """The submitted directory, as it was graded."""
    notebooks: DirectoryFingerprint | None = None
    """The autograded notebooks, as grading wrote them."""
    seal: str = ""
    """The gradebook's seal, as in ``GradingState``, so that losing both of those is detected."""
    input_fingerprint: dict[str, str] = field(default_factory=dict, name="basis")
    """Digests of every other input to the scores: see ``HomeworkState.input_fingerprint``."""

    @staticmethod
    def migrate(document: dict[str, Any]) -> dict[str, Any]:
        """Formats 1 and 2 stored messages as text."""
        names = ("attention", "repairs", "incidents")
        return document | {name: migrate_messages(document.get(name, [])) for name in names}


INVALIDATED_RESULT = GradingResult(submission=DirectoryFingerprint("", ""))
"""Matches no submission. Deleting the file instead could mean that stock nbgrader graded it."""


class GradingState(Struct, kw_only=True):
    """``history/HW/STUDENT.json``: what one grading run passes to the next."""

    format: Literal[3] = 3
    input_fingerprint: dict[str, str] = field(default_factory=dict, name="basis")
    """Digests of the inputs to ``auto_scores``."""
    auto_scores: dict[str, float] = field(default_factory=dict, name="scores")
    """The last automatic scores that counted, by ``Score.key``."""
    answer_digests: dict[str, str] = field(default_factory=dict, name="answers")
    """Digests of the manually graded answers, by ``Score.key``."""
    seal: str = ""
    """The gradebook's seal when this was written: see ``seal.py``."""
    replaced_seal: str = ""
    """The seal of a gradebook that an older one replaced, so that it is trusted if it returns."""
    manual_scores: dict[str, tuple[float | None, float]] = {}
    """The manual score and extra credit that ``seal`` covers, by ``Score.key``."""
    accepted_digest: str = field(default="", name="accepted")
    """The digest of a submission that the instructor accepted in spite of its review reasons."""
    selected_files: list[str] = field(default_factory=list, name="chosen")
    """The files of that submission that the instructor selected."""
    pending_messages: list[Diagnostic] = field(default_factory=list, name="news")
    """Changes that ``slr grade`` has yet to report."""
    feedback_digest: str = field(default="", name="feedback")

    def get_selected_files(self, submission_digest: str) -> list[str]:
        return self.selected_files if submission_digest == self.accepted_digest else []

    @staticmethod
    def migrate(document: dict[str, Any]) -> dict[str, Any]:
        """Formats 1 and 2 stored messages as text."""
        return document | {"news": migrate_messages(document.get("news", []))}
