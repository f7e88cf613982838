"""Confinement denies access. Every target is a file, process or socket that the test creates."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from itertools import compress
from pathlib import Path

import pytest

import slrtools
from slrtools.course.sandbox import Runner, confinement, require_confinement
from slrtools.errors import UserError
from tests.course.sandbox.helpers import get_result_value

pytestmark = pytest.mark.slow

IMPORTS = "import ctypes, fcntl, os, resource, signal, socket, subprocess"
# Each operation raises an exception when confined and succeeds when unconfined.
FORBIDDEN_OPERATIONS = [
    "open(secret).read()",
    "os.listdir(course)",
    "subprocess.check_output(['cat', secret])",
    "os.symlink(secret, 'soft'); open('soft').read()",
    "os.link(secret, 'hard')",
    "open(secret, 'a').close()",
    "open(course + '/new', 'w').close()",
    "os.truncate(secret, 3)",
    "os.close(os.open(readable, os.O_RDONLY | os.O_TRUNC))",
    "open(readable, 'a').close()",
    "os.chmod(secret, 0o604); assert os.stat(secret).st_mode & 0o777 == 0o604",
    "subprocess.call(['touch', '-cd@5', secret]); assert os.stat(secret).st_mtime == 5",
    "os.rename(secret, secret + '2')",
    "os.listdir('..')",
    "open(checkout + '/pyproject.toml').close()",
    "open(f'/proc/{target_pid}/environ').read()",
    "open(f'/proc/{target_pid}/cmdline').read()",
    "os.readlink(f'/proc/{target_pid}/cwd')",
    "os.kill(target_pid, signal.SIGWINCH)",
    "os.kill(os.getppid(), 0)",
    "signal.pidfd_send_signal(os.pidfd_open(target_pid), 0)",
    "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, target_pid)",
    "resource.prlimit(target_pid, resource.RLIMIT_CORE, (0, 0))",
    "os.setpriority(os.PRIO_PROCESS, target_pid, 19)",
    "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    "socket.create_connection(('127.0.0.1', tcp)).close()",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'a', ('127.0.0.1', udp))",
    "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'a', unix)",
    "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'a', unix)",
    "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'a', '\\0' + unix)",
    "os.memfd_create('unmetered')",
    "p = subprocess.Popen('true', start_new_session=True); assert os.getpgid(p.pid) == p.pid",
]
GRADER_SCRIPT = """
import json, sys
from pathlib import Path
from slrtools.course.sandbox import Runner
confined, course, cells = json.load(sys.stdin)
with Runner(confined, private_directories=[Path(course)]) as runner:
    print(json.dumps([result.finished for result in runner.run_cells(cells)]))
"""


@pytest.fixture
def run_operations(confinement_support, tmp_path):
    """A function that runs the operations in a new grader and returns those that succeeded.

    The course directory is inside a readable directory.
    """
    libraries = tmp_path / "site-packages"
    course = libraries / "work" / "course"
    course.mkdir(parents=True)
    for path in course / "key", libraries / "work" / "readable":
        path.write_text("contents", encoding="utf-8")

    with ExitStack() as stack:
        target_process = stack.enter_context(subprocess.Popen(["sleep", "600"]))
        stack.callback(target_process.kill)
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = str(tmp_path / "s")
        for address in unix, "\0" + unix:
            stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)).bind(address)
        targets = {
            "course": str(course),
            "secret": str(course / "key"),
            "readable": str(libraries / "work" / "readable"),
            "checkout": str(Path(__file__).parents[3]),
            "target_pid": target_process.pid,
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": unix,
        }
        setup_cell = f"{IMPORTS}\nglobals().update({targets!r})\nopen(readable).read()"

        def run_in_new_grader(confined=True, command_prefix=(), landlock_abi=None):
            if landlock_abi:
                patch = f"import landlockpy._syscall as s; s.abi_version = lambda: {landlock_abi}"
                (libraries / "sitecustomize.py").write_text(patch, encoding="utf-8")
            process = subprocess.run(
                [*command_prefix, sys.executable, "-c", GRADER_SCRIPT],
                input=json.dumps([confined, str(course), [setup_cell, *FORBIDDEN_OPERATIONS]]),
                env=os.environ | {"PYTHONPATH": str(libraries)},
                stdout=subprocess.PIPE,
                encoding="utf-8",
                check=True,
            )
            setup_finished, *finished = json.loads(process.stdout)
            assert setup_finished
            assert len(finished) == len(FORBIDDEN_OPERATIONS)
            return list(compress(FORBIDDEN_OPERATIONS, finished))

        yield run_in_new_grader


def test_all_operations_succeed_when_unconfined(run_operations):
    assert run_operations(confined=False) == FORBIDDEN_OPERATIONS


def test_confinement_denies_all_operations(run_operations):
    assert run_operations() == []


def test_confinement_denies_all_operations_with_landlock_abi_1(run_operations):
    """With only the Landlock access rights of Linux 5.13, seccomp must deny the rest."""
    assert run_operations(landlock_abi=1) == []


def test_confinement_denies_all_operations_for_unprivileged_user(run_operations):
    if os.getuid() != 0:
        pytest.skip("the other tests already run as an unprivileged user")
    # A user who owns the same files, and has no privileges.
    unshare_command = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
    if subprocess.run([*unshare_command, "true"], check=False).returncode:
        pytest.skip("cannot become an unprivileged user here")
    assert run_operations(command_prefix=unshare_command) == []


def test_child_does_not_inherit_environment(runner):
    (result,) = runner.run_cells(["import os; dict(os.environ), os.getcwd()"])
    environment, directory = get_result_value(result)
    assert "PYTEST_VERSION" in os.environ
    assert "PYTEST_VERSION" not in environment
    assert environment["HOME"] == directory


def test_child_inherits_two_pipes_and_no_socket_or_directory(runner):
    cell = (
        "import os, stat\ntypes = []\nfor n in range(256):\n"
        "    try: types.append(stat.filemode(os.fstat(n).st_mode)[0])\n"
        "    except OSError: pass\ntypes"
    )
    types = get_result_value(runner.run_cells([cell])[0])
    assert (types.count("p"), types.count("s"), types.count("d")) == (2, 0, 0)


def test_child_sees_no_memory_or_files_of_previous_notebook(runner):
    """The second notebook searches its writable memory and finds only its own marker string."""
    runner.run_cells(["word = 'earlier-student'; open('left', 'w').write(word); print(word)"])
    with Runner(confined=False) as unconfined_runner:  # /proc must be readable for the search
        unconfined_runner.run_cells(
            ["word = 'earlier-student'; print(word)"], preamble="'earlier-student'"
        )
        search = (
            "import ctypes, re\nfound = set()\nfor line in list(open('/proc/self/maps')):\n"
            "    span, mode = line.split()[:2]\n"
            "    start, end = (int(n, 16) for n in span.split('-'))\n"
            "    if mode == 'rw-p':\n"
            "        memory = (ctypes.c_char * (end - start)).from_address(start)\n"
            "        found.update(re.findall(b'(?<=(lier|sent))-student', memory))\n"
            "found  # present-student"
        )
        assert get_result_value(unconfined_runner.run_cells([search])[0]) == {b"sent"}
    (result,) = runner.run_cells(["import os; os.listdir(), 'word' in dir()"])
    assert get_result_value(result) == ([], False)


def test_find_readable_paths_excludes_course_that_is_virtual_environment(tmp_path, monkeypatch):
    for name in "lib", "source":
        (tmp_path / name).mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    readable = list(map(Path, confinement.find_readable_paths([])))
    assert [path for path in readable if path.is_relative_to(tmp_path)] == [tmp_path / "lib"]
    assert Path(slrtools.__file__).parent in readable


def test_runner_raises_with_remedy_on_other_platforms(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UserError, match=r"Linux container.*--unconfined"):
        Runner()


def test_require_confinement_rejects_kernel_without_landlock(confinement_support, monkeypatch):
    monkeypatch.setattr("landlockpy.supported", lambda: False)
    with pytest.raises(UserError, match="no Landlock"):
        require_confinement()


def test_confinement_allows_own_memory_map_and_denies_parent_process_map(runner):
    own, parent = runner.run_cells(
        [
            "'[stack]' in open('/proc/self/maps').read()",
            "import os\nopen(f'/proc/{os.getppid()}/maps').read()",
        ]
    )
    assert get_result_value(own)
    assert parent.outputs[-1]["ename"] == "PermissionError"
