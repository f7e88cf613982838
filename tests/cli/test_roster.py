"""`slr roster`."""

import errno
import os
import subprocess
import sys

import pytest

from slrtools.course.storage.transaction import FileTransaction

pytestmark = pytest.mark.slow


def test_full_disk_is_reported_with_remedy(classroom, monkeypatch):
    def raise_disk_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(FileTransaction, "stage_write", raise_disk_full)
    sheet = classroom.write_file("class.csv", "id,name\n1,Ann\n")
    assert "Free some space" in classroom.run("roster", sheet, fails=True)


def test_character_that_stdout_cannot_encode_is_replaced(classroom):
    classroom.run("roster", classroom.write_file("class.csv", "id,name\n1,Łucja Núñez\n"))
    command = [sys.executable, "-m", "slrtools", "roster", "--course", classroom.root]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "?ucja Núñez" in subprocess.check_output(command, env=environment, encoding="cp1252")
