"""Every path inside a course: nbgrader's directories, and ours beside them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from slrtools.course.settings import Settings, read_settings
from slrtools.errors import UserError

ROSTER_FILE, EXTENSIONS_FILE, RESULT_FILE = "roster.csv", "extensions.csv", "outcome.json"


@dataclass(frozen=True)
class Course:
    """An nbgrader course root."""

    root: Path

    @classmethod
    def open(cls, root: Path) -> Self:
        if not (root / "source").is_dir():
            raise UserError(
                f"{root} is not a course: it has no source directory. Name one with --course DIR."
            )
        return cls(root.resolve())

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.root / "course.toml")

    @property
    def gradebook_path(self) -> Path:
        return self.root / "gradebook.db"

    def get_source_path(self, homework: str) -> Path:
        return self.root / "source" / homework

    def get_release_path(self, homework: str) -> Path:
        return self.root / "release" / homework

    def get_variants_path(self, homework: str) -> Path:
        return self.root / "frozen" / f"{homework}.json"

    def get_collected_path(self, homework: str) -> Path:
        return self.root / "collected" / homework

    def get_sheet_path(self, homework: str = "") -> Path:
        """Return the path of a homework's grade sheet, or by default of the course-wide one."""
        return self.get_collected_path(homework) / "sheet.json"

    def get_attempt_index_path(self, homework: str) -> Path:
        return self.get_collected_path(homework) / "receipts.json"

    def get_attempt_index_copy_path(self, homework: str) -> Path:
        return self.root / "history" / f"{homework}.receipts.json"

    def get_submitted_path(self, student: str, homework: str) -> Path:
        return self.root / "submitted" / student / homework

    def get_autograded_path(self, student: str, homework: str) -> Path:
        return self.root / "autograded" / student / homework

    def get_history_path(self, student: str, homework: str) -> Path:
        return self.root / "history" / homework / f"{student}.json"

    def get_feedback_path(self, student: str, homework: str) -> Path:
        return self.root / "feedback" / student / homework / f"{homework}.html"

    def list_homeworks(self) -> list[str]:
        return sorted({path.parent.name for path in self.root.glob("source/[!.]*/*.ipynb")})

    def list_submitters(self, homework: str) -> list[str]:
        directories = self.root.glob("submitted/[!.]*")
        return sorted(path.name for path in directories if (path / homework).is_dir())

    def require_homework(self, homework: str) -> None:
        if homework not in (known := self.list_homeworks()):
            raise UserError(f"There is no homework {homework}. Choose from: {', '.join(known)}.")

    def is_active(self, homework: str) -> bool:
        """Return whether ``homework`` has a release, frozen variants or submissions here."""
        paths = self.get_release_path(homework), self.get_variants_path(homework)
        return any(map(Path.exists, paths)) or bool(self.list_submitters(homework))
