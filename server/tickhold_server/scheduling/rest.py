"""Keeping work beyond a share to a quarter of the time, or less."""

# Another player's action takes several rounds of the reactor and a commit, all under the
# interpreter lock, and must not wait in each.
USUAL_FACTOR = 3


class Rest:
    """Work that takes over `longest_work` seconds counts as that long."""

    def __init__(self, longest_work: float) -> None:
        self._longest_work = longest_work
        self._until = 0.0

    def after_work(self, seconds: float, now: float, factor: float = USUAL_FACTOR) -> None:
        self._until = max(self._until, now) + min(seconds, self._longest_work) * factor

    def seconds_left(self, now: float) -> float:
        return max(0.0, self._until - now)
