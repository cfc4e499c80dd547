"""A whole server inside the test, whose clock and threads move only when told to."""

import tempfile
from collections import deque
from functools import cache
from pathlib import Path

from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

from tests.support.rig_client import INSTANT, Client
from tests.support.toy_games import Abacus, Tally
from tests.support.toy_shared_game import Club
from tickhold_server.config.settings import Limits, Settings
from tickhold_server.net.passwords import Passwords
from tickhold_server.net.server import Server
from tickhold_server.process.housekeeping import Housekeeping
from tickhold_server.store import Store
from tickhold_server.store.schema import MIGRATIONS, add_identity, run_migrations
from tickhold_server.store.sqlite import SqliteDatabase
from tickhold_server.store.starting import prepare
from tickhold_server.worlds.calendar import Calendar
from tickhold_server.worlds.catalogue import Catalogue
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.services import Services

DAY = 86_400
# Noon on 2030-01-01.
START = 1_893_499_200


class ManualWorker:
    def __init__(self):
        self.jobs = deque()
        self.held = False

    def run(self, job, *, urgent=False):
        done = Deferred()
        (self.jobs.appendleft if urgent else self.jobs.append)((job, done))
        return done

    def work(self):
        """Do one job, and say whether there was one."""
        if self.held or not self.jobs:
            return False
        job, done = self.jobs.popleft()
        try:
            result = job()
        except Exception:
            done.errback()
        else:
            done.callback(result)
        return True


@cache
def _empty_tables():
    """The bytes of a store without its identity. Migrating takes longer than most tests do."""
    with tempfile.TemporaryDirectory() as folder:
        database = SqliteDatabase(path := Path(folder, "store.db"))
        with database.transaction(write=True) as tx:
            run_migrations(tx, 0, len(MIGRATIONS))
        database.close()
        return path.read_bytes()


class Rig:
    def __init__(self, path, games=None, **limits):
        self.path = path
        self.date_offset = 0
        self.restart(games, **limits)

    def restart(self, games=None, **limits):
        """Lose all that is in memory, as a crash does."""
        self.clock = Clock()
        self.disk, self._threads = ManualWorker(), ManualWorker()
        if is_new := not self.path.exists():
            self.path.write_bytes(_empty_tables())
        self.database = SqliteDatabase(self.path)
        self.database.change("PRAGMA synchronous=OFF")
        if is_new:
            add_identity(self.database, len(MIGRATIONS))
        settings = Settings(limits=Limits(**limits))
        self.services = Services(
            clock=self.clock,
            calendar=Calendar(self._wall_time),
            store=Store(self.database, self.disk),
            catalogue=Catalogue(games or {"tally": Tally, "abacus": Abacus, "club": Club}),
            builder=self._threads,
            large_builder=self._threads,
            limits=settings.limits,
        )
        prepare(self.database, self.services.catalogue.legends(), self.services.calendar.now())
        self.host = Host(self.services)
        self.server = Server(settings, self.host, Passwords(self._threads))

    def _wall_time(self):
        self.date_offset += 0.001
        return START + self.date_offset

    def settle(self):
        """Do all that needs no time to pass."""
        self.clock.advance(0)
        while self.work():
            self.clock.advance(0)

    def work(self):
        """Do one job of a thread, and say whether there was one."""
        return self.disk.work() or self._threads.work()

    def run(self, seconds):
        self.settle()
        for _ in range(round(seconds / INSTANT)):
            self.clock.advance(INSTANT)
            self.settle()

    def wait(self, seconds):
        """Let wall time pass too, in one jump, and have the rooms notice."""
        self.date_offset += seconds
        self.clock.advance(seconds)
        Deferred.fromCoroutine(self.server.lobby.sweep())
        self.run(0.125)

    def free_space(self):
        Deferred.fromCoroutine(Housekeeping(self.server).free_space())
        self.run(1)

    def connect(self, *, hello=True, peer="127.0.0.1"):
        client = Client(self, peer)
        if hello:
            client.ok("hello", protocol=1)
        return client

    def player(self, game=None, name=None, **new):
        """A new account's connection, in a new run if a game is given."""
        client = self.connect().register(name)
        if game:
            client.run = client.ok("new", game=game, **new)["run"]
        return client

    def again(self, client):
        """Another connection of a client's account."""
        return self.connect().login(client.token)
