"""A thread that does, one job at a time, what the reactor must not wait for."""

import itertools
import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from queue import PriorityQueue
from typing import Any, Protocol, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorFromThreads
from twisted.python.failure import Failure

from tickhold_server import system
from tickhold_server.scheduling.budget import Budget, TimeBudget
from tickhold_server.scheduling.fair_order import FairOrder
from tickhold_server.scheduling.rest import USUAL_FACTOR, Rest

_T = TypeVar("_T")

# In seconds of work: the debt from which a payer's jobs have rests, and the most that one counts.
_FREE_DEBT, _LONGEST_JOB = 0.25, 1.0
# What the server does unasked runs up no debt.
_OWN_BUDGET = TimeBudget(share=1, longest_debt=0)
# That of the request which is being handled. It follows that coroutine's awaits.
job_budget: ContextVar[Budget] = ContextVar("job_budget", default=_OWN_BUDGET)


class Worker(Protocol):
    def run(self, job: Callable[[], _T], *, urgent: bool = False) -> Deferred[_T]:
        """Do a job. Urgent ones go before the others; within each kind the order is kept."""


class ThreadWorker:
    """Unlike Twisted's pool it has priorities, and a stuck job cannot hold up the exit."""

    def __init__(self, reactor: IReactorFromThreads, name: str) -> None:
        self._reactor = reactor
        self._arrivals = itertools.count()
        self._tasks: PriorityQueue[tuple[bool, int, Callable[[], None]]] = PriorityQueue()
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def run(self, job: Callable[[], _T], *, urgent: bool = False) -> Deferred[_T]:
        done: Deferred[_T] = Deferred()
        self._submit(partial(self._do, job, done), urgent=urgent)
        return done

    def _submit(self, task: Callable[[], None], *, urgent: bool) -> None:
        self._tasks.put((not urgent, next(self._arrivals), task))

    def _work(self) -> None:
        while True:
            self._tasks.get()[2]()

    def _do(self, job: Callable[[], Any], done: Deferred[Any]) -> None:
        try:
            self._reactor.callFromThread(done.callback, job())
        # Even `SystemExit`, which would end the thread and leave every later job waiting.
        except BaseException:
            self._reactor.callFromThread(done.errback, Failure())


class FairWorker(ThreadWorker):
    """For jobs that may be done in any order. Those of a payer in debt go last, with rests."""

    def __init__(
        self,
        reactor: IReactorFromThreads,
        name: str,
        rest_factor: Callable[[], float] = lambda: USUAL_FACTOR,
    ) -> None:
        self._waiting: FairOrder[tuple[Callable[[], Any], Deferred[Any]]] = FairOrder()
        self._arrival = threading.Condition()
        self._rest = Rest(_LONGEST_JOB)
        self._rest_factor = rest_factor
        super().__init__(reactor, name)

    def run(self, job: Callable[[], _T], *, urgent: bool = False) -> Deferred[_T]:
        if urgent:
            return super().run(job, urgent=True)
        budget, done = job_budget.get(), Deferred[_T]()
        with self._arrival:
            charged = partial(self._charged, job, budget)
            self._waiting.add((charged, done), budget, system.monotonic())
            self._arrival.notify()
        self._submit(self._do_next, urgent=False)
        return done

    def _work(self) -> None:
        system.let_other_threads_go_first()
        super()._work()

    def _do_next(self) -> None:
        with self._arrival:
            while seconds := self._seconds_to_rest(system.monotonic()):
                self._arrival.wait(seconds)
            job, done = self._waiting.pop(system.monotonic())
        self._do(job, done)

    def _seconds_to_rest(self, now: float) -> float:
        is_in_debt = self._waiting.next_budget().debt(now) > _FREE_DEBT
        return self._rest.seconds_left(now) if is_in_debt else 0

    def _charged(self, job: Callable[[], _T], budget: Budget) -> _T:
        started = system.monotonic()
        was_in_debt = budget.debt(started) > _FREE_DEBT
        try:
            return job()
        finally:
            now = system.monotonic()
            budget.spend(started, now)
            if was_in_debt:
                self._rest.after_work(now - started, now, self._rest_factor())
