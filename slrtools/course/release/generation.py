"""Write a homework's release with nbgrader's preprocessors and ours, in one transaction."""

import shutil
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

import msgspec
from nbconvert.exporters import NotebookExporter
from nbgrader import preprocessors as nbgrader
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DBAPIError
from traitlets.config import Config

from slrtools.course.config import load_config, require_default_layout
from slrtools.course.diagnostics import Code, Diagnostic
from slrtools.course.directory import Course
from slrtools.course.hashing import compute_digest
from slrtools.course.notebook.model import list_notebooks
from slrtools.course.release import preprocessors
from slrtools.course.release.points import UpdateHeadingPoints
from slrtools.course.release.preprocessors import Resources, format_data_source
from slrtools.course.release.privacy import RemovePrivateContent
from slrtools.course.release.source import list_sources
from slrtools.course.release.supporting_files import find_private_files
from slrtools.course.release.variants import VariantSet, prepare_variants
from slrtools.course.storage.fingerprints import hash_supporting_files
from slrtools.course.storage.gradebook import create_gradebook_error
from slrtools.course.storage.inventory import update_inventory
from slrtools.course.storage.locking import open_transaction
from slrtools.course.storage.nbgrader_api import get_database_url, open_gradebook
from slrtools.course.storage.state import HomeworkState
from slrtools.errors import UserError

# Keys are removed before CaptureCells, so that the gradebook never holds one.
PREPROCESSORS = [
    nbgrader.IncludeHeaderFooter,
    nbgrader.InstantiateTests,
    nbgrader.LockCells,
    nbgrader.ClearSolutions,
    preprocessors.EmbedVariants,
    UpdateHeadingPoints,
    nbgrader.ClearOutput,
    nbgrader.CheckCellMetadata,
    nbgrader.ComputeChecksums,
    preprocessors.CaptureCells,
    nbgrader.ClearHiddenTests,
    nbgrader.ClearMarkScheme,
    RemovePrivateContent,
    nbgrader.ComputeChecksums,
    nbgrader.CheckCellMetadata,
]


@dataclass(frozen=True)
class Release:
    notebooks: list[Path]
    variant_set: VariantSet | None
    """None for an assert-based homework."""
    warnings: list[Diagnostic]


def release_homework(
    course: Course, homework: str, *, redraw: bool = False, config: Config | None = None
) -> Release:
    """Write release/HOMEWORK. If anything fails, an earlier release stays as it was."""
    state, config = HomeworkState(course, homework), config or load_config(course)
    require_default_layout(course, config)
    # nbgrader's header and footer paths are relative to the course.
    with open_transaction(course) as transaction, chdir(course.root):
        (directory := transaction.create_temp_path()).mkdir()
        try:
            variant_set, converted = None, []
            for source in list_sources(state):
                source.validate_cells()
                data_source = ""
                if source.has_keys:
                    variant_set = prepare_variants(state, source, redraw=redraw)
                    data_source = format_data_source(homework, variant_set.frozen)
                converted.append(_convert_notebook(source.path, data_source, directory, config))
            withheld = [] if variant_set else _copy_supporting_files(state, directory, config)
            if variant_set:
                content = msgspec.json.encode(variant_set.frozen)
                transaction.stage_write(state.variants_path, content)
            transaction.stage_replacement(state.release_path, directory)
            # The gradebook cannot be rolled back, so it is written last.
            transaction.flush()
            if not config.GenerateAssignment.get("no_database", False):
                _save_cells(course, homework, converted, config)
        except (UserError, OSError):
            raise
        except DBAPIError as error:
            raise create_gradebook_error(course, error.orig) from error
        except Exception as error:
            raise UserError(f"nbgrader cannot release {homework}: {error}") from error
        if variant_set:
            update_inventory(course, editions={homework: variant_set.frozen.edition})
        else:
            digest = compute_digest(hash_supporting_files(state.source_path))
            update_inventory(course, supporting_files={homework: digest})
    warnings = [Code.FILE_WITHHELD.create(file=name) for name in withheld]
    return Release(list_notebooks(state.release_path), variant_set, warnings)


def _convert_notebook(path: Path, data_source: str, directory: Path, config: Config) -> Resources:
    """Write the students' copy of ``path`` to ``directory``, and return nbconvert's resources."""
    exporter = NotebookExporter(config=config, default_preprocessors=[])
    for preprocessor in PREPROCESSORS:
        exporter.register_preprocessor(preprocessor, enabled=True)
    names = {"assignment": path.parent.name, "notebook": path.stem, "student": "."}
    metadata = {"name": path.stem, "path": str(path.parent)}
    options = {"nbgrader": names, "metadata": metadata, "data_source": data_source}
    with path.open(encoding="utf-8-sig") as file:
        text, resources = exporter.from_file(file, options)
    (directory / path.name).write_text(str(text), encoding="utf-8")
    return dict(resources)


def _copy_supporting_files(state: HomeworkState, directory: Path, config: Config) -> list[str]:
    """Copy the source's other files to ``directory``. Return the names of those withheld."""
    ignored = shutil.ignore_patterns("*.ipynb*", *CourseDirectory(config=config).ignore)
    shutil.copytree(state.source_path, directory, ignore=ignored, dirs_exist_ok=True)
    private = find_private_files(state.source_path, directory)
    for name in private:
        (directory / name).unlink()
    return private


def _save_cells(course: Course, homework: str, converted: list[Resources], config: Config) -> None:
    """Record the notebooks and their full tests in the gradebook, as nbgrader does."""
    names = {resources["nbgrader"]["notebook"] for resources in converted}
    with open_gradebook(course, config.CourseDirectory.get("course_id", "")) as gradebook:
        assignment = gradebook.update_or_create_assignment(homework)
        recorded = {notebook.name for notebook in assignment.notebooks}
        if recorded != names and assignment.submissions:
            raise UserError(
                f"Work on {homework} has been graded, so notebooks cannot be added or removed."
            )
        for name in recorded - names:
            gradebook.remove_notebook(name, homework)
    for resources in converted:
        resources["nbgrader"]["db_url"] = get_database_url(course.gradebook_path)
        nbgrader.SaveCells(config=config).preprocess(resources["captured_notebook"], resources)
