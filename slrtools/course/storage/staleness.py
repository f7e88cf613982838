"""The one definition of a current result, which grading, status, feedback and export all use."""

import math

from msgspec.structs import replace

from slrtools.course.diagnostics import Code
from slrtools.course.hashing import scan_files
from slrtools.course.storage.gradebook import Score, replace_seals
from slrtools.course.storage.results import GradingResult
from slrtools.course.storage.seal import Seal, collect_manual_scores
from slrtools.course.storage.state import HomeworkState


def find_staleness(state: HomeworkState, student: str) -> Code | None:
    """Return why the stored result of ``student`` does not count, or None if it is current."""
    result = state.get_result(student)
    if not is_submission_graded(state, student):
        if not result and get_seal(state, student).submission:
            return Code.RECORDS_DISAGREE
        return Code.SUBMISSION_CHANGED if result or student in state.scores else Code.NOT_GRADED
    recorded = result.input_fingerprint if result else {}
    for part, code in (("key", Code.HOMEWORK_CHANGED), ("settings", Code.SETTINGS_CHANGED)):
        if part in recorded and recorded[part] != state.input_fingerprint[part]:
            return code
    return None if _are_records_consistent(state, student) else Code.RECORDS_DISAGREE


def is_from_other_version(state: HomeworkState, student: str) -> bool:
    """Return whether stock nbgrader or another slrtools gave the result, which still counts."""
    result = state.get_result(student)
    return not result or result.input_fingerprint.get("code") != state.input_fingerprint["code"]


def needs_grading(state: HomeworkState, student: str) -> bool:
    return bool(find_staleness(state, student)) or is_from_other_version(state, student)


def is_submission_graded(state: HomeworkState, student: str) -> bool:
    """Return whether the last grading was of the files now in ``submitted``."""
    result, directory = state.get_result(student), state.get_submitted_path(student)
    if result and result.submission:
        return result.submission.matches(directory)
    # Stock nbgrader records when it graded, and not what.
    notebooks = state.get_autograded_path(student).glob("*.ipynb")
    time = min((notebook.stat().st_mtime for notebook in notebooks), default=0)
    return time > 0 and all(file.stat().st_mtime <= time for _, file in scan_files(directory))


def get_seal(state: HomeworkState, student: str) -> Seal:
    return Seal.parse(state.seals.get(student, ""))


def seal_manual_scores(state: HomeworkState) -> None:
    """Seal each current result's manual scores, so that an older gradebook can be detected.

    The caller must hold the course lock.
    """
    updates = {}
    for student, scores in state.scores.items():
        old = state.get_grading_state(student)
        new = replace(old, manual_scores=collect_manual_scores(scores))
        if new == old or not state.get_submitted_path(student).is_dir():
            continue
        result = state.get_result(student)
        if result and result.submission and not find_staleness(state, student):
            content, revision = result.submission.content, get_seal(state, student).revision + 1
            new.seal = str(Seal.create(state.homework, student, content, new, revision))
            updates[student] = new, replace(result, seal=new.seal)
    if updates:
        replace_seals(state.course, {state.seals[s]: new.seal for s, (new, _) in updates.items()})
    for student, (new, sealed_result) in updates.items():
        state.seals[student] = new.seal
        state.save_grading_state(student, new)
        state.save_result(student, sealed_result)


def _are_records_consistent(state: HomeworkState, student: str) -> bool:
    result, scores = state.get_result(student), state.scores.get(student, [])
    seal = get_seal(state, student)
    is_complete = student in state.seals and sum(s.points for s in scores) >= state.max_score - 1e-6
    if not is_complete or seal != Seal.parse(state.get_grading_state(student).seal):
        return False
    if not (result and result.submission):
        return not seal.submission
    notebooks = result.notebooks
    return (
        seal.matches_submission(state.homework, student, result.submission.content)
        and result.seal in ("", str(seal))
        and all(_matches_verdict(score, result) for score in scores)
        and (not notebooks or notebooks.matches(state.get_autograded_path(student), ".ipynb"))
    )


def _matches_verdict(score: Score, result: GradingResult) -> bool:
    if not (verdict := result.verdicts.get(score.notebook, {}).get(score.grade_id)):
        return True
    expected = verdict.credit * score.points
    return score.auto_score is not None and math.isclose(score.auto_score, expected, abs_tol=1e-9)
