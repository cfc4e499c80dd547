"""Who is on a connection and what they are attached to: all that a request handler may touch."""

from collections.abc import Awaitable, Callable
from typing import Any

from twisted.internet.defer import Deferred, gatherResults, succeed

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_protocol.requests import Resume
from tickhold_server.net.addresses import address_key
from tickhold_server.net.outbox import Output
from tickhold_server.net.server import Server
from tickhold_server.net.web_address import Reached
from tickhold_server.scheduling.shares import Payer
from tickhold_server.scheduling.stalls import Stalls
from tickhold_server.store.accounts import Account
from tickhold_server.worlds.following import Follower
from tickhold_server.worlds.persistence import Persistence
from tickhold_server.worlds.seats import Seat
from tickhold_server.worlds.simulation import Simulation
from tickhold_server.worlds.viewers import Forwarder, ViewSource
from tickhold_server.worlds.world import World

Source = ViewSource | Follower | Forwarder


class Session:
    """It notes each run that a request joins, plays or leaves, for the reply to wait on."""

    def __init__(
        self, server: Server, outbox: Output, peer: str, yield_if_due: Callable[[], Awaitable[None]]
    ) -> None:
        self.server = server
        self.services = server.services
        self.peer = peer
        # A long handler awaits this often, so that other connections are served meanwhile.
        self.yield_if_due = yield_if_due
        self.account: Account | None = None
        self.payer = self._find_payer()
        self.stalls = Stalls(server.services.clock)
        self.token: str | None = None
        self.source: Source | None = None
        # The code of the room that it hears.
        self.room: str | None = None
        # Whether its `hello` named the extension.
        self.knows_rooms = False
        self.reached: Callable[[], Reached | None] = lambda: None
        self._outbox = outbox
        self._changed: list[Persistence | Forwarder] = []
        # Earlier requests whose changes are not yet stored, and a later one that waits for them.
        self._unstored = 0
        self._all_stored: Deferred[None] | None = None
        self.show = outbox.show
        self.refresh = outbox.refresh
        outbox.take_snapshot = lambda: self.source.snapshot(self) if self.source else None

    def _find_payer(self) -> Payer:
        address, is_exempt = self._paying_address()
        account = self.account.id if self.account else None
        return self.server.shares.payer(account, address, is_exempt=is_exempt)

    def _paying_address(self) -> tuple[str, bool]:
        return address_key(self.peer), self.server.is_exempt(self.peer)

    # What handlers ask

    def logged_in(self) -> Account:
        if self.account is None:
            raise RequestError(ErrorCode.UNAUTHORIZED, "Log in or register first.")
        return self.account

    def attached(self) -> Source:
        if self.source is None:
            raise RequestError(ErrorCode.NOT_ATTACHED, "You are not attached to a run.")
        return self.source

    def playing(self, *, only_reading: bool = False) -> tuple[Simulation, Seat]:
        """The game that this connection plays. The reply waits for it unless `only_reading`."""
        world = self.attached()
        if not isinstance(world, World) or not (seat := world.seats.of_viewer(self)):
            raise RequestError(ErrorCode.READ_ONLY, "You are only watching this run.")
        if not only_reading:
            self._note_change(world.simulation.persistence)
        return world.simulation, seat

    def plays(self, run_id: str) -> bool:
        """Whether it has a seat in this stored run."""
        source = self.source
        if isinstance(source, World) and source.seats.of_viewer(self):
            return source.run.id == run_id and not source.run.is_practice
        return isinstance(source, Forwarder) and source.run.id == run_id

    # Hearing a room

    def push(self, message: Message) -> None:
        self._outbox.push(message)

    def show_room(self, payload: bytes) -> None:
        self._outbox.show_room(payload)

    def set_login(self, account: Account | None, token: str | None) -> None:
        self.leave()
        self.server.lobby.stop_hearing(self)
        self.account, self.token = account, token
        self.payer = self._find_payer()

    # Attaching and leaving

    async def resume_elsewhere(self, request: Resume) -> Message | None:
        """The reply, if the run is one that a cluster forwards."""
        forwarding = self.server.forwarding
        return await forwarding.resume(self, request) if forwarding else None

    async def resume_here(self, request: Resume) -> list[str]:
        """Returns the run's warnings."""
        host = self.server.host
        return await host.resume(request.run, self.logged_in(), self, request.attachment)

    def attach(self, source: Source) -> None:
        if source is not self.source:
            self.leave()
        self.source = source
        self._note_change(self._played())
        self.refresh()

    def detached(self, reason: DetachReason) -> None:
        if self.source and not isinstance(self.source, Follower):
            self._tell_detached(self.source.run.id, reason)
        self.source = None

    def _tell_detached(self, run_id: str, reason: DetachReason) -> None:
        self._outbox.push({"t": "detached", "run": run_id, "reason": reason})

    def follow(self, account: str) -> None:
        self.attach(self.server.following.add(account, self, self._tell_detached))

    def leave(self) -> None:
        self._note_change(self._leave())

    def hang_up(self) -> Deferred[None]:
        """Leave, outside any request. The result fires when the save is done or has failed."""
        self.server.lobby.stop_hearing(self)
        persistence = self._leave()
        stored = persistence.stored() if persistence else None
        # The saver logs a failure, and there is no reply to put it in.
        return stored.addErrback(lambda failure: None) if stored else succeed(None)

    def _leave(self) -> Persistence | Forwarder | None:
        persistence, source, self.source = self._played(), self.source, None
        if source:
            source.leave(self)
        return persistence

    def _played(self) -> Persistence | Forwarder | None:
        world = self.source
        if isinstance(world, World) and world.seats.of_viewer(self):
            return world.simulation.persistence
        return world if isinstance(world, Forwarder) else None

    # Waiting for the store

    def _note_change(self, persistence: Persistence | Forwarder | None) -> None:
        if persistence and persistence not in self._changed:
            self._changed.append(persistence)

    def store_changes(self, succeeded: bool) -> Deferred[Any] | None:
        """End a request. If there is a result, wait for it and then call `write_over`."""
        if not self._changed:
            return None
        changed, self._changed = self._changed, []
        writes = [write for each in changed if succeeded and (write := each.stored())]
        if not writes:
            return None
        self._unstored += 1
        return writes[0] if len(writes) == 1 else gatherResults(writes, consumeErrors=True)

    def write_over(self) -> None:
        self._unstored -= 1
        if not self._unstored and self._all_stored:
            all_stored, self._all_stored = self._all_stored, None
            all_stored.callback(None)

    async def earlier_writes(self) -> None:
        if self._unstored:
            self._all_stored = Deferred()
            await self._all_stored
