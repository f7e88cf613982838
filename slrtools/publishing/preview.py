"""A build of a single page, which no other page can delay or fail, and its screenshots."""

import shutil
from pathlib import Path

from slrtools.errors import UserError
from slrtools.publishing.browser import open_page
from slrtools.publishing.site import build_site, read_page_names
from slrtools.publishing.source import extract_outline

_VIEWPORT_SIZES = {"wide": (800, 1450), "phone": (390, 1450)}
_OVERLAP_PIXELS = 100


def build_page(source_directory: Path, name_prefix: str, output_directory: Path) -> Path:
    """Build the page whose name starts with `name_prefix`, with outlines for all other pages."""
    names = read_page_names(source_directory)
    matches = [name for name in names if name.startswith(Path(name_prefix).stem)]
    if len(matches) != 1:
        raise UserError(f"Name one of the book's pages: {', '.join(names)}.")

    copy_directory = output_directory / "sources"
    shutil.rmtree(copy_directory / "book" / "_static", ignore_errors=True)
    shutil.copytree(source_directory / "book" / "_static", copy_directory / "book" / "_static")
    for filename in ("_config.yml", "_toc.yml"):
        shutil.copy2(source_directory / filename, copy_directory)
    for name in names:
        source_path = source_directory / "book" / f"{name}.md"
        copy_path = copy_directory / "book" / f"{name}.md"
        if name in matches:
            shutil.copy(source_path, copy_path)
            continue
        outline = extract_outline(source_path.read_text(encoding="utf-8-sig"))
        if not copy_path.exists() or copy_path.read_text(encoding="utf-8") != outline:
            copy_path.write_text(outline, encoding="utf-8")
    return build_site(copy_directory, output_directory) / "book" / f"{matches[0]}.html"


def take_screenshots(html_path: Path, viewport_name: str, output_directory: Path) -> list[Path]:
    """Replace `output_directory` with overlapping screenshots that cover `html_path`."""
    width, height = _VIEWPORT_SIZES[viewport_name]
    shutil.rmtree(output_directory, ignore_errors=True)
    with open_page(html_path) as page:
        page.set_viewport_size({"width": width, "height": height})
        page_height = page.evaluate("document.documentElement.scrollHeight")
        offsets = range(0, max(page_height - _OVERLAP_PIXELS, 1), height - _OVERLAP_PIXELS)
        paths = []
        for number, offset in enumerate(offsets, start=1):
            page.evaluate("top => scrollTo({top, behavior: 'instant'})", offset)
            paths.append(output_directory / f"{number:02}.png")
            page.screenshot(path=paths[-1])
    return paths
