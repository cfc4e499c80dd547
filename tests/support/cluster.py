"""Real servers on one PostgreSQL, and the HAProxy of deploy/ in front of them."""

import os
import socket
import subprocess
import tempfile
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.postgres import program
from tests.support.server import ServerProcess

ROOT = Path(__file__).parents[2]
# An address of its own, so that tests can also reach each server directly, from 127.0.0.1.
PROXY_ADDRESS = "127.0.0.2"


def toy_games(folder):
    """The environment in which a server also offers `tally`, `abacus` and `club`."""
    package = folder / "toys-1.dist-info"
    package.mkdir(parents=True, exist_ok=True)
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: toys\nVersion: 1\n")
    (package / "entry_points.txt").write_text(
        "[tickhold.games]\n"
        "tally = tests.support.toy_games:Tally\n"
        "abacus = tests.support.toy_games:Abacus\n"
        "club = tests.support.toy_shared_game:Club\n"
    )
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}


@contextmanager
def servers_on(url, folder, count, **environment):
    """Servers that start at the same moment."""
    env = toy_games(folder) | environment
    servers = [ServerProcess(folder / "unused", "--database", url, env=env) for _ in range(count)]
    with ExitStack() as stack:
        for server in servers:
            stack.callback(lambda server=server: server.process and server.kill())
        with ThreadPoolExecutor(count) as pool:
            list(pool.map(ServerProcess.start, servers))
        yield servers
    for server in servers:
        assert "Traceback" not in server.log()


def fetch(url, context=None):
    """A page's status and text."""
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    )
    try:
        with opener.open(url, timeout=60) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read().decode()


class Haproxy:
    """It has the `host`, `port` and `address` of a server."""

    host = "127.0.0.1"

    def __init__(self, servers, **environment):
        self._program = program("haproxy", "/usr/sbin")
        self._environment = {"SOURCE": PROXY_ADDRESS, **environment}
        for number, server in enumerate(servers, 1):
            self._environment[f"GAME_{number}"] = server.address
            self._environment[f"WEB_{number}"] = f"{server.host}:{server.http_port}"
        assert len(servers) == 3, "Any server left out would keep its address in the file."
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def __enter__(self):
        with (
            socket.create_server((self.host, 0)) as game,
            socket.create_server((self.host, 0)) as web,
        ):
            self.port, self.http_port = game.getsockname()[1], web.getsockname()[1]
            self.address = f"{self.host}:{self.port}"
            binds = {"GAME_BIND": f"fd@{game.fileno()}", "WEB_BIND": f"fd@{web.fileno()}"}
            self._process = subprocess.Popen(
                [self._program, "-db", "-n", "400", "-f", ROOT / "deploy/haproxy.cfg"],
                env=self._environment | binds,
                pass_fds=[game.fileno(), web.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=subprocess.DEVNULL,
            )
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._process.wait()

    def sees_all_up(self):
        self._log.seek(0)
        log = self._log.read()
        return log.count(" is DOWN") == log.count(" is UP")
