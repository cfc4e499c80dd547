"""Timing out the seats that a shared game waits for."""

from collections.abc import Callable, Collection

from twisted.internet.interfaces import IDelayedCall, IReactorTime


class TurnTimer:
    def __init__(
        self, clock: IReactorTime, seconds: float, on_time_out: Callable[[int], None]
    ) -> None:
        self._clock = clock
        self._seconds = seconds
        self._on_time_out = on_time_out
        self._timers: dict[int, IDelayedCall] = {}

    def wait_for(self, seats: Collection[int], delay: float = 0) -> None:
        """Time these seats, and no others. A turn that is new begins after `delay`."""
        for seat in [each for each in self._timers if each not in seats]:
            self.end_turn(seat)
        for seat in seats:
            if seat not in self._timers:
                self._timers[seat] = self._clock.callLater(delay + self._seconds, self._fire, seat)

    def end_turn(self, seat: int) -> None:
        if timer := self._timers.pop(seat, None):
            timer.cancel()

    def _fire(self, seat: int) -> None:
        del self._timers[seat]
        self._on_time_out(seat)
