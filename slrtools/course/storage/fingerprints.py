"""Digests of the inputs to grading, by which an outdated result is detected."""

from functools import cache
from pathlib import Path

from slrtools.course.hashing import compute_digest, hash_file, scan_files

PACKAGE_DIRECTORY = Path(__file__).parents[2]
_SCORING_PACKAGES = (
    "formulas", "datasets", "homework", "marking",
    "course/grading", "course/notebook", "course/release", "course/repair", "course/sandbox",
)  # fmt: skip


@cache
def compute_code_fingerprint(package_directory: Path = PACKAGE_DIRECTORY) -> str:
    """Hash the modules that can change a score."""
    hashes: list[str] = []
    for name in _SCORING_PACKAGES:
        if not (modules := sorted((package_directory / name).rglob("*.py"))):
            raise RuntimeError(f"_SCORING_PACKAGES lists {name!r}, which has no modules.")
        hashes += map(hash_file, modules)
    return compute_digest(hashes)


def hash_supporting_files(directory: Path) -> dict[str, str]:
    files = scan_files(directory)
    return {name: hash_file(file) for name, file in files if not name.endswith((".ipynb", ".pyc"))}
