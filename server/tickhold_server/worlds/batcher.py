"""Work on runs or rooms that is asked for often and done in batches."""

import logging
from collections.abc import Awaitable, Callable, Iterable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from tickhold_server.store import StorageError

log = logging.getLogger(__name__)

GATHER_SECONDS = 0.02
RETRY_SECONDS = 0.5


class Batcher:
    """One batch at a time, so a flood of notices is no flood of queries. A failed one is kept."""

    def __init__(
        self,
        clock: IReactorTime,
        work: Callable[[list[str]], Awaitable[None]],
        gather_seconds: float = GATHER_SECONDS,
    ) -> None:
        self._clock = clock
        self._work = work
        self._gather_seconds = gather_seconds
        self._due: set[str] = set()
        self._working = False

    def add(self, keys: Iterable[str]) -> None:
        self._due.update(keys)
        if self._due and not self._working:
            self._working = True
            Deferred.fromCoroutine(self._drain())

    async def _drain(self) -> None:
        while self._due:
            await deferLater(self._clock, self._gather_seconds)
            batch, self._due = self._due, set()
            try:
                await self._work(list(batch))
            except StorageError:
                self._due |= batch
                await deferLater(self._clock, RETRY_SECONDS)
            except Exception:
                log.exception("A batch of work failed")
        self._working = False
