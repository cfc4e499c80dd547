"""What the host asks of a game in which several players share one run, each in a seat.

Seats count from 0. A game knows no names: its texts call a seat `seat_name(seat)`, and clients put
the player's name in its place.
"""

from abc import abstractmethod
from collections.abc import Collection
from typing import Any, Final

from tickhold_protocol import View
from tickhold_server.games.contract import BaseGame, Event, Offer, Result

# Stands for spectators and replays in an event's `to`.
PUBLIC: Final = -1

_EMPTY_VIEW: View = {
    "tick": 0,
    "map": {"left": 0, "top": 0, "width": 0, "height": 0, "rows": {}},
    **{part: {} for part in ("entities", "items", "stats", "goal")},
}


def seat_name(seat: int) -> str:
    return f"Player {seat + 1}"


class SharedGame(BaseGame):
    """One run with `setup.seats` seats. It ends when every seat has a result.

    A seat that has a result is still shown its view, and is passed to no other method. An event
    goes to everybody, unless its `to` lists the seats, and perhaps `PUBLIC`, that get it.
    """

    @abstractmethod
    def act(self, seat: int, action: Any) -> list[Event]:
        """Apply a seat's action, or raise `IllegalAction`. Seats may act in any order."""

    @abstractmethod
    def actions(self, seat: int) -> list[Offer]:
        """Everything that `act` would accept from this seat now."""

    @abstractmethod
    def view(self, seat: int) -> View:
        """What one seat may know, as `Game.view`. Its own entity, if any, has the id `player`.

        A part that is the same object as in the public view is diffed once for all.
        """

    def public_view(self) -> View:
        """What spectators and replays see. Without it they see nothing, and get no events."""
        return _EMPTY_VIEW

    @abstractmethod
    def result(self, seat: int) -> Result | None:
        """How the run ended for one seat, or None while it plays. Everybody is shown it."""

    def waiting_for(self) -> Collection[int]:
        """The seats that hold the others up until they act. Everybody is shown them."""
        return ()

    def arrive(self, seat: int) -> list[Event]:
        """A seat's player has come, for the first time or again. Every seat starts away.

        The player's snapshot is made afterwards, so these events reach only the others.
        """
        return []

    def leave(self, seat: int) -> list[Event]:
        """A seat's player has gone, and may come back. The last to go must not decide the run."""
        return []

    def time_out(self, seat: int) -> list[Event]:
        """A seat has been waited for too long. Resign it, or make its move for it."""
        notice = {"kind": "time_out", "text": f"{seat_name(seat)} has run out of time."}
        return [notice, *self.resign(seat)]

    @abstractmethod
    def resign(self, seat: int) -> list[Event]:
        """Give a seat a lost result, for good. The others go on without it, or end too."""
