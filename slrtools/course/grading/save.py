"""Stage 4: write one student's notebooks, scores and result.

The result is invalidated first and written last, so an interrupted student reads as not graded.
"""

import shutil
from contextlib import suppress
from datetime import UTC
from pathlib import Path

import msgspec
from msgspec.structs import replace

from slrtools.course.diagnostics import Code
from slrtools.course.directory import RESULT_FILE
from slrtools.course.grading.context import GradingContext
from slrtools.course.grading.score import ScoredSubmission
from slrtools.course.grading.score_update import ScoreUpdate
from slrtools.course.hashing import DirectoryFingerprint
from slrtools.course.serialization import encode_record
from slrtools.course.storage.gradebook import write_grades
from slrtools.course.storage.results import INVALIDATED_RESULT, GradingResult
from slrtools.course.storage.transaction import FileTransaction, remove_scratch_directories
from slrtools.course.timestamps import TIMESTAMP_FILE, read_timestamp_file

_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif")


def save_result(
    context: GradingContext, student: str, submitted: DirectoryFingerprint, scored: ScoredSubmission
) -> None:
    """Save ``scored``. ``submitted`` was computed before the first stage read the files."""
    state, course, homework = context.state, context.state.course, context.homework
    is_accepted = state.get_grading_state(student).accepted_digest == submitted.content
    result = _apply_review_decision(scored, homework, student, is_accepted)
    result.submission, result.input_fingerprint = submitted, context.input_fingerprint
    if any(reason.code is Code.INTERNAL_ERROR for reason in result.review_reasons):
        result.input_fingerprint = result.input_fingerprint | {"code": "failed"}

    with FileTransaction((page := course.get_feedback_path(student, homework)).parent) as removal:
        removal.stage_replacement(page, None)
    directory = state.get_autograded_path(student)
    remove_scratch_directories(directory.parent)
    with FileTransaction(directory.parent) as transaction:
        transaction.stage_replacement(directory, temp_path := transaction.create_temp_path())
        _write_autograded_files(context, student, scored, temp_path)
        result.notebooks = DirectoryFingerprint.compute(temp_path, ".ipynb")
        state.reload_student(student)
        update = ScoreUpdate(state, student, scored.rebuilt, result)
    # Formgrader shows this time. Lateness is derived elsewhere, where an invalid one is reported.
    time = None
    with suppress(ValueError, OverflowError):
        if local := read_timestamp_file(state.get_submitted_path(student), course.settings.zone):
            time = local.astimezone(UTC).replace(tzinfo=None)
    result.seal = update.new_state.seal
    write_grades(course, homework, student, update.grades, update.blank_answers, time, result.seal)
    state.reload_student(student)
    state.save_grading_state(student, update.new_state)
    state.save_result(student, result)


def _apply_review_decision(
    scored: ScoredSubmission, homework: str, student: str, is_accepted: bool
) -> GradingResult:
    result, rebuilt = scored.result, scored.rebuilt
    if rebuilt.blocking_error or not result.review_reasons:
        return result
    note, effect = Code.ACCEPTED, "have this graded as it is"
    if rebuilt.is_other_edition:
        note, effect = Code.ACCEPTED_OTHER_EDITION, "mark every question by hand"
    elif not rebuilt.originals:
        effect = "score it 0, to mark by hand"
    if is_accepted:
        return replace(result, review_reasons=[], repairs=[*result.repairs, note.create()])
    remedy = Code.CORRECT_OR_ACCEPT.create(
        homework=homework, student=student, file=f"{student}.ipynb", effect=effect
    )
    return replace(result, review_reasons=[*result.review_reasons, remedy], verdicts={})


def _write_autograded_files(
    context: GradingContext, student: str, scored: ScoredSubmission, directory: Path
) -> None:
    directory.mkdir()
    (directory / RESULT_FILE).write_bytes(encode_record(INVALIDATED_RESULT))
    for name, notebook in scored.autograded_notebooks.items():
        (directory / f"{name}.ipynb").write_bytes(msgspec.json.encode(notebook))
    # Formgrader compares the two copies to tell whether the latest submission was graded.
    timestamp = context.state.get_submitted_path(student) / TIMESTAMP_FILE
    if timestamp.is_file() and not timestamp.is_symlink():
        shutil.copyfile(timestamp, directory / TIMESTAMP_FILE)
    # Formgrader serves a notebook's images from this directory.
    for name, path in context.merge_supporting_files(scored.rebuilt.files).items():
        if name.lower().endswith(_IMAGE_SUFFIXES) and not name.startswith(RESULT_FILE):
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, directory / name)
