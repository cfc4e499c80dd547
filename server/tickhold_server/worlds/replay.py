"""Playing a recording to one viewer."""

import logging
from collections.abc import Callable

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.task import deferLater

from tickhold_protocol import Message, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_server.store import StorageError
from tickhold_server.store.runs import Run
from tickhold_server.worlds.services import Services
from tickhold_server.worlds.stage import Viewer, snapshot_message
from tickhold_server.worlds.tape import Tape

log = logging.getLogger(__name__)

# Nobody wants to sit through a player's lunch.
LONGEST_PAUSE_MS = 1000
# Stepped ticks and bots' moves are recorded with no time between them.
SHORTEST_PAUSE_MS = 25


class Replay:
    def __init__(
        self,
        run: Run,
        tape: Tape,
        viewer: Viewer,
        services: Services,
        on_close: Callable[["Replay"], None],
    ) -> None:
        self.run = run
        self.viewer = viewer
        self._entry = services.catalogue.entry(run.game)
        self._tape = tape
        self._services = services
        self._on_close = on_close
        self._speed = 1
        self._playing: Deferred[None] | None = None
        self._closed = False

    @property
    def paused(self) -> bool:
        return self._playing is None or self._playing.called

    def snapshot(self, viewer: Viewer) -> Message:
        tape, ranked = self._tape, self.run.board is not None
        return snapshot_message(
            self.run,
            self._entry,
            role="replay",
            ranked=ranked,
            seq=tape.seq,
            acts=tape.acts,
            view=tape.view,
        )

    def leave(self, viewer: Viewer) -> None:
        self._closed = True
        self.set_clock(paused=True, speed=None)
        self._on_close(self)

    def dismiss(self, reason: DetachReason) -> None:
        self.leave(self.viewer)
        self.viewer.detached(reason)

    def set_clock(self, *, paused: bool | None, speed: int | None) -> None:
        self._speed = speed or self._speed
        if paused and self._playing:
            playing, self._playing = self._playing, None
            playing.cancel()
        elif paused is False and self.paused:
            self._playing = Deferred.fromCoroutine(self._play())

    async def step(self) -> bool:
        """Push the next patch, unless the recording is over."""
        if not await self._has_next():
            return False
        self.viewer.show(self._tape.advance())
        return True

    async def _has_next(self) -> bool:
        tape = self._tape
        if tape.seq >= self.run.seq:
            return False
        if not tape.frames:
            tape.splice(await Tape.open(self._services, self.run.id, tape.seq))
            if not tape.frames:
                raise StorageError("part of this run's recording is missing", damaged=True)
        return not self._closed

    async def _play(self) -> None:
        clock = self._services.clock
        due = clock.seconds()
        try:
            while await self._has_next():
                recorded = self._tape.frames[0].milliseconds
                pause = min(max(recorded, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS) / 1000 / self._speed
                # Counting from when the last was due keeps the pace; `max` bounds the catching up.
                due = max(due, clock.seconds() - pause) + pause
                await deferLater(clock, max(0.0, due - clock.seconds()))
                self.viewer.show(self._tape.advance())
        except CancelledError:
            pass
        except RequestError as error:
            log.warning("The replay of run %s stopped. %s", self.run.id, error)
            self._playing = None
            self.dismiss(DetachReason.FAILED)
