"""A saved interactive figure in JupyterLab, in a trusted and in an untrusted notebook."""

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect

from tests.support.interactive_figures import get_figure, get_message
from tests.support.lab_server import serve_jupyterlab

pytestmark = pytest.mark.slow

TIMEOUT_MS = 120_000
KERNELSPEC = {"name": "python3", "display_name": "Python 3"}


@pytest.fixture(scope="module")
def get_notebook_url(tmp_path_factory):
    """A function that returns the URL of the "trusted" or the "untrusted" notebook."""
    directory = tmp_path_factory.mktemp("lab")
    (directory / "data").mkdir()
    for name in "trusted", "untrusted":
        output = new_output("display_data", get_figure("fit_by_hand")._repr_mimebundle_())
        cells = [new_code_cell(name, outputs=[output]), new_code_cell()]
        notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
        nbformat.write(notebook, directory / f"{name}.ipynb")
    NotebookNotary(data_dir=str(directory / "data")).sign(
        nbformat.read(directory / "trusted.ipynb", 4)
    )

    with serve_jupyterlab(directory) as get_url:
        yield get_url


def test_figure_in_trusted_notebook_responds_to_arrow_keys_and_dragging(get_notebook_url, page):
    page.set_default_timeout(TIMEOUT_MS)
    page.goto(get_notebook_url("trusted"))
    slider = page.get_by_role("slider", name="Left end")
    slider.click()
    initial_value = int(slider.input_value())
    for _ in range(3):
        page.keyboard.press("ArrowDown")
    assert int(slider.input_value()) == initial_value - 3
    page.get_by_role("button", name="Show the best line").press("Enter")
    assert get_message(page).startswith("This is the least-squares line")
    page.locator(".handle").first.drag_to(page.locator(".y-label"))
    assert "more than the least possible" in get_message(page)


def test_figure_in_untrusted_notebook_shows_static_image(get_notebook_url, page):
    page.set_default_timeout(TIMEOUT_MS)
    page.goto(get_notebook_url("untrusted"))
    output = page.locator(".slr-figure")
    output.wait_for()
    expect(output.get_by_role("img")).to_have_js_property("complete", True)
    assert output.get_by_role("img").evaluate("image => image.naturalWidth") > 0
    assert output.inner_text().startswith("Fit a line by hand")
    assert output.inner_text().endswith("Run this cell to move the figure.")
