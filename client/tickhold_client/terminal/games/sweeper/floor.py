"""Reading the floor on screen: its flags, and what a number says."""

from itertools import product
from typing import NamedTuple

from tickhold_client.terminal.scene import Point, Scene, Thing

DARK, MONSTER, STAIR, MERCHANT, ULTIMATE = "?", "E", "U", "M", "*"
# What a number may really be, under the doom events that distort numbers.
_DISTORTED = {("blur", 2): (2, 8), ("haze", 1): (0, 1)}


class Reading(NamedTuple):
    """A number, with the state of the tiles around it."""

    fewest: int
    most: int
    # Flags and revealed monsters.
    marked: int
    # Dark tiles with no flag.
    unmarked: list[Point]

    @property
    def rest_are_safe(self) -> bool:
        return self.marked == self.most

    @property
    def rest_are_monsters(self) -> bool:
        return self.marked + len(self.unmarked) == self.fewest

    @property
    def words(self) -> str:
        if self.fewest == self.most:
            return str(self.most)
        return f"{self.fewest} or {'more' if self.fewest else self.most}"


class Floor:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.player = scene.player or (0, 0)
        self.flags = {(e["x"], e["y"]) for e in scene.entities if e["kind"] == "flag"}
        self.doom = self._by_kind("doom")
        self.treasures = self._by_kind("treasures")

    def tiles(self) -> list[Point]:
        return list(product(range(self.scene.bounds.width), range(self.scene.bounds.height)))

    def find(self, *characters: str) -> Point | None:
        return next((tile for tile in self.tiles() if self.scene.tile(tile) in characters), None)

    def around(self, tile: Point) -> list[Point]:
        block = product(range(tile[0] - 1, tile[0] + 2), range(tile[1] - 1, tile[1] + 2))
        return [other for other in block if other != tile and self.scene.tile(other)]

    def read(self, tile: Point) -> Reading | None:
        if not self.scene.tile(tile).isdigit():
            return None
        number = int(self.scene.tile(tile))
        distorted = [
            _DISTORTED[event, number] for event in self.doom if (event, number) in _DISTORTED
        ]
        fewest, most = distorted[0] if distorted else (number, number)
        near = [(self.scene.tile(other), other) for other in self.around(tile)]
        marked = sum(shown == MONSTER or other in self.flags for shown, other in near)
        unmarked = [other for shown, other in near if shown == DARK and other not in self.flags]
        return Reading(fewest, most, marked, unmarked)

    def _by_kind(self, slot: str) -> dict[str, Thing]:
        return {item["kind"]: item for item in self.scene.items(slot)}
