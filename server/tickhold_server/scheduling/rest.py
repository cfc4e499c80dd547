"""Keeping work beyond a share to a small part of the time."""

# Another player's action takes several rounds of the reactor and a commit, all under the
# interpreter lock, and must not wait in each.
USUAL_FACTOR = 3


class Rest:
    """It is `factor` times as long as the work, of which at most `longest_work` seconds count."""

    def __init__(self, longest_work: float, factor: float = USUAL_FACTOR) -> None:
        self._longest_work = longest_work
        self._factor = factor
        self._until = 0.0

    def after_work(self, seconds: float, now: float) -> None:
        self._until = max(self._until, now) + min(seconds, self._longest_work) * self._factor

    def seconds_left(self, now: float) -> float:
        return max(0.0, self._until - now)
