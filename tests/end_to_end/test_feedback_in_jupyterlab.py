"""A feedback notebook, opened in JupyterLab."""

import pytest
from playwright.sync_api import expect

from slrtools.course.notebook.markup import render_markdown
from slrtools.course.reports.feedback_formats import render_notebook
from tests.support.lab_server import serve_jupyterlab
from tests.support.operations import write_feedback

pytestmark = pytest.mark.slow

TIMEOUT_MS = 120_000


@pytest.fixture
def notebook_url(tmp_path):
    """The URL of ``tmp_path / "ps.ipynb"`` in a JupyterLab that trusts no notebook."""
    with serve_jupyterlab(tmp_path) as get_url:
        yield get_url("ps")


def test_jupyterlab_shows_formulas_and_images_and_no_injected_markup(
    feedback_course, tmp_path, notebook_url, page, payload_requests
):
    literal = r"It costs $5, or $6 with \(tax\) and \begin{x}y\end{x}"
    html = write_feedback(feedback_course, "ps", "eve").html
    html = html.replace(
        "</main>", f"<p>{literal}</p><p>{render_markdown('Squared: $a^2$')}</p></main>"
    )
    (tmp_path / "ps.ipynb").write_bytes(render_notebook(html))
    page.set_default_timeout(TIMEOUT_MS)
    page.set_viewport_size({"width": 1200, "height": 5000})
    page.goto(notebook_url)
    cells = page.locator(".jp-MarkdownOutput")
    cells.filter(has_text="Squared").locator("mjx-container").wait_for()
    expect(cells.filter(has_text="It costs")).to_have_text(literal)
    # One formula is in the prompt, and one is in a LaTeX output.
    expect(cells.filter(has_text="Doubling").locator("mjx-container")).to_have_count(2)
    expect(cells.get_by_alt_text("badge")).to_have_js_property("naturalWidth", 1)
    assert cells.locator("script, iframe, input, a[href^='javascript' i]").count() == 0
    assert (page.evaluate("window.ran"), payload_requests) == (None, [])
