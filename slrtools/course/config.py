"""nbgrader's configuration: what ours adds to it, and loading a course's own.

Classes are named here and never imported, since every nbgrader command runs ``configure``.
"""

from contextlib import chdir
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config
from traitlets.config.loader import JSONFileConfigLoader, PyFileConfigLoader

from slrtools.course.directory import Course
from slrtools.errors import UserError

_PLUGINS = "slrtools.course.nbgrader_plugins"
_STEPS = ("source", "release", "submitted", "autograded", "feedback")


def configure(c: Any) -> None:
    """Make nbgrader's commands and formgrader's buttons do what ``slr`` does.

    Parameters
    ----------
    c : traitlets.config.Config
        The result of ``get_config()`` in nbgrader_config.py. It is changed in place.
    """
    c.GenerateAssignment.exporter_class = f"{_PLUGINS}.generate_assignment.ReleaseExporter"
    c.Autograde.exporter_class = f"{_PLUGINS}.autograde.Grader"
    c.GenerateFeedback.exporter_class = f"{_PLUGINS}.generate_feedback.FeedbackExporter"
    c.ExportApp.plugin_class = f"{_PLUGINS}.export.GradeExporter"
    # Formgrader's marking page is the only remaining use of HTMLExporter.
    c.HTMLExporter.extra_template_paths = [str(Path(__file__).with_name("manual_marking"))]
    c.HTMLExporter.template_file = "marking.html.j2"
    c.HTMLExporter.preprocessors = ["slrtools.course.manual_marking.page.PrepareMarkingPage"]
    c.HTMLExporter.filters = {"markdown2html": "slrtools.course.notebook.markup.render_markdown"}


def load_config(course: Course) -> Config:
    """Load the configuration that nbgrader would use in ``course``. A broken file is an error."""
    config = Config()
    for directory in [*map(Path, reversed(jupyter_config_path())), course.root]:
        for suffix, loader in (("py", PyFileConfigLoader), ("json", JSONFileConfigLoader)):
            if (path := directory / f"nbgrader_config.{suffix}").is_file():
                try:
                    with chdir(course.root):
                        config.merge(loader(str(path)).load_config())
                except (Exception, SystemExit) as error:
                    raise UserError(
                        f"{path} cannot be used ({type(error).__name__}: {error}). "
                        "Correct it and try again."
                    ) from error
    config.CourseDirectory.root = str(course.root)
    return config


def require_default_layout(course: Course, config: Config) -> None:
    """Raise ``UserError`` if ``config`` moves one of nbgrader's directories or the gradebook."""
    allowed = {f"{step}_directory": [step] for step in _STEPS} | {
        "db_url": ["sqlite:///gradebook.db", f"sqlite:///{course.gradebook_path}"],
        "directory_structure": [str(Path("{nbgrader_step}", "{student_id}", "{assignment_id}"))],
    }
    for setting, values in allowed.items():
        if config.CourseDirectory.get(setting, values[0]) not in values:
            raise UserError(
                f"slr needs nbgrader's usual layout, and CourseDirectory.{setting} changes it. "
                f"Leave that setting at {values[0]}."
            )


def stop_if_broken(**_: object) -> None:
    """Exit if the configuration cannot be loaded. This is nbgrader's ``pre_convert_hook``.

    nbgrader ignores a configuration file with a syntax error, and any error in a hook but an exit.
    It calls the hook from the course root.
    """
    try:
        load_config(Course(Path.cwd()))
    except UserError as error:
        raise SystemExit(str(error)) from error
