"""Self-confinement of a child: Landlock for file access, seccomp for other system calls.

Neither needs privileges or a user namespace, so both work in containers and on distributions
that restrict namespaces.
"""

import importlib.util
import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from slrtools.errors import UserError

# The first Landlock ABI that scopes signals (Linux 6.12). On older kernels seccomp does this.
SIGNAL_SCOPE_ABI = 6

PROGRAM_DIRECTORIES = ("bin", "sbin", "lib", "lib64", "libexec", "share/fonts", "share/zoneinfo")
SYSTEM_PATHS = (
    "/dev/random", "/dev/urandom", "/dev/zero",
    "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types",
    "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu",
    "/nix/store", "/usr/share", "~/.fonts", "~/.local/share/fonts",
)  # fmt: skip
# These import their submodules lazily, and may be installed anywhere on PYTHONPATH.
LAZY_PACKAGES = (
    "IPython", "joblib", "matplotlib", "numpy", "pandas", "scipy", "seaborn", "sklearn",
    "statsmodels", "sympy",
)  # fmt: skip
# scikit-learn finds the loaded BLAS and OpenMP libraries in this file, through threadpoolctl.
OWN_MEMORY_MAP = "/proc/self/maps"


def require_confinement() -> None:
    """Raise UserError unless this system can confine student code in full."""
    if reason := _find_unsupported_reason():
        raise UserError(
            f"Student code cannot be confined here: {reason}. Grade on Linux 5.13 or later, or "
            "in a Linux container. Or pass --unconfined, which lets student code read, change "
            "and send anything that you can."
        )


def _find_unsupported_reason() -> str:
    if sys.platform != "linux":
        return "confinement needs Linux"
    import landlockpy
    import seccompy

    if os.uname().machine not in ("x86_64", "aarch64") or sys.maxsize < 2**32:
        return "confinement needs a 64-bit Intel, AMD or Arm system"
    try:
        if not landlockpy.supported():
            return "the kernel has no Landlock, or has it switched off"
        if not seccompy.supported():
            return "the kernel has no seccomp"
    except OSError as error:
        return f"Landlock or seccomp is blocked ({error})"
    return ""


def find_readable_paths(private_directories: Iterable[Path]) -> list[str]:
    """List the paths of programs, libraries and slrtools, excluding `private_directories`."""
    package = Path(__file__).resolve().parents[2]
    # A prefix itself is never granted: `python -m venv .` makes the course directory a prefix.
    prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix}
    candidates = {
        package,
        Path(sys.prefix, "pyvenv.cfg"),
        *(Path(prefix, name) for prefix in prefixes for name in PROGRAM_DIRECTORIES),
        *(Path(os.path.expanduser(path)) for path in SYSTEM_PATHS),  # noqa: PTH111 (never raises)
        *map(Path, _find_library_paths()),
    }
    roots = {Path(os.path.realpath(path)) for path in candidates if os.access(path, os.F_OK)}
    hidden = {path.resolve() for path in (*private_directories, Path(tempfile.gettempdir()))}
    roots -= hidden
    hidden |= {package.parent} - roots  # the checkout, under an editable install
    return sorted({str(path) for root in roots for path in _exclude_paths(root, hidden)})


def _find_library_paths() -> Iterator[str]:
    yield from (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    yield from (path for path in sys.path if path.endswith(("site-packages", "dist-packages")))
    if site.ENABLE_USER_SITE:
        yield site.getusersitepackages()
    for name in LAZY_PACKAGES:
        if spec := importlib.util.find_spec(name):
            yield from spec.submodule_search_locations or ()


def _exclude_paths(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """Yield paths that cover `path` except `hidden`, because Landlock has no deny rules."""
    if path in hidden or path.is_symlink():
        return
    if any(hidden_path.is_relative_to(path) for hidden_path in hidden):
        for entry in path.iterdir():
            yield from _exclude_paths(entry, hidden)
    else:
        yield path


def prepare_confinement() -> None:
    """Load the libraries and compile the filters once, before any child is forked."""
    from landlockpy import Ruleset

    from slrtools.course.sandbox import syscalls

    Ruleset().close()
    syscalls.compile_filters()


def confine_process(scratch_directory: str, readable_paths: list[str]) -> None:
    """Confine this process and its descendants. It must be a single-threaded group leader."""
    from landlockpy import AccessFS, Ruleset, Scope

    from slrtools.course.sandbox import syscalls

    read_file = AccessFS.READ_FILE | AccessFS.EXECUTE
    # A rule applies to an inode, and procfs may replace the inode of a file that is not open.
    os.open(OWN_MEMORY_MAP, os.O_PATH)
    with Ruleset(scoped=Scope.SIGNAL) as rules:
        rules.allow_path(OWN_MEMORY_MAP, AccessFS.READ_FILE)
        for path in readable_paths:
            access = read_file | AccessFS.READ_DIR if Path(path).is_dir() else read_file
            rules.allow_path(path, access)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        make_device = AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK
        rules.allow_path(scratch_directory, rules.handled_fs & ~make_device)
        rules.restrict()
        if rules.abi_version < SIGNAL_SCOPE_ABI:
            syscalls.build_signal_filter().load()
    for seccomp_filter in syscalls.compile_filters():
        seccomp_filter.load()
    # The filter makes utime succeed on any path, so Path.touch would not create a missing file.
    os.utime = lambda path, *_, **__: os.stat(path)  # type: ignore[assignment]  # noqa: PTH116
