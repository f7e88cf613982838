import subprocess
import sys

SCRIPT = """
import atexit, gc, sys
import click

def get_process_state():
    blocked_modules = [name for name, module in sys.modules.items() if module is None]
    return gc.get_threshold(), atexit._ncallbacks(), blocked_modules, sys.stdout.errors

before = get_process_state()
import slrtools.__main__
from slrtools.cli import COMMANDS, main
for name in COMMANDS:
    main([name, "--help"], standalone_mode=False)
assert get_process_state() == before, (before, get_process_state())
"""


def test_importing_every_command_leaves_the_process_unchanged():
    result = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
