"""Runs transactions on the store's own thread."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from twisted.internet.defer import Deferred

from tickhold_server.scheduling.worker import Worker
from tickhold_server.store import progress
from tickhold_server.store.database import Database, StorageError, Transaction
from tickhold_server.store.schema import migrate

_P = ParamSpec("_P")
_T = TypeVar("_T")
Query = Callable[Concatenate[Transaction, _P], _T]


class Store:
    def __init__(self, database: Database, worker: Worker) -> None:
        """Blocks while it migrates, so make it before serving."""
        self._database = database
        self._worker = worker
        # Writes that failed, and so may or may not have happened.
        self.doubtful_writes = 0
        with database.transaction(write=True) as tx:
            self.identity = migrate(tx)

    def read(self, query: Query[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> Deferred[_T]:
        return self._run(lambda tx: query(tx, *args, **kwargs), write=False)

    def write(self, query: Query[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> Deferred[_T]:
        """Fires once the change is synced to disk. An exception undoes all of it."""
        return self._run(lambda tx: query(tx, *args, **kwargs), write=True)

    def write_progress(self, batch: list[progress.Progress], now: int) -> Deferred[set[str]]:
        """Moves go before all other work, so that a queue of queries delays no `ok`."""
        return self._run(lambda tx: progress.write(tx, batch, now), write=True, urgent=True)

    def close(self) -> Deferred[None]:
        return self._worker.run(self._database.close)

    def _run(
        self, query: Callable[[Transaction], _T], *, write: bool, urgent: bool = False
    ) -> Deferred[_T]:
        def job() -> _T:
            try:
                with self._database.transaction(write=write) as tx:
                    return query(tx)
            except StorageError:
                self.doubtful_writes += write
                raise

        return self._worker.run(job, urgent=urgent)
