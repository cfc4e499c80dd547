"""How long the user has left of the room's `turn_seconds`. The server does not say."""

from time import monotonic

from tickhold_client.terminal.room.active_room import ActiveRoom


class TurnTimer:
    def __init__(self, room: ActiveRoom | None) -> None:
        self._room = room
        self._awaited = False
        self._ends_at = float("-inf")

    @property
    def seconds_left(self) -> float | None:
        """None unless the user is waited for, in a turn that was seen to begin."""
        left = self._ends_at - monotonic()
        return left if self._awaited and left > 0 else None

    def view_changed(self, awaited: bool, by_snapshot: bool) -> None:
        if by_snapshot and not (self._room and self._room.starts_in):
            self._ends_at = float("-inf")
        elif by_snapshot or not self._awaited:
            self.restart()
        self._awaited = awaited

    def restart(self) -> None:
        if (room := self._room) and (seconds := room.info.get("turn_seconds")):
            self._ends_at = monotonic() + (room.starts_in or 0) + seconds
