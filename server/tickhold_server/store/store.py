"""Runs transactions on the store's own thread."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from twisted.internet.defer import Deferred

from tickhold_server.scheduling.worker import Worker
from tickhold_server.store import progress
from tickhold_server.store.database import (
    BadValueError,
    DamageError,
    Database,
    StorageError,
    Transaction,
)
from tickhold_server.store.schema import migrate

_P = ParamSpec("_P")
_T = TypeVar("_T")
Query = Callable[Concatenate[Transaction, _P], _T]
# Why each run of a batch that was not stored was not.
Refusals = dict[str, StorageError]


class Store:
    def __init__(self, database: Database, worker: Worker) -> None:
        """Blocks while it migrates, so make it before serving."""
        self._database = database
        self._worker = worker
        self._is_closed = False
        # Writes that failed, and so may or may not have happened.
        self.doubtful_writes = 0
        with database.transaction(write=True) as tx:
            self.identity = migrate(tx)

    def read(self, query: Query[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> Deferred[_T]:
        return self._run(lambda: self._transact(lambda tx: query(tx, *args, **kwargs)))

    def write(self, query: Query[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> Deferred[_T]:
        """Fires once the change is synced to disk. An exception undoes all of it."""
        return self._run(lambda: self._transact(lambda tx: query(tx, *args, **kwargs), write=True))

    def write_progress(self, batch: list[progress.Progress], now: int) -> Deferred[Refusals]:
        """Moves go before all other work, so that a queue of queries delays no `ok`."""
        return self._run(lambda: self._write_progress(batch, now), urgent=True)

    def tidy(self) -> Deferred[bool]:
        return self._run(self._database.tidy)

    def close(self) -> Deferred[None]:
        """Later work is never done or answered: periodic tasks go on until the process exits."""
        closing = self._run(self._database.close)
        self._is_closed = True
        return closing

    def _run(self, job: Callable[[], _T], *, urgent: bool = False) -> Deferred[_T]:
        return Deferred() if self._is_closed else self._worker.run(job, urgent=urgent)

    def _write_progress(self, batch: list[progress.Progress], now: int) -> Refusals:
        """A batch that fails by what it holds or touches is halved, until those runs fail alone."""
        try:
            refused = self._transact(lambda tx: progress.write(tx, batch, now), write=True)
        except Exception as error:
            cause = error if isinstance(error, StorageError) else BadValueError(error)
            if not batch or not isinstance(cause, BadValueError | DamageError):
                raise
            if half := len(batch) // 2:
                first = self._write_progress(batch[:half], now)
                return first | self._write_progress(batch[half:], now + half)
            return {batch[0].run: cause}
        return {run: StorageError("this server no longer has the run") for run in refused}

    def _transact(self, query: Callable[[Transaction], _T], *, write: bool = False) -> _T:
        try:
            with self._database.transaction(write=write) as tx:
                return query(tx)
        except StorageError:
            self.doubtful_writes += write
            raise
