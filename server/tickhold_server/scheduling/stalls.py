"""Keeping stalls rare: the stretches of work that are long enough for every player to notice."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from twisted.internet.interfaces import IReactorTime

from tickhold_server.scheduling.budget import Budget

# Work is a stall, and is charged, by as much as it takes longer than the first of these.
_STALL_SECONDS, _LONGEST_STALL_SECONDS = 0.015, 0.05
# A debt that is paid off this soon makes nobody wait, so that a stall now and then is free.
_FREE_SECONDS = 10.0


class Stalls:
    """One connection's. It alone waits for them, since strangers may have the same payer."""

    __slots__ = ("_clock", "_wait_until")

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._wait_until = 0.0

    def seconds_to_wait(self) -> float:
        return max(0.0, self._wait_until - self._clock.seconds())

    @contextmanager
    def charged_to(self, budget: Budget, cost_factor: float = 1) -> Iterator[None]:
        started, cpu_started = self._clock.seconds(), time.thread_time()
        yield
        now = self._clock.seconds()
        # The clock also counts other threads' work, and CPU time has steps of 16 ms on Windows.
        seconds = min(now - started, time.thread_time() - cpu_started) * cost_factor
        if (excess := min(seconds, _LONGEST_STALL_SECONDS) - _STALL_SECONDS) > 0:
            # A lone one may be a full collection, which falls on whoever is being served.
            is_repeated = budget.paid_at > now
            budget.spend(now - excess, now)
            if is_repeated:
                self._wait_until = budget.paid_at - _FREE_SECONDS
