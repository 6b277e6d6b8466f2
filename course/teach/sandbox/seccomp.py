"""The system calls that students' code may make. Any other fails.

So there are no connections, no hard links, and no changes to a file's owner, mode or times.
"""

import errno
import fcntl
import os
import signal
import socket
import stat
import termios

from pyseccomp import ALLOW, EQ, ERRNO, LT, MASKED_EQ, NE, TRACE, Arg, SyscallFilter

from course.teach.sandbox.process_tracer import SENDS_A_SIGNAL, STARTS_A_PROCESS

ALLOWED = """
    read readv pread64 write writev pwrite64 close close_range lseek dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64
    readlink readlinkat symlink symlinkat getcwd chdir fchdir creat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync fadvise64 sendfile copy_file_range
    brk mmap munmap mremap mprotect msync futex set_robust_list rseq arch_prctl set_tid_address
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack pause
    alarm setitimer getitimer timer_create timer_settime timer_delete restart_syscall
    poll ppoll select pselect6 nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    time times getrusage getrlimit sched_yield sched_getaffinity getrandom uname sysinfo
    epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 recvfrom recvmsg getsockname getsockopt
    getpeername execve wait4 waitid exit exit_group setsid getsid setpgid getpgid getpgrp
    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups
"""
# These succeed and do nothing. Landlock cannot limit them to a folder, but copying or unpacking a
# file makes them. A real lock on a library could be seen by another student.
IGNORED = "chmod fchmod fchmodat chown fchown lchown fchownat flock"
UNSUPPORTED = "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr fsetxattr"
CLONE_FILES, CLONE_THREAD = 0x400, 0x10000
CLONE_FORBIDDEN = 0x7E828000  # new namespaces, CLONE_UNTRACED and CLONE_PARENT
DUPLICATE_AND_FLAG_COMMANDS = (0, 1, 2, 3, 4, 1030)  # of fcntl, whose others can send signals
MADV_HWPOISON = 100  # with this advice and the next, root can take memory out of service
PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
SOCKET_TYPE = 0xF  # the bits that are not flags
FILE_TYPE = 0o170000


def allowed_calls() -> SyscallFilter:
    calls = SyscallFilter(ERRNO(errno.EACCES))
    actions = {ALLOWED: ALLOW, IGNORED: ERRNO(0), UNSUPPORTED: ERRNO(errno.ENOTSUP)}
    for names, action in actions.items():
        for name in names.split():
            calls.add_rule(action, name)
    calls.add_rule(ALLOW, "madvise", Arg(2, LT, MADV_HWPOISON))
    _allow_files(calls)
    _allow_processes(calls)
    _allow_event_loops(calls)
    return calls


def _allow_files(calls: SyscallFilter) -> None:
    # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is not opened for writing.
    for name, flags in (("open", 1), ("openat", 2)):
        calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY))
        for writing in (os.O_WRONLY, os.O_RDWR):
            calls.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, writing))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):  # only folders that the grader can empty
        calls.add_rule(ALLOW, name, Arg(mode, MASKED_EQ, 0o700, 0o700))
    # Times are ignored too, except in the call by which `Path.touch` learns that a file exists.
    calls.add_rule(ERRNO(0), "utimensat", Arg(1, EQ, 0))
    calls.add_rule(ERRNO(0), "utimensat", Arg(1, NE, 0), Arg(2, NE, 0))
    calls.add_rule(ALLOW, "umask", Arg(0, MASKED_EQ, 0o700, 0))
    for name, mode in (("mknod", 1), ("mknodat", 2)):
        calls.add_rule(ALLOW, name, Arg(mode, MASKED_EQ, FILE_TYPE, stat.S_IFIFO))
    for command in (*DUPLICATE_AND_FLAG_COMMANDS, fcntl.F_GETLK):
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):  # SQLite's locks are ignored, as flock is
        calls.add_rule(ERRNO(0), "fcntl", Arg(1, EQ, command))


def _allow_processes(calls: SyscallFilter) -> None:
    thread = CLONE_THREAD | CLONE_FILES  # with its own table, a thread could hide open files
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, thread | CLONE_FORBIDDEN, thread))
    process = Arg(0, MASKED_EQ, CLONE_THREAD | CLONE_FORBIDDEN, 0)
    calls.add_rule(TRACE(STARTS_A_PROCESS), "clone", process)
    for name in ("fork", "vfork"):
        calls.add_rule(TRACE(STARTS_A_PROCESS), name)
    for name in ("kill", "tkill", "tgkill"):
        calls.add_rule(TRACE(SENDS_A_SIGNAL), name)
    # A filter cannot see clone3's flags. Told that it is missing, libc uses clone.
    calls.add_rule(ERRNO(errno.ENOSYS), "clone3")
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0))  # its own limits, which it can only lower
    calls.add_rule(ALLOW, "prctl", Arg(0, EQ, PR_SET_CHILD_SUBREAPER))
    calls.add_rule(ALLOW, "prctl", Arg(0, EQ, PR_SET_PDEATHSIG), Arg(1, EQ, signal.SIGKILL))


def _allow_event_loops(calls: SyscallFilter) -> None:
    """asyncio and `multiprocessing.Pipe` use a pair of connected sockets."""
    stream = Arg(1, MASKED_EQ, SOCKET_TYPE, socket.SOCK_STREAM)  # a datagram can go to any address
    calls.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    calls.add_rule(ALLOW, "sendto", Arg(3, MASKED_EQ, socket.MSG_OOB, 0), Arg(4, EQ, 0))
    calls.add_rule(ALLOW, "ioctl", Arg(1, EQ, termios.FIONBIO))
    calls.add_rule(ERRNO(errno.ENOTTY), "ioctl", Arg(1, NE, termios.FIONBIO))
