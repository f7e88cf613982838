"""Parsing and formatting of times. dateutil parses English; dateparser, other languages."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from pathlib import Path

TIMESTAMP_FILE = "timestamp.txt"
_HINT = "Write it like 2027-02-05 23:59."
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def parse_time(text: str, zone: tzinfo | None) -> datetime:
    """Parse ``text`` as an aware time, or raise ValueError if it is invalid or ambiguous."""
    time = _parse_english_time(text, zone)
    weekday = re.search(rf"\b({'|'.join(_WEEKDAYS)})", text.lower())
    if weekday and weekday[1] != _WEEKDAYS[time.weekday()]:
        raise ValueError(f"“{text}” has the wrong weekday: that date is a {time:%A}.")
    name = time.tzname() or "UTC"
    if not name.startswith("UTC") and name != (local_name := time.astimezone(zone).tzname()):
        raise ValueError(f"“{text}” names {name}, but {local_name} is in force then. {_HINT}")
    if time.tzinfo is None and zone is None:
        raise ValueError(
            f'“{text}” has no time zone. Set one in course.toml, like time_zone = "Europe/London".'
        )
    time = time.replace(tzinfo=time.tzinfo or zone)
    if _is_in_gap_or_fold(time):
        raise ValueError(
            f"“{text}” is skipped or repeated when the clocks change. "
            f"Choose another time, or add its offset from UTC, like {time:%z}."
        )
    return time


def format_time(time: datetime, zone: tzinfo | None) -> str:
    """Format ``time`` so that ``parse_time`` accepts it and spreadsheets do not convert it."""
    local = time.astimezone(zone or UTC)
    offset = " UTC" if zone is None else f" {local:%z}" if _is_in_gap_or_fold(local) else ""
    return f"{local.day} {local:%b %Y at %H:%M}{offset}"


def parse_timestamp(text: str, zone: tzinfo | None) -> datetime:
    """Parse an nbgrader timestamp. It defaults to UTC; ``zone`` only resolves abbreviations."""
    # nbgrader's own examples end in an IANA name, such as America/Los_Angeles.
    if match := re.fullmatch(r"(.+) ([A-Za-z]+(?:/[\w+-]+)+)", text.strip()):
        from dateutil.tz import gettz

        if named_zone := gettz(match[2]):
            return parse_time(match[1], named_zone)
    try:
        time = datetime.fromisoformat(text.strip().removesuffix(" UTC"))
    except ValueError:
        time = _parse_english_time(text, zone)
    return time.replace(tzinfo=time.tzinfo or UTC)


def read_timestamp_file(directory: Path, zone: tzinfo | None) -> datetime | None:
    """Parse the first 100 characters of ``directory``'s timestamp file, if it has one."""
    if not (path := directory / TIMESTAMP_FILE).is_file():
        return None
    with path.open(encoding="utf-8-sig") as file:
        return parse_timestamp(file.read(100), zone)


def contains_time(text: str) -> bool:
    return bool(re.search(r"\d[:.h]\d\d", text))


@cache
def parse_localized_time(text: str) -> datetime | None:
    """Parse a date and time in any language as a naive time, or return None."""
    if not contains_time(text):
        return None
    time: datetime | None = None
    try:
        time = _parse_english_time(text, None)
    except ValueError:
        # Without a word to identify the language, dateparser would guess the order of the fields.
        if re.search(r"[^\W\d]{3}", text):
            from dateparser import parse

            time = parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    # A year in another century is from another calendar, such as the Thai or the Persian.
    return time.replace(tzinfo=None) if time and 2000 <= time.year < 2100 else None


def _is_in_gap_or_fold(time: datetime) -> bool:
    return time.replace(fold=0).utcoffset() != time.replace(fold=1).utcoffset()


def _parse_english_time(text: str, zone: tzinfo | None) -> datetime:
    """Parse ``text``. The time defaults to 23:59, and is naive unless ``text`` has a zone."""
    from dateutil.parser import ParserError, parse

    def resolve_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name is None:
            return None
        for month in (1, 7):
            sample = datetime.now(zone).replace(month=month, day=1)
            if zone and sample.tzname() == name:
                return timezone(sample.utcoffset() or timedelta(), name)
        raise ValueError(f"“{text}” names {name}, not the course's time zone. {_HINT}")

    # dateutil follows POSIX, in which "UTC+2" is two hours behind UTC.
    normalized = re.sub(r"(UTC|GMT)\s*(?=[-+]\d)", "", text.strip())
    dayfirst = not re.match(r"\d{4}", normalized)
    try:
        # A field that is missing or ambiguous differs between these two results.
        first = parse(normalized, default=datetime(2000, 1, 1), tzinfos=resolve_zone)
        second = parse(
            normalized, default=datetime(2004, 3, 2, 1), dayfirst=dayfirst, tzinfos=resolve_zone
        )
    except (ParserError, OverflowError) as error:
        raise ValueError(f"“{text}” is not a date. {_HINT}") from error
    if first.year != second.year or not re.search(r"\d{4}|[-/.]\d\d\b", normalized):
        raise ValueError(f"“{text}” has no year. {_HINT}")
    if (first.day, second.day) == (1, 2) and first.month == second.month:
        raise ValueError(f"“{text}” has no day. {_HINT}")
    if first.date() != second.date():
        dates = f"{first.day} {first:%B} or {second.day} {second:%B}"
        raise ValueError(f"“{text}” could be {dates}. {_HINT}")
    return first if first.hour == second.hour else first.replace(hour=23, minute=59)
