"""Where the player can walk, which is where spiders and hydras appear."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence

from tickhold_server.games.dungeon.grid import Grid
from tickhold_server.games.dungeon.pieces import Spot


class Reach:
    """Caches the walkable region until a solid tile or a portal changes.

    A restored run has no cache and must play the same. So the tiles are sorted, and only portals
    that can be walked both ways count, which makes a region the same from each of its tiles.
    """

    def __init__(self) -> None:
        self._region: Sequence[Spot] = ()
        self._solid = bytearray()
        self._portals: dict[Spot, Spot] = {}

    def region(self, grid: Grid, start: Spot) -> Sequence[Spot]:
        """A tile, and all that are joined to it."""
        if grid.solid[start] or start in grid.portals:
            # Nobody can walk back here, so no other tile has this region.
            return _flood(grid, start)
        changed = grid.solid != self._solid or grid.portals != self._portals
        if changed or not self._holds(start):
            self._region = array("I", _flood(grid, start))
            self._solid, self._portals = grid.solid.copy(), grid.portals.copy()
        return self._region

    def _holds(self, spot: Spot) -> bool:
        place = bisect_left(self._region, spot)
        return spot in self._region[place : place + 1]


def _flood(grid: Grid, start: Spot) -> list[Spot]:
    closed, portals, steps = grid.solid.copy(), grid.portals, grid.bounds.steps
    closed[start] = True
    region = [start]
    for here in region:
        for step in steps:
            there = here + step
            if closed[there]:
                continue
            if there in portals:
                there = grid.landing(here, step)
                if closed[there] or grid.landing(there, -step) != here:
                    continue
            closed[there] = True
            region.append(there)
    return sorted(region)
