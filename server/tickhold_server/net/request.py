"""From a request to its one reply, which waits for the handler and for every world that it changed.

That is what makes an `ok` mean stored.
"""

import logging
from collections.abc import Callable
from types import CoroutineType
from typing import Any

import msgspec
from twisted.internet.defer import Deferred, FirstError
from twisted.python.failure import Failure

from tickhold_protocol import ErrorCode, Message, RequestError
from tickhold_protocol.requests import Hello, Request, Step, read_request
from tickhold_protocol.text import printable
from tickhold_server.games.checks import ContractError
from tickhold_server.monitoring.logs import event
from tickhold_server.net.handlers import FORWARDED, HANDLERS
from tickhold_server.net.outbox import Output
from tickhold_server.net.session import Session
from tickhold_server.scheduling.worker import job_budget
from tickhold_server.store import DamageError
from tickhold_server.worlds.viewers import Forwarder

log = logging.getLogger(__name__)


class PendingRequest:
    """`on_handled` is told whether the handler succeeded, once the next request may begin."""

    __slots__ = ("_id", "_on_handled", "_outbox", "_run", "_session", "_slot")

    def __init__(
        self, session: Session, outbox: Output, request_id: int, on_handled: Callable[[bool], None]
    ) -> None:
        self._session = session
        self._outbox = outbox
        self._id = request_id
        self._on_handled = on_handled
        self._slot = outbox.reserve()
        # The run that it names, for the log.
        self._run: object = None

    def handle(self, message: Message, *, greeted: bool) -> None:
        try:
            request = read_request(message)
            self._run = message.get("run")
            if not greeted and not isinstance(request, Hello):
                raise RequestError(ErrorCode.BAD_REQUEST, "Send `hello` first.")
            session = self._session
            outcome: Any
            if (
                session.server.forwarding
                and type(request) in FORWARDED
                and isinstance(session.source, Forwarder)
            ):
                outcome = session.source.forward(msgspec.to_builtins(request))
            else:
                outcome = HANDLERS[type(request)](session, request)
        except Exception as error:
            # In a variable, it would make a cycle with its traceback, which holds the game.
            self._handled(Failure(error))
            return
        if isinstance(outcome, CoroutineType):
            before = job_budget.set(self._session.payer.jobs)
            handling = Deferred.fromCoroutine(self._after_earlier_writes(request, outcome))
            job_budget.reset(before)
            handling.addBoth(self._handled)
        else:
            self._handled(outcome)

    async def _after_earlier_writes(self, request: Request, handler: Any) -> Any:
        """An async handler may read the store, which must then have what earlier requests did."""
        # `step` reads nothing of them, and would cost a commit each time that it was pipelined.
        if not isinstance(request, Step):
            await self._session.earlier_writes()
        return await handler

    def _handled(self, outcome: Message | Failure) -> None:
        succeeded = not isinstance(outcome, Failure)
        if stored := self._session.store_changes(succeeded):
            stored.addBoth(self._stored, outcome)
        else:
            self._reply(outcome)
        self._on_handled(succeeded)

    def _stored(self, result: object, outcome: Message | Failure) -> None:
        self._reply(result if isinstance(result, Failure) else outcome)
        self._session.write_over()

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
        message = _with_fault(error) if self._session.services.show_faults else str(error)
        if isinstance(error, DamageError) and isinstance(self._run, str):
            event(log, "damaged", message, level=logging.WARNING, run=printable(self._run, 32))
        self._session.services.metrics.errors.labels(error.code).inc()
        reply = {"t": "error", "id": self._id, "code": error.code, "message": message}
        self._outbox.fill(self._slot, reply | error.details)


def _with_fault(error: RequestError) -> str:
    """The message for a game's author, with the rule that the game broke or what it raised."""
    if not isinstance(fault := error.__cause__, ContractError):
        return str(error)
    if isinstance(error, DamageError):
        return f"The game cannot open this save, which is kept as it was. {fault}"
    return f"{error} {fault}"
