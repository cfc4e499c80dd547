"""`--dev`: a watcher that runs the server as a child process, and replaces it when files change.

watchfiles' own `run_process` starts the child before it watches, never notices that the child has
exited, and on Windows kills it unsaved.
"""

import faulthandler
import logging
import multiprocessing
import sys
import threading
from contextlib import closing, suppress
from enum import Enum, auto
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import replace
from watchfiles import watch

from tickhold_server import system
from tickhold_server.config.errors import OperatorError
from tickhold_server.config.settings import Settings, expanded
from tickhold_server.games.checks import ContractError
from tickhold_server.games.registry import game_entry_points
from tickhold_server.monitoring.logs import start_logging
from tickhold_server.process import data_directory
from tickhold_server.process.serve import Lifetime, monotonic_reactor, open_server
from tickhold_server.process.watched_files import WatchedFiles
from tickhold_server.worlds.catalogue import installed_games

log = logging.getLogger(__name__)

# Changes are gathered until there has been none for this long, since a save may be several.
_QUIET_MS = 150
# A server gives up on its store after `shutdown_seconds`. This much later, it must be stuck.
_STUCK_SECONDS = 1


def serve_and_restart(settings: Settings) -> int:
    """Serve until told to stop. The result is the exit status."""
    stopping = threading.Event()
    system.on_stop_signal(stopping.set)
    files = WatchedFiles(settings)
    # Held between servers too, or the terminal client would start a server of its own there.
    with data_directory.claimed_if_used(settings):
        while True:
            with closing(_Child(settings)) as child:
                changed = _run_until_change(child, files, stopping)
            if stopping.is_set() or not changed:
                return child.status
            settings = child.settings
            _remove_bytecode(changed)


def _run_until_change(child: "_Child", files: WatchedFiles, stopping: threading.Event) -> set[Path]:
    """The files that changed, or none if it is time to exit."""
    folders = files.find_folders()
    try:
        # It yields at each step, changes or none. With a filter, ignored changes would stop that.
        for changes in watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=_QUIET_MS,
            stop_event=stopping,
            rust_timeout=1,
            yield_on_timeout=True,
        ):
            if changed := {Path(name) for kind, name in changes if files.matters(kind, Path(name))}:
                others = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
                log.info("Restarting for %s%s", min(changed), others)
                return changed
            # Only now is the watch certain to be in place, so that no edit is missed.
            child.start_or_check()
            if child.state is _State.STOPPED:
                break
    except OSError as error:
        if gone := {each for each in folders if not each.exists()}:
            return gone
        raise OperatorError(f"Cannot watch for changes: {error}") from error
    return set()


def _remove_bytecode(changed: set[Path]) -> None:
    """Python trusts a .pyc while its source has the same size and the same time, in seconds."""
    for path in changed:
        if path.suffix == ".py":
            with suppress(OSError):
                Path(cache_from_source(path)).unlink()


class _State(Enum):
    NEW = auto()
    STARTING = auto()
    SERVING = auto()
    # It could not load a game, or it crashed.
    FAILED = auto()
    STOPPED = auto()


class _Child:
    """One server process. It sends its URLs and then its exit status, or an `OperatorError`."""

    def __init__(self, settings: Settings) -> None:
        # Once it listens, these have its ports in place of any 0.
        self.settings = settings
        self.state = _State.NEW
        self.status = 0
        self._pipe, self._its_end = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("spawn").Process(
            target=_serve, args=(settings, self._its_end)
        )

    def start_or_check(self) -> None:
        has_exited = self._process.exitcode is not None
        self._read()
        if self.state is _State.NEW:
            self._process.start()
            self.state = _State.STARTING
        elif has_exited and self.state in (_State.STARTING, _State.SERVING):
            self.state = _State.FAILED
            log.error("Not serving until a file changes")

    def close(self) -> None:
        with self._pipe, self._its_end:
            self._read()
            if self.state in (_State.SERVING, _State.STOPPED):
                self._pipe.send("stop")
                self._process.join(self.settings.limits.shutdown_seconds + 2 * _STUCK_SECONDS)
            # One that is starting has nothing to save, and may be stuck in a game's import.
            if self._process.is_alive():
                self._process.kill()
                self._process.join()
            self._read()

    def _read(self) -> None:
        while self._pipe.poll():
            match self._pipe.recv():
                case OperatorError() as error:
                    raise error
                case int(status):
                    self.state, self.status = _State.STOPPED, status
                case urls:
                    # The status stands unless it says that it has saved everything.
                    self.state, self.status = _State.SERVING, 1
                    tcp, http = (urlsplit(urls.get(kind, "")).netloc for kind in ("tcp", "http"))
                    self.settings = replace(self.settings, listen=tcp, http=http or None)


def _serve(settings: Settings, watcher: Any) -> None:
    """The child's main function."""
    system.use_utf8_output()
    start_logging(settings.log_level, dev=True)
    for handler in logging.getLogger().handlers:
        handler.addFilter(_end_on_the_cause)
    faulthandler.enable()
    with suppress(OSError):
        # multiprocessing has replaced it, and `breakpoint()` needs it.
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
    reactor, games = monotonic_reactor(), installed_games()
    if len(games) < len(game_entry_points()):
        # Clients wait for a server that is away, but give up a run whose game it does not have.
        return
    try:
        if settings.maps and not expanded(settings.maps).exists():
            log.warning("There is no folder of maps at %s yet", settings.maps)
            settings = replace(settings, maps=None)
        lifetime = open_server(reactor, settings, games, show_faults=True)
        watcher.send(lifetime.urls)
        arguments = (watcher, reactor, lifetime, settings.limits.shutdown_seconds)
        threading.Thread(target=_stop_when_told, args=arguments, daemon=True).start()
        outcome: int | OperatorError = lifetime.run()
    except OperatorError as error:
        outcome = error
    with suppress(OSError):
        watcher.send(outcome)


def _end_on_the_cause(record: logging.LogRecord) -> bool:
    """The server's frames around a game's exception would push the game's own off the screen."""
    fault = record.exc_info[1] if record.exc_info else None
    if isinstance(fault, ContractError) and (cause := fault.__cause__):
        if str(fault) not in (message := record.getMessage()):
            record.msg, record.args = f"{message}. {fault}", ()
        record.exc_info = (type(cause), cause, cause.__traceback__)
    return True


def _stop_when_told(watcher: Any, reactor: Any, lifetime: Lifetime, seconds: float) -> None:
    """The pipe also ends the wait when the watcher is killed, so no server outlives it."""
    with suppress(OSError):
        watcher.poll(None)
    # If a game's method never returns, this shows where it is, and exits.
    faulthandler.dump_traceback_later(seconds + _STUCK_SECONDS, exit=True)
    reactor.callFromThread(lifetime.stop)
