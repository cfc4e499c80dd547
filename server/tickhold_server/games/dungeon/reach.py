"""Where the player can walk, which is where spiders and hydras appear."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence

from tickhold_server.games.dungeon.board import Board
from tickhold_server.games.dungeon.pieces import Spot


class Reach:
    """Keeps its last answer for as long as the board's ways stay as they are.

    A restored run has no last answer and must play alike, so the tiles are sorted, and only ways
    that lead back count: then a region is the same from each of its tiles.
    """

    def __init__(self) -> None:
        self._region: Sequence[Spot] = ()
        self._solid = bytearray()
        self._portals: dict[Spot, Spot] = {}

    def region(self, board: Board, start: Spot) -> Sequence[Spot]:
        """A tile, and all that are joined to it."""
        if board.solid[start] or start in board.portals:
            # Nobody can walk back here, so no other tile has this region.
            return _flood(board, start)
        changed = board.solid != self._solid or board.portals != self._portals
        if changed or not self._holds(start):
            self._region = array("I", _flood(board, start))
            self._solid, self._portals = board.solid.copy(), board.portals.copy()
        return self._region

    def _holds(self, spot: Spot) -> bool:
        place = bisect_left(self._region, spot)
        return spot in self._region[place : place + 1]


def _flood(board: Board, start: Spot) -> list[Spot]:
    closed, portals, steps = board.solid.copy(), board.portals, board.layout.steps
    closed[start] = True
    region = [start]
    for here in region:
        for step in steps:
            there = here + step
            if closed[there]:
                continue
            if there in portals:
                there = board.landing(here, step)
                if closed[there] or board.landing(there, -step) != here:
                    continue
            closed[there] = True
            region.append(there)
    return sorted(region)
