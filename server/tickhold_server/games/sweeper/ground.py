"""The walkable part of a floor being laid out, which always stays in one piece.

A set of tiles is the bits of one integer, so a flood advances its whole front in a few shifts.
That is what lets a floor be made on the reactor.
"""

from tickhold_server.games.grid import Tile
from tickhold_server.games.sweeper import balance
from tickhold_server.games.sweeper.floor import TILES

# A spare column keeps a shift from wrapping into the next row.
_STRIDE = balance.WIDTH + 1
_BIT = {(x, y): 1 << (y * _STRIDE + x) for x, y in TILES}
_EVERYWHERE = sum(_BIT.values())


def _spread(tiles: int) -> int:
    return tiles | tiles << 1 | tiles >> 1 | tiles << _STRIDE | tiles >> _STRIDE


class Ground:
    def __init__(self) -> None:
        self._open = _EVERYWHERE

    def block(self, tile: Tile) -> bool:
        """Take an open tile out of the ground, unless that would split it."""
        rest = self._open & ~_BIT[tile]
        sides = _spread(_BIT[tile]) & rest
        reached = sides & -sides
        while sides & ~reached:
            further = _spread(reached) & rest
            if further == reached:
                return False
            reached = further
        self._open = rest
        return True

    def within(self, start: Tile, steps: int) -> list[Tile]:
        """The tiles, open or not, at which a walk of at most `steps` over open ones can end."""
        reached = _BIT[start]
        for _ in range(steps):
            further = _spread(reached & self._open) | reached
            if further == reached:
                break
            reached = further
        return [tile for tile, bit in _BIT.items() if bit & reached]
