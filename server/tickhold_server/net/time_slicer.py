"""Serving one connection in short slices of time, so that it cannot hold up the others."""

from collections.abc import Callable
from enum import Enum, auto

from tickhold_server.net.session import Session

# The longest that one connection is served at a stretch, give or take a request.
SLICE_SECONDS = 0.002
# A debt that is paid off this soon is still within a share. A slice also lasts while another thread
# has the interpreter lock, which must not put a modest player in the queue.
_FREE_SECONDS = 1.25


class SliceState(Enum):
    IDLE = auto()
    # Its payer has had more than its share, and waits in the fair queue.
    QUEUED = auto()
    RUNNING = auto()


IDLE, QUEUED, RUNNING = SliceState


class TimeSlicer:
    """`work` must return once `is_over`, and say whether it has more to do."""

    def __init__(
        self,
        session: Session,
        work: Callable[[], bool],
        after_slice: Callable[[], None],
    ) -> None:
        self.state = IDLE
        self._session = session
        self._clock = session.services.clock
        self._work = work
        self._after_slice = after_slice
        self._ends_at = 0.0

    def is_over(self, now: float) -> bool:
        return self.state is not RUNNING or now >= self._ends_at

    def run_or_queue(self) -> None:
        if self._session.payer.requests.paid_at - self._clock.seconds() < _FREE_SECONDS:
            self._run(within_share=True)
        else:
            self.queue()
            self._after_slice()

    def queue(self) -> None:
        if self.state is IDLE:
            self.state = QUEUED
            self._wait_for_turn()

    def _wait_for_turn(self) -> None:
        self._session.server.fair_queue.wait(self._take_turn, self._session.payer.requests)

    def _take_turn(self) -> None:
        session = self._session
        if (seconds := session.stalls.seconds_to_wait()) and session.server.host.has_several_worlds:
            self._clock.callLater(seconds, self._wait_for_turn)
            return
        with session.stalls.charged_to(session.payer.stalls):
            self._run()

    def _run(self, *, within_share: bool = False) -> None:
        session, started = self._session, self._clock.seconds()
        budget, is_load = session.payer.requests, within_share and session.source is not None
        self.state, self._ends_at = RUNNING, started + SLICE_SECONDS
        try:
            unfinished = self._work()
        finally:
            self.state = IDLE
        now = self._clock.seconds()
        budget.spend(started, now)
        # What is asked beyond a share gives way to new players, so it is no reason to refuse them.
        if is_load:
            session.services.request_load.add(started, now)
        if unfinished:
            self.queue()
        self._after_slice()
