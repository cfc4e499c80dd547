"""Who plays a run."""

from tickhold_protocol.errors import DetachReason
from tickhold_server.store.runs import Run
from tickhold_server.worlds.viewers import Viewer


class Seat:
    """One player's place in a run. It outlasts the connections that take it."""

    __slots__ = ("account", "acts", "attachment", "taken_at_seq", "viewer")

    def __init__(self, run: Run) -> None:
        self.account = run.account
        self.viewer: Viewer | None = None
        self.acts = run.acts
        # The number that the store gave to the viewer's `new` or `resume`.
        self.attachment = run.attachment
        self.taken_at_seq = run.seq

    def take(self, viewer: Viewer, attachment: int, seq: int) -> None:
        """Seat a viewer, in place of any other."""
        previous, self.viewer = self.viewer, viewer
        self.attachment, self.taken_at_seq = attachment, seq
        if previous and previous is not viewer:
            previous.detached(DetachReason.TAKEN_OVER)


class Seats:
    """A run's seats. The store knows one account for each run, so there is one."""

    __slots__ = ("_seats",)

    def __init__(self, run: Run) -> None:
        self._seats = (Seat(run),)

    def of_account(self, account: str) -> Seat:
        for seat in self._seats:
            if seat.account == account:
                return seat
        raise LookupError(f"Account {account} has no seat.")

    def of_viewer(self, viewer: Viewer) -> Seat | None:
        for seat in self._seats:
            if seat.viewer is viewer:
                return seat
        return None

    @property
    def viewers(self) -> list[Viewer]:
        return [seat.viewer for seat in self._seats if seat.viewer]

    @property
    def acts(self) -> int:
        return sum(seat.acts for seat in self._seats)

    def show(self, payload: bytes) -> None:
        for seat in self._seats:
            if seat.viewer:
                seat.viewer.show(payload)

    def detach_all(self, reason: DetachReason) -> None:
        for seat in self._seats:
            viewer, seat.viewer = seat.viewer, None
            if viewer:
                viewer.detached(reason)
