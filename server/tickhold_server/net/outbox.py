"""All that goes out on one connection: replies in order, and pushes unless the client is behind."""

from collections import deque
from collections.abc import Callable
from typing import Protocol

from msgspec import Struct
from twisted.internet.interfaces import IReactorTime

from tickhold_protocol import Message, encode
from tickhold_server.net.transport import Transport

# Replies that wait for the store. Past this, requests are left unread.
MAX_WAITING_REPLIES = 256


class ReplySlot(Struct, eq=False):
    """A reply's place in the order."""

    payload: bytes | None = None


class Output(Protocol):
    """Where a session's messages go."""

    # Makes the snapshot of whatever the session is attached to.
    take_snapshot: Callable[[], Message | None]

    def show(self, payload: bytes) -> None: ...

    def show_room(self, payload: bytes) -> None: ...

    def refresh(self) -> None: ...

    def push(self, message: Message) -> None: ...

    def reserve(self) -> ReplySlot: ...

    def fill(self, slot: ReplySlot, reply: Message) -> None: ...


class Outbox:
    """`on_space` is called when the client has caught up or replies have left."""

    def __init__(
        self,
        transport: Transport,
        clock: IReactorTime,
        unread_bytes: int,
        on_space: Callable[[], None],
    ) -> None:
        self.behind_since: float | None = None
        self.take_snapshot: Callable[[], Message | None] = lambda: None
        self._transport = transport
        self._clock = clock
        self._unread_bytes = unread_bytes
        self._on_space = on_space
        self._snapshot_bytes = 0
        self._owes_snapshot = False
        self._owed_room: bytes | None = None
        self._replies: deque[ReplySlot] = deque()
        self._held_bytes = 0
        transport.socket.on_change = self._backlog_changed

    @property
    def is_full(self) -> bool:
        return (
            self.behind_since is not None
            or len(self._replies) >= MAX_WAITING_REPLIES
            or self._held_bytes > self._unread_bytes
        )

    @property
    def owes_replies(self) -> bool:
        return bool(self._replies)

    def show(self, payload: bytes) -> None:
        if self.behind_since is None:
            self._transport.send(payload)
        else:
            self._owes_snapshot = True

    def show_room(self, payload: bytes) -> None:
        """A client that is behind gets only the latest."""
        self._owed_room = payload
        if self.behind_since is None:
            self._send_room()

    def _send_room(self) -> None:
        payload, self._owed_room = self._owed_room, None
        if payload:
            self._transport.send(payload)

    def refresh(self) -> None:
        self._owes_snapshot = self.behind_since is not None
        if not self._owes_snapshot and (snapshot := self.take_snapshot()):
            payload = self._transport.encode(snapshot)
            self._snapshot_bytes = len(payload)
            self._transport.send_encoded(payload)

    def push(self, message: Message) -> None:
        """Send what no snapshot could replace."""
        if message["t"] == "parted":
            self._owed_room = None
        self._transport.send(encode(message))

    def reserve(self) -> ReplySlot:
        self._replies.append(slot := ReplySlot())
        return slot

    def fill(self, slot: ReplySlot, reply: Message) -> None:
        slot.payload = encode(reply)
        self._held_bytes += len(slot.payload)
        self._release()

    def _release(self) -> None:
        # While the client is behind, a reply would overtake the snapshot that it is owed.
        replies = self._replies
        while replies and self.behind_since is None and (payload := replies[0].payload):
            replies.popleft()
            self._held_bytes -= len(payload)
            self._transport.send(payload)
        self._on_space()

    def _backlog_changed(self) -> None:
        backlog = self._transport.socket.backlog
        if self.behind_since is None:
            if backlog > self._unread_bytes + self._snapshot_bytes:
                self.behind_since = self._clock.seconds()
        elif backlog == 0:
            self.behind_since = None
            self._send_room()
            if self._owes_snapshot:
                self.refresh()
            self._release()
