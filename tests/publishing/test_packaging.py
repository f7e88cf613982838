import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

from slrtools.publishing.site import CHECKOUT_DIRECTORY
from tests.support.book import PAGE_NAMES

pytestmark = pytest.mark.slow


def build_distribution(target, source_directory, output_directory):
    command = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        target,
        "-d",
        output_directory,
    ]
    subprocess.run(command, cwd=source_directory, check=True, capture_output=True)
    return next(output_directory.iterdir())


@pytest.fixture(scope="module")
def sdist_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sdist")
    with tarfile.open(
        build_distribution("sdist", CHECKOUT_DIRECTORY, tmp_path_factory.mktemp("dist"))
    ) as archive:
        archive.extractall(directory, filter="data")
    return next(directory.iterdir())


def test_sdist_contains_book_and_no_homework(sdist_directory):
    assert {path.name for path in sdist_directory.iterdir()} - {".gitignore", "LICENSE"} == {
        "slrtools", "book", "docs", "_config.yml", "_toc.yml", "pyproject.toml", "README.md",
        "PKG-INFO",
    }  # fmt: skip


def test_wheel_builds_packaged_book_in_empty_directory(sdist_directory, tmp_path):
    install_directory, empty_directory = tmp_path / "installed", tmp_path / "empty"
    with zipfile.ZipFile(build_distribution("wheel", sdist_directory, tmp_path / "dist")) as wheel:
        wheel.extractall(install_directory)
    page_directory = install_directory / "slrtools" / "publishing" / "sources" / "book"
    assert {path.stem for path in page_directory.glob("*.md")} == set(PAGE_NAMES)

    (page_directory / "index.md").write_text("# The installed copy\n", encoding="utf-8")
    empty_directory.mkdir()
    command = [sys.executable, "-m", "slrtools", "book", "--page", "index"]
    subprocess.run(
        command,
        cwd=empty_directory,
        env=os.environ | {"PYTHONPATH": str(install_directory)},
        check=True,
    )
    assert (
        b"The installed copy"
        in (empty_directory / "_build/preview/html/book/index.html").read_bytes()
    )
