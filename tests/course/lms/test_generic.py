"""Matching files from no LMS to students by their paths."""

import pytest

pytestmark = pytest.mark.slow

CLASS_LIST = "id,name\n00123,Ann Doe\n00124,Ann Doe\njn,José Núñez\n3,Bo Li\nann,Cy Roe\n"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("00123.ipynb", "00123"),
        ("123.ipynb", "00123"),
        ("week 1/00124/hw01.ipynb", "00124"),
        ("Ann Doe 00124.ipynb", "00124"),
        ("HW01_Nunez_Jose (2).ipynb", "jn"),
        ("Jose\u0301Nu\u0301n\u0303ez final.ipynb", "jn"),
        ("hw01-3.ipynb", None),
        ("3.ipynb", "3"),
        ("ann_hw01.ipynb", "ann"),
        ("Ann Doe.ipynb", None),
        ("Bo Li and Cy Roe.ipynb", None),
        ("homework 3.ipynb", None),
        ("joanna.ipynb", None),
    ],
)
def test_file_is_matched_only_if_its_path_names_one_student(classroom, path, expected):
    summary = classroom.collect({path: "a"}, CLASS_LIST)
    assert list(classroom.read_submitted()) == ([expected] if expected else [])
    assert len(summary.unresolved) == (expected is None)


def test_paths_give_student_ids_when_there_is_no_roster(classroom):
    for name in ("ann/hw01.ipynb", "ann/data/x.csv", "hw01_bo.ipynb", "Untitled1.ipynb"):
        classroom.write_file(f"in/{name}", name)
    summary = classroom.collect(classroom.directory / "in")
    names = {id: set(files) for id, files in classroom.read_submitted().items()}
    assert names == {"ann": {"hw01.ipynb", "data/x.csv"}, "bo": {"hw01_bo.ipynb"}}
    assert [attempt.path for attempt in summary.unresolved] == ["Untitled1.ipynb"]
