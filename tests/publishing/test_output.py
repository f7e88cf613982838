import shutil

import pytest

from slrtools.errors import UserError

pytestmark = pytest.mark.slow


def test_build_refuses_to_replace_files_that_no_build_wrote(small_book):
    user_file = small_book.root / "_build" / "html" / "book" / "novel.txt"
    user_file.parent.mkdir(parents=True)
    user_file.write_text("mine")
    with pytest.raises(UserError, match="--out"):
        small_book.build_site()
    assert user_file.read_text() == "mine"
    shutil.rmtree(user_file.parent)
    assert (small_book.build_site() / "index.html").exists()
