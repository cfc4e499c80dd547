"""One connection, on any transport: when its requests are read, and when it is closed."""

import logging
from enum import Enum, auto

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall

from tickhold_protocol import ByeCode, FrameError, Message
from tickhold_protocol.requests import request_id
from tickhold_protocol.values import normalise
from tickhold_server.monitoring.logs import event
from tickhold_server.net.outbox import Outbox
from tickhold_server.net.request import PendingRequest
from tickhold_server.net.server import Server
from tickhold_server.net.session import Session
from tickhold_server.net.time_slicer import IDLE, QUEUED, RUNNING, TimeSlicer
from tickhold_server.net.transport import Transport
from tickhold_server.store.accounts import Account

log = logging.getLogger(__name__)

# How long a `bye` waits for the replies before it, and then for the peer to close.
REPLY_GRACE_SECONDS = 3.0
CLOSE_GRACE_SECONDS = 1.0


class ConnectionState(Enum):
    # Only `hello` is served.
    NEW = auto()
    OPEN = auto()
    # It is being sent away. `bye` waits for its run to be saved, and then for the replies owed.
    SAVING = auto()
    ANSWERING = auto()
    # One side has sent its last message.
    CLOSING = auto()
    CLOSED = auto()


NEW, OPEN, SAVING, ANSWERING, CLOSING, CLOSED = ConnectionState
TRANSITIONS = {
    NEW: (OPEN, SAVING, CLOSING, CLOSED),
    OPEN: (SAVING, CLOSING, CLOSED),
    SAVING: (ANSWERING, CLOSING, CLOSED),
    ANSWERING: (CLOSING, CLOSED),
    CLOSING: (CLOSED,),
    CLOSED: (),
}
_SERVING = (OPEN, NEW)


class Connection:
    def __init__(
        self, server: Server, transport: Transport, peer: str, refusal: str | None
    ) -> None:
        """`refusal` is why the server did not admit the connection, if it did not."""
        self._state = NEW
        self._server = server
        self._transport = transport
        self._limits = limits = server.settings.limits
        self._clock = clock = server.services.clock
        self._outbox = Outbox(transport, clock, limits.unread_bytes, self.proceed)
        self._session = Session(server, self._outbox, peer, self._yield_if_due)
        self._session.reached = transport.reached
        self._slicer = TimeSlicer(self._session, self._work, self._after_work)
        self._heard_at = self._opened_at = clock.seconds()
        # The request whose handler is running. The next is not read until it has returned.
        self._request: PendingRequest | None = None
        # Fired to go on with a long handler that has yielded.
        self._continuation: Deferred[None] | None = None
        self._bye: Message = {}
        self._timer: IDelayedCall | None = None
        server.connections[self] = None
        transport.set_limit(limits.request_bytes_before_hello)
        if server.stopping:
            self.bye(ByeCode.SHUTDOWN, "The server is stopping.")
        elif refusal:
            self.bye(ByeCode.FULL, refusal)

    @property
    def token(self) -> str | None:
        return self._session.token

    def set_account(self, account: Account) -> None:
        self._session.account = account

    def _move_to(self, state: ConnectionState) -> None:
        if state not in TRANSITIONS[self._state]:
            raise RuntimeError(f"A connection cannot go from {self._state.name} to {state.name}.")
        self._state = state

    # Serving requests

    def proceed(self) -> None:
        """Do whatever has become possible. Called after new input and any other such change."""
        slice_state = self._slicer.state
        if slice_state is IDLE and self._has_work():
            self._slicer.run_or_queue()
        elif slice_state is not RUNNING:
            self._after_work()

    def _has_work(self) -> bool:
        if self._continuation:
            return self._state not in _SERVING or self._outbox.behind_since is None
        if not self._transport.has_input or self._request:
            return False
        return self._state in _SERVING and not self._outbox.is_full

    def _work(self) -> bool:
        """Serve requests, and say whether the time slice ended before they did."""
        transport = self._transport
        try:
            while self._has_work():
                now = self._clock.seconds()
                if self._slicer.is_over(now):
                    return True
                if self._continuation:
                    transport.socket.cork()
                    continuation, self._continuation = self._continuation, None
                    continuation.callback(None)
                elif (message := transport.read()) is not None:
                    self._heard_at = now
                    # Pipelined requests share a write. A lone action's patch leaves at once.
                    if transport.has_input:
                        transport.socket.cork()
                    self._serve(normalise(message, self._limits.request_depth))
        except FrameError as error:
            self.bye(error.code, str(error))
        finally:
            transport.socket.uncork()
        return False

    def _serve(self, message: Message) -> None:
        request = PendingRequest(self._session, self._outbox, request_id(message), self._handled)
        self._request = request
        request.handle(message, greeted=self._state is OPEN)

    def _handled(self, succeeded: bool) -> None:
        self._request = None
        if self._state is NEW and succeeded:
            self._move_to(OPEN)
            self._transport.set_limit(self._limits.request_bytes)
        elif self._state not in _SERVING:
            # The request may have attached it to a run since.
            self._session.hang_up()
        if self._state is CLOSED:
            self._server.release(self._session.peer)
        self.proceed()

    async def _yield_if_due(self) -> None:
        """Wait for the next time slice if this one is over, and for a client that is behind."""
        if self._outbox.behind_since is not None or self._slicer.is_over(self._clock.seconds()):
            self._continuation = continuation = Deferred[None]()
            self._slicer.queue()
            await continuation

    def _after_work(self) -> None:
        if self._state is ANSWERING and not self._outbox.owes_replies:
            self._send_bye()
        # The socket is left unread while input is waiting, which slows the client down.
        self._transport.socket.set_reading(not self._transport.has_input)

    # Closing

    def check_deadlines(self, now: float, elapsed: float) -> None:
        limits, behind_since = self._limits, self._outbox.behind_since
        if behind_since is not None and now - behind_since >= limits.unread_seconds:
            self.bye(ByeCode.TOO_SLOW, f"Nothing was read for {limits.unread_seconds:g} seconds.")
        elif self._state is NEW and now - self._opened_at >= limits.hello_seconds:
            self.bye(ByeCode.IDLE, f"No `hello` came within {limits.hello_seconds:g} seconds.")
        elif self._slicer.state is QUEUED or self._request or self._outbox.is_full:
            # Time in which the server was not reading is not the client's silence.
            self._heard_at = min(now, self._heard_at + elapsed)
        elif now - self._heard_at >= limits.idle_seconds:
            self.bye(ByeCode.IDLE, f"No request came for {limits.idle_seconds:g} seconds.")

    def bye(self, code: ByeCode, message: str) -> None:
        """Leave the run, answer what has been asked, say why, and close."""
        if self._state not in _SERVING:
            return
        self._move_to(SAVING)
        self._server.services.metrics.errors.labels(code).inc()
        if code != ByeCode.SHUTDOWN:
            event(log, "bye", "Sent a client away", code=code, peer=self._session.peer)
        self._bye = {"t": "bye", "code": code, "message": message}
        grace = min(REPLY_GRACE_SECONDS, self._limits.shutdown_seconds / 2)
        self._timer = self._clock.callLater(grace, self._send_bye)
        self._session.hang_up().addCallback(self._saved)
        self.proceed()

    def _saved(self, _: object) -> None:
        if self._state is SAVING:
            self._move_to(ANSWERING)
            self.proceed()

    def _send_bye(self) -> None:
        self.closing()
        self._outbox.push(self._bye)
        self._transport.close(self._bye["code"])

    def closing(self) -> None:
        """Either side has sent its last message. A peer that does not close in time is cut off."""
        if self._state not in (CLOSING, CLOSED):
            self._move_to(CLOSING)
            self._session.hang_up()
            self._cancel_timer()
            self._timer = self._clock.callLater(CLOSE_GRACE_SECONDS, self._transport.socket.abort)

    def lost(self) -> None:
        self._move_to(CLOSED)
        self._cancel_timer()
        self._session.hang_up()
        if self._request:
            # It counts as a connection until its request is done. Otherwise asking for a large
            # map and hanging up, again and again, would queue work without limit.
            self._server.admit(self._session.peer)
        self.proceed()
        self._server.forget(self)

    def _cancel_timer(self) -> None:
        if self._timer and self._timer.active():
            self._timer.cancel()
