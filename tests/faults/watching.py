"""Looking at a server's process from outside."""

import http.client
import sqlite3
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from tests.support import waiting

MIB = 2**20

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and prlimit")

eventually = partial(waiting.eventually, seconds=120)


def fetch(server, path):
    with closing(http.client.HTTPConnection(server.host, server.http_port, timeout=120)) as web:
        web.request("GET", path)
        response = web.getresponse()
        return response.status, response.read().decode()


def metric(server, name):
    for line in fetch(server, "/metrics")[1].splitlines():
        if line.startswith(f"tickhold_{name} "):
            return float(line.split()[-1])
    return 0


def byes(server, code):
    return metric(server, f'errors_total{{code="{code}"}}')


def peak_memory(server):
    status = Path(f"/proc/{server.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


class MemoryWatch:
    """How far the process's resident memory has risen, at its highest, since this was made."""

    def __init__(self, server):
        self._server = server
        Path(f"/proc/{server.pid}/clear_refs").write_text("5")
        self._start = peak_memory(server)

    @property
    def growth(self):
        return peak_memory(self._server) - self._start


def open_store(server):
    return closing(
        sqlite3.connect(server.data_dir / "tickhold.db", timeout=60, isolation_level=None)
    )


def query(server, sql, *parameters):
    with open_store(server) as store:
        return store.execute(sql, parameters).fetchall()
