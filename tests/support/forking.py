"""`python -m MODULE` without its imports, which are most of a server's start.

The process is forked from one that has imported the server and done nothing else.
"""

import atexit
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys

_context = multiprocessing.get_context("forkserver")
_IMPORTED = [
    __name__,
    "pytest",
    "twisted.internet.posixbase",
    "tickhold_server.commands.cli",
    "tickhold_server.games.dungeon",
    "tickhold_server.games.loop",
    "tickhold_server.games.sweeper",
    "tickhold_server.process.cluster",
    "tickhold_server.process.serve",
    "tickhold_server.store.postgres",
]


class ForkedProcess:
    """As much of `subprocess.Popen` as the tests use.

    Of the variables that Python reads as it starts, only `PYTHONPATH` has its effect.
    """

    def __init__(self, module, arguments, env, log_path):
        _context.set_forkserver_preload(_IMPORTED)
        reading, writing = _context.Pipe(duplex=False)
        with reading, writing:
            self._process = _context.Process(
                target=_run, args=(module, arguments, env, writing, log_path)
            )
            self._process.start()
            self.stdout = os.fdopen(os.dup(reading.fileno()))
        self.pid = self._process.pid
        # multiprocessing would wait for ever for one that a failed test left running.
        atexit.register(self.kill)

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self._process.name, timeout)
        atexit.unregister(self.kill)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(module, arguments, env, output, log_path):
    with output, open(log_path, "a") as log:  # noqa: PTH123
        os.dup2(output.fileno(), 1)
        os.dup2(log.fileno(), 2)
    os.environ.clear()
    os.environ.update(env)
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)
