import pytest

from slrtools.publishing.lab import WELCOME_NOTEBOOK_NAME, populate_workspace

pytestmark = pytest.mark.slow


def test_populate_workspace_keeps_edited_and_restores_deleted_notebooks(
    site_directory, tmp_path, monkeypatch
):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    workspace = tmp_path / "workspace"
    populate_workspace(site_directory, workspace)
    edited_paths = [workspace / "03-least-squares.ipynb", workspace / WELCOME_NOTEBOOK_NAME]
    for path in edited_paths:
        path.write_bytes(b"my work")
    deleted_path = workspace / "04-properties.ipynb"
    deleted_path.unlink()
    populate_workspace(site_directory, workspace)
    assert [path.read_bytes() for path in edited_paths] == [b"my work", b"my work"]
    assert deleted_path.read_bytes() == (site_directory / "book" / deleted_path.name).read_bytes()
