"""A real PostgreSQL of the tests' own, on loopback."""

import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.support.waiting import eventually

PASSWORD = "hush-7c1d9e"


def program(name, *folders):
    """A program's path. A developer's machine may lack it; CI may not."""
    path = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Postgres:
    def __init__(self, *, fsync=False):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._programs = Path(program("initdb", *debian)).resolve().parent
        # Not under pytest's folder, which only its owner may enter: PostgreSQL will not be root.
        self._folder = Path(tempfile.mkdtemp(prefix="tickhold-postgres-"))
        self._as = {"cwd": self._folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._as |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self._fsync = fsync
        self._names = (f"store{number}" for number in itertools.count())
        self.port = free_port()
        self.process = None

    def __enter__(self):
        (self._folder / "password").write_text(PASSWORD)
        (self._folder / "password").chmod(0o644)
        flags = "-D data -U tickhold --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N"
        initdb = [self._programs / "initdb", *flags.split()]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._as)
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self._folder)

    def start(self):
        flags = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        with (self._folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [self._programs / "postgres", *flags, f"--fsync={self._fsync}"],
                stdin=subprocess.DEVNULL,
                stderr=log,
                **self._as,
            )
        eventually(self._answers)

    def _answers(self):
        assert self.process.poll() is None, self.log()
        try:
            return query(self.url("postgres"), "SELECT 1")
        except psycopg.OperationalError:
            return False

    def stop(self, with_signal=signal.SIGINT):
        """SIGINT is PostgreSQL's fast shutdown. SIGQUIT is a crash."""
        self.process.send_signal(with_signal)
        self.process.wait(60)

    def restart_as_standby(self):
        """As the old primary comes back after a failover."""
        self.stop()
        (self._folder / "data/standby.signal").touch(0o666)
        self.start()

    def log(self):
        return (self._folder / "log").read_text()

    def url(self, name):
        return f"postgresql://tickhold:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self, options=""):
        """The URL of an empty database."""
        name = next(self._names)
        query(self.url("postgres"), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def drop_database(self, url):
        query(self.url("postgres"), f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


def query(url, sql, *parameters):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else None
