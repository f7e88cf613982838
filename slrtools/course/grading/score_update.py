"""Merge new automatic scores with the stored automatic and manual scores."""

from msgspec.structs import replace

from slrtools.course.diagnostics import Code
from slrtools.course.grading.rebuild import RebuiltSubmission
from slrtools.course.hashing import compute_digest
from slrtools.course.repair.written_answers import find_attempts
from slrtools.course.storage.gradebook import CellId, GradeUpdate
from slrtools.course.storage.results import GradingResult
from slrtools.course.storage.seal import Seal, collect_manual_scores
from slrtools.course.storage.staleness import get_seal, is_submission_graded
from slrtools.course.storage.state import HomeworkState

_CAUSES = {
    "submission": Code.CAUSE_SUBMISSION,
    "key": Code.CAUSE_KEY,
    "settings": Code.CAUSE_SETTINGS,
    "code": Code.CAUSE_CODE,
}


class ScoreUpdate:
    """The ``grades``, ``blank_answers`` and ``new_state`` to write for one student.

    Create it while the previous result is still stored. It writes nothing.
    """

    def __init__(
        self, state: HomeworkState, student: str, rebuilt: RebuiltSubmission, result: GradingResult
    ) -> None:
        self._rebuilt, self._result = rebuilt, result
        self._old = old = state.get_grading_state(student)
        scores = state.scores.get(student, [])
        self._stored = {score.key: score for score in scores}
        self._manual_scores = {s.key: s.manual_score for s in scores if s.manual_score is not None}
        tests = (score for score in scores if not score.is_manually_graded)
        test_scores = {s.key: s.auto_score for s in tests if s.auto_score is not None}
        # The gradebook has no automatic scores while a student needs attention.
        self._stored_auto_scores = old.auto_scores | test_scores
        # After an interrupted save, only the old state has the scores that were last reported.
        reported_scores = old.auto_scores or test_scores

        seal, old_seal = get_seal(state, student), Seal.parse(old.seal)
        result_seal = Seal.parse((state.get_result(student) or GradingResult()).seal)
        self._latest_seal = latest = max(old_seal, result_seal, key=lambda each: each.revision)
        self._is_old_state_valid = bool(old.input_fingerprint) and seal == old_seal
        is_behind = seal != latest and seal.revision <= latest.revision
        self._is_gradebook_older = is_behind and str(seal) != old.replaced_seal
        self._answers = _compute_answer_digests(rebuilt)
        content = result.submission.content if result.submission else ""
        if seal.submission:
            is_same_submission = seal.matches_submission(state.homework, student, content)
            self._has_same_answers = is_same_submission or seal.matches_answers(self._answers)
        else:
            self._has_same_answers = is_submission_graded(state, student)

        self.grades: dict[CellId, GradeUpdate] = {}
        self.blank_answers: set[CellId] = set()
        self.new_state = new = replace(
            old,
            auto_scores=dict(reported_scores),
            answer_digests=(old.answer_digests if self._is_old_state_valid else {}) | self._answers,
            pending_messages=[*old.pending_messages],
            feedback_digest="",
            replaced_seal=str(latest) if self._is_gradebook_older else old.replaced_seal,
            manual_scores=collect_manual_scores(scores),
        )
        revision = max(seal.revision, latest.revision) + 1
        new.seal = str(Seal.create(state.homework, student, content, new, revision))
        for name in rebuilt.notebooks:
            self._add_notebook(name)
        fingerprint = {"submission": content, **result.input_fingerprint}
        if not (result.review_reasons and old.auto_scores):
            new.input_fingerprint = fingerprint
        self._report_changed_scores(reported_scores, fingerprint)

    def _add_notebook(self, name: str) -> None:
        cells, is_submitted = self._rebuilt.notebooks[name].cells, name in self._rebuilt.originals
        is_final, attempts = not self._result.review_reasons, find_attempts(cells)
        self.blank_answers |= {(name, id) for id, work in attempts.items() if is_final and not work}
        for cell in (cell for cell in cells if cell.has_points):
            key, score = f"{name}/{cell.grade_id}", None
            if cell.is_test:
                if verdict := self._result.verdicts.get(name, {}).get(cell.grade_id):
                    score = round(verdict.credit * cell.points, 12)
                    self.new_state.auto_scores[key] = score
                is_flagged = is_submitted and self._check_hidden_score(key, score)
            else:
                score = 0.0 if is_final and not (is_submitted and attempts[cell.grade_id]) else None
                is_flagged = is_submitted and self._check_rewritten_answer(key)
            is_flagged |= self._check_lost_manual_score(key) or self._is_pending(key, score)
            self.grades[name, cell.grade_id] = GradeUpdate(score, is_flagged)

    def _check_hidden_score(self, key: str, score: float | None) -> bool:
        """Report, and return, whether a manual score overrides a changed automatic one."""
        manual, old = self._manual_scores.get(key), self._stored_auto_scores.get(key)
        if manual is None or score is None or score in (old, manual):
            return False
        change = f"is now {score:g}" if old is None else f"went from {old:g} to {score:g}"
        self._report(Code.AUTO_SCORE_HIDDEN, key, manual_score=manual, change=change)
        return True

    def _check_rewritten_answer(self, key: str) -> bool:
        """Report, and return, whether a manual score is for an answer that may have changed."""
        is_same, code = self._has_same_answers, Code.ANSWER_MAYBE_REWRITTEN
        if self._is_old_state_valid:
            is_same = self._answers[key] == self._old.answer_digests.get(key)
            code = Code.ANSWER_REWRITTEN
        if is_rewritten := key in self._manual_scores and not is_same:
            self._report(code, key)
        return is_rewritten

    def _check_lost_manual_score(self, key: str) -> bool:
        """Report, and return, whether a restored gradebook lacks the manual score last recorded."""
        old, new = self._old, self.new_state
        is_same = Seal.parse(new.seal).manual_scores == self._latest_seal.manual_scores
        if is_same or not self._is_gradebook_older:
            return False
        if Seal.parse(old.seal) != self._latest_seal:
            # Without the latest state, it is known only that some manual score differed.
            if is_suspect := key in new.manual_scores or key in self._answers:
                self._report(Code.MANUAL_SCORE_MAYBE_LOST, key)
            return is_suspect
        if (recorded := old.manual_scores.get(key)) == new.manual_scores.get(key):
            return False
        manual_score, extra_credit = recorded or (None, 0)
        score = "no manual score" if manual_score is None else f"a manual score of {manual_score:g}"
        score += f" and {extra_credit:g} of extra credit" if extra_credit else ""
        self._report(Code.MANUAL_SCORE_LOST, key, score=score)
        return True

    def _is_pending(self, key: str, score: float | None) -> bool:
        """Return whether the question awaits a marker. A flag stays until a score is saved."""
        stored = self._stored.get(key)
        if stored and stored.manual_score is not None:
            return stored.needs_manual_grade
        is_flagged = bool(stored and stored.needs_manual_grade and stored.auto_score is not None)
        return score is None or is_flagged

    def _report_changed_scores(self, old: dict[str, float], fingerprint: dict[str, str]) -> None:
        new, inputs = self.new_state.auto_scores, self._old.input_fingerprint
        if keys := [key for key in old if old[key] != new[key]]:
            codes = [_CAUSES[part] for part in inputs if inputs[part] != fingerprint.get(part)]
            message = Code.AUTO_SCORE_CHANGED.create(
                old=sum(old.values()),
                new=sum(new.values()),
                causes=[code.create() for code in codes or [Code.CAUSE_REGRADE]],
                changes=[f"{self._format_key(key)} {old[key]:g} → {new[key]:g}" for key in keys],
            )
            self.new_state.pending_messages.insert(len(self._old.pending_messages), message)

    def _report(self, code: Code, key: str, **values: object) -> None:
        message = code.create(question=self._format_key(key), **values)
        self.new_state.pending_messages.append(message)

    def _format_key(self, key: str) -> str:
        return key if len(self._rebuilt.notebooks) > 1 else key.partition("/")[2]


def _compute_answer_digests(rebuilt: RebuiltSubmission) -> dict[str, str]:
    """Hash each submitted answer that is graded manually, by ``Score.key``."""
    digests = {}
    for name in rebuilt.originals:
        cells = rebuilt.notebooks[name].cells
        attempts = find_attempts(cells)
        for cell in (cell for cell in cells if cell.is_manually_graded):
            # A task's own text is the instructor's, and may be corrected.
            content = [(c.lines, c.attachments) for c in attempts[cell.grade_id] if not c.is_task]
            digests[f"{name}/{cell.grade_id}"] = compute_digest(content)
    return digests
