"""The policy of a course, as its instructor writes it in ``course.toml``."""

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec

from slrtools.course.serialization import read_record
from slrtools.course.timestamps import parse_time

Positive = Annotated[float, msgspec.Meta(gt=0)]
BoundedPositive = Annotated[float, msgspec.Meta(gt=0, le=1_000_000)]
Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]


class _Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table of ``course.toml``. A misspelt name is an error, never a silent default."""


class Limits(_Section, frozen=True):
    """The resources that one submission may use. docs/security.md explains each."""

    file_mb: BoundedPositive = 50
    cell_seconds: BoundedPositive = 30
    notebook_seconds: BoundedPositive = 300
    memory_mb: BoundedPositive = 2048
    output_mb: BoundedPositive = 10
    disk_mb: BoundedPositive = 200
    processes: Annotated[int, msgspec.Meta(ge=0)] = 32
    download_mb: Positive = 2000
    """The whole class's files together, unpacked."""


class LateRule(_Section, frozen=True):
    """The late penalty, as a percentage of the score earned."""

    grace_minutes: Annotated[int, msgspec.Meta(ge=0, le=525_600)] = 0
    percent: Percent = 0
    percent_per_day: Percent = 0
    max_percent: Percent = 100
    lms_deducts: bool | None = None
    """Whether the LMS applies a late rule of its own; None until the instructor says."""

    def compute_penalty_percent(self, day_count: int) -> float:
        return min(self.max_percent, self.percent + self.percent_per_day * day_count)


class Settings(_Section, frozen=True):
    """The whole file. A course made by nbgrader alone has none, and gets these defaults."""

    format: Literal[1] = 1
    title: str = "Simple linear regression"
    seed: str = ""
    variants: Annotated[int, msgspec.Meta(ge=1, le=2000)] = 128
    book_url: str = ""
    show_right_values: bool = False
    limits: Limits = Limits()
    time_zone: str = ""
    deadlines: dict[str, Any] = {}
    """By homework: text, or one of TOML's own dates."""
    late: LateRule = LateRule()

    def __post_init__(self) -> None:
        try:
            self.zone  # noqa: B018
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            message = f"time_zone “{self.time_zone}” is not a name like America/New_York"
            raise ValueError(message) from error
        if self.book_url and not re.match(r"(https?|file)://", self.book_url):
            raise ValueError(f"book_url “{self.book_url}” must begin with https://")
        for homework in self.deadlines:
            try:
                self.get_deadline(homework)
            except ValueError as error:
                raise ValueError(f"deadlines.{homework}: {str(error).rstrip('.')}") from error

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.time_zone) if self.time_zone else None

    @property
    def book_base_url(self) -> str:
        """``book_url`` without the page that a browser's address bar may have added to it."""
        return re.sub(r"(/book)?/[^/]*\.html([#?].*)?$", "", self.book_url)

    def get_deadline(self, homework: str) -> datetime | None:
        value = self.deadlines.get(homework)
        return None if value is None else parse_time(str(value), self.zone)


def read_settings(path: Path) -> Settings:
    remedy = "Correct it and try again."
    return read_record(path, Settings, remedy, decode=msgspec.toml.decode) or Settings()
