import os
import shutil
import subprocess
import sys

import pytest

from slrtools.errors import UserError
from slrtools.publishing.site import CHECKOUT_DIRECTORY
from tests.support.book import format_code_cell

pytestmark = pytest.mark.slow


def format_counting_cell(log_path):
    """Return a cell that appends one byte to `log_path` each time it runs."""
    return format_code_cell(f"with open({str(log_path)!r}, 'a') as log:\n    log.write('x')")


def test_eval_roles_in_prose_and_maths_are_evaluated_in_document_order(small_book):
    small_book.write_page(
        "01-first",
        format_code_cell("a = -1 / 3")
        + "First {eval}`a:.2f`, and $\\frac{ {eval}`6 * 7` }{2}$.\n\n"
        + format_code_cell("a = 1e-7")
        + "Then {eval}`a`.",
    )
    small_book.build_site()
    html, notebook = map(small_book.read_output, ["01-first.html", "01-first.ipynb"])
    assert "First −0.33," in html and "First −0.33," in notebook
    assert "<mfrac><mn>42</mn><mn>2</mn></mfrac>" in html
    assert "Then 1e-07." in html


def test_rebuild_executes_only_chapters_with_changed_code(small_book, tmp_path):
    first_log, second_log = tmp_path / "first.log", tmp_path / "second.log"
    small_book.write_page("01-first", format_counting_cell(first_log))
    small_book.write_page("02-second", format_counting_cell(second_log))
    small_book.build_site()
    small_book.write_page("01-first", format_counting_cell(first_log) + "New prose.")
    small_book.write_page(
        "02-second", format_counting_cell(second_log) + format_code_cell("'new ' + 'code'")
    )
    small_book.build_site()
    assert (first_log.stat().st_size, second_log.stat().st_size) == (1, 2)
    assert "New prose." in small_book.read_output("01-first.html")
    assert "new code" in small_book.read_output("02-second.html")


def test_rebuild_executes_only_chapters_that_import_changed_module(small_book, tmp_path):
    package_directory, log_path = tmp_path / "slrtools", tmp_path / "second.log"
    shutil.copytree(CHECKOUT_DIRECTORY / "slrtools", package_directory)
    small_book.write_page(
        "01-first", format_code_cell("from slrtools.plots import style") + "{eval}`style.BLUE`"
    )
    small_book.write_page(
        "02-second", format_counting_cell(log_path) + format_code_cell("import slrtools.errors")
    )

    def run_build():
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-m", "slrtools", "book"]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    run_build()
    with (package_directory / "plots" / "style.py").open("a", encoding="utf-8") as file:
        file.write("BLUE = 'a new blue'\n")
    run_build()
    assert "a new blue" in small_book.read_output("01-first.html")
    assert log_path.stat().st_size == 1


def test_failed_chapter_causes_no_warning_for_links_to_it(small_book, capsys):
    small_book.write_page("01-first", format_code_cell("1 / 0") + "(far)=\n## Far away")
    small_book.write_page("02-second", "See {ref}`far`.")
    with pytest.raises(UserError):
        small_book.build_site()
    assert capsys.readouterr().err.count("WARNING") == 1


def test_name_defined_in_solution_is_undefined_after_it(small_book, capsys):
    solution = f":::{{solution}}\n{format_code_cell('secret = 1')}:::"
    small_book.write_page("01-first", f"{solution}\n\n{format_code_cell('secret')}")
    with pytest.raises(UserError):
        small_book.build_site()
    assert "name 'secret' is not defined" in capsys.readouterr().err
