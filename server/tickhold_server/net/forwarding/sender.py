"""Gathering what this server has for the others into batches, one transaction at a time."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from tickhold_protocol import encode
from tickhold_server.scheduling.worker import Worker
from tickhold_server.store import Database, StorageError, batches


class Sender:
    """It has a thread and a connection of its own, so that no patch waits for a commit."""

    def __init__(
        self, clock: IReactorTime, worker: Worker, connect: Callable[[], Database]
    ) -> None:
        self._clock = clock
        self._worker = worker
        self._connect = connect
        self._database: Database | None = None
        self._waiting: dict[str, list[Any]] = {}
        self._sending: Deferred[None] | None = None

    def send(self, server: str, item: Any) -> None:
        self._waiting.setdefault(server, []).append(item)
        if self._sending is None:
            self._sending = Deferred.fromCoroutine(self._drain())

    async def sent(self) -> None:
        if self._sending:
            await self._sending

    async def _drain(self) -> None:
        # All that this round of the reactor adds goes along.
        await deferLater(self._clock, 0)
        try:
            while self._waiting:
                waiting, self._waiting = self._waiting, {}
                by_server = {server: encode(items) for server, items in waiting.items()}
                await self._worker.run(partial(self._deliver, by_server))
        finally:
            self._sending = None

    def _deliver(self, by_server: dict[str, bytes]) -> None:
        """What is lost is not sent again. Its links notice the gap, and are made anew."""
        with suppress(StorageError):
            self._database = self._database or self._connect()
            with self._database.transaction(write=False) as tx:
                batches.send(tx, by_server)
