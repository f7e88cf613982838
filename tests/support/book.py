"""The book's page names, and builders of MyST source and of a small book."""

import shutil

from slrtools.publishing.site import CHECKOUT_DIRECTORY, build_site, read_page_names

PAGE_NAMES = read_page_names(CHECKOUT_DIRECTORY)
CHAPTER_NAMES = [name for name in PAGE_NAMES if name[0].isdigit()]
SMALL_TOC = """\
format: jb-book
root: book/index
parts:
  - caption: Chapters
    numbered: 2
    chapters: [{file: book/01-first}, {file: book/02-second}]
"""


def read_page_source(name):
    return (CHECKOUT_DIRECTORY / "book" / f"{name}.md").read_text(encoding="utf-8")


def format_code_cell(code, *options):
    return "\n".join(["```{code-cell} python", *options, code, "```", ""])


def format_plot_cell(*options):
    return format_code_cell(
        "import pylab\npylab.plot([1])", *options, ":caption: A.", ":alt: A dot."
    )


def read_tree(root):
    """Map each path under `root` to the file's bytes, or to False for a directory."""
    return {
        path.relative_to(root).as_posix(): path.is_file() and path.read_bytes()
        for path in sorted(root.rglob("*"))
    }


class SmallBook:
    """A root page and two chapters in `root`, with the real book's configuration."""

    def __init__(self, root):
        self.root = root
        shutil.copytree(CHECKOUT_DIRECTORY / "book" / "_static", root / "book" / "_static")
        shutil.copy(CHECKOUT_DIRECTORY / "_config.yml", root)
        (root / "_toc.yml").write_text(SMALL_TOC, encoding="utf-8")
        for name in ("index", "01-first", "02-second"):
            self.write_page(name, "")

    def write_page(self, name, text):
        (self.root / "book" / f"{name}.md").write_text(f"# {name}\n\n{text}\n", encoding="utf-8")

    def build_site(self):
        return build_site(self.root, self.root / "_build")

    def read_output(self, filename):
        return (self.root / "_build" / "html" / "book" / filename).read_text(encoding="utf-8")
