"""A thread that does, one job at a time, what the reactor must not wait for."""

import itertools
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from queue import PriorityQueue
from typing import Any, Protocol, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorFromThreads
from twisted.python.failure import Failure

from tickhold_server.scheduling.budget import TimeBudget

_T = TypeVar("_T")

# The budget of the connection whose request is being handled. It follows that coroutine's awaits.
payer: ContextVar[TimeBudget | None] = ContextVar("payer", default=None)


class Worker(Protocol):
    def run(self, job: Callable[[], _T], *, urgent: bool = False) -> Deferred[_T]:
        """Do a job. Urgent ones go before the others; within each kind the order is kept."""


class ThreadWorker:
    """Unlike Twisted's pool it has priorities, and a stuck job cannot hold up the exit."""

    def __init__(self, reactor: IReactorFromThreads, name: str) -> None:
        self._reactor = reactor
        self._order = itertools.count()
        self._jobs: PriorityQueue[tuple[float, int, Callable[[], Any], Deferred[Any]]]
        self._jobs = PriorityQueue()
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def run(self, job: Callable[[], _T], *, urgent: bool = False) -> Deferred[_T]:
        return self._submit(job, rank=not urgent)

    def _submit(self, job: Callable[[], _T], rank: float) -> Deferred[_T]:
        done: Deferred[_T] = Deferred()
        self._jobs.put((rank, next(self._order), job, done))
        return done

    def _work(self) -> None:
        while True:
            self._do(*self._jobs.get()[2:])

    def _do(self, job: Callable[[], Any], done: Deferred[Any]) -> None:
        try:
            self._reactor.callFromThread(done.callback, job())
        # Even `SystemExit`, which would end the thread and leave every later job waiting.
        except BaseException:
            self._reactor.callFromThread(done.errback, Failure())


class FairWorker(ThreadWorker):
    """For jobs that may be done in any order: those of a busy connection go last."""

    def run(self, job: Callable[[], _T], *, urgent: bool = False) -> Deferred[_T]:
        budget, now = payer.get(), time.monotonic()
        if urgent or budget is None:
            return self._submit(job, rank=0 if urgent else now)

        def timed() -> _T:
            started = time.monotonic()
            try:
                return job()
            finally:
                budget.spend(started, time.monotonic())

        return self._submit(timed, rank=max(now, budget.paid_at))
