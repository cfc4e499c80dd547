"""Routes across the map of any game, from its view and the `travel` of its legend's looks."""

from collections.abc import Container, Iterator, Mapping
from enum import IntEnum
from heapq import heappop, heappush
from typing import Any, NamedTuple

from tickhold_protocol import Message, View

Tile = tuple[int, int]

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Crossing(IntEnum):
    """How a route treats a tile. The strictest of all that is there counts."""

    FREE = 0
    AVOID = 1
    NEVER = 2


_CROSSINGS = {"free": Crossing.FREE, "portal": Crossing.FREE, "avoid": Crossing.AVOID}


class Step(NamedTuple):
    direction: str
    to: Tile


# Each tile that a search has reached, with the tile before it and the step between.
_CameFrom = dict[Tile, tuple[Tile, Step] | None]


def tile_of(entity: Mapping[str, Any]) -> Tile:
    return entity["x"], entity["y"]


def distance(one: Tile, other: Tile) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def look_of(legend: Message, entity: Mapping[str, Any]) -> Message:
    """Its kind's entry, as changed by the `states` that hold. Empty if the legend has none."""
    look: Message = legend.get("kinds", {}).get(entity["kind"], {})
    for field, change in look.get("states", {}).items():
        look = look | change if entity.get(field) else look
    return look


class Ground:
    """Where the player can walk in one view."""

    def __init__(self, view: View, legend: Message) -> None:
        entities = view["entities"]
        self.player = tile_of(entities["player"])
        self._left: int = view["map"]["left"]
        self._rows: dict[int, str] = {int(y): row for y, row in view["map"]["rows"].items()}
        underfoot = self._character(self.player)
        self._tiles: dict[str, Crossing] = {underfoot: Crossing.FREE} | {
            character: _CROSSINGS.get(str(look["travel"]), Crossing.NEVER)
            for character, look in legend["tiles"].items()
            if "travel" in look
        }
        self._things: dict[Tile, Crossing] = {}
        portals: dict[Tile, Tile] = {}
        for name, entity in entities.items():
            if name == "player":
                continue
            tile, travel = tile_of(entity), look_of(legend, entity).get("travel")
            if crossing := _CROSSINGS.get(str(travel), Crossing.NEVER):
                self._things[tile] = max(crossing, self._things.get(tile, crossing))
            elif travel == "portal" and entity.get("partner") in entities:
                portals[tile] = tile_of(entities[entity["partner"]])
        self._portals = {
            tile: partner
            for tile, partner in portals.items()
            if self.crossing(tile) is not Crossing.NEVER
        }

    def crossing(self, tile: Tile) -> Crossing:
        ground = self._tiles.get(self._character(tile), Crossing.NEVER)
        return max(ground, self._things.get(tile, ground))

    def steps(self, tile: Tile) -> Iterator[Step]:
        """Each step that ends on the map, whatever is there."""
        for direction, (dx, dy) in STEPS.items():
            to = tile[0] + dx, tile[1] + dy
            # Any more, and the portals form a ring.
            jumps = len(self._portals)
            while to in self._portals and jumps:
                x, y = self._portals[to]
                to, jumps = (x + dx, y + dy), jumps - 1
            if to not in self._portals and self._character(to):
                yield Step(direction, to)

    def route_to(self, goal: Tile) -> list[Step] | None:
        """To a tile that was chosen. Nobody stands on a portal, so that route ends beside it."""
        if goal not in self._portals:
            return self.route({goal})
        around = [(goal[0] + dx, goal[1] + dy) for dx, dy in STEPS.values()]
        return self.route({tile for tile in around if self.crossing(tile) is not Crossing.NEVER})

    def route(self, goals: Container[Tile]) -> list[Step] | None:
        """The best way to any goal. Only its last step can be into a tile that is never crossed."""
        return next(self.routes(goals), None)

    def routes(self, goals: Container[Tile], *, avoiding: bool = True) -> Iterator[list[Step]]:
        """The way to each goal: past the fewest tiles to avoid (if `avoiding`), then shortest."""
        came_from: _CameFrom = {self.player: None}
        if self.player in goals:
            yield []
        # The tiles to go on from: how many to avoid so far, steps, and the order of finding.
        queue = [(0, 0, 0, self.player)]
        while queue:
            avoided, length, _, tile = heappop(queue)
            for step in self.steps(tile):
                if step.to in came_from:
                    continue
                came_from[step.to] = tile, step
                if step.to in goals:
                    yield _trace(came_from, step.to)
                if (crossing := self.crossing(step.to)) is not Crossing.NEVER:
                    cost = avoided + (crossing if avoiding else 0), length + 1
                    heappush(queue, (*cost, len(came_from), step.to))

    def _character(self, tile: Tile) -> str:
        """Empty beyond the map."""
        column = tile[0] - self._left
        return self._rows.get(tile[1], "")[column : column + 1] if column >= 0 else ""


def _trace(came_from: _CameFrom, tile: Tile) -> list[Step]:
    route = []
    while previous := came_from[tile]:
        tile, step = previous
        route.append(step)
    return route[::-1]
