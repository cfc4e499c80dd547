"""Sharing the reactor among connections that ask for more than their share."""

import heapq
import itertools
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

# The longest that one connection is served at a stretch, give or take a request.
TURN_SECONDS = 0.002
# After a turn the queue rests this many times as long. Another player's action takes several
# rounds of the reactor and a commit, all under the interpreter lock, and must not wait in each.
_REST_FACTOR = 3
# Anything longer is the machine's doing, not a request's.
_LONGEST_TURN = 0.03


class FairQueue:
    """One waiting connection is served in each round of the reactor, after everything else."""

    def __init__(self, clock: IReactorTime, has_company: Callable[[], bool]) -> None:
        self._clock = clock
        self._has_company = has_company
        self._waiting: list[tuple[float, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._scheduled = False
        self._rest_until = 0.0

    def wait(self, turn: Callable[[], None], paid_at: float) -> None:
        """Whoever's debt is paid off first is served first."""
        heapq.heappush(self._waiting, (paid_at, next(self._order), turn))
        self._schedule()

    def _schedule(self) -> None:
        if self._waiting and not self._scheduled:
            self._scheduled = True
            self._clock.callLater(max(0.0, self._rest_until - self._clock.seconds()), self._next)

    def _next(self) -> None:
        started = self._clock.seconds()
        try:
            heapq.heappop(self._waiting)[2]()
        finally:
            now = self._clock.seconds()
            rest = min(now - started, _LONGEST_TURN) * _REST_FACTOR
            self._rest_until = now + rest if self._has_company() else now
            self._scheduled = False
            self._schedule()
