"""All of the server that differs between Linux, macOS and Windows."""

import io
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from twisted.internet.main import installReactor

if sys.platform == "win32":
    import ctypes
else:
    import fcntl
    import resource

# What `select` takes in Python for Windows. With one more, every call of it fails.
_WINDOWS_SOCKETS = 512
_MOST_FILES = 2**20
_CTRL_CLOSE_EVENT = 2
# Windows does not keep a handler alive.
_console_handlers: list[object] = []

# Before Python 3.13, `time.monotonic` moves in steps of 16 ms on Windows: eight time slices.
monotonic = time.perf_counter if sys.platform == "win32" else time.monotonic


def choose_reactor() -> Any:
    """Call this before anything imports Twisted's default, which on macOS stops at 1,024 files."""
    if sys.platform == "darwin":
        from twisted.internet import kqreactor

        kqreactor.install()
    elif sys.platform == "win32":
        # Only here: any reactor imports OpenSSL, which the other commands do not need.
        from tickhold_server.bounded_reactor import BoundedReactor

        installReactor(BoundedReactor(_WINDOWS_SOCKETS))
    from twisted.internet import reactor

    return reactor


def raise_file_limit() -> None:
    """Each connection is a file, and the usual soft limit is 1,024, or 256 on macOS."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = min(hard, _MOST_FILES)
        while wanted > soft:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return
            # macOS calls the hard limit unlimited, but refuses more than kern.maxfilesperproc.
            wanted //= 2


def file_limit() -> float:
    """How many files and sockets this process can use at once."""
    if sys.platform != "win32":
        files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        return float("inf") if files == resource.RLIM_INFINITY else files
    return _WINDOWS_SOCKETS


def let_other_threads_go_first() -> None:
    """Linux then lets this thread wake without taking the processor from another.

    Otherwise it takes the reactor's each time that it is handed the interpreter lock. A lower
    priority would do more, but on a busy machine the thread would stand still with that lock.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def on_stop_signal(handler: Callable[[], None]) -> None:
    """On Windows, Ctrl-C, Ctrl-Break and closing the console call it on another thread."""
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: handler())
    if sys.platform == "win32":

        @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)  # type: ignore[untyped-decorator]
        def on_console_event(event: int) -> bool:
            handler()
            if event >= _CTRL_CLOSE_EVENT:
                # Windows ends the process as soon as this returns, or else after 5 seconds.
                threading.Event().wait()
            return True

        _console_handlers.append(on_console_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(on_console_event, True)


def on_hangup(handler: Callable[[], None]) -> None:
    if sys.platform == "win32":
        return
    signal.signal(signal.SIGHUP, lambda *_: handler())


def ends_with_terminal() -> bool:
    """Whether this process has a terminal. Before `on_hangup`, it is also false under `nohup`."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        with suppress(OSError):
            os.close(os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK))
            return True
    return False


def use_utf8_output() -> None:
    """On Windows, output to a pipe or a file is in a code page, which lacks most characters."""
    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def replace_file(draft: Path, path: Path) -> None:
    """Windows refuses while another process is reading the file, so there it is given a second."""
    for _ in range(100 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.01)
    draft.replace(path)


def sync_folder(folder: Path) -> None:
    """Make a rename in it outlast a power cut. On Windows, Python cannot open a folder for that."""
    if sys.platform == "win32":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            # There, `fsync` stops at the drive's cache. Not every file system can do more.
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)
