"""One homework's stored state. A command creates one, and each file is then read at most once."""

from functools import cached_property
from pathlib import Path

from slrtools.course.directory import RESULT_FILE, Course
from slrtools.course.hashing import compute_digest, hash_file
from slrtools.course.notebook.model import Notebook, read_notebooks
from slrtools.course.serialization import CorruptFileError, encode_record, read_record
from slrtools.course.storage import gradebook
from slrtools.course.storage.attempts import AttemptIndex
from slrtools.course.storage.fingerprints import compute_code_fingerprint, hash_supporting_files
from slrtools.course.storage.grade_sheet import GradeSheet
from slrtools.course.storage.inventory import Inventory, read_inventory
from slrtools.course.storage.results import GradingResult, GradingState
from slrtools.course.storage.transaction import write_file


class HomeworkState:
    """Loads each record on first use. Create it under the course lock if the command writes."""

    def __init__(self, course: Course, homework: str) -> None:
        course.require_homework(homework)
        self.course, self.homework = course, homework
        self.source_path = course.get_source_path(homework)
        self.release_path = course.get_release_path(homework)
        self.variants_path = course.get_variants_path(homework)
        self._results: dict[str, GradingResult | None] = {}
        self._grading_states: dict[str, GradingState] = {}

    @cached_property
    def source_notebooks(self) -> dict[str, Notebook]:
        return read_notebooks(self.source_path)

    @cached_property
    def released_notebooks(self) -> dict[str, Notebook]:
        return read_notebooks(self.release_path)

    @cached_property
    def supporting_file_hashes(self) -> dict[Path, dict[str, str]]:
        """By directory: the source, and the release if there is one."""
        directories = filter(Path.is_dir, (self.source_path, self.release_path))
        return {directory: hash_supporting_files(directory) for directory in directories}

    @cached_property
    def input_fingerprint(self) -> dict[str, str]:
        """``key`` changes with the keys, tests, data and released text, but not with outputs."""
        key_digest = compute_digest(
            [[c.source for c in nb.cells if c.is_code] for nb in self.source_notebooks.values()],
            [[c.source for c in nb.cells] for nb in self.released_notebooks.values()],
            list(self.supporting_file_hashes.values()),
            self.variants_path.exists() and hash_file(self.variants_path),
            self.grade_cells,
        )
        config_hashes = list(map(hash_file, sorted(self.course.root.glob("nbgrader_config.*"))))
        settings_digest = compute_digest(self.course.settings.limits, config_hashes)
        return {"key": key_digest, "settings": settings_digest, "code": compute_code_fingerprint()}

    @cached_property
    def inventory(self) -> Inventory:
        return read_inventory(self.course)

    @cached_property
    def attempt_index(self) -> AttemptIndex:
        path = self.course.get_attempt_index_path(self.homework)
        return read_record(path, AttemptIndex) or AttemptIndex()

    @cached_property
    def sheet(self) -> GradeSheet | None:
        return read_record(self.course.get_sheet_path(self.homework), GradeSheet)

    @cached_property
    def grade_cells(self) -> dict[str, dict[str, gradebook.GradeCell]]:
        return gradebook.read_grade_cells(self.course, self.homework)

    @cached_property
    def cell_sources(self) -> dict[gradebook.CellId, str]:
        return gradebook.read_cell_sources(self.course, self.homework)

    @cached_property
    def max_score(self) -> float:
        return gradebook.read_max_score(self.course, self.homework)

    @cached_property
    def scores(self) -> dict[str, list[gradebook.Score]]:
        return gradebook.read_scores(self.course, self.homework)

    @cached_property
    def comments(self) -> dict[str, dict[gradebook.CellId, str]]:
        return gradebook.read_comments(self.course, self.homework)

    @cached_property
    def seals(self) -> dict[str, str]:
        return gradebook.read_seals(self.course, self.homework)

    def reload_grades(self) -> None:
        """Discard the loaded rows, which formgrader changes without the course lock."""
        for name in ("scores", "comments", "seals"):
            vars(self).pop(name, None)

    def reload_student(self, student: str) -> None:
        """Read the rows of ``student`` again. nbgrader may even have deleted them."""
        for rows in (self.scores, self.comments, self.seals):
            rows.pop(student, None)
        self.scores |= gradebook.read_scores(self.course, self.homework, student)
        self.comments |= gradebook.read_comments(self.course, self.homework, student)
        self.seals |= gradebook.read_seals(self.course, self.homework, student)

    def get_submitted_path(self, student: str) -> Path:
        return self.course.get_submitted_path(student, self.homework)

    def get_autograded_path(self, student: str) -> Path:
        return self.course.get_autograded_path(student, self.homework)

    def get_result(self, student: str) -> GradingResult | None:
        if student not in self._results:
            path = self.get_autograded_path(student) / RESULT_FILE
            try:
                self._results[student] = read_record(path, GradingResult)
            except CorruptFileError:  # A power cut can leave it empty, and grading rewrites it.
                self._results[student] = None
        return self._results[student]

    def save_result(self, student: str, result: GradingResult) -> None:
        write_file(self.get_autograded_path(student) / RESULT_FILE, encode_record(result))
        self._results[student] = result

    def get_grading_state(self, student: str) -> GradingState:
        if student not in self._grading_states:
            path = self.course.get_history_path(student, self.homework)
            record = read_record(path, GradingState, "Delete it and grade again.")
            self._grading_states[student] = record or GradingState()
        return self._grading_states[student]

    def save_grading_state(self, student: str, record: GradingState) -> None:
        write_file(self.course.get_history_path(student, self.homework), encode_record(record))
        self._grading_states[student] = record
