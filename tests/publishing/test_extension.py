import shutil
import subprocess
import sysconfig

import pytest

from slrtools.publishing.site import CHECKOUT_DIRECTORY
from tests.support.book import read_tree

pytestmark = pytest.mark.slow


def test_jupyter_book_build_gives_same_site_as_slr_book(site_directory, tmp_path):
    shutil.copytree(CHECKOUT_DIRECTORY / "book", tmp_path / "book")
    for filename in ("_config.yml", "_toc.yml", "README.md"):
        shutil.copy(CHECKOUT_DIRECTORY / filename, tmp_path)
    # To save a minute, reuse the execution cache of `slr book` for all pages but one.
    cache_directory = tmp_path / "_build" / "executed"
    shutil.copytree(site_directory.parent / "executed", cache_directory)
    (cache_directory / "book" / "index.json").unlink()

    command = [shutil.which("jupyter-book", path=sysconfig.get_path("scripts")), "build", "."]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert (process.returncode, process.stderr) == (0, "")
    actual, expected = read_tree(tmp_path / "_build" / "html"), read_tree(site_directory)
    assert {path for path, _ in actual.items() ^ expected.items()} == set()
