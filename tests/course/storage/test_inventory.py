"""The inventory detects lost policy files."""

import pytest

from tests.support.quiz import QUIZ

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["course.toml", "extensions.csv", "roster.csv"])
def test_export_is_refused_when_a_policy_file_is_lost(final_quiz, name):
    final_quiz.replace_path(name)
    assert f"{name} is missing" in final_quiz.run("export", QUIZ, exit_code=1)
