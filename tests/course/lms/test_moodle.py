"""Matching Moodle's download to its worksheet, and the files that go back."""

import pytest

from slrtools.course.diagnostics import Code
from slrtools.errors import UserError
from tests.support.classroom import MOODLE_HEADER, build_moodle_sheet, get_codes, select_values

pytestmark = pytest.mark.slow

ANN_ID, ANN_FILE = "ann@uni.example", "Ann Doe_5501_assignsubmission_file/hw01.ipynb"


@pytest.mark.parametrize("separator", ["/", "_/", "_"], ids=["directories", "before 4.1", "flat"])
def test_student_keeps_one_id_when_participant_numbers_change(classroom, separator):
    for homework, first_id in (("hw01", 5501), ("hw02", 5500)):
        files = {
            f"Ann Doe_{first_id}_assignsubmission_file{separator}work.ipynb": "first Ann",
            f"Ann Doe_{first_id + 1}_assignsubmission_file{separator}work.ipynb": "second Ann",
        }
        classroom.collect(files, build_moodle_sheet(first_id), homework)
        assert classroom.read_submitted(homework) == {
            ANN_ID: {"work.ipynb": "first Ann"},
            "ann2@uni.example": {"work.ipynb": "second Ann"},
        }


def test_german_worksheet_gives_student_and_submission_time(classroom):
    sheet = (
        "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert"
        " werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar\n"
        "Teilnehmer/in5501;Ann Doe;ann@uni.example;Ok;;20,00;Ja;Montag, 8. März 2027, 10:22;-;\n"
    )
    classroom.collect({ANN_FILE: "a"}, sheet)
    [attempt] = classroom.read_attempts()
    assert (attempt.student, str(attempt.submission_time)) == (ANN_ID, "2027-03-08 10:22:00")


def test_namesakes_without_email_are_ambiguous_in_the_next_homework(classroom):
    for homework, first_id in (("hw01", 5501), ("hw01", 5501), ("hw02", 6001)):
        sheet = build_moodle_sheet(first_id).replace("@uni.example", "")
        files = {f"Ann Doe_{first_id}_assignsubmission_file/a.ipynb": homework}
        summary = classroom.collect(files, sheet, homework)
    assert list(classroom.read_statuses()) == ["Ann-Doe", "Ann-Doe-2", "José-Núñez"]
    students = "Ann Doe (Ann-Doe) or Ann Doe (Ann-Doe-2)"
    assert summary.unresolved[0].problem == Code.SENDER_AMBIGUOUS.create(students=students)


def test_worksheet_time_applies_only_to_the_attempt_that_it_describes(classroom):
    classroom.write_policy(percent_per_day=10)
    classroom.collect({ANN_FILE: "one"}, build_moodle_sheet())
    classroom.grade()
    classroom.collect(sheet=build_moodle_sheet(ann_time="Sunday, 7 February 2027, 9:30 AM"))
    [reason] = classroom.read_status(ANN_ID).reasons
    assert (reason.code, reason.values["time"]) == (Code.REVISED_ATTEMPT, "07 Feb at 09:30")
    classroom.collect({ANN_FILE: "two"}, day=8)
    classroom.grade()
    assert classroom.read_status(ANN_ID).lateness.penalty_percent == 20
    [attempt] = classroom.collect({ANN_FILE: "three"}, day=9).resubmitted
    assert attempt.submission_time is None


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (None, "grading worksheet too"),
        (build_moodle_sheet(7001), "none of the participants"),
        (MOODLE_HEADER.replace("Full name,Email address,", "") + "P 1,S,,10,Yes,-,-,", "no names"),
    ],
    ids=["none", "another assignment's", "anonymous"],
)
def test_download_is_rejected_without_its_own_worksheet(classroom, sheet, message):
    before = classroom.take_snapshot()
    with pytest.raises(UserError, match=message):
        classroom.collect({ANN_FILE: "a"}, sheet)
    assert classroom.take_snapshot() == before


def test_export_omits_comment_column_and_clips_extra_credit(classroom):
    directories = [f"Ann Doe_{number}_assignsubmission_file" for number in (5501, 5502)]
    sheet = build_moodle_sheet().replace("Identifier", "IDENTIFIER")
    classroom.collect({f"{name}/a.ipynb": name for name in directories}, sheet)
    classroom.grade()
    classroom.set_manual_score("ann2@uni.example", score=5)
    classroom.run("extend", "hw01", "José Núñez", "--excuse")
    notes = classroom.export().notes
    assert classroom.read_exported_rows() == [
        ["Identifier", "Full name", "Last modified (grade)", "Grade"],
        ["Participant 5501", "Ann Doe", "2099-12-31T00:00:00Z", "8"],
        ["Participant 5502", "Ann Doe", "2099-12-31T00:00:00Z", "10"],
    ]
    assert classroom.list_exported_pages() == [f"{name}/hw01-feedback.html" for name in directories]
    assert get_codes(notes) == [Code.GRADE_CLIPPED, Code.EXCUSE_BY_HAND]
    assert select_values(notes, Code.GRADE_CLIPPED)[0]["grade"] == "11"
    assert "(jose@uni.example) is excused: tick “Excluded”" in str(notes[1])
