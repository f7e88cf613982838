"""Functions that operate JupyterLab through Playwright."""

from playwright.sync_api import expect


def replace_cell_source(cell, code):
    """Replace the source of `cell` by keyboard, as CodeMirror can ignore what `fill` selects."""
    editor = cell.locator(".cm-content").element_handle()
    editor.click()
    editor.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)
    expect(cell.page.locator(".cm-focused .cm-line")).to_have_text(code.splitlines())
