"""Execution of student code in a confined process that returns only validated JSON.

Three kinds of process are involved:

- the grader, which holds a `Runner` (runner, session, outputs, monitor, launchers);
- the fork server, which imports the libraries once and never receives a notebook (server);
- one child per notebook, which confines itself and runs cells (child, shell, sender, figures).

All messages from a child are untrusted. docs/security.md lists what a child can and cannot do.
"""

from slrtools.course.sandbox.confinement import require_confinement
from slrtools.course.sandbox.limits import CellStop, ResourceLimits, StopReason
from slrtools.course.sandbox.protocol import SandboxError
from slrtools.course.sandbox.runner import CellResult, Runner

__all__ = [
    "CellResult", "CellStop", "ResourceLimits", "Runner", "SandboxError", "StopReason",
    "require_confinement",
]  # fmt: skip
