"""The build of the site with Jupyter Book."""

import hashlib
import shutil
import sys
from pathlib import Path

import yaml

from slrtools.errors import UserError
from slrtools.publishing.execution import ChapterExecutor
from slrtools.publishing.output import publish_site

CHECKOUT_DIRECTORY = Path(__file__).parents[2]
_PACKAGED_SOURCE_DIRECTORY = Path(__file__).parent / "sources"


def find_source_directory(working_directory: Path) -> Path:
    """Return `working_directory` if it has a book, or else the directory of slrtools's book."""
    return next(
        directory
        for directory in (working_directory, _PACKAGED_SOURCE_DIRECTORY, CHECKOUT_DIRECTORY)
        if (directory / "_toc.yml").exists() and (directory / "book/index.md").exists()
    )


def read_page_names(source_directory: Path) -> list[str]:
    """Return the name of each page in ``_toc.yml``, without its directory, root page first."""
    toc = yaml.safe_load((source_directory / "_toc.yml").read_bytes())
    docnames = [entry["file"] for part in toc["parts"] for entry in part["chapters"]]
    return [Path(docname).name for docname in (toc["root"], *docnames)]


def build_site(source_directory: Path, output_directory: Path) -> Path:
    """Update ``output_directory/html``, and return its path. Raise UserError on any warning.

    Sphinx writes to a staging directory, so a failed build leaves ``html`` unchanged.
    """
    executor = ChapterExecutor(output_directory / "executed")
    for path in (source_directory / "book").glob("*.md"):
        executor.preload_libraries(f"book/{path.stem}", path)
    # This import is slow, and here it overlaps with the fork server's imports.
    from jupyter_book.sphinx import build_sphinx

    doctree_directory = output_directory / "doctrees"
    staging_directory = doctree_directory / "staging"
    hash_path = doctree_directory / "settings.sha256"
    settings_hash = _hash_settings(source_directory)
    # hash_path exists only after a successful build. Sphinx warns about a page only when it reads
    # or writes it, so an incremental build after a failed one would succeed.
    if not hash_path.exists() or hash_path.read_bytes() != settings_hash:
        shutil.rmtree(doctree_directory, ignore_errors=True)
    if not executor.cache_directory.exists():
        print("Building for the first time. Later builds redo only what changed.", file=sys.stderr)
    output_directory.mkdir(parents=True, exist_ok=True)
    hash_path.unlink(missing_ok=True)
    status = build_sphinx(
        source_directory,
        staging_directory,
        doctreedir=doctree_directory,
        noconfig=True,
        path_config=source_directory / "_config.yml",
        confoverrides={
            "external_toc_path": (source_directory / "_toc.yml").as_posix(),
            "latex_individualpages": False,
        },
        quiet=True,
        warningiserror=True,
        keep_going=True,
    )
    if status != 0:
        raise UserError("The book did not build. Fix the errors above, and try again.")
    hash_path.write_bytes(settings_hash)
    return publish_site(staging_directory, output_directory)


def _hash_settings(source_directory: Path) -> bytes:
    """Hash the inputs of every page: ``_toc.yml``, ``_config.yml`` and the files that it names."""
    from jupyter_book.config import get_final_config

    config, _ = get_final_config(
        user_yaml=source_directory / "_config.yml",
        cli_config={"latex_individualpages": False},
        sourcedir=source_directory,
        validate=False,
    )
    names = ["_toc.yml", "_config.yml", config.get("html_logo"), config.get("html_favicon")]
    for setting in ("html_static_path", "html_extra_path", "templates_path"):
        names += config.get(setting, [])
    roots = [source_directory / name for name in names if name]
    paths = sorted(path for root in roots for path in (root, *root.rglob("*")) if path.is_file())
    hashes = [f"{path} {hashlib.sha256(path.read_bytes()).hexdigest()}" for path in paths]
    return hashlib.sha256(ascii(hashes).encode()).hexdigest().encode()
