"""Create the demo's directory. It is replaced only if the user has added and edited nothing."""

import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import msgspec

from slrtools.errors import UserError

_TEMPLATE_DIRECTORY = Path(__file__).parent / "course"
_MANIFEST_FILE = ".slr-demo.json"


class DemoManifest(msgspec.Struct, kw_only=True):
    format: int = 1
    files: dict[str, int]
    """By relative path: the mtime in nanoseconds of a copied file, or 0 for a generated one."""


@contextmanager
def enter_new_course(directory: Path, book_url: str = "") -> Iterator[None]:
    """Copy the demo's course to ``directory``, and make that the working directory."""
    directory = directory.resolve()
    directory.mkdir(parents=True, exist_ok=True)
    _clear_directory(directory)
    try:
        for path in _TEMPLATE_DIRECTORY.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                target = directory / path.relative_to(_TEMPLATE_DIRECTORY)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
        settings_path = directory / "course.toml"
        content = settings_path.read_bytes().replace(b"BOOK_URL", book_url.encode())
        settings_path.write_bytes(content)
        with chdir(directory):
            yield
    finally:
        manifest = DemoManifest(files=dict(_list_files(directory)))
        (directory / _MANIFEST_FILE).write_bytes(msgspec.json.encode(manifest))


def _list_files(directory: Path) -> Iterator[tuple[str, int]]:
    for path in directory.rglob("*"):
        name = path.relative_to(directory).as_posix()
        is_file = path.is_symlink() or not path.is_dir()
        if is_file and path.name not in (_MANIFEST_FILE, ".DS_Store"):
            yield name, path.lstat().st_mtime_ns if (_TEMPLATE_DIRECTORY / name).exists() else 0


def _clear_directory(directory: Path) -> None:
    try:
        content = (directory / _MANIFEST_FILE).read_bytes()
        demo_files = msgspec.json.decode(content, type=DemoManifest).files
    except (FileNotFoundError, msgspec.DecodeError):
        demo_files = {}
    for name, mtime in _list_files(directory):
        if demo_files.get(name) != mtime:
            raise UserError(
                f"{directory} contains {name}, which the demo did not write, so nothing was "
                "changed. Name a new directory: slr demo DIR"
            )
    for path in directory.iterdir() if demo_files else ():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
