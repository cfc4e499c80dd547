"""A connection's seat in a shared run, which follows the run from server to server."""

from enum import Enum, auto
from typing import Any

import msgpack
from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.task import deferLater

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.errors import DetachReason
from tickhold_server.net.forwarding.links import Link, Links
from tickhold_server.net.session import Session
from tickhold_server.store import StorageError, cluster
from tickhold_server.store.runs import Run
from tickhold_server.worlds.viewers import Forwarder, Viewer

RETRY_SECONDS = 0.5
# Each try after the first means that another server has just taken the run, or fallen silent.
_TRIES = 5


class SeatState(Enum):
    # The first snapshot has yet to come.
    NEW = auto()
    ATTACHED = auto()
    OVER = auto()


class _LinkLost(StorageError):
    def __init__(self) -> None:
        super().__init__("the server that had the run does not answer")
        self.args = ("The run's server does not answer. The run goes on from what is stored.",)


class ForwardedSeat(Forwarder):
    def __init__(self, run: Run, session: Session, links: Links) -> None:
        self.run = run
        self._state = SeatState.NEW
        self._session = session
        self._account = session.logged_in()
        self._services = session.services
        self._links = links
        self._link: Link | None = None
        # One request at a time, or else one attempt to find the run again.
        self._turn = DeferredLock()
        self._reply: Deferred[Message] | None = None
        # After `leave`, fires with whether the run's server has saved the run.
        self._saved: Deferred[bool] | None = None
        self._attachment: str | None = None
        self._silent_server: str | None = None
        # A snapshot, while it is being passed on. Patches are dropped while one is awaited.
        self._snapshot: Message | None = None
        self._awaits_snapshot = False

    # Finding the run

    async def resume(self, request: Message) -> Message:
        async with self._turn:
            try:
                return await self._connect(request, reclaim=False)
            finally:
                if self._state is SeatState.NEW:
                    self._state = SeatState.OVER
                    self._drop_link()

    async def _connect(self, resume: Message, *, reclaim: bool) -> Message:
        """Ask the run's server for the seat. If it has none that answers, this one takes it."""
        for _ in range(_TRIES):
            self._drop_link()
            owner = await self._services.store.read(cluster.living_owner, self.run.id)
            if self._state is SeatState.OVER:
                break
            peer = self._links.server if owner in (None, self._silent_server) else owner
            self._link = self._links.connect(peer or "", self)
            account = self._account
            self._link.send("open", [account.id, account.name, self._silent_server, reclaim])
            try:
                reply = await self._ask(resume)
            except RequestError as error:
                if not isinstance(error, _LinkLost) and not error.details.get("moved"):
                    raise
            else:
                self._silent_server = None
                return reply
        raise _LinkLost

    async def _reconnect(self) -> None:
        """The run's world has gone, or another connection has the seat. The store knows which."""
        while True:
            async with self._turn:
                if self._state is SeatState.OVER or self._link:
                    return
                try:
                    resume = {"t": "resume", "id": 0, "run": self.run.id}
                    await self._connect(resume | {"attachment": self._attachment}, reclaim=True)
                except RequestError as error:
                    self._drop_link()
                    if reason := _reason_for(error):
                        self._detach(reason)
                else:
                    return
            await deferLater(self._services.clock, RETRY_SECONDS)

    def _drop_link(self) -> None:
        link, self._link = self._link, None
        if link:
            link.close()
        self._settle_leave(saved=False)

    def _settle_leave(self, *, saved: bool) -> None:
        if self._saved and not self._saved.called:
            self._saved.callback(saved)

    def _detach(self, reason: DetachReason) -> None:
        if self._state is SeatState.ATTACHED:
            self._state = SeatState.OVER
            self._session.detached(reason)

    # As the connection's source

    async def forward(self, request: Message) -> Message:
        async with self._turn:
            if self._state is SeatState.OVER:
                raise RequestError(ErrorCode.NOT_ATTACHED, "You are not attached to a run.")
            return await self._ask(request)

    async def _ask(self, request: Message) -> Message:
        if self._link is None:
            raise _LinkLost
        self._reply = reply = Deferred[Message]()
        self._link.send("request", request)
        fields = await reply
        del fields["id"]
        if fields.pop("t") == "error":
            raise RequestError(ErrorCode(fields.pop("code")), fields.pop("message"), **fields)
        return fields

    def snapshot(self, viewer: Viewer) -> Message | None:
        if self._snapshot is None and self._link:
            self._awaits_snapshot = True
            self._link.send("refresh")
        return self._snapshot

    def leave(self, viewer: Viewer) -> None:
        self._state = SeatState.OVER
        if self._link:
            self._saved = Deferred()
            self._link.send("leave")

    def stored(self) -> Deferred[None] | None:
        return self._saved.addCallback(_check_saved) if self._saved else None

    # As the link's end

    def received(self, kind: str, body: Any) -> None:
        if kind == "reply" and (reply := self._reply):
            self._reply = None
            reply.callback(msgpack.unpackb(body))
        elif kind == "saved":
            self._settle_leave(saved=True)
        elif self._state is SeatState.OVER:
            return
        elif kind == "show" and self._state is SeatState.ATTACHED and not self._awaits_snapshot:
            self._session.show(body)
        elif kind == "snapshot":
            self._pass_on(msgpack.unpackb(body))
        elif kind == "detached":
            if body != DetachReason.TAKEN_OVER:
                self._detach(DetachReason(body))
            self.lost(peer_is_gone=False)

    def _pass_on(self, snapshot: Message) -> None:
        self._attachment, self._awaits_snapshot = snapshot["attachment"], False
        self._snapshot = snapshot
        if self._state is SeatState.NEW:
            self._state = SeatState.ATTACHED
            self._session.attach(self)
        else:
            self._session.refresh()
        self._snapshot = None

    def lost(self, peer_is_gone: bool) -> None:
        if peer_is_gone and self._link:
            self._silent_server = self._link.peer
        self._drop_link()
        reply, self._reply = self._reply, None
        if reply:
            reply.errback(_LinkLost())
        if self._state is SeatState.ATTACHED:
            Deferred.fromCoroutine(self._reconnect())


def _check_saved(saved: bool) -> None:
    if not saved:
        raise StorageError("the run's server did not save its last moments")


def _reason_for(error: RequestError) -> DetachReason | None:
    """Why the seat is lost for good, or None if another try may get it."""
    if error.code in (ErrorCode.STORAGE, ErrorCode.FULL) and not error.details.get("damaged"):
        return None
    reasons = {
        ErrorCode.TAKEN_OVER: DetachReason.TAKEN_OVER,
        ErrorCode.NOT_FOUND: DetachReason.DELETED,
    }
    return reasons.get(error.code, DetachReason.FAILED)
