"""`python -m MODULE` without its imports, which are most of a server's start.

The process is forked from a fork server: one that has imported the server and done nothing else.
"""

import atexit
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

_IMPORTED = [
    "twisted.internet.posixbase",
    "tickhold_server.commands.cli",
    "tickhold_server.games.dungeon",
    "tickhold_server.games.loop",
    "tickhold_server.games.sweeper",
    "tickhold_server.process.cluster",
    "tickhold_server.process.serve",
    "tickhold_server.store.postgres",
]
_MAX_REQUEST_BYTES = 2**20


class ForkServer:
    """It starts when first needed, and ends with this process. Each has its own hash seed."""

    def __init__(self):
        self._lock = threading.Lock()
        self._process = None

    def send(self, request, descriptors):
        with self._lock:
            if self._process is None:
                self._start()
        socket.send_fds(self._socket, [json.dumps(request).encode()], descriptors)

    def _start(self):
        self._socket, its_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with its_end:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__],
                cwd=Path(__file__).parents[2],
                stdin=its_end,
                stdout=subprocess.DEVNULL,
            )
        atexit.register(self._stop)

    def _stop(self):
        self._socket.close()
        self._process.wait()


class ForkedProcess:
    """As much of `subprocess.Popen` as the tests use.

    Of the variables that Python reads as it starts, only `PYTHONPATH` has its effect.
    """

    def __init__(self, fork_server, module, arguments, env, stderr):
        reading, writing = os.pipe()
        self.stdout, self.returncode = os.fdopen(reading), None
        self._reports, its_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with its_end:
            request = [module, arguments, env, str(Path.cwd())]
            fork_server.send(request, [its_end.fileno(), writing, stderr.fileno()])
        os.close(writing)
        self.pid = int(self._reports.recv(32))
        # A failed test may leave it running.
        atexit.register(self.kill)

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def wait(self, timeout=None):
        if self.returncode is None:
            reported = select.poll()
            reported.register(self._reports, select.POLLIN)
            if not reported.poll(timeout and timeout * 1000):
                raise subprocess.TimeoutExpired(f"process {self.pid}", timeout)
            with self._reports:
                self.returncode = int(self._reports.recv(32))
            atexit.unregister(self.kill)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _serve():
    gc.disable()
    for name in _IMPORTED:
        importlib.import_module(name)
    # Or each child's collector would write to all of these objects, and so copy their pages.
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    requests = socket.socket(fileno=os.dup(0))
    while True:
        request, descriptors, _, _ = socket.recv_fds(requests, _MAX_REQUEST_BYTES, 3)
        if not request:
            return
        if os.fork() == 0:
            requests.close()
            reports, *outputs = descriptors
            _fork_and_report(reports, outputs)
            _run(*json.loads(request), outputs)
            return
        for descriptor in descriptors:
            os.close(descriptor)


def _fork_and_report(reports, outputs):
    """Returns only in the child. The parent stays to send the child's id and its exit status."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if (pid := os.fork()) == 0:
        os.close(reports)
        return
    for descriptor in outputs:
        os.close(descriptor)
    with suppress(BrokenPipeError):
        os.write(reports, b"%d" % pid)
        os.write(reports, b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    os._exit(0)


def _run(module, arguments, env, folder, outputs):
    for standard, descriptor in enumerate([os.open(os.devnull, os.O_RDONLY), *outputs]):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve()
