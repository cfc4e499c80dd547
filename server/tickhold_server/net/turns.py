"""Sharing the reactor among connections that ask for more than their share."""

from collections import deque
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

# The longest that one connection is served at a stretch, give or take a request.
TURN_SECONDS = 0.002


class Turns:
    """One waiting connection is served in each round of the reactor, after everything else."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._waiting: deque[Callable[[], None]] = deque()

    def wait(self, turn: Callable[[], None]) -> None:
        self._waiting.append(turn)
        if len(self._waiting) == 1:
            self._clock.callLater(0, self._next)

    def _next(self) -> None:
        turn = self._waiting.popleft()
        if self._waiting:
            self._clock.callLater(0, self._next)
        turn()


class Allowance:
    """The time that a connection may use without queueing. It refills at `share` of real time."""

    __slots__ = ("_left", "_share", "_updated")

    def __init__(self, share: float, now: float) -> None:
        self._share = share
        self._left = TURN_SECONDS
        self._updated = now

    def left(self, now: float) -> float:
        return min(TURN_SECONDS, self._left + (now - self._updated) * self._share)

    def spend(self, started: float, now: float) -> None:
        self._left = max(-TURN_SECONDS, self.left(started) - (now - started))
        self._updated = now
