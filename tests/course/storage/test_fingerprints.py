"""The fingerprint of the code that can change a score."""

import shutil

import pytest

from slrtools.course.storage.fingerprints import compute_code_fingerprint
from tests.support.courses import (
    REPOSITORY,
)


@pytest.fixture
def package(tmp_path):
    for path in REPOSITORY.glob("slrtools/**/*.py"):
        (copy := tmp_path / path.relative_to(REPOSITORY)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return tmp_path / "slrtools"


def test_code_fingerprint_raises_for_a_missing_directory(package):
    (package / "course" / "grading").rename(package / "course" / "steps")
    with pytest.raises(RuntimeError, match="course/grading"):
        compute_code_fingerprint(package)


@pytest.mark.parametrize(
    ("module", "is_included"), [("course/grading/score.py", True), ("cli/grade.py", False)]
)
def test_code_fingerprint_changes_only_with_scoring_code(package, module, is_included):
    (package / module).write_text("# Edited.", encoding="utf-8")
    assert (compute_code_fingerprint(package) != compute_code_fingerprint()) is is_included
