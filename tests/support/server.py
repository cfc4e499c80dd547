"""The real server, as a process of its own on loopback."""

import itertools
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.forking import ForkedProcess, ForkServer

_FORK_SERVERS = [ForkServer(), ForkServer()]


class ServerProcess:
    """`module` is run in place of `tickhold_server`, to patch it. `command` replaces it all."""

    module = "tickhold_server"
    # Under pytest, a server without a `command` is forked.
    may_fork = False

    def __init__(self, data_dir, *flags, env=None, module=None, command=None):
        self.data_dir = Path(data_dir)
        self.flags = [str(flag) for flag in flags]
        self.env = env or {}
        self.module = module or self.module
        self.command = command
        self.host, self.port, self.http_port = "127.0.0.1", 0, 0
        self.process = None
        # In turn, so that a restart reads what is stored with another hash seed.
        self._fork_servers = itertools.cycle(_FORK_SERVERS)
        self._log = tempfile.NamedTemporaryFile("a+")  # noqa: SIM115

    def start(self):
        """Start, or start again on the same ports, and wait until it listens."""
        ports = ["--listen", f"{self.host}:{self.port}", "--http", f"{self.host}:{self.http_port}"]
        self.spawn(["--data", str(self.data_dir), *ports, *self.flags])
        with self.process.stdout as output:
            lines = [output.readline(), output.readline()]
        assert all(line.startswith("listening on ") for line in lines), self.log()
        self.url, self.http_url = (line.split()[-1] for line in lines)
        self.port, self.http_port = (int(line.rpartition(":")[2]) for line in lines)
        return self

    def spawn(self, arguments):
        """Start with just these arguments, and wait for nothing."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TICKHOLD_")}
        self.process = self._launch(arguments, inherited | self.env)

    def _launch(self, arguments, env):
        # A temporary file does not append, so a restart would write over the log's start.
        with Path(self._log.name).open("a") as log:
            if self.may_fork and not self.command:
                return ForkedProcess(next(self._fork_servers), self.module, arguments, env, log)
            return subprocess.Popen(
                [*(self.command or [sys.executable, "-m", self.module]), *arguments],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    @property
    def address(self):
        return f"{self.host}:{self.port}"

    @property
    def ws_url(self):
        return f"ws{self.http_url.removeprefix('http')}/ws"

    @property
    def pid(self):
        return self.process.pid

    def stop(self, with_signal=signal.SIGTERM):
        """Signal the server and return its exit status."""
        self.process.send_signal(with_signal)
        return self.process.wait(timeout=60)

    def kill(self):
        return self.stop(signal.SIGKILL)

    def log(self):
        self._log.seek(0)
        return self._log.read()

    def events(self, name):
        """The log's entries of one kind, so far."""
        entries = map(json.loads, self.log().split("\n")[:-1])
        return [entry for entry in entries if entry.get("event") == name]

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.kill()
