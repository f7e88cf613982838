"""The system calls that student code may make. Linux only.

A call that is not listed fails with ENOSYS, so calls added to the kernel are denied by default.
This also makes root's privileges unusable, because no allowed call exercises them.
"""

import errno
import fcntl
import os
import socket
import termios
from contextlib import suppress
from functools import cache

from seccompy import Action, ArgCmp, CmpOp, Filter

# Landlock restricts the paths that these can access.
FILE_CALLS = """
    access chdir close close_range copy_file_range creat dup dup2 dup3 faccessat faccessat2
    fadvise64 fchdir fcntl fdatasync flock fstat fstatfs fsync ftruncate getcwd getdents getdents64
    ioctl link linkat lseek lstat mkdir mkdirat newfstatat open openat pread64 preadv preadv2
    pwrite64 pwritev pwritev2 read readlink readlinkat readv rename renameat renameat2 rmdir
    sendfile stat statfs statx symlink symlinkat umask unlink unlinkat write writev
"""
MEMORY_CALLS = """
    brk get_mempolicy madvise mbind membarrier mincore mmap mprotect mremap msync munmap
"""
PROCESS_CALLS = """
    arch_prctl clone execve exit exit_group fork futex getcpu getegid geteuid getgid getgroups
    getpgid getpgrp getpid getppid getpriority getrandom getresgid getresuid getrlimit getrusage
    getsid gettid getuid prlimit64 rseq sched_get_priority_max sched_get_priority_min
    sched_getaffinity sched_getparam sched_getscheduler sched_yield set_robust_list
    set_tid_address sysinfo uname vfork wait4 waitid
"""
SIGNAL_AND_TIME_CALLS = """
    alarm clock_getres clock_gettime clock_nanosleep getitimer gettimeofday kill nanosleep pause
    restart_syscall rt_sigaction rt_sigpending rt_sigprocmask rt_sigreturn rt_sigsuspend
    rt_sigtimedwait setitimer sigaltstack tgkill time timer_create timer_delete timer_settime times
"""
# asyncio and multiprocessing need pipes and connected pairs of sockets.
PIPE_CALLS = """
    epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd2 getpeername getsockname
    getsockopt pipe pipe2 poll ppoll pselect6 recvfrom select sendto shutdown socketpair
"""
# These succeed without effect. No process can leave the group, so one signal kills them all. File
# modes, owners and timestamps (which Landlock does not protect) cannot change, yet copying works.
NOOP_CALLS = """
    chmod chown fchmod fchmodat fchown fchownat lchown setpgid setsid utime utimensat utimes
"""
XATTR_CALLS = "fgetxattr flistxattr getxattr lgetxattr listxattr llistxattr"

ALLOWED_IOCTLS = (termios.FIOCLEX, termios.FIONBIO, termios.FIONCLEX, termios.FIONREAD)
CLONE_PARENT_AND_NAMESPACES = (0x8000, 0x20000, *(1 << bit for bit in range(25, 31)))
FIRST_PRIVILEGED_ADVICE = 100  # MADV_HWPOISON
F_DUPFD_CLOEXEC = 1030


@cache
def compile_filters() -> tuple[Filter, Filter]:
    """Compile both filters in load order. The allowlist is last: it forbids loading filters."""
    filters = _build_argument_filter(), _build_allowlist_filter()
    for seccomp_filter in filters:
        _ = seccomp_filter.program
    return filters


def build_signal_filter() -> Filter:
    """Allow signals to this process only, for kernels whose Landlock cannot scope signals."""
    rules = Filter(default=Action.ALLOW)
    for call in ("kill", "tgkill"):
        rules.errno(call, errno.EPERM, args=[ArgCmp(0, CmpOp.NE, os.getpid())])
    return rules


def _build_allowlist_filter() -> Filter:
    rules = Filter(default=Action.ERRNO | errno.ENOSYS)
    allowed_calls = FILE_CALLS + MEMORY_CALLS + PROCESS_CALLS + SIGNAL_AND_TIME_CALLS + PIPE_CALLS
    for call in allowed_calls.split():
        with suppress(ValueError):  # Arm lacks the older calls
            rules.allow(call)
    for calls, code in (NOOP_CALLS, 0), (XATTR_CALLS, errno.ENOTSUP), ("socket", errno.EACCES):
        for call in calls.split():
            with suppress(ValueError):
                rules.errno(call, code)
    return rules


def _build_argument_filter() -> Filter:
    """Deny the unsafe arguments of allowed calls."""
    rules = Filter(default=Action.ALLOW)

    for request in ALLOWED_IOCTLS:
        rules.allow("ioctl", args={1: request})
    rules.errno("ioctl", errno.ENOTTY)

    # Higher command numbers include leases and F_SETOWN, which can signal another process.
    rules.allow("fcntl", args=[ArgCmp(1, CmpOp.LT, fcntl.F_SETOWN)])
    rules.allow("fcntl", args={1: F_DUPFD_CLOEXEC})
    rules.errno("fcntl", errno.EINVAL)

    # A datagram pair could still send to any address.
    is_stream = _match_bits(1, socket.SOCK_STREAM, 15)
    rules.allow("socketpair", args=[(0, CmpOp.EQ, socket.AF_UNIX), is_stream])
    rules.errno("socketpair", errno.EACCES)

    # Before Linux 6.2, Landlock lets O_TRUNC truncate a file that is opened read-only.
    for call, flags_index in ("open", 1), ("openat", 2):
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            has_o_trunc = _match_bits(flags_index, os.O_TRUNC | mode, os.O_TRUNC | os.O_ACCMODE)
            with suppress(ValueError):
                rules.errno(call, errno.EACCES, args=[has_o_trunc])

    for flag in CLONE_PARENT_AND_NAMESPACES:
        rules.errno("clone", errno.EPERM, args=[_match_bits(0, flag, flag)])
    rules.errno("prlimit64", errno.EPERM, args=[ArgCmp(2, CmpOp.NE, 0)])
    rules.errno("madvise", errno.EINVAL, args=[ArgCmp(2, CmpOp.GE, FIRST_PRIVILEGED_ADVICE)])
    return rules


def _match_bits(argument_index: int, value: int, mask: int) -> ArgCmp:
    return ArgCmp(argument_index, CmpOp.MASKED_EQ, value, mask)
