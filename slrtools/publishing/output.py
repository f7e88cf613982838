"""Synchronization of ``html`` in the output directory with a successful build."""

import filecmp
import json
import shutil
import sys
from collections.abc import Set
from pathlib import Path

from slrtools.errors import UserError

# Sphinx creates these only for a book that needs them.
_OPTIONAL_DIRECTORIES = {"_downloads", "_images", "_sources"}


def publish_site(staging_directory: Path, output_directory: Path) -> Path:
    """Make ``output_directory/html`` match `staging_directory`, and return its path.

    The book owns ``book.pdf``, and each top-level entry of ``html`` that this build or the previous
    one produced. Any other entry, such as ``CNAME`` or ``.git``, is not modified.
    """
    html_directory, pdf_path = output_directory / "html", output_directory / "book.pdf"
    manifest_path = output_directory / "published.json"
    names = {path.name for path in staging_directory.iterdir()}
    previous_names = json.loads(manifest_path.read_bytes()) if manifest_path.exists() else []
    owned_paths = [
        html_directory / name for name in sorted({*names, *previous_names, *_OPTIONAL_DIRECTORIES})
    ]
    if not manifest_path.exists() and not (html_directory / ".buildinfo").exists():
        _require_absent_paths([*owned_paths, pdf_path])

    staged_paths = {
        html_directory / path.relative_to(staging_directory): path
        for path in _list_files(staging_directory)
    }
    existing_files = {file for path in owned_paths for file in _list_files(path)}
    current_files = {
        path
        for path in existing_files & staged_paths.keys()
        if filecmp.cmp(path, staged_paths[path])
    }
    if pdf_path.exists() and current_files != existing_files | staged_paths.keys():
        pdf_path.unlink()
        print(f"Removed {pdf_path}, which was out of date. --pdf prints it again.", file=sys.stderr)
    for path in owned_paths:
        remove_other_files(path, current_files)
    manifest_path.write_text(json.dumps(sorted(names)), encoding="utf-8")
    for path in staged_paths.keys() - current_files:
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(staged_paths[path], path)
    return html_directory


def remove_other_files(root: Path, kept_files: Set[Path]) -> None:
    """Remove the files at or under `root`, except `kept_files`, and each empty directory."""
    if root.is_dir() and not root.is_symlink():
        for child in root.iterdir():
            remove_other_files(child, kept_files)
        if not any(root.iterdir()):
            root.rmdir()
    elif root not in kept_files:
        root.unlink(missing_ok=True)


def _list_files(root: Path) -> list[Path]:
    if root.is_dir() and not root.is_symlink():
        return [file for child in root.iterdir() for file in _list_files(child)]
    return [root] if root.is_file() else []


def _require_absent_paths(paths: list[Path]) -> None:
    for path in paths:
        if path.exists():
            raise UserError(
                f"{path} is not from an earlier build of the book, and this build would replace "
                "it. Move it, or choose another directory with --out."
            )
