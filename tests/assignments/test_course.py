"""Requirements on the ten homeworks as a set."""

import re

import pytest

from slrtools.homework.answer_kinds import ANSWER_KINDS
from slrtools.marking import mistakes
from slrtools.marking.sections import SECTIONS
from tests.assignments.sources import COURSE, load_scheme, load_source

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def schemes():
    return [load_scheme(name) for name in COURSE.list_homeworks()]


def test_course_has_ten_homeworks_and_at_least_100_questions(schemes):
    assert [scheme.name for scheme in schemes] == [f"hw{number:02}" for number in range(1, 11)]
    assert sum(len(scheme.questions) for scheme in schemes) >= 100


def test_course_uses_every_answer_kind_and_each_homework_has_written_question(schemes):
    kinds = {
        key.kind for scheme in schemes for key in scheme.build_keys(scheme.draw_variant(0)).values()
    }
    assert kinds == set(ANSWER_KINDS)
    for name in COURSE.list_homeworks():
        assert any(
            cell.has_role("grade") and not cell.is_code for cell in load_source(name).cells
        ), name


def test_over_two_thirds_of_each_homework_cites_its_own_chapter(schemes):
    for scheme in schemes:
        chapters = [SECTIONS[question.section].page[:2] for question in scheme.questions.values()]
        assert chapters.count(scheme.name[2:]) > len(chapters) * 2 / 3, scheme.name


def test_every_catalogued_mistake_is_used_by_homework_or_book():
    root = COURSE.get_source_path("hw01").parents[2]
    paths = [*root.glob("assignments/source/*/*.ipynb"), *root.glob("book/*.md")]
    used = re.findall(r"mistakes\.(\w+)\(", "".join(path.read_text("utf-8") for path in paths))
    assert set(used) == set(mistakes.__all__)
