"""`slr export --sheet`."""

import pytest

from tests.support.classroom import CANVAS_SHEET

pytestmark = pytest.mark.slow

FILES = {"doeann_101_9001_work.ipynb": "a", "cmdeve_LATE_104_9004_work.ipynb": "b"}


def test_export_accepts_the_sheet_that_collection_lacked(classroom):
    classroom.collect(FILES)
    classroom.grade()
    assert "--sheet FILE" in classroom.run_export(fails=True)
    output = classroom.run_export("--sheet", classroom.write_file("sheet.csv", CANVAS_SHEET))
    assert "Exported 2 scores and 2 feedback pages." in output
    assert "grades.csv  (Canvas: Grades › Import)" in output
    assert "Missing, so no grade: Ann Doe (adoe2), José Núñez (jnunez)" in output
    assert [row[1] for row in classroom.read_exported_rows()] == ["ID", "101", "104"]


def test_rejected_export_does_not_store_its_sheet(classroom):
    classroom.collect(FILES)
    classroom.grade(essay_score=None)
    before, sheet = classroom.take_snapshot(), classroom.write_file("sheet.csv", CANVAS_SHEET)
    assert "give --sheet again" in classroom.run_export("--sheet", sheet, fails=True)
    assert classroom.take_snapshot() == before
