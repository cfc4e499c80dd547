"""Who is on a connection and what they are attached to: all that a request handler may touch."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from twisted.internet.defer import Deferred

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_server.net.outbox import Outbox
from tickhold_server.net.server import Server
from tickhold_server.scheduling.budget import TimeBudget
from tickhold_server.store.accounts import Account
from tickhold_server.worlds.stage import Stage
from tickhold_server.worlds.world import World

# Longer than it takes to build the largest map for every connection of one address.
_LONGEST_JOB_DEBT = 60.0


class Stored(NamedTuple):
    """A reply that must wait for the store, though later requests need not."""

    when: Deferred[None] | None
    fields: Message = {}  # noqa: RUF012


class Session:
    def __init__(
        self, server: Server, outbox: Outbox, peer: str, breathe: Callable[[], Awaitable[None]]
    ) -> None:
        self.server = server
        self.services = server.services
        self.peer = peer
        # Awaited within long work: returns at once unless the turn is over or the client behind.
        self.breathe = breathe
        # For building maps and hashing passwords, which are done off the reactor.
        self.job_budget = TimeBudget(server.settings.limits.connection_share, _LONGEST_JOB_DEBT)
        self.greeted = False
        self.gone = False
        self.account: Account | None = None
        self.token: str | None = None
        self.stage: Stage | None = None
        # The saves that the request in hand caused by leaving a run.
        self.leavings: list[Deferred[None]] = []
        self._outbox = outbox
        self._unstored = 0
        self._when_settled: Deferred[None] | None = None
        self.show = outbox.show
        self.refresh = outbox.refresh
        outbox.take_snapshot = lambda: self.stage.snapshot(self) if self.stage else None

    def moved_to(self, stage: Stage) -> None:
        if stage is not self.stage:
            self.leave()
        self.stage = stage
        if self.gone:
            self.hang_up()
        else:
            self.refresh()

    def detached(self, reason: DetachReason) -> None:
        if self.stage:
            self._outbox.push({"t": "detached", "run": self.stage.run.id, "reason": reason})
        self.stage = None

    def leave(self) -> None:
        stage, self.stage = self.stage, None
        if stage and (stored := stage.leave(self)):
            self.leavings.append(stored)

    def hang_up(self) -> Deferred[None] | None:
        """Leave for good. The saver logs a failure, and nobody is left to tell of it."""
        self.gone = True
        stage, self.stage = self.stage, None
        stored = stage.leave(self) if stage else None
        return stored.addErrback(lambda failure: None) if stored else None

    def logged_in(self) -> Account:
        if self.account is None:
            raise RequestError(ErrorCode.UNAUTHORIZED, "Log in or register first.")
        return self.account

    def attached(self) -> Stage:
        if self.stage is None:
            raise RequestError(ErrorCode.NOT_ATTACHED, "You are not attached to a run.")
        return self.stage

    def playing(self) -> World:
        stage = self.attached()
        if not isinstance(stage, World) or stage.player is not self:
            raise RequestError(ErrorCode.READ_ONLY, "You are only watching this run.")
        return stage

    def began_storing(self) -> None:
        self._unstored += 1

    def finished_storing(self) -> None:
        self._unstored -= 1
        if not self._unstored and self._when_settled:
            settled, self._when_settled = self._when_settled, None
            settled.callback(None)

    async def settled(self) -> None:
        """Wait until the store has what earlier requests did, before asking it anything."""
        if self._unstored:
            self._when_settled = Deferred()
            await self._when_settled
