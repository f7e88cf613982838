import pytest

from tests.support.interactive_figures import build_document


@pytest.fixture
def open_figures(browser):
    """A function that opens figures in a page. Any script error or request fails the test."""
    contexts, errors = [], []

    def open_page(*figures, theme="light", width=768, **options):
        options = {"reduced_motion": "reduce", **options}
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: errors.append(request.url))
        page.set_content(build_document(*figures, theme=theme))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
