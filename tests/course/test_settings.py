"""Reading course.toml."""

from datetime import UTC, datetime

import pytest

from slrtools.course.settings import read_settings
from slrtools.errors import UserError
from tests.support.courses import REPOSITORY


def test_shipped_settings_are_valid_with_examples_uncommented(tmp_path):
    text = (REPOSITORY / "assignments" / "course.toml").read_text(encoding="utf-8")
    for name in ("time_zone", "hw0", "lms_deducts"):
        text = text.replace(f"# {name}", name)
    (tmp_path / "course.toml").write_text(text, encoding="utf-8")
    due = read_settings(tmp_path / "course.toml").get_deadline("hw02")
    assert due == datetime(2027, 1, 29, 22, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[deadlines]\nhw01 = 2027-02-05", "has no time zone"),
        ('time_zone = "Eastern"', "not a name like"),
        ("[late]\npercent_a_day = 10", "percent_a_day"),
        ("[late]\npercent = 110", "late.percent"),
    ],
)
def test_read_settings_names_invalid_setting(tmp_path, text, message):
    (tmp_path / "course.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=message):
        read_settings(tmp_path / "course.toml")
