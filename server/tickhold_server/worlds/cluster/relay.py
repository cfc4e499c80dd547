"""Showing a live run to this server's spectators by following its stored recording."""

import logging
from collections.abc import Callable

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from tickhold_protocol import Message, RequestError, encode
from tickhold_protocol.errors import DetachReason
from tickhold_server.store import StorageError, recordings
from tickhold_server.store.cluster import Sighting
from tickhold_server.store.runs import Run
from tickhold_server.worlds.services import Services
from tickhold_server.worlds.stage import Viewer, snapshot_message
from tickhold_server.worlds.tape import Tape

log = logging.getLogger(__name__)

# Patches are stored in bursts. They are spread out again as recorded, over this long at most.
SPREAD_SECONDS = 0.25


class Relay:
    """`on_audience` is called when a spectator comes or goes. Without any, the relay is over."""

    def __init__(
        self,
        run: Run,
        tape: Tape,
        sighting: Sighting,
        services: Services,
        on_audience: Callable[["Relay"], None],
    ) -> None:
        self.run = run
        self.spectators: list[Viewer] = []
        self._entry = services.catalogue.entry(run.game)
        self._tape = tape
        self._sighting = sighting
        self._services = services
        self._on_audience = on_audience
        self._elsewhere = 0
        self._following = False
        self._shown_at = 0.0
        self._pause_if_reopened()

    def snapshot(self, viewer: Viewer) -> Message:
        tape = self._tape
        message = snapshot_message(
            self.run,
            self._entry,
            role="spectator",
            ranked=self.run.is_ranked(self._services.calendar.today()),
            seq=tape.seq,
            acts=tape.acts,
            view=tape.view,
        )
        return message | {"spectators": len(self.spectators) + self._elsewhere}

    # Who is attached

    def admit(self, spectator: Viewer) -> None:
        joined = spectator not in self.spectators
        if joined:
            self.spectators.append(spectator)
        spectator.moved_to(self)
        if joined:
            self._audience_changed()

    def leave(self, viewer: Viewer) -> None:
        if viewer in self.spectators:
            self.spectators.remove(viewer)
            self._audience_changed()

    def dismiss(self, spectator: Viewer, reason: DetachReason) -> None:
        self.leave(spectator)
        spectator.detached(reason)

    def close(self, reason: DetachReason) -> None:
        spectators, self.spectators = self.spectators, []
        self._on_audience(self)
        for spectator in spectators:
            spectator.detached(reason)

    def count_elsewhere(self, spectators: int) -> None:
        if spectators != self._elsewhere:
            self._elsewhere = spectators
            self._tell_audience()

    def _audience_changed(self) -> None:
        self._on_audience(self)
        self._tell_audience()

    def _tell_audience(self) -> None:
        count = len(self.spectators) + self._elsewhere
        self._broadcast(encode({"t": "audience", "count": count}))

    def _broadcast(self, payload: bytes) -> None:
        for spectator in list(self.spectators):
            spectator.show(payload)

    # Following

    def follow(self, sighting: Sighting) -> None:
        """Show all that the store had when it was last looked at."""
        self._sighting = sighting
        if not self._following:
            self._following = True
            Deferred.fromCoroutine(self._follow())

    async def _follow(self) -> None:
        try:
            while self.spectators and self._tape.seq < self._sighting.seq:
                await self._fetch()
                await self._play()
        except RequestError as error:
            # After a passing failure of the store, the next sighting tries again.
            if not isinstance(error, StorageError):
                self.close(DetachReason.DELETED)
            elif error.details.get("damaged"):
                log.warning("Watching run %s stopped. %s", self.run.id, error)
                self.close(DetachReason.FAILED)
            return
        finally:
            self._following = False
        if not self._sighting.live:
            self.close(DetachReason.LEFT)
        elif self._pause_if_reopened():
            for spectator in list(self.spectators):
                spectator.refresh()

    async def _fetch(self) -> None:
        tape, services = self._tape, self._services
        tape.extend(await services.store.read(recordings.patches_after, self.run.id, tape.seq))
        if not tape.frames:
            tape.splice(await Tape.open(services, self.run.id, tape.seq))
        if not tape.frames:
            raise StorageError("part of this run's recording is missing", damaged=True)

    async def _play(self) -> None:
        tape, clock = self._tape, self._services.clock
        latest = clock.seconds() + SPREAD_SECONDS
        while tape.frames and self.spectators:
            due = min(self._shown_at + tape.frames[0].milliseconds / 1000, latest)
            if (wait := due - clock.seconds()) > 0:
                await deferLater(clock, wait)
            self._shown_at = clock.seconds()
            self._broadcast(tape.advance())

    def _pause_if_reopened(self) -> bool:
        """A run comes back from its save paused, and no patch in the recording says so."""
        view = self._tape.view
        running = "clock" in view and not view["clock"]["paused"]
        if running and self._tape.seq == self._sighting.opened_seq:
            view["clock"]["paused"] = True
            return True
        return False
