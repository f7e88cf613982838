"""Parsing and formatting of deadlines, nbgrader timestamps and localized times."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slrtools.course.timestamps import (
    contains_time,
    format_time,
    parse_localized_time,
    parse_time,
    parse_timestamp,
    read_timestamp_file,
)

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    ("text", "expected_utc"),
    [
        ("2027-02-05 23:59", "2027-02-06 04:59"),
        ("2027-02-05", "2027-02-06 04:59"),
        ("2027/02/05 00:00", "2027-02-05 05:00"),
        ("Friday, 5 February 2027, 11:59 PM", "2027-02-06 04:59"),
        ("Feb 5th, 2027 at 5pm", "2027-02-05 22:00"),
        ("25/02/2027 17:00", "2027-02-25 22:00"),
        ("2/25/27 17:00", "2027-02-25 22:00"),
        ("2027-07-05 12:00", "2027-07-05 16:00"),
        ("2027-07-05 12:00 EDT", "2027-07-05 16:00"),
        ("2027-07-05T12:00:00Z", "2027-07-05 12:00"),
        ("2027-07-05 12:00 UTC+2", "2027-07-05 10:00"),
    ],
)
def test_parse_time_accepts_unambiguous_text(text, expected_utc):
    assert f"{parse_time(text, NEW_YORK).astimezone(UTC):%Y-%m-%d %H:%M}" == expected_utc


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("02/05/2027", "could be 5 February or 2 May"),
        ("5.2.2027 12:00", "could be 2 May or 5 February"),
        ("5 Feb", "no year"),
        ("February 2027", "no day"),
        ("next week", "not a date"),
        ("Monday 5 Feb 2027", "is a Friday"),
        ("2027-02-05 12:00 IST", "names IST"),
        ("2027-07-05 12:00 EST", "names EST"),
        ("2027-03-14 02:30", "clocks change"),
        ("2027-11-07 01:30", "clocks change"),
    ],
)
def test_parse_time_rejects_invalid_or_ambiguous_text(text, message):
    with pytest.raises(ValueError, match=message):
        parse_time(text, NEW_YORK)


def test_parse_time_without_zone_rejects_naive_text():
    with pytest.raises(ValueError, match="has no time zone"):
        parse_time("2027-02-05 23:59", None)


@given(st.integers(-200, 200), st.sampled_from([NEW_YORK, None]))
def test_format_time_round_trips_across_dst_transition(minutes, zone):
    time = datetime(2027, 11, 7, 6, tzinfo=UTC) + timedelta(minutes=minutes)
    assert parse_time(format_time(time, zone), zone).astimezone(UTC) == time


@pytest.mark.parametrize(
    "text",
    [
        "2027-02-05 17:00:00.000000 UTC",
        "2027-02-05 17:00:00",
        "2027-02-05 12:00:00.000000 EST",
        "2027-02-05 19:00:00.000000 +0200",
        "2027-02-05 09:00:00.000000 America/Los_Angeles",
    ],
)
def test_parse_timestamp_uses_utc_unless_text_has_zone(text):
    assert parse_timestamp(text, NEW_YORK) == datetime(2027, 2, 5, 17, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["2027-02-05 09:00:00 America/Unknown", "2027-11-07 01:30:00 America/Los_Angeles"]
)
def test_parse_timestamp_rejects_unknown_zone_name_or_repeated_hour(text):
    with pytest.raises(ValueError, match=r"not a date|repeated"):
        parse_timestamp(text, NEW_YORK)


def test_read_timestamp_file_returns_none_without_file(tmp_path):
    assert read_timestamp_file(tmp_path, NEW_YORK) is None


def test_read_timestamp_file_ignores_bom_and_text_after_100_characters(tmp_path):
    text = "2027-02-05 17:00:00 UTC\n".ljust(100) + "invalid"
    (tmp_path / "timestamp.txt").write_text(text, encoding="utf-8-sig")
    assert read_timestamp_file(tmp_path, NEW_YORK) == datetime(2027, 2, 5, 17, tzinfo=UTC)


@pytest.mark.parametrize("content", [b"", b"yesterday", b"\xff\xfe"])
def test_read_timestamp_file_rejects_invalid_content(tmp_path, content):
    (tmp_path / "timestamp.txt").write_bytes(content)
    with pytest.raises(ValueError, match=r"not a date|can't decode"):
        read_timestamp_file(tmp_path, NEW_YORK)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("9:05", True), ("9.05", True), ("9h05", True), ("5 February 2027", False), ("-", False)],
)
def test_contains_time_requires_hour_and_minute(text, expected):
    assert contains_time(text) is expected


@pytest.mark.parametrize(
    "text",
    [
        "Friday, 5 February 2027, 11:59 PM",
        "Freitag, 5. Februar 2027, 23:59",
        "vendredi 5 février 2027, 23:59",
        "viernes, 5 de febrero de 2027, 23:59",
        "пятница, 5 февраля 2027, 23:59",
        "2027年 02月 5日(金曜日) 23:59",
    ],
)
def test_parse_localized_time_returns_naive_time(text):
    assert parse_localized_time(text) == datetime(2027, 2, 5, 23, 59)


@pytest.mark.parametrize(
    "text", ["-", "5 February 2027", "05.02.2027 23:59", "5 February 2570, 23:59"]
)
def test_parse_localized_time_returns_none_for_incomplete_ambiguous_or_non_gregorian_text(text):
    assert parse_localized_time(text) is None
