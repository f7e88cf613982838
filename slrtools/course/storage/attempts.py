"""``collected/HW/receipts.json``: every attempt collected, stored where no student can write."""

from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from msgspec import Struct, convert, field

from slrtools.course.diagnostics import Diagnostic, migrate_messages
from slrtools.course.timestamps import TIMESTAMP_FILE

GENERIC_ORIGIN = "plain"
"""The origin of files and class lists that come from no LMS."""


class AttemptState(StrEnum):
    CURRENT = "current"
    SUPERSEDED = "earlier"
    UNRESOLVED = "unsettled"
    IGNORED = "ignored"


class Attempt(Struct, kw_only=True):
    """The files that one sender submitted at one time."""

    origin: str
    """The name of the ``LmsAdapter`` that parsed it."""
    sender: str
    """The id that the download gives: a user id, a participant number or a login."""
    sender_name: str = ""
    owner: str = ""
    """The account that owns its directory on a shared file system."""
    path: str
    """Its main file or directory, as the download names it."""
    is_late: bool = field(default=False, name="late")
    """The LMS's flag, which comes with no time."""
    submission_time: datetime | None = field(default=None, name="handed_in")
    """A naive time is in the course's time zone."""
    revision_time: datetime | None = field(default=None, name="revised")
    """When the grade sheet says that the student changed their work, if after this attempt."""
    unsubmitted_label: str = ""
    """The status in the grade sheet, if it is a draft or anything else but submitted."""
    is_accepted: bool = False
    """Whether the instructor has accepted the attempt in spite of ``unsubmitted_label``."""
    is_test_student: bool = False
    """Whether the attempt is ignored because it is from the LMS's test account."""
    order: float = 0
    """Increases from one attempt to the next: the LMS's file id, or a modification time."""
    id: str = ""
    download: str = ""
    """Empty for work that was found in ``submitted``."""
    collection_time: datetime | None = field(default=None, name="collected")
    files: dict[str, str] = {}
    """The SHA-256 of each."""
    student: str = ""
    state: AttemptState = field(default=AttemptState.UNRESOLVED, name="filed")
    problem: Diagnostic | None = None
    """Why it is unresolved."""

    @property
    def hashes(self) -> list[str]:
        """The sorted hashes of the files: equal for attempts that hold the same work."""
        return sorted(hash for name, hash in self.files.items() if name != TIMESTAMP_FILE)

    @property
    def has_notebook(self) -> bool:
        return any(map(is_notebook, self.files))

    @property
    def is_generic(self) -> bool:
        return self.origin == GENERIC_ORIGIN

    @property
    def is_unconfirmed_draft(self) -> bool:
        return bool(self.unsubmitted_label) and not self.is_accepted


class AttemptIndex(Struct, kw_only=True):
    format: Literal[3] = 3
    revisions: list[str] = []
    """A digest of each version that was written: see ``index_verification.py``."""
    sheet_digest: str = ""
    """A digest of ``sheet.json``, which holds the extensions and drafts that the LMS reported."""
    attempts: list[Attempt] = field(default_factory=list, name="receipts")
    column_id: str = field(default="", name="column")
    """The column of the grade sheet that the instructor chose."""
    exported_results: dict[str, str] | None = field(default=None, name="exported")
    """Each student's result at the last export."""
    is_export_redacted: bool = False
    """Whether the last export withheld feedback because a deadline was open."""
    download_time: datetime | None = field(default=None, name="downloaded")
    """When the newest download of the class's work was made."""

    @staticmethod
    def migrate(document: dict[str, Any]) -> dict[str, Any]:
        """Formats 1 and 2 stored each problem as text."""
        attempts = convert(document.get("receipts", []), list[dict[str, Any]])
        for attempt in attempts:
            attempt["problem"] = next(iter(migrate_messages(attempt.get("problem", ""))), None)
        return document | {"receipts": attempts}

    def select_attempts(self, state: AttemptState) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.state is state]

    def get_current(self) -> dict[str, Attempt]:
        return {attempt.student: attempt for attempt in self.select_attempts(AttemptState.CURRENT)}

    def list_unresolved(self) -> list[Attempt]:
        return self.select_attempts(AttemptState.UNRESOLVED)

    def list_unmatched(self) -> list[Attempt]:
        """Return the attempts that a newer sheet could match to a student."""
        return [a for a in self.attempts if a.state is AttemptState.UNRESOLVED or a.is_test_student]

    def count_downloaded(self) -> int:
        return sum(bool(attempt.download) for attempt in self.attempts)

    def get_download_time(self) -> datetime | None:
        """Return ``download_time``, or else the last time that work was collected from an LMS."""
        times = (attempt.collection_time for attempt in self.attempts if not attempt.is_generic)
        return self.download_time or max(filter(None, times), default=None)


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()
