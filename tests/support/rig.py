"""A whole server inside the test, whose clock and threads move only when told to."""

from collections import deque
from unittest.mock import Mock

from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

from tests.support.toy_games import Abacus, Tally
from tests.support.wire import Talker
from tickhold_protocol import FrameReader, decode
from tickhold_server.net.hub import Hub
from tickhold_server.net.passwords import Passwords
from tickhold_server.net.tcp import TcpLink
from tickhold_server.settings import Limits, Settings
from tickhold_server.store import Store
from tickhold_server.store.sqlite import SqliteDatabase
from tickhold_server.worlds.calendar import Calendar
from tickhold_server.worlds.catalogue import Catalogue
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.services import Services

# `Clock` is exact only for binary fractions of a second.
INSTANT = 1 / 128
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


class Rig:
    def __init__(self, path, games=None, **limits):
        self.path = path
        self.date_offset = 0
        self.restart(games, **limits)

    def restart(self, games=None, **limits):
        """Lose all that is in memory, as a crash does."""
        self.clock = Clock()
        self.disk, self._threads = ManualWorker(), ManualWorker()
        self.database = SqliteDatabase(self.path)
        self.database.change("PRAGMA synchronous=OFF")
        settings = Settings(limits=Limits(**limits))
        self.services = Services(
            clock=self.clock,
            calendar=Calendar(self._wall_time),
            store=Store(self.database, self.disk),
            catalogue=Catalogue(games or {"tally": Tally, "abacus": Abacus}),
            builder=self._threads,
            limits=settings.limits,
        )
        self.host = Host(self.services)
        self.hub = Hub(settings, self.host, Passwords(self._threads))

    def _wall_time(self):
        self.date_offset += 0.001
        return START + self.date_offset

    def settle(self):
        """Do all that needs no time to pass."""
        self.clock.advance(0)
        while self.disk.work() or self._threads.work():
            self.clock.advance(0)

    def run(self, seconds):
        self.settle()
        for _ in range(round(seconds / INSTANT)):
            self.clock.advance(INSTANT)
            self.settle()

    def connect(self, *, hello=True):
        client = Client(self)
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


class Socket:
    """What the server sees of a connection. While `stalled`, the peer takes nothing."""

    def __init__(self, deliver):
        self.stalled = False
        self.connected = True
        self._deliver = deliver
        self._unsent = b""
        self._ignored = Mock()

    def __getattr__(self, name):
        return (
            getattr(self._ignored, name) if name[0] != "_" else object.__getattribute__(self, name)
        )

    def getPeer(self):
        return IPv4Address("TCP", "127.0.0.1", 1)

    def registerProducer(self, producer, streaming):
        self._producer = producer

    def writeSomeData(self, data):
        if self.stalled:
            return 0
        self._deliver(data)
        return len(data)

    def write(self, data):
        self._unsent += data

    def drain(self):
        unsent, self._unsent, self.stalled = self._unsent, b"", False
        self._deliver(unsent)
        self._producer.resumeProducing()


class Client(Talker):
    def __init__(self, rig):
        super().__init__()
        self._rig = rig
        self._reader = FrameReader(2**30)
        self.socket = Socket(self._reader.feed)
        self._link = TcpLink(rig.hub)
        self._link.makeConnection(self.socket)

    def write(self, data):
        self._link.dataReceived(data)

    def read(self):
        """The next message, letting as little time pass as it takes and no more than a moment."""
        for _ in range(8):
            self._rig.settle()
            if (payload := self._reader.read()) is not None:
                return decode(payload)
            self._rig.run(INSTANT)
        return None

    def arrived(self):
        """All that has been sent so far."""
        messages = []
        while len(self._reader):
            messages.append(self.receive())
        return messages

    def kinds_arrived(self):
        return [message["t"] for message in self.arrived()]

    def close(self):
        self._link.connectionLost()
        self._rig.run(4 * INSTANT)
