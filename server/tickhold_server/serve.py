"""Putting a server together, running it, and stopping it with nothing lost."""

import gc
import importlib
import logging
import resource
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from twisted.internet.defer import Deferred

from tickhold_server import data_directory
from tickhold_server.chores import start_chores
from tickhold_server.errors import OperatorError
from tickhold_server.net.hub import Hub
from tickhold_server.net.listeners import Listeners
from tickhold_server.net.passwords import Passwords
from tickhold_server.settings import Settings
from tickhold_server.store import StorageError, Store, ownership
from tickhold_server.store.sqlite import FILE_NAME, SqliteDatabase
from tickhold_server.worker import ThreadWorker
from tickhold_server.worlds.calendar import Calendar
from tickhold_server.worlds.catalogue import Catalogue, installed_games
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.plan import map_limits
from tickhold_server.worlds.services import Services

log = logging.getLogger(__name__)


def serve(settings: Settings) -> int:
    """Serve until told to stop. The result is the exit status."""
    from twisted.internet import reactor

    # The reactor's timers follow wall time, which can jump.
    reactor.seconds = time.monotonic  # type: ignore[method-assign]
    data = Path(settings.data).expanduser()
    with data_directory.claimed(data):
        hub = _assemble(reactor, settings, data)
        listeners = Listeners(reactor, hub)
        hub.web_url = listeners.urls.get("http")
        if hub.web_url and not settings.exit_when_idle:
            importlib.import_module("tickhold_server.net.websocket")
        _tune_process()
        return _Lifetime(reactor, hub, listeners, data).run()


def _assemble(reactor: Any, settings: Settings, data: Path) -> Hub:
    limits = settings.limits
    catalogue = Catalogue(installed_games())
    if settings.maps:
        folder = Path(settings.maps).expanduser()
        catalogue.add_maps(folder, map_limits(limits), limits.request_bytes)
    try:
        database = SqliteDatabase(data / FILE_NAME)
        store = Store(database, ThreadWorker(reactor, "store"))
        with database.transaction(write=True) as tx:
            ownership.release_all(tx)
    except StorageError as error:
        raise OperatorError(f"Cannot open {data / FILE_NAME}. {error}") from error
    services = Services(
        clock=reactor,
        calendar=Calendar(),
        store=store,
        catalogue=catalogue,
        builder=ThreadWorker(reactor, "builder"),
        limits=limits,
    )
    return Hub(settings, Host(services), Passwords(ThreadWorker(reactor, "passwords")))


def _tune_process() -> None:
    # Each connection is a file, and the usual soft limit is 1,024.
    with suppress(ValueError, OSError):
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 2**20), hard))
    # While a thread reads a large map, the reactor waits this long after every system call.
    sys.setswitchinterval(0.0005)
    # Code and tables live for ever, so the collector need never walk them again.
    gc.freeze()
    gc.set_threshold(10_000)


class _Lifetime:
    def __init__(self, reactor: Any, hub: Hub, listeners: Listeners, data: Path) -> None:
        self._reactor = reactor
        self._hub = hub
        self._listeners = listeners
        self._data = data
        self._status = 0

    def run(self) -> int:
        reactor = self._reactor
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: reactor.callFromThread(self.stop))
        start_chores(self._hub, self.stop)
        data_directory.announce(self._data, self._listeners.urls)
        for url in self._listeners.urls.values():
            print(f"listening on {url}", flush=True)
        reactor.run(installSignalHandlers=False)
        return self._status

    def stop(self) -> None:
        if not self._hub.stopping:
            Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        hub = self._hub
        log.info("Stopping, with %d worlds to save", len(hub.host.worlds))
        self._listeners.close()
        data_directory.withdraw(self._data)
        failures = hub.services.saver.failures
        deadline = self._reactor.callLater(hub.settings.limits.shutdown_seconds, self._give_up)
        await hub.close_all()
        await hub.services.store.close()
        if hub.services.saver.failures > failures:
            self._status = 1
        if deadline.active():
            deadline.cancel()
            self._reactor.stop()

    def _give_up(self) -> None:
        unsaved = len(self._hub.host.worlds)
        log.error("The store does not answer. %d runs stay at their last save", unsaved)
        self._status = 1
        self._reactor.stop()
