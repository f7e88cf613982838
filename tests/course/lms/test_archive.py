"""A download that is unsafe or damaged is rejected whole."""

import stat
import sys
import zipfile

import pytest

from slrtools.errors import UserError
from tests.support.classroom import CANVAS_SHEET

pytestmark = pytest.mark.slow

SYMLINK = zipfile.ZipInfo("bo.ipynb")
SYMLINK.external_attr = (stat.S_IFLNK | 0o777) << 16


@pytest.mark.parametrize(
    ("name", "size", "compression", "message"),
    [
        ("../up.ipynb", 0, None, "unsafe path"),
        ("a\\..\\..\\up.ipynb", 0, None, "unsafe path"),
        ("C:/up.ipynb", 0, None, "unsafe path"),
        (SYMLINK, 0, None, "is a link"),
        ("bo.ipynb", 3_000_000, None, "raise download_mb"),
        ("bo.ipynb", 1_500_000, zipfile.ZIP_DEFLATED, "bo.ipynb” is too large"),
        ("a/" * 40 + "bo.ipynb", 0, None, "30 deep"),
    ],
)
def test_zip_with_unsafe_member_is_rejected(classroom, name, size, compression, message):
    classroom.write_file("course/course.toml", "[limits]\nfile_mb = 1\ndownload_mb = 2\n")
    path, before = classroom.write_zip({"ann.ipynb": "valid"}), classroom.take_snapshot()
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(name, bytes(size), compression)
    with pytest.raises(UserError, match=message):
        classroom.collect(path, "id\nann\nbo\n")
    assert classroom.take_snapshot() == before


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_directory_with_symlink_is_rejected(classroom):
    path = classroom.write_file("in/ann.ipynb", "")
    path.with_name("bo.ipynb").symlink_to(classroom.course.gradebook_path)
    with pytest.raises(UserError, match="is a link"):
        classroom.collect(path.parent)


def test_zip_with_corrupt_last_member_changes_nothing(classroom):
    path = classroom.write_zip({"ann.ipynb": "valid", "bo.ipynb": "intact"})
    path.write_bytes(path.read_bytes().replace(b"intact", b"broken"))
    before = classroom.take_snapshot()
    with pytest.raises(UserError, match="Download it again"):
        classroom.collect(path)
    assert classroom.take_snapshot() == before


def test_sheet_is_rejected_as_download(classroom):
    with pytest.raises(UserError, match="Give it as --sheet"):
        classroom.collect(classroom.write_file("grades.csv", CANVAS_SHEET))


def test_exported_feedback_is_rejected_as_download(classroom):
    classroom.collect({"doeann_101_9001_hw01.ipynb": "a"}, CANVAS_SHEET)
    classroom.grade()
    _, feedback_path = classroom.export().paths
    before = classroom.take_snapshot()
    with pytest.raises(UserError, match="is exported feedback"):
        classroom.collect(feedback_path)
    assert classroom.take_snapshot() == before
