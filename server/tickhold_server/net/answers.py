"""From a request to its one reply."""

import logging
from collections.abc import Callable
from types import CoroutineType
from typing import Any

from twisted.internet.defer import Deferred, FirstError, gatherResults
from twisted.python.failure import Failure

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.requests import Hello, read_request
from tickhold_server.net.handlers import HANDLERS
from tickhold_server.net.outbox import Outbox
from tickhold_server.net.session import Session, Stored
from tickhold_server.scheduling.worker import payer

log = logging.getLogger(__name__)


class Answer:
    """Handles one request. `on_effect` is called once the next request may begin."""

    __slots__ = ("_id", "_on_effect", "_outbox", "_session", "_slot")

    def __init__(
        self, session: Session, outbox: Outbox, request_id: int, on_effect: Callable[[], None]
    ) -> None:
        self._session = session
        self._outbox = outbox
        self._id = request_id
        self._on_effect = on_effect
        self._slot = outbox.reserve()

    def start(self, message: Message) -> None:
        try:
            request = read_request(message)
            if not self._session.greeted and not isinstance(request, Hello):
                raise RequestError(ErrorCode.BAD_REQUEST, "Send `hello` first.")
            outcome = HANDLERS[type(request)](self._session, request)
        except Exception as error:
            outcome = Failure(error)
        if isinstance(outcome, CoroutineType):
            before = payer.set(self._session.job_budget)
            handled = Deferred.fromCoroutine(outcome)
            payer.reset(before)
            handled.addBoth(self._took_effect)
        else:
            self._took_effect(outcome)

    def _took_effect(self, outcome: Message | Stored | Failure) -> None:
        session = self._session
        waits, session.leavings = session.leavings, []
        if isinstance(outcome, Stored):
            if outcome.when:
                waits.append(outcome.when)
            outcome = outcome.fields
        if waits:
            session.began_storing()
            stored: Deferred[Any]
            stored = waits[0] if len(waits) == 1 else gatherResults(waits, consumeErrors=True)
            stored.addBoth(self._stored, outcome)
        else:
            self._reply(outcome)
        self._on_effect()

    def _stored(self, result: object, outcome: Message | Failure) -> None:
        self._reply(result if isinstance(result, Failure) else outcome)
        self._session.finished_storing()

    def _reply(self, outcome: Message | Failure) -> None:
        if not isinstance(outcome, Failure):
            try:
                self._outbox.fill(self._slot, {"t": "ok", "id": self._id, **outcome})
                return
            except (TypeError, ValueError, OverflowError) as unencodable:
                outcome = Failure(unencodable)
        error = outcome.value
        if isinstance(error, FirstError):
            error = error.subFailure.value
        if not isinstance(error, RequestError):
            log.error("A request failed", exc_info=error)
            error = RequestError(ErrorCode.INTERNAL, "The server has a bug. It is in its log.")
        self._session.services.metrics.errors.labels(error.code).inc()
        reply = {"t": "error", "id": self._id, "code": error.code, "message": str(error)}
        self._outbox.fill(self._slot, reply | error.details)
