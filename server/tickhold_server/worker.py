"""A thread that does, one job at a time, what the reactor must not wait for."""

import itertools
import threading
from collections.abc import Callable
from queue import PriorityQueue
from typing import Any, Protocol, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorFromThreads
from twisted.python.failure import Failure

_T = TypeVar("_T")


class Worker(Protocol):
    def run(self, job: Callable[[], _T], *, urgent: bool = False) -> Deferred[_T]:
        """Do a job. Urgent ones go before the others; within each kind the order is kept."""


class ThreadWorker:
    """Unlike Twisted's pool it has priorities, and a stuck job cannot hold up the exit."""

    def __init__(self, reactor: IReactorFromThreads, name: str) -> None:
        self._reactor = reactor
        self._order = itertools.count()
        self._jobs: PriorityQueue[tuple[bool, int, Callable[[], Any], Deferred[Any]]]
        self._jobs = PriorityQueue()
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def run(self, job: Callable[[], _T], *, urgent: bool = False) -> Deferred[_T]:
        done: Deferred[_T] = Deferred()
        self._jobs.put((not urgent, next(self._order), job, done))
        return done

    def _work(self) -> None:
        while True:
            self._do(*self._jobs.get()[2:])

    def _do(self, job: Callable[[], Any], done: Deferred[Any]) -> None:
        try:
            self._reactor.callFromThread(done.callback, job())
        except Exception:
            self._reactor.callFromThread(done.errback, Failure())
