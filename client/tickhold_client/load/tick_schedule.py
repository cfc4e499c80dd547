"""Estimates when a world's ticks were due from when they arrived, to measure their lateness."""

import math

from tickhold_client.load.metrics import Metrics

_BATCH_TICKS = 256


class TickSchedule:
    """Ticks come in stretches, each ended by the game waiting or being over.

    A stretch's first tick is due within one interval, and none comes before it is due. So the
    schedule is the latest one that fits both, and a tick's lateness is a lower bound.
    """

    def __init__(self, interval: float) -> None:
        self.running = False
        self._interval = interval
        self._first_due = 0.0
        self._ticks = 0
        # For each tick, when the first was due if this one was on time.
        self._offsets: list[float] = []

    def start(self, now: float) -> None:
        self.running = True
        self._first_due, self._ticks = now + self._interval, 0
        self._offsets.clear()

    def tick(self, now: float, metrics: Metrics) -> None:
        self._offsets.append(now - self._ticks * self._interval)
        self._ticks += 1
        if len(self._offsets) >= _BATCH_TICKS:
            self._record_lateness(metrics)

    def stop(self, now: float, metrics: Metrics) -> None:
        if self.running:
            self.running = False
            self._record_lateness(metrics)
            due = math.floor((now - self._first_due) / self._interval) + 1
            metrics.ticks_delivered += self._ticks
            metrics.ticks_due += max(due, self._ticks)

    def reset(self, now: float) -> None:
        """Count afresh, keeping the schedule unless the world has fallen behind it."""
        if self.running:
            next_due = min([self._first_due, *self._offsets]) + self._ticks * self._interval
            self.start(now)
            if next_due > now - self._interval:
                self._first_due = next_due

    def _record_lateness(self, metrics: Metrics) -> None:
        self._first_due = min([self._first_due, *self._offsets])
        for offset in self._offsets:
            metrics.tick_lateness.add(offset - self._first_due)
        self._offsets.clear()
