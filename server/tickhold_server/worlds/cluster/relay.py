"""Showing a live run to this server's spectators by following its stored recording."""

import logging

from msgspec.structs import replace
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from tickhold_protocol import Message, RequestError, encode
from tickhold_protocol.errors import DetachReason
from tickhold_server.store import DamageError, StorageError, tails
from tickhold_server.store.cluster import RunState
from tickhold_server.worlds.replay import RecordedSource
from tickhold_server.worlds.viewers import describe_seats

log = logging.getLogger(__name__)

# Patches are stored in bursts. They are spread out again as recorded, over this long at most.
SPREAD_SECONDS = 0.25


class Relay(RecordedSource):
    role = "spectator"
    # What the store had when it was last looked at. None once all of that has been shown.
    _target: RunState | None = None
    _shown_at = 0.0
    _spectators_here = 0

    def _seats(self) -> list[Message]:
        return describe_seats(self.run, [n for n, row in enumerate(self.run.seats) if row.present])

    def _audience_changed(self) -> None:
        if len(self.audience.spectators) != self._spectators_here:
            self._spectators_here = len(self.audience.spectators)
            self._on_change(self)
        self.audience.show(self.audience.count_message())

    def follow(self, state: RunState) -> None:
        if state.seats:
            before, self.run = self._seats(), self.run.with_seats(state.seats)
            self.audience.run = self.run
            if self._seats() != before:
                self.audience.show(encode({"t": "seats", "seats": self._seats()}))
        elif state.player != self.run.player:
            self.run = replace(self.run, player=state.player)
            self.audience.refresh()
        following, self._target = self._target, state
        if not following:
            Deferred.fromCoroutine(self._follow())

    async def _follow(self) -> None:
        audience = self.audience
        try:
            while (target := self._target) and audience.spectators:
                if self._reader.seq >= target.seq:
                    if not target.live:
                        audience.detach_all(DetachReason.LEFT)
                    break
                # It opens with any patches that were stored after the run was looked up.
                if not self._reader.patches:
                    await self._fetch()
                await self._play()
        except RequestError as error:
            # After a passing failure of the store, the next `follow` tries again.
            if not isinstance(error, StorageError):
                audience.detach_all(DetachReason.DELETED)
            elif isinstance(error, DamageError):
                log.warning("Watching run %s stopped. %s", self.run.id, error)
                audience.detach_all(DetachReason.FAILED)
        finally:
            self._target = None

    async def _fetch(self) -> None:
        reader, services = self._reader, self._services
        reader.extend(await services.store.read(tails.patches_after, self.run.id, reader.seq))
        if not reader.patches:
            await reader.load_next_chunk(services, self.run.id)

    async def _play(self) -> None:
        reader, clock = self._reader, self._services.clock
        latest = clock.seconds() + SPREAD_SECONDS
        while reader.patches and self.audience.spectators:
            due = min(self._shown_at + reader.patches[0].milliseconds / 1000, latest)
            if (wait := due - clock.seconds()) > 0:
                await deferLater(clock, wait)
            self._shown_at = clock.seconds()
            self.audience.show(reader.advance())
