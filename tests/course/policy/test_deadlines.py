"""Lateness and its penalty."""

from datetime import timedelta

import pytest

from slrtools.course.diagnostics import Code
from tests.support.classroom import CANVAS_SHEET, DAMAGED_NOTEBOOK, format_time_from_now
from tests.support.operations import load_resolver

pytestmark = pytest.mark.slow


def test_deadline_for_unknown_homework_is_rejected(classroom):
    classroom.write_file("course/course.toml", 'time_zone = "UTC"\n[deadlines]\nhw1 = 2027-02-05')
    assert "deadline for hw1" in classroom.run("status", "hw01", fails=True)


@pytest.mark.parametrize(
    ("due", "submission_time", "expected"),
    [
        ("2027-02-05 23:59", "2027-02-06 05:14:59", 0),
        ("2027-02-05 23:59", "2027-02-06 05:15:00", 15),
        ("2027-02-05 23:59", "2027-02-07 04:59:59", 15),
        ("2027-02-05 23:59", "2027-02-07 05:00:00", 25),
        ("2027-02-05 23:59", "2027-03-07 05:00:00", 40),
        ("2027-11-06 23:59", "2027-11-08 04:59:00", 15),  # a day of 25 hours
        ("2027-03-13 23:59", "2027-03-15 04:00:00", 25),  # a day of 23 hours, and a minute
    ],
)
def test_penalty_counts_wall_clock_days_after_grace(classroom, due, submission_time, expected):
    classroom.write_policy(due, grace_minutes=15, percent=5, percent_per_day=10, max_percent=40)
    classroom.submit("ann", f"{submission_time}.000000 UTC")
    assert classroom.read_status("ann").lateness.penalty_percent == expected


def test_penalty_follows_manual_scores_and_extensions(classroom):
    classroom.write_policy(percent_per_day=10)
    classroom.submit("ann", "2027-02-07 12:00:00.000000 UTC")
    classroom.grade()
    assert classroom.read_status("ann").score == 6.4
    classroom.set_manual_score("ann", score=4)
    assert classroom.read_status("ann").score == 8
    for option, expected in (("--days=1", 9), ("--until=7 Feb 2027", 10), ("--clear", 8)):
        classroom.run("extend", "hw01", "ann", option)
        assert classroom.read_status("ann").score == expected
    classroom.run("extend", "hw01", "ann", "--waive")
    status = classroom.read_status("ann")
    assert (status.score, status.is_late) == (10, True)


def test_late_flag_is_penalized_only_if_rule_needs_no_time_and_lms_deducts_nothing(classroom):
    classroom.collect({"doeann_LATE_101_9001_hw01.ipynb": "a"}, CANVAS_SHEET)
    classroom.grade()

    def apply_rule(**rule):
        classroom.write_policy("2021-02-05 23:59", **rule)
        return classroom.read_status("adoe")

    def find_need_for_time(**rule):
        [reason] = apply_rule(lms_deducts=False, **rule).reasons
        assert reason.get_remedy("hw01") == ("extend", "hw01", "adoe", "--handed-in", "TIME")
        assert reason.values["cause"].code is Code.LATE_TIME_UNKNOWN
        return reason.values["cause"].values["purpose"]

    assert apply_rule().score == apply_rule(percent=25, lms_deducts=True).score == 8
    assert apply_rule(percent=25, lms_deducts=False).score == 6
    assert apply_rule(percent=25).reasons == (Code.LMS_MAY_DEDUCT.create(lms="Canvas"),)
    assert find_need_for_time(percent_per_day=10) == "the late rule"
    assert find_need_for_time(percent=25, grace_minutes=5) == "the late rule"
    classroom.run("extend", "hw01", "adoe", "--days", "1")
    assert find_need_for_time(percent=25) == "their extension"
    classroom.run("extend", "hw01", "adoe", "--until", "2099-01-01")
    assert apply_rule(percent=25, lms_deducts=False).score == 8  # It was collected before then.
    classroom.run("extend", "hw01", "adoe", "--clear", "--handed-in", "2021-02-07 10:00")
    assert apply_rule(percent_per_day=10, lms_deducts=False).score == 6.4
    assert apply_rule(percent_per_day=10, lms_deducts=True).score == 8


def test_inherited_late_flag_is_attributed_to_its_lms_in_a_mixed_collection(classroom):
    classroom.write_policy("2021-02-05 23:59", percent=25)
    path = classroom.write_file("inbound/eve+hw01+2021-02-01 09:00:00 UTC/hw01.ipynb", "a")
    classroom.collect(path.parents[1], CANVAS_SHEET)
    classroom.collect({"doeann_LATE_101_9001_hw01.ipynb": DAMAGED_NOTEBOOK})
    classroom.grade()
    classroom.collect(classroom.write_file("adoe.ipynb", "by email"))
    classroom.grade()
    status = classroom.read_status("adoe")
    assert status.lateness.description == "marked late by Canvas"
    assert status.reasons == (Code.LMS_MAY_DEDUCT.create(lms="Canvas"),)


def test_due_date_and_extension_in_nbgrader_apply(classroom):
    for student in ("ann", "bo"):
        classroom.submit(student, "2027-02-06 14:30:00.000000 UTC")
    classroom.grade()
    with classroom.open_gradebook() as gradebook:
        gradebook.update_or_create_assignment("hw01", duedate="2027-02-05 12:00:00 UTC")
        gradebook.find_submission("hw01", "bo").extension = timedelta(days=2)
        gradebook.db.commit()
    descriptions = [status.lateness.description for status in classroom.read_statuses().values()]
    assert descriptions == ["1 day 2 hours 30 minutes late (due 5 Feb 2027 at 12:00 UTC)", ""]


@pytest.mark.parametrize(
    ("due_in_minutes", "grace_minutes", "expected"),
    [(10, 0, True), (-10, 0, False), (-10, 30, True), (-40, 30, False)],
)
def test_is_open_includes_grace_period(classroom, due_in_minutes, grace_minutes, expected):
    due = format_time_from_now(minutes=due_in_minutes)
    classroom.write_policy(due, grace_minutes=grace_minutes)
    assert load_resolver(classroom.course, "hw01").deadline.is_open("ann") is expected


def test_is_open_without_deadline_is_true_only_with_extension(classroom):
    classroom.collect(sheet="id\nann\nbo\n")
    classroom.run("extend", "hw01", "ann", "--until", format_time_from_now(days=1))
    deadline = load_resolver(classroom.course, "hw01").deadline
    assert (deadline.is_open("ann"), deadline.is_open("bo")) == (True, False)
