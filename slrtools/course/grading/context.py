"""What the grading of all submissions of one homework shares."""

from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

import msgspec
from traitlets.config import Config

from slrtools.course.config import load_config, require_default_layout
from slrtools.course.diagnostics import Code
from slrtools.course.hashing import scan_files
from slrtools.course.notebook.model import Notebook, read_notebook
from slrtools.course.repair.rebuilding import RebuiltNotebook
from slrtools.course.sandbox import ResourceLimits
from slrtools.course.settings import Limits
from slrtools.course.storage.state import HomeworkState
from slrtools.errors import UserError

Files = dict[str, Path]
"""Paths by their relative names."""
_DEFAULT_IGNORED = ["*.pyc", "__pycache__", "feedback"]


class GradingContext:
    """Raises ``UserError`` if the homework cannot be graded. Its release must be consistent."""

    def __init__(self, state: HomeworkState) -> None:
        course, homework, config = state.course, state.homework, load_config(state.course)
        require_default_layout(course, config)
        self.state, self.homework = state, homework
        # Computed before the files are used, so that an edit during the run outdates its results.
        self.input_fingerprint = state.input_fingerprint
        self.limits = _compute_limits(course.settings.limits, config)
        self.notebooks = {name: _add_hidden_tests(state, name) for name in state.released_notebooks}
        self.key_scorer = None
        if any("slrtools.homework" in c.code for nb in self.notebooks.values() for c in nb.cells):
            # Keys import the scientific libraries, which an assert-based homework does not need.
            from slrtools.course.grading.key_scoring import KeyScorer

            self.key_scorer = KeyScorer(state)
        self.other_notebooks = {
            "/".join(dict.fromkeys([path.parent.name, path.stem])): read_notebook(path)
            for path in sorted(course.root.glob("release/[!.]*/[!.]*.ipynb"))
            if path.parent.name != homework
        }
        self._ignored = ["__MACOSX", *config.CourseDirectory.get("ignore", _DEFAULT_IGNORED)]
        excluded = config.Autograde.get("exclude_overwriting", {}).get(homework, [])
        files = self.list_files(state.release_path if self.key_scorer else state.source_path)
        self._course_files = {name: path for name, path in files.items() if name not in excluded}
        self.notes = []
        if "autograde_preprocessors" in config.Autograde:
            self.notes.append(Code.PREPROCESSORS_UNUSED.create())
        has_late_plugin = "plugin_class" in config.AssignLatePenalties
        if has_late_plugin or "penalty_method" in config.LateSubmissionPlugin:
            self.notes.append(Code.LATE_PLUGIN_UNUSED.create())

    def list_files(self, directory: Path) -> Files:
        return {
            name.encode(errors="replace").decode(): Path(entry)
            for name, entry in scan_files(directory)
            if not any(fnmatch(part, each) for part in name.split("/") for each in self._ignored)
        }

    def merge_supporting_files(self, submitted: Files) -> Files:
        """Return the student's files, overwritten by the course's as nbgrader would."""
        # A student's file cannot be where the course has a directory, or the reverse.
        directories = {parent for name in self._course_files for parent in Path(name).parents}
        files = {
            name: path
            for name, path in submitted.items()
            if Path(name) not in directories
            and not any(parent.as_posix() in self._course_files for parent in Path(name).parents)
        } | self._course_files
        return {name: path for name, path in files.items() if not name.endswith(".ipynb")}

    def create_blank_notebooks(self) -> dict[str, RebuiltNotebook]:
        """Return placeholders for missing notebooks, which can still be given manual scores."""
        return {
            name: RebuiltNotebook([replace(c, is_blank=c.is_answer) for c in notebook.cells])
            for name, notebook in self.notebooks.items()
        }


def _add_hidden_tests(state: HomeworkState, name: str) -> Notebook:
    """Return the released notebook, with each test's full source from the gradebook."""
    notebook, recorded = state.released_notebooks[name], state.grade_cells[name]
    if (language := notebook.kernelspec.get("language", "python")).lower() != "python":
        raise UserError(f"{name}.ipynb is in {language}, and slr grades only Python.")
    cells = [replace(cell) for cell in notebook.cells]
    for test in (cell for cell in cells if cell.is_test):
        test.full_source = recorded[test.grade_id].source
    return replace(notebook, cells=cells)


def _compute_limits(settings: Limits, config: Config) -> ResourceLimits:
    """Use nbgrader's timeout for the time limits that course.toml leaves at their defaults."""
    limits, defaults = msgspec.convert(settings, ResourceLimits, from_attributes=True), Limits()
    timeout = config.Execute.get("timeout", config.ExecutePreprocessor.get("timeout", 0))
    if timeout == 0 or limits.cell_seconds != defaults.cell_seconds:
        return limits
    seconds = timeout if timeout and timeout > 0 else limits.notebook_seconds
    if limits.notebook_seconds == defaults.notebook_seconds:
        limits = replace(limits, notebook_seconds=max(defaults.notebook_seconds, 10 * seconds))
    return replace(limits, cell_seconds=seconds)
