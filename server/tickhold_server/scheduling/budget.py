"""What a connection has used of the server's time, so that those who ask little go first."""


class TimeBudget:
    """Time that is used is paid off at `share` of real time.

    No debt lasts over `longest_debt` seconds, so nobody is passed over for longer than that.
    """

    __slots__ = ("_longest_debt", "_share", "paid_at")

    def __init__(self, share: float, longest_debt: float) -> None:
        self._share = share
        self._longest_debt = longest_debt
        # When all that was used will have been paid off.
        self.paid_at = 0.0

    def debt(self, now: float) -> float:
        return (self.paid_at - now) * self._share

    def spend(self, started: float, now: float) -> None:
        paid_at = max(self.paid_at, started) + (now - started) / self._share
        self.paid_at = min(paid_at, now + self._longest_debt)
