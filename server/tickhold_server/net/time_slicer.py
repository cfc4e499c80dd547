"""Serving one connection in short slices of time, so that it cannot hold up the others."""

from collections.abc import Callable
from enum import Enum, auto

from twisted.internet.interfaces import IReactorTime

from tickhold_server.net.fair_queue import FairQueue
from tickhold_server.scheduling.budget import TimeBudget

# The longest that one connection is served at a stretch, give or take a request.
SLICE_SECONDS = 0.002
# How long a connection that has stopped asking for much may still have to queue.
_LONGEST_DEBT = 2.0


class SliceState(Enum):
    IDLE = auto()
    # It has had more than its share, and waits in the fair queue.
    QUEUED = auto()
    RUNNING = auto()


IDLE, QUEUED, RUNNING = SliceState


class TimeSlicer:
    """`work` must return once `is_over`, and say whether it has more to do."""

    def __init__(
        self,
        clock: IReactorTime,
        queue: FairQueue,
        share: float,
        work: Callable[[], bool],
        after_slice: Callable[[], None],
    ) -> None:
        self.state = IDLE
        self._clock = clock
        self._queue = queue
        self._budget = TimeBudget(share, _LONGEST_DEBT)
        self._work = work
        self._after_slice = after_slice
        self._ends_at = 0.0

    def is_over(self, now: float) -> bool:
        return self.state is not RUNNING or now >= self._ends_at

    def run_or_queue(self) -> None:
        if self._budget.debt(self._clock.seconds()) < SLICE_SECONDS:
            self._run()
        else:
            self.queue()
            self._after_slice()

    def queue(self) -> None:
        if self.state is IDLE:
            self.state = QUEUED
            self._queue.wait(self._run, self._budget.paid_at)

    def _run(self) -> None:
        started = self._clock.seconds()
        self.state, self._ends_at = RUNNING, started + SLICE_SECONDS
        try:
            unfinished = self._work()
        finally:
            self.state = IDLE
        self._budget.spend(started, self._clock.seconds())
        if unfinished:
            self.queue()
        self._after_slice()
