"""Extensions, overrides and attempt statuses in Moodle's worksheet, and the import of grades."""

import pytest

from slrtools.course.diagnostics import Code
from tests.support.classroom import select_values
from tests.support.moodle import (
    ENGLISH,
    LANGUAGES,
    SWEDISH,
    MoodleAssignment,
    Row,
    build_download,
    build_worksheet,
)

pytestmark = pytest.mark.slow
in_each_language = pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)


@pytest.fixture(autouse=True)
def late_policy(classroom):
    classroom.write_policy("2021-02-05 23:59", percent_per_day=10)


def collect_and_grade(classroom, worksheet, *names, day=1):
    summary = classroom.collect(build_download(*names) or None, worksheet, day=day)
    classroom.grade()
    return summary


def get_reason(classroom, name):
    [reason] = classroom.read_status(f"{name}@u.example").reasons
    return reason


def get_results(classroom):
    return {status.student.name: status.result for status in classroom.read_statuses().values()}


def get_exported_names(classroom):
    return [row[1] for row in classroom.read_exported_rows()[1:]]


def confirm_attempt(classroom, name):
    *command, placeholder = get_reason(classroom, name).get_remedy("hw01")
    assert placeholder == "STUDENT"
    classroom.run(*command, name)


def ignore_attempt(classroom, name):
    command = ["roster", "--ignore", "hw01", get_reason(classroom, name).values["attempt"]]
    assert f"`slr {' '.join(command)}`" in str(get_reason(classroom, name))
    classroom.run(*command)


@in_each_language
@pytest.mark.parametrize("status_suffix", ["", " -  - "], ids=["4.1", "4.5"])
def test_extension_in_status_moves_only_that_students_deadline(classroom, language, status_suffix):
    rows = [Row("ann", modified_day=7), Row("bo", "submitted", 7, 8), Row("cy", "submitted", 9, 8)]
    collect_and_grade(classroom, build_worksheet(rows, language, status_suffix), "ann", "bo", "cy")
    assert get_results(classroom) == {"ann": "6.4", "bo": "8", "cy": "7.2"}


@in_each_language
def test_due_date_column_applies_later_and_earlier_overrides(classroom, language):
    rows = [
        Row("ann", modified_day=7, due_day=5),
        Row("bo", modified_day=7, due_day=8),
        Row("cy", modified_day=4, due_day=3),
        Row("di", modified_day=9, extension_day=10, due_day=8),
        Row("ed", modified_day=6),
    ]
    collect_and_grade(classroom, build_worksheet(rows, language), *(row.name for row in rows))
    assert get_results(classroom) == {"ann": "6.4", "bo": "8", "cy": "7.2", "di": "8", "ed": "7.2"}


def test_later_course_deadline_replaces_moodle_class_deadline(classroom):
    rows = [Row("ann", due_day=2), Row("bo", due_day=2), Row("cy", extension_day=3, due_day=2)]
    collect_and_grade(classroom, build_worksheet(rows), "ann", "bo", "cy")
    assert set(get_results(classroom).values()) == {"8"}


def test_extension_without_class_deadline_causes_no_penalty(classroom):
    classroom.write_file("course/course.toml", 'time_zone = "UTC"\n[late]\npercent = 50')
    collect_and_grade(classroom, build_worksheet([Row("ann", "submitted", 9, 8)]), "ann")
    assert get_results(classroom) == {"ann": "8"}


def test_slr_extend_takes_precedence_over_moodle_extension(classroom):
    collect_and_grade(classroom, build_worksheet([Row("ann", "submitted", 7, 8)]), "ann")
    classroom.run("extend", "hw01", "ann", "--days", "1")
    assert get_results(classroom) == {"ann": "7.2"}
    classroom.run("extend", "hw01", "ann", "--clear")
    assert get_results(classroom) == {"ann": "8"}


def test_newer_worksheet_revokes_extension_and_other_groups_worksheet_keeps_it(classroom):
    classroom.run(
        "roster", classroom.write_file("all.csv", build_worksheet([Row("ann"), Row("bo")]))
    )
    collect_and_grade(classroom, build_worksheet([Row("ann", "submitted", 7, 8)]), "ann")
    collect_and_grade(classroom, build_worksheet([Row("bo")]), "bo")
    assert get_results(classroom) == {"ann": "8", "bo": "8"}
    collect_and_grade(classroom, build_worksheet([Row("ann", "submitted", 7)]))
    assert get_results(classroom) == {"ann": "6.4", "bo": "8"}


@pytest.mark.parametrize("date", ["08.02.2021 23:59", "8 February 2564, 23:59"])
def test_unreadable_extension_flags_late_work_and_prevents_zero(classroom, date):
    rows = [
        Row("ann", "submitted", 7, 8),
        Row("bo", "submitted", 4, 8),
        Row("cy", "no_submission", None, 8),
    ]
    collect_and_grade(
        classroom, build_worksheet(rows).replace(ENGLISH.format_date(8), date), "ann", "bo"
    )
    assert get_results(classroom) == {"ann": "needs attention", "bo": "8", "cy": "missing"}
    reason = get_reason(classroom, "ann")
    assert (reason.code, date in reason.values["text"]) == (Code.DUE_TIME_UNREADABLE, True)
    classroom.run("extend", "hw01", "ann", "--until", "2021-02-08")
    assert date in classroom.run_export("--missing-as-zero")
    assert get_exported_names(classroom) == ["ann", "bo"]


def test_unreadable_submission_time_needs_attention(classroom):
    worksheet = build_worksheet([Row("ann")])
    time = ENGLISH.format_date(4, "09:00")
    collect_and_grade(classroom, worksheet.replace(time, "4 February 2564, 09:00"), "ann")
    assert get_reason(classroom, "ann").values["cause"].code is Code.TIME_UNKNOWN
    classroom.run("extend", "hw01", "ann", "--handed-in", time)
    assert get_results(classroom) == {"ann": "8"}


@in_each_language
def test_draft_is_exported_only_after_confirmation(classroom, language):
    worksheet = build_worksheet([Row("ann"), Row("bo", "draft"), Row("cy", "draft")], language)
    collect_and_grade(classroom, worksheet, "ann", "bo", "cy")
    assert "needs attention: bo" in classroom.run_export(fails=True)
    assert language.draft in classroom.run("status", "hw01")
    confirm_attempt(classroom, "bo")
    ignore_attempt(classroom, "cy")
    collect_and_grade(classroom, worksheet, "ann", "bo", "cy", day=2)
    assert get_results(classroom) == {"ann": "8", "bo": "8", "cy": "missing"}
    classroom.run_export("--missing-as-zero")
    assert get_exported_names(classroom) == ["ann", "bo", "cy"]


def test_draft_needs_attention_when_worksheet_arrives_with_export(classroom):
    worksheet = classroom.write_file("sheet.csv", build_worksheet([Row("ann"), Row("bo", "draft")]))
    classroom.run("roster", worksheet)
    classroom.write_policy("2099-01-01")
    classroom.collect(build_download("ann", "bo"))
    classroom.grade()
    assert "needs attention: bo" in classroom.run_export("--sheet", worksheet, fails=True)


@pytest.mark.parametrize("decide", [ignore_attempt, confirm_attempt, lambda classroom, name: None])
def test_draft_submitted_later_counts_with_its_submission_time(classroom, decide):
    collect_and_grade(classroom, build_worksheet([Row("ann", "draft")]), "ann")
    decide(classroom, "ann")
    collect_and_grade(classroom, build_worksheet([Row("ann", modified_day=6)]), "ann", day=9)
    assert get_results(classroom) == {"ann": "7.2"}


def test_confirming_draft_keeps_file_edited_by_instructor(classroom):
    collect_and_grade(classroom, build_worksheet([Row("ann", "draft")]), "ann")
    classroom.write_file("course/submitted/ann@u.example/hw01/a.ipynb", "repaired")
    confirm_attempt(classroom, "ann")
    assert classroom.read_submitted() == {"ann@u.example": {"a.ipynb": "repaired"}}


@in_each_language
def test_reopened_attempt_needs_attention_and_keeps_time_of_earlier_submission(classroom, language):
    others = [Row("bo"), Row("cy")]
    collect_and_grade(
        classroom, build_worksheet([Row("ann"), *others], language), "ann", "bo", "cy"
    )
    collect_and_grade(classroom, build_worksheet([Row("ann", "reopened", 20), *others], language))
    assert get_reason(classroom, "ann").values["label"] == language.reopened
    confirm_attempt(classroom, "ann")
    assert get_results(classroom) == {"ann": "8", "bo": "8", "cy": "8"}


def test_submission_removed_in_moodle_needs_attention(classroom):
    collect_and_grade(classroom, build_worksheet([Row("ann")]), "ann")
    collect_and_grade(classroom, build_worksheet([Row("ann", "no_submission", None)]))
    assert get_reason(classroom, "ann").code is Code.DRAFT_ATTEMPT


def test_unknown_labels_are_reported_when_inferred_and_need_attention_when_tied(classroom):
    worksheet = build_worksheet([Row("ann"), Row("bo")], SWEDISH)
    [note] = collect_and_grade(classroom, worksheet, "ann", "bo").notes
    assert (note.code, note.values["label"]) == (Code.STATUS_INFERRED, SWEDISH.submitted)
    collect_and_grade(classroom, build_worksheet([Row("ann"), Row("bo", "reopened")], SWEDISH))
    assert set(get_results(classroom).values()) == {"needs attention"}


@pytest.mark.parametrize("status", ["submitted", "reopened"])
def test_attempt_absent_from_download_gets_no_zero(classroom, status):
    rows = [Row("ann"), Row("bo", status), Row("cy", "no_submission", None)]
    collect_and_grade(classroom, build_worksheet(rows), "ann")
    [values] = select_values(classroom.export(missing_as_zero=True).notes, Code.ZERO_WITHHELD)
    assert values["students"] == ["bo (bo@u.example)"]
    assert values["cause"].code is Code.ATTEMPT_NOT_COLLECTED
    assert get_exported_names(classroom) == ["ann", "cy"]


def test_suspended_students_name_is_read_without_html(classroom):
    html = "<span class='usersuspended'>ann <i class='icon'></i></span>"
    collect_and_grade(classroom, build_worksheet([Row("ann")]).replace(",ann,", f",{html},"), "ann")
    assert get_results(classroom) == {"ann": "8"}


def test_export_rejects_scale_with_numeric_items(classroom):
    worksheet = build_worksheet([Row("ann")]).replace("Maximum grade", "Scale")
    collect_and_grade(classroom, worksheet.replace("10.00", '"1\n2\n3"'), "ann")
    assert "graded on a scale" in classroom.run_export(fails=True)


def test_export_names_locked_and_overwritten_grades(classroom):
    worksheet = build_worksheet([Row("ann"), Row("bo")]).replace(",,10.00,Yes", ",,10.00,No", 1)
    collect_and_grade(classroom, worksheet.replace(",,10.00,Yes", ",9.50,10.00,Yes"), "ann", "bo")
    assert classroom.export().notes == [
        Code.GRADE_LOCKED.create(student="ann (ann@u.example)", lms="Moodle"),
        Code.GRADE_REPLACED.create(student="bo (bo@u.example)", old="9.5", new="8"),
    ]


@in_each_language
@pytest.mark.parametrize("feedback_first", [True, False])
def test_grades_import_in_either_order_and_again_after_regrade(classroom, language, feedback_first):
    collect_and_grade(classroom, build_worksheet([Row("ann")], language), "ann")
    assignment, output_directory = MoodleAssignment(language), classroom.output_directory
    for essay_score, expected in ((2.25, 8.25), (3.5, 9.5)):
        classroom.set_manual_score("ann@u.example", score=essay_score)
        classroom.run_export()
        if feedback_first:
            assignment.import_feedback(output_directory / "feedback.zip")
        assignment.import_worksheet(output_directory / "grades.csv")
        assert assignment.grades == {11: expected}


def test_earned_and_missing_zeros_import_as_zero(classroom):
    download = dict.fromkeys(build_download("ann"), classroom.build_notebook("wrong", slope=3))
    classroom.collect(download, build_worksheet([Row("ann"), Row("bo", "no_submission", None)]))
    classroom.grade(essay_score=0)
    classroom.run_export("--missing-as-zero")
    assignment = MoodleAssignment(ENGLISH)
    assignment.import_worksheet(classroom.output_directory / "grades.csv")
    assert assignment.grades == {11: 0, 12: 0}
