"""Putting a server together, running it, and stopping it with nothing lost."""

import gc
import logging
import sys
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from twisted.internet.defer import Deferred

from tickhold_server import system
from tickhold_server.config.settings import Settings, expanded
from tickhold_server.games.contract import BaseGame
from tickhold_server.monitoring.logs import event
from tickhold_server.net.listeners import Listeners
from tickhold_server.net.passwords import Passwords
from tickhold_server.net.server import Server
from tickhold_server.process import data_directory
from tickhold_server.process.hangup import handle_hangups
from tickhold_server.process.periodic import start_periodic_tasks
from tickhold_server.scheduling.rest import USUAL_FACTOR
from tickhold_server.scheduling.worker import FairWorker, ThreadWorker
from tickhold_server.store import Store
from tickhold_server.store.opening import explained, open_database, whereabouts
from tickhold_server.store.starting import prepare
from tickhold_server.worlds.calendar import Calendar
from tickhold_server.worlds.catalogue import Catalogue, installed_games
from tickhold_server.worlds.host import Host
from tickhold_server.worlds.map_folder import MapFolder
from tickhold_server.worlds.services import Services

log = logging.getLogger(__name__)

# A large map also holds up the reactor and the store, which is not in the time of its build.
_LARGE_BUILD_REST = 11


def serve(settings: Settings) -> int:
    """Serve until told to stop. The result is the exit status."""
    reactor = monotonic_reactor()
    with data_directory.claimed_if_used(settings):
        return open_server(reactor, settings, installed_games()).run()


def monotonic_reactor() -> Any:
    reactor = system.choose_reactor()
    # The reactor's timers follow wall time, which can jump.
    reactor.seconds = system.monotonic
    return reactor


def open_server(
    reactor: Any,
    settings: Settings,
    games: Mapping[str, type[BaseGame]],
    *,
    show_faults: bool = False,
) -> "Lifetime":
    """Open the store and the ports. The data directory must have been claimed."""
    catalogue = Catalogue(games)
    maps = _load_maps(settings, catalogue)
    server = _assemble(reactor, settings, catalogue)
    server.services.show_faults = show_faults
    listeners = Listeners(reactor, server)
    # Behind a proxy, this server's own address is neither reachable nor a client's business.
    if not settings.database and not settings.is_behind_proxy:
        server.web_url = listeners.urls.get("http")
    _tune_process()
    lifetime = Lifetime(reactor, server, listeners)
    handle_hangups(reactor, listeners, maps, server.services.builder, lifetime.stop)
    return lifetime


def _load_maps(settings: Settings, catalogue: Catalogue) -> MapFolder | None:
    if not settings.maps:
        return None
    maps = MapFolder(expanded(settings.maps), catalogue, settings.limits)
    maps.load()
    return maps


def _assemble(reactor: Any, settings: Settings, catalogue: Catalogue) -> Server:
    def large_build_rest() -> float:
        return _LARGE_BUILD_REST if host.has_several_worlds else USUAL_FACTOR

    limits = settings.limits
    services = Services(
        clock=reactor,
        calendar=Calendar(),
        store=_open_store(reactor, settings, catalogue),
        catalogue=catalogue,
        builder=FairWorker(reactor, "builder"),
        large_builder=FairWorker(reactor, "large builder", large_build_rest),
        limits=limits,
    )
    host, passwords = Host(services), Passwords(FairWorker(reactor, "passwords"))
    if not settings.database:
        return Server(settings, host, passwords)
    from tickhold_server.process.cluster import cluster_server

    return cluster_server(reactor, settings, host, passwords)


def _open_store(reactor: Any, settings: Settings, catalogue: Catalogue) -> Store:
    with explained(f"open {whereabouts(settings)}"):
        database = open_database(settings)
        store = Store(database, ThreadWorker(reactor, "store"))
        prepare(database, catalogue.legends(), Calendar().now())
    return store


def _tune_process() -> None:
    system.raise_file_limit()
    # While a thread reads a large map, the reactor waits this long after every system call.
    sys.setswitchinterval(0.0001)
    # Code and tables live for ever, so the collector need never walk them again.
    gc.freeze()
    gc.set_threshold(10_000)


class Lifetime:
    def __init__(self, reactor: Any, server: Server, listeners: Listeners) -> None:
        self._reactor = reactor
        self._server = server
        self._listeners = listeners
        self._data = None if server.settings.database else server.settings.data_directory
        self._status = 0
        self.urls = listeners.urls

    def run(self) -> int:
        reactor = self._reactor
        system.on_stop_signal(lambda: reactor.callFromThread(self.stop))
        start_periodic_tasks(self._server, self.stop)
        if self._data:
            data_directory.announce(self._data, self.urls)
        server_id, store = self._server.host.id, whereabouts(self._server.settings)
        release = version("tickhold")
        event(log, "started", "Started", version=release, server=server_id, store=store)
        for url in self.urls.values():
            print(f"listening on {url}", flush=True)
        reactor.run(installSignalHandlers=False)
        event(log, "stopped", "Stopped", status=self._status)
        return self._status

    def stop(self) -> None:
        if not self._server.stopping:
            Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        server = self._server
        event(log, "stopping", "Saving every world", worlds=len(server.host.worlds))
        self._listeners.close()
        if self._data:
            data_directory.withdraw(self._data)
        server.services.handing_over = bool(server.settings.database)
        failures = server.services.saver.failures
        deadline = self._reactor.callLater(server.settings.limits.shutdown_seconds, self._give_up)
        await server.close_all()
        await server.services.store.close()
        if server.services.saver.failures > failures:
            self._status = 1
        if deadline.active():
            deadline.cancel()
            self._reactor.stop()

    def _give_up(self) -> None:
        unsaved = len(self._server.host.worlds)
        log.error("The store does not answer. %d runs stay at their last save", unsaved)
        self._status = 1
        self._reactor.stop()
