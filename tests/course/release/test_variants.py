"""When a release reuses its variants, and when it draws new ones."""

import pytest

from slrtools.course.diagnostics import Code, DiagnosticError
from slrtools.course.grading.context import GradingContext
from slrtools.course.grading.rebuild import rebuild_submission
from slrtools.course.release.generation import release_homework
from slrtools.course.storage.release_check import require_consistent_release
from slrtools.course.storage.variants import read_frozen_variants
from slrtools.errors import UserError
from tests.support.author_guide import (
    build_guide_notebook,
    edit_guide_notebook,
    read_release,
    write_course,
)
from tests.support.operations import load_state

pytestmark = pytest.mark.slow


def list_review_codes(course, notebook_text):
    path = course.root / "submission.ipynb"
    path.write_text(notebook_text, encoding="utf-8")
    context = GradingContext(load_state(course, "quiz"))
    rebuilt = rebuild_submission(context, "ann", {"quiz.ipynb": path}, [])
    return [reason.code for reason in rebuilt.review_reasons]


def test_variants_change_only_with_redraw(course):
    first = read_frozen_variants(course, "quiz")
    release_homework(
        write_course(course.root, edit_guide_notebook("data", "size=8", "size=9")), "quiz"
    )
    assert read_frozen_variants(course, "quiz").variants == first.variants
    reseeded = write_course(course.root, build_guide_notebook(), seed="two")
    with pytest.raises(UserError, match="--redraw"):
        release_homework(reseeded, "quiz")
    old_release = read_release(course)
    release_homework(reseeded, "quiz", redraw=True)
    assert read_frozen_variants(course, "quiz").variants != first.variants
    assert list_review_codes(course, old_release) == [Code.OTHER_EDITION]
    assert list_review_codes(course, read_release(course)) == []


def test_release_after_submission_updates_text_and_keys_but_not_variants(course):
    course.get_submitted_path("ann", "quiz").mkdir(parents=True)
    first = read_frozen_variants(course, "quiz")
    release_homework(
        write_course(course.root, edit_guide_notebook("text-1", "study", "revision")), "quiz"
    )
    assert "revision" in read_release(course)
    release_homework(
        write_course(course.root, edit_guide_notebook("gain", "decimals=2", "decimals=1")), "quiz"
    )
    with pytest.raises(UserError, match="cannot be drawn again"):
        release_homework(course, "quiz", redraw=True)
    assert read_frozen_variants(course, "quiz").variants == first.variants


def test_missing_frozen_variants_block_grading(course):
    course.get_variants_path("quiz").unlink()
    with pytest.raises(DiagnosticError) as error:
        require_consistent_release(load_state(course, "quiz"))
    assert error.value.diagnostic.code is Code.VARIANTS_LOST


def test_courses_without_seed_draw_different_variants(tmp_path):
    courses = [write_course(tmp_path / name, build_guide_notebook(), seed="") for name in "ab"]
    first, second = (release_homework(course, "quiz").variant_set.frozen for course in courses)
    assert first.variants != second.variants
    assert release_homework(courses[0], "quiz").variant_set.frozen == first
