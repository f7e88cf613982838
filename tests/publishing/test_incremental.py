"""After any edit, an incremental build gives the same site as a clean build."""

import os

import pytest
from PIL import Image

from slrtools.errors import UserError
from slrtools.publishing.site import build_site
from tests.support.book import format_plot_cell, read_tree

pytestmark = pytest.mark.slow


def replace_text(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def find_files_containing(root, text):
    return [name for name, content in read_tree(root).items() if text in name + str(content)]


def test_build_after_removing_chapter_removes_only_its_outputs(small_book):
    page_directory, output_directory = small_book.root / "book", small_book.root / "_build"
    small_book.write_page("02-second", f"A **zebra**.\n\n{format_plot_cell()}")
    (page_directory / "_static" / "zebra.txt").write_text("zebra")
    html_directory = small_book.build_site()
    assert (html_directory / "book" / "02-second.ipynb").exists()
    user_files = [
        html_directory / "CNAME",
        html_directory / ".git" / "HEAD",
        output_directory / "notes" / "a.html",
    ]
    for path in [*user_files, output_directory / "book.pdf"]:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    (html_directory / "book" / "link").symlink_to(output_directory / "notes")

    mtime_ns = (html_directory / "book" / "01-first.html").stat().st_mtime_ns
    small_book.build_site()
    assert (html_directory / "book" / "01-first.html").stat().st_mtime_ns == mtime_ns
    assert (output_directory / "book.pdf").exists()

    replace_text(small_book.root / "_toc.yml", ", {file: book/02-second}", "")
    (page_directory / "_static" / "zebra.txt").unlink()
    small_book.build_site()
    assert (
        find_files_containing(html_directory, "02-second")
        == find_files_containing(html_directory, "zebra")
        == []
    )
    assert not (output_directory / "book.pdf").exists()
    assert [path.read_text() for path in user_files] == ["mine"] * 3


def test_build_after_editing_pages_equals_clean_build(small_book, tmp_path_factory):
    page_directory = small_book.root / "book"
    Image.new("RGB", (2, 2)).save(page_directory / "zebra.png")
    (page_directory / "zebra.csv").write_text("answers")
    small_book.write_page("index", "![A zebra](zebra.png) {download}`zebra.csv`")
    small_book.write_page("01-first", "A **defined term**. See {ref}`far`.")
    small_book.write_page("02-second", f"(far)=\n## Zebra\n\nA zebra.\n\n{format_plot_cell()}")
    html_directory = small_book.build_site()

    small_book.write_page("index", "An older file.")
    os.utime(page_directory / "index.md", (0, 0))
    (page_directory / "02-second.md").write_text("# Retitled\n\n(far)=\n## Renamed\n")
    small_book.build_site()
    assert (
        find_files_containing(html_directory, "zebra")
        == find_files_containing(html_directory, "Zebra")
        == []
    )

    unchanged_page = html_directory / "book" / "01-first.html"
    mtime_ns = unchanged_page.stat().st_mtime_ns
    replace_text(page_directory / "02-second.md", "Renamed\n", "Renamed\n\nNew prose.\n")
    small_book.build_site()
    assert unchanged_page.stat().st_mtime_ns == mtime_ns
    assert read_tree(html_directory) == read_tree(
        build_site(small_book.root, tmp_path_factory.mktemp("out"))
    )


def test_build_with_link_to_deleted_section_fails_and_keeps_the_site(small_book):
    small_book.write_page("01-first", "See {ref}`far`.")
    small_book.write_page("02-second", "(far)=\n## Far away")
    html_directory = small_book.build_site()
    published_tree = read_tree(html_directory)
    small_book.write_page("02-second", "No section.")
    with pytest.raises(UserError, match="did not build"):
        small_book.build_site()
    assert read_tree(html_directory) == published_tree
