"""Sphinx event handlers that make an incremental build give the same files as a clean one."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from sphinx.application import Sphinx
from sphinx.domains.index import IndexDomain
from sphinx.environment import BuildEnvironment
from sphinx.search import js_index
from sphinx.util.index_entries import split_index_msg

from slrtools.publishing.output import remove_other_files


def connect_handlers(app: Sphinx) -> None:
    app.connect("env-get-outdated", _find_replaced_pages)
    app.connect("env-purge-doc", _remove_page_outputs)
    app.connect("env-updated", _record_file_signatures)
    app.connect("env-get-updated", _find_pages_with_stale_links, priority=900)  # After numbering.
    app.connect("build-finished", _remove_unused_assets)
    app.connect("build-finished", _refresh_search_index)


def _find_replaced_pages(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """Return pages whose files changed. Sphinx misses a renamed or restored file's older mtime."""
    recorded_signatures = vars(env).get("slr_file_signatures", {})
    return [
        docname
        for docname in recorded_signatures
        if recorded_signatures[docname] != _get_file_signatures(env, docname)
    ]


def _record_file_signatures(app: Sphinx, env: BuildEnvironment) -> None:
    signatures = {docname: _get_file_signatures(env, docname) for docname in env.all_docs}
    vars(env)["slr_file_signatures"] = signatures


def _get_file_signatures(env: BuildEnvironment, docname: str) -> set[tuple[int, int]]:
    """Return the modification time and size of page `docname` and of each file that it uses."""
    paths = [Path(env.srcdir, file) for file in (env.doc2path(docname), *env.dependencies[docname])]
    return {(stat.st_mtime_ns, stat.st_size) for stat in (p.stat() for p in paths if p.exists())}


def _remove_page_outputs(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    """Remove the output files of `docname`, which was deleted or is about to be read again."""
    for file in (f"{docname}.html", f"{docname}.ipynb", f"_sources/{docname}.md"):
        Path(app.outdir, file).unlink(missing_ok=True)
    shutil.rmtree(Path(app.outdir, "_images", Path(docname).name), ignore_errors=True)


def _find_pages_with_stale_links(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """Return every page if a link target changed, since any page can show its title or number."""
    targets = (
        {docname: title.astext() for docname, title in env.titles.items()},
        dict(env.domaindata["std"]["labels"]),
        dict(env.domaindata["std"]["anonlabels"]),
        dict(env.domaindata["math"]["objects"]),
        dict(env.toc_fignumbers),
    )
    previous_targets = vars(env).get("slr_link_targets")
    vars(env)["slr_link_targets"] = targets
    return set() if targets == previous_targets else env.found_docs


def _remove_unused_assets(app: Sphinx, error: Exception | None) -> None:
    """Remove the copies of images and downloads that no page refers to."""
    if error:
        return
    image_directory = Path(app.outdir, "_images")
    used_images = {image_directory / file for _, file in app.env.images.values()}
    for docname in app.env.all_docs:
        used_images.update(image_directory.glob(f"{Path(docname).name}/*"))
    remove_other_files(image_directory, used_images)
    download_directory = Path(app.outdir, "_downloads")
    used_downloads = {download_directory / file for _, file in app.env.dlfiles.values()}
    remove_other_files(download_directory, used_downloads)


def _refresh_search_index(app: Sphinx, error: Exception | None) -> None:
    """Remove deleted terms, which Sphinx keeps, and restore unchanged pages' index entries."""
    if error or not getattr(app.builder, "indexer", None):
        return
    path = Path(app.outdir, "searchindex.js")
    index = js_index.loads(path.read_text(encoding="utf-8"))
    for section in ("terms", "titleterms"):
        index[section] = {word: pages for word, pages in index[section].items() if pages != []}
    entries: dict[str, list[Any]] = {}
    for page_index, docname in enumerate(index["docnames"]):
        for text, anchor, is_main in sorted(set(_list_index_entries(app.env, docname))):
            entries.setdefault(text, []).append([page_index, anchor, is_main])
    path.write_text(js_index.dumps(index | {"indexentries": entries}), encoding="utf-8")


def _list_index_entries(env: BuildEnvironment, docname: str) -> Iterator[tuple[str, str, bool]]:
    domain = cast(IndexDomain, env.get_domain("index"))
    for entry_type, value, anchor, main, _ in domain.entries.get(docname, []):
        for text in split_index_msg(entry_type, value):
            yield text.lower(), anchor, main == "main"
