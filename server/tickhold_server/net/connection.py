"""One connection, on any transport: when its requests are read, and when it is closed."""

import logging

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IDelayedCall

from tickhold_protocol import ByeCode, FrameError, Message
from tickhold_protocol.requests import request_id
from tickhold_protocol.values import normalise
from tickhold_server.monitoring.logs import event
from tickhold_server.net.answers import Answer
from tickhold_server.net.fair_queue import TURN_SECONDS
from tickhold_server.net.outbox import Outbox
from tickhold_server.net.server import Server
from tickhold_server.net.session import Session
from tickhold_server.net.transport import Transport
from tickhold_server.scheduling.budget import TimeBudget

log = logging.getLogger(__name__)

# How long a `bye` waits for the replies before it, and then for the peer to close.
REPLY_GRACE_SECONDS = 3.0
CLOSE_GRACE_SECONDS = 1.0
# How long a connection that has stopped asking for much may still have to queue.
_LONGEST_DEBT = 2.0


class Connection:
    def __init__(
        self, server: Server, transport: Transport, peer: str, refusal: str | None
    ) -> None:
        """`refusal` is why the server did not admit the connection, if it did not."""
        self._server = server
        self._transport = transport
        self._limits = limits = server.settings.limits
        self._clock = clock = server.services.clock
        self._outbox = Outbox(transport, clock, limits.unread_bytes, self._proceed)
        self._session = Session(server, self._outbox, peer, self._breathe)
        self._budget = TimeBudget(limits.connection_share, _LONGEST_DEBT)
        self._heard_at = self._opened_at = clock.seconds()
        self._reading = True
        self._in_turn = self._queued = self._in_request = False
        self._turn_ends = 0.0
        # A long request that is waiting for its next turn.
        self._breathing: Deferred[None] | None = None
        self._farewell: Message | None = None
        self._saving_before_farewell = False
        self._closed = self._outlives_socket = False
        self._timer: IDelayedCall | None = None
        server.members[self] = None
        transport.set_limit(limits.request_bytes_before_hello)
        if server.stopping:
            self.bye(ByeCode.SHUTDOWN, "The server is stopping.")
        elif refusal:
            self.bye(ByeCode.FULL, refusal)

    @property
    def token(self) -> str | None:
        return self._session.token

    # Reading

    def received(self) -> None:
        """The transport has new input."""
        self._proceed()

    def _has_work(self) -> bool:
        if self._breathing:
            return self._session.gone or self._outbox.behind_since is None
        if not self._transport.has_input:
            return False
        return not (self._in_request or self._session.gone or self._outbox.is_full)

    def _proceed(self) -> None:
        """Do whatever has become possible. Called after every change that could allow more."""
        if self._in_turn:
            return
        if self._farewell and not self._outbox.owes_replies and not self._saving_before_farewell:
            self._close()
        if not self._queued and self._has_work():
            if self._budget.debt(self._clock.seconds()) < TURN_SECONDS:
                self._take_turn()
                return
            self._queue()
        self._regulate()

    def _queue(self) -> None:
        self._queued = True
        self._server.turns.wait(self._take_turn, self._budget.paid_at)

    def _take_turn(self) -> None:
        started = self._clock.seconds()
        self._queued, self._in_turn, self._turn_ends = False, True, started + TURN_SECONDS
        self._transport.socket.cork()
        try:
            unfinished = self._work()
        except FrameError as error:
            unfinished = False
            self.bye(error.code, str(error))
        finally:
            self._transport.socket.uncork()
            self._in_turn = False
        self._budget.spend(started, self._clock.seconds())
        if unfinished:
            self._queue()
        if self._farewell:
            self._proceed()
        self._regulate()

    def _work(self) -> bool:
        """Serve requests, and say whether the turn ended before they did."""
        while self._has_work():
            now = self._clock.seconds()
            if now >= self._turn_ends:
                return True
            if self._breathing:
                breathing, self._breathing = self._breathing, None
                breathing.callback(None)
            elif (message := self._transport.read()) is not None:
                self._heard_at = now
                message = normalise(message, self._limits.request_depth)
                answer = Answer(self._session, self._outbox, request_id(message), self._took_effect)
                self._in_request = True
                answer.start(message)
        return False

    def _took_effect(self) -> None:
        self._in_request = False
        if self._outlives_socket:
            self._server.release(self._session.peer)
        if self._session.greeted:
            self._transport.set_limit(self._limits.request_bytes)
        self._proceed()

    async def _breathe(self) -> None:
        behind = self._outbox.behind_since is not None
        if not self._in_turn or behind or self._clock.seconds() >= self._turn_ends:
            self._breathing = breathing = Deferred[None]()
            if not self._in_turn and not self._queued:
                self._queue()
            await breathing

    def _is_held_up(self) -> bool:
        return self._queued or self._in_request or self._outbox.is_full

    def _regulate(self) -> None:
        """Leave the socket unread while input is waiting, so that the client feels it."""
        reading = self._closed or not self._transport.has_input
        if reading != self._reading:
            self._reading = reading
            socket = self._transport.socket
            (socket.resume_reading if reading else socket.pause_reading)()

    # Closing

    def check_deadlines(self, now: float, elapsed: float) -> None:
        limits, behind_since = self._limits, self._outbox.behind_since
        if behind_since is not None and now - behind_since >= limits.unread_seconds:
            self.bye(ByeCode.TOO_SLOW, f"Nothing was read for {limits.unread_seconds:g} seconds.")
        elif not self._session.greeted and now - self._opened_at >= limits.hello_seconds:
            self.bye(ByeCode.IDLE, f"No `hello` came within {limits.hello_seconds:g} seconds.")
        elif self._is_held_up():
            self._heard_at = min(now, self._heard_at + elapsed)
        elif now - self._heard_at >= limits.idle_seconds:
            self.bye(ByeCode.IDLE, f"No request came for {limits.idle_seconds:g} seconds.")

    def bye(self, code: ByeCode, message: str) -> None:
        """Leave the run, answer what has been asked, say why, and close."""
        if self._session.gone:
            return
        self._server.services.metrics.errors.labels(code).inc()
        if code != ByeCode.SHUTDOWN:
            event(log, "bye", "Sent a client away", code=code, peer=self._session.peer)
        self._farewell = {"t": "bye", "code": code, "message": message}
        grace = min(REPLY_GRACE_SECONDS, self._limits.shutdown_seconds / 2)
        self._timer = self._clock.callLater(grace, self._close)
        if stored := self._session.hang_up():
            self._saving_before_farewell = True
            stored.addCallback(self._saved_before_farewell)
        self._proceed()

    def _saved_before_farewell(self, _: None) -> None:
        self._saving_before_farewell = False
        self._proceed()

    def _close(self) -> None:
        if self._closed or not self._farewell:
            return
        self._outbox.push(self._farewell)
        self._transport.close()
        self.closing()

    def closing(self) -> None:
        """Either side has had its last word. A peer that will not take the rest is cut off."""
        self._closed = self._reading = True
        self._session.hang_up()
        self._cancel_timer()
        self._timer = self._clock.callLater(CLOSE_GRACE_SECONDS, self._transport.socket.abort)

    def _cancel_timer(self) -> None:
        if self._timer and self._timer.active():
            self._timer.cancel()

    def lost(self) -> None:
        self._closed = True
        self._cancel_timer()
        self._session.hang_up()
        if self._in_request:
            # It counts as a connection until its request is done. Otherwise asking for a large
            # map and hanging up, again and again, would queue work without limit.
            self._outlives_socket = True
            self._server.admit(self._session.peer)
        self._proceed()
        self._server.part(self)
