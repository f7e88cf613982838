"""Draw a homework's variants or reuse the frozen ones, and validate the keys on each."""

import hashlib
import secrets
from dataclasses import dataclass
from shlex import quote

import msgspec

from slrtools.course.notebook import regions
from slrtools.course.notebook.model import DATA_CELL, ID_CELL
from slrtools.course.release.source import SourceNotebook
from slrtools.course.release.validation import KeyValidator
from slrtools.course.storage.editions import diagnose_lost_variants, read_editions, select_edition
from slrtools.course.storage.state import HomeworkState
from slrtools.course.storage.variants import FrozenVariants, read_frozen_variants
from slrtools.errors import UserError
from slrtools.marking.scheme import AnswerKeyError


@dataclass(frozen=True)
class VariantSet:
    frozen: FrozenVariants
    is_new: bool
    """False if the variants of an earlier release were reused."""
    ambiguities: list[str]
    """The ambiguities that a changed key has on reused variants."""


def prepare_variants(state: HomeworkState, source: SourceNotebook, *, redraw: bool) -> VariantSet:
    """Reuse the released variants unless ``redraw``, since students may already have them."""
    _validate_layout(source)
    settings, questions = state.course.settings, source.question_grade_ids
    expected = _find_expected_edition(state, redraw=redraw)
    reused = _read_reusable_variants(state, expected, questions)
    # A frozen file of another edition is never replaced, since it may be the students' only record.
    is_reproducible = settings.seed and not state.variants_path.exists()
    if expected and not (reused or is_reproducible):
        raise _create_lost_variants_error(state, expected)
    scheme = source.build_scheme(reused.seed if reused else settings.seed or secrets.token_hex(8))
    try:
        indices = range(settings.variants)
        variants = reused.variants if reused else [scheme.draw_variant(i) for i in indices]
        edition = hashlib.sha256(msgspec.json.encode(variants)).hexdigest()[:12]
        if expected not in ("", edition):
            raise _create_lost_variants_error(state, expected)
        validator = KeyValidator(source, scheme)
        ambiguities = sorted(set().union(*map(validator.validate_variant, variants)))
    except AnswerKeyError as error:
        raise source.create_error(source.questions.get(error.question), str(error)) from error
    frozen = FrozenVariants(
        edition=edition,
        seed=scheme.seed,
        key_digest=source.key_digest,
        questions=questions,
        variants=variants,
    )
    return VariantSet(frozen, not expected, ambiguities)


def _find_expected_edition(state: HomeworkState, *, redraw: bool) -> str:
    """Return the edition that this release must have, or "" if it may draw new data."""
    edition = select_edition(state, read_editions(state))
    if redraw and edition and state.course.list_submitters(state.homework):
        raise UserError(
            f"{state.homework} has submissions, so its data cannot be drawn again. "
            f"It is marked on {state.variants_path}: keep that file, or restore it."
        )
    return "" if redraw else edition


def _read_reusable_variants(
    state: HomeworkState, edition: str, questions: dict[str, str]
) -> FrozenVariants | None:
    """Return the frozen variants if they are those of ``edition``."""
    course, homework = state.course, state.homework
    frozen = read_frozen_variants(course, homework) if edition else None
    if frozen is None or frozen.edition != edition:
        return None
    if not course.list_submitters(homework):
        if course.settings.seed not in ("", frozen.seed):
            raise UserError(
                f"{homework} was released with another seed. To keep its data, empty the seed in "
                "course.toml. If no student has that notebook, "
                f"run: slr release {quote(homework)} --redraw"
            )
    elif frozen.questions != questions:
        raise UserError(
            f"{homework} has submissions, so questions cannot be added, removed or renamed. "
            "To drop one, give its test cell 0 points."
        )
    return frozen


def _create_lost_variants_error(state: HomeworkState, edition: str) -> UserError:
    course, homework = state.course, state.homework
    message = str(diagnose_lost_variants(state, edition))
    if course.settings.seed and state.variants_path.exists():
        message += " If that file is from another copy, move it away: the seed may reproduce yours."
    if course.list_submitters(homework):
        return UserError(message)
    if state.variants_path.exists():
        message += f" If students hold that file's data, delete {state.release_path} instead."
    return UserError(
        f"{message} Only if no student has the notebook, as in a new term, draw new data: "
        f"slr release {quote(homework)} --redraw"
    )


def _validate_layout(source: SourceNotebook) -> None:
    directory = source.path.parent
    if source.path.stem != directory.name:
        raise source.create_error(None, f"name it {directory.name}.ipynb, after its directory")
    for path in sorted(set(directory.glob("[!._]*")) - {source.path}):
        problem = f"{path.name} is in its directory, but students get only the notebook. Move it"
        raise source.create_error(None, problem)
    for cell in source.cells:
        visible = regions.remove_region(cell.source, regions.HIDDEN)
        if cell.grade_id != DATA_CELL and ("hw.key" in visible or "slrtools.marking" in visible):
            problem = "students would see its key. Put that in a hidden region"
            raise source.create_error(cell, problem)
        if "BEGIN HIDDEN" in cell.source and (cell.is_answer or not cell.is_code):
            problem = "hidden regions belong in test cells and read-only code cells"
            raise source.create_error(cell, problem)
    for grade_id in {DATA_CELL, ID_CELL} - {cell.grade_id for cell in source.cells}:
        raise source.create_error(None, f"it needs a cell with the id “{grade_id}”")
