"""The fixed part of a map: the ring, and where things may stand."""

from collections.abc import Iterator, Sequence
from weakref import WeakValueDictionary

from tickhold_server.games.grid import Tile, beside, map_view
from tickhold_server.games.loop.balance import Site

PATH, GRASS = "=", "."
# A position counts steps clockwise from the castle.
CASTLE = 0


def distance_squared(one: Tile, other: Tile) -> int:
    dx, dy = one[0] - other[0], one[1] - other[1]
    return dx * dx + dy * dy


class Terrain:
    """Never changed, so that all runs on a map can share one."""

    def __init__(self, width: int, height: int, ring: tuple[Tile, ...]) -> None:
        self.width = width
        self.height = height
        self.ring = ring
        self.positions = {tile: position for position, tile in enumerate(ring)}
        self.route_view = [list(tile) for tile in ring]
        self.map_view = map_view(
            "".join(PATH if (x, y) in self.positions else GRASS for x in range(width))
            for y in range(height)
        )

    def path_beside(self, tile: Tile) -> list[int]:
        return [self.positions[each] for each in beside(tile) if each in self.positions]

    def path_within(self, radius: int, tile: Tile) -> Iterator[int]:
        for x in range(tile[0] - radius, tile[0] + radius + 1):
            for y in range(tile[1] - radius, tile[1] + radius + 1):
                if (x, y) in self.positions and distance_squared(tile, (x, y)) <= radius**2:
                    yield self.positions[x, y]

    def holds(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height

    def is_site(self, site: Site, tile: Tile) -> bool:
        if tile in self.positions:
            return site == "path" and self.positions[tile] != CASTLE
        if site == "path" or not self.holds(tile):
            return False
        return site == "off_path" or bool(self.path_beside(tile))

    def sites(self, site: Site) -> Sequence[Tile]:
        if site == "path":
            return self.ring[CASTLE + 1 :]
        if site == "roadside":
            tiles = list(dict.fromkeys(each for tile in self.ring for each in beside(tile)))
        else:
            tiles = [(x, y) for y in range(self.height) for x in range(self.width)]
        return [tile for tile in tiles if tile not in self.positions and self.holds(tile)]


_in_use: WeakValueDictionary[tuple[int, int, tuple[Tile, ...]], Terrain] = WeakValueDictionary()


def shared_terrain(width: int, height: int, ring: tuple[Tile, ...]) -> Terrain:
    key = width, height, ring
    return _in_use.get(key) or _in_use.setdefault(key, Terrain(*key))
