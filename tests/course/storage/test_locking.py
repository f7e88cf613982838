"""Taking the course lock removes what a killed command left."""

import pytest

from tests.support.quiz import QUIZ

pytestmark = pytest.mark.slow


def test_next_command_removes_scratch_directories_left_by_a_kill(final_quiz, tmp_path):
    upload = tmp_path / "upload"
    scratch_directories = [
        final_quiz.root / ".slr-a1b2c3d4",
        final_quiz.root / ".release-a1b2c3d4",
        upload / ".slr-a1b2c3d4",
    ]
    for directory in scratch_directories:
        (directory / "0").mkdir(parents=True)
    final_quiz.run("export", QUIZ, "--out", upload)
    assert not any(directory.exists() for directory in scratch_directories)
