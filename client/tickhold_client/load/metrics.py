"""What a load measures, and its report as text or JSON."""

import math
from collections import Counter
from dataclasses import dataclass, field

from tickhold_protocol import Message
from tickhold_protocol.text import printable

# Each bucket is about 2% wider than the last, so memory does not grow with a load's length.
_BUCKETS_PER_E = 50
_SHORTEST = 1e-6


class Latencies:
    def __init__(self) -> None:
        self._buckets: Counter[int] = Counter()

    def add(self, seconds: float) -> None:
        self._buckets[round(math.log(max(seconds, _SHORTEST)) * _BUCKETS_PER_E)] += 1

    def percentile(self, percent: float) -> float:
        """In seconds, and 0 if nothing was measured."""
        left = math.ceil(self._buckets.total() * percent / 100)
        for bucket in sorted(self._buckets):
            left -= self._buckets[bucket]
            if left <= 0:
                return math.exp(bucket / _BUCKETS_PER_E)
        return 0.0

    def share_within(self, seconds: float) -> float:
        last = math.log(seconds) * _BUCKETS_PER_E
        within = sum(count for bucket, count in self._buckets.items() if bucket <= last)
        return within / max(1, self._buckets.total())

    def in_milliseconds(self) -> dict[str, float] | None:
        if not self._buckets:
            return None
        marks = {"p50": 50, "p90": 90, "p99": 99, "max": 100}
        return {name: round(self.percentile(at) * 1000, 2) for name, at in marks.items()}


@dataclass
class Metrics:
    seconds: float = 0.0
    # The share of a core that the bots themselves took. Near 1, the latencies are theirs.
    own_cpu: float = 0.0
    bots: int = 0
    # How many had a run when the time was up.
    playing: int = 0
    runs_ended: int = 0
    ticks_due: int = 0
    ticks_delivered: int = 0
    actions: int = 0
    patches: int = 0
    patch_bytes: int = 0
    bytes_received: int = 0
    bytes_sent: int = 0
    tick_lateness: Latencies = field(default_factory=Latencies)
    action_to_patch: Latencies = field(default_factory=Latencies)
    action_to_ok: Latencies = field(default_factory=Latencies)
    # Each error's and each `bye`'s code, with how often it came, from the first connection on.
    errors: Counter[str] = field(default_factory=Counter)

    def as_dict(self) -> Message:
        plain: Message = {}
        for name, value in vars(self).items():
            if isinstance(value, Latencies):
                plain[f"{name}_ms"] = value.in_milliseconds()
            else:
                plain[name] = round(value, 3) if isinstance(value, float) else value
        return plain

    def as_text(self) -> str:
        rows = [("Bots", f"{self.playing:,} of {self.bots:,} playing after {self.seconds:.1f} s")]
        if self.ticks_due:
            share = f"{self.ticks_delivered / self.ticks_due:.2%}"
            rows += [("Ticks", f"{self.ticks_delivered:,} of {self.ticks_due:,} due ({share})")]
        mean_patch = self.patch_bytes / max(1, self.patches)
        errors = ", ".join(f"{count:,} {code}" for code, count in self.errors.most_common())
        rows += [
            ("Actions", self._with_rate(self.actions)),
            ("Runs ended", f"{self.runs_ended:,}"),
            ("Bytes received", self._with_rate(self.bytes_received)),
            ("Bytes sent", self._with_rate(self.bytes_sent)),
            ("Mean patch", f"{mean_patch:,.0f} bytes"),
            ("Errors", printable(errors) or "none"),
            ("Bots' own CPU", f"{self.own_cpu:.0%} of a core"),
            ("", ""),
            ("Milliseconds", "".join(f"{name:>9}" for name in ("p50", "p90", "p99", "max"))),
        ]
        for label, latencies in (
            ("Tick after due", self.tick_lateness),
            ("Action to patch", self.action_to_patch),
            ("Action to ok", self.action_to_ok),
        ):
            if marks := latencies.in_milliseconds():
                rows.append((label, "".join(f"{value:9,.1f}" for value in marks.values())))
        return "\n".join(f"{label:17}{text}".rstrip() for label, text in rows)

    def _with_rate(self, count: int) -> str:
        return f"{count:,} ({count / self.seconds:,.0f} a second)"


class Recorder:
    """Holds the metrics that all bots add to, which are replaced when measuring starts and ends."""

    def __init__(self) -> None:
        self.metrics = Metrics()
