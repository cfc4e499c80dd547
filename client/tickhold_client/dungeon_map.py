"""Pathfinding on a Dungeon view, for the bot and for the terminal's travel."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from tickhold_protocol import Message, View

Tile = tuple[int, int]
Entity = dict[str, Any]

STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
# The server takes a longer chain of portals to be endless.
_LONGEST_CHAIN = 32


class Step(NamedTuple):
    direction: str
    to: Tile


# Each tile that a search has reached, with the tile before it and the step between.
_CameFrom = dict[Tile, tuple[Tile, Step] | None]


def tile_of(entity: Entity) -> Tile:
    return entity["x"], entity["y"]


def beside(tile: Tile) -> list[Tile]:
    return [(tile[0] + dx, tile[1] + dy) for dx, dy in STEPS.values()]


def distance(one: Tile, other: Tile) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def reach_of(enemy: Entity) -> list[Tile]:
    """The tiles on which the player might meet an enemy in the next tick."""
    tile = tile_of(enemy)
    return (
        [tile, (enemy["next"][0], enemy["next"][1])] if "next" in enemy else [tile, *beside(tile)]
    )


class DungeonMap:
    def __init__(self, view: View, legend: Message) -> None:
        self.view = view
        self.player = tile_of(view["entities"]["player"])
        self.bag = {item["kind"]: {**item, "id": name} for name, item in view["items"].items()}
        self.has_room = len(view["items"]) < legend["slots"][0]["size"]
        self._kinds: dict[str, list[Entity]] = defaultdict(list)
        for name, entity in view["entities"].items():
            self._kinds[entity["kind"]].append({**entity, "id": name})
        self._legend = legend
        self._solid: dict[Tile, list[Entity]] = defaultdict(list)
        for entity in self.having("solid"):
            if not entity.get("open"):
                self._solid[tile_of(entity)].append(entity)
        paired = [] if view["stats"]["invisible"] else self.all("portal")
        self._portals = {
            tile_of(portal): tile_of(view["entities"][portal["partner"]])
            for portal in paired
            if "partner" in portal
        }
        self.enemies = [each for same in self._kinds.values() for each in same if "cost" in each]

    def all(self, *kinds: str) -> list[Entity]:
        return [entity for kind in kinds for entity in self._kinds.get(kind, ())]

    def having(self, trait: str) -> list[Entity]:
        """The entities whose kind has a flag in the legend."""
        return self.all(*(kind for kind, look in self._legend["kinds"].items() if look.get(trait)))

    def tiles(self, *kinds: str) -> set[Tile]:
        return set(map(tile_of, self.all(*kinds)))

    def shut_doors(self) -> list[Entity]:
        return [door for door in self.all("door", "switch_door") if not door.get("open")]

    def can_open(self, thing: Entity) -> bool:
        fits = "key" in thing and self.bag.get("key", {}).get("key") == thing["key"]
        return thing["kind"] in ("door", "switch_door") and (fits or "sun_stone" in self.bag)

    def steps(self, tile: Tile) -> Iterator[Step]:
        """Every step onto ground, whatever stands there."""
        for direction, (dx, dy) in STEPS.items():
            to = tile[0] + dx, tile[1] + dy
            for _ in range(_LONGEST_CHAIN + 1):
                if not self._is_floor(to):
                    break
                if to not in self._portals or to in self._solid:
                    yield Step(direction, to)
                    break
                x, y = self._portals[to]
                to = x + dx, y + dy

    def is_free(self, tile: Tile) -> bool:
        return tile not in self._solid

    def route(self, goals: Container[Tile]) -> list[Step] | None:
        """The shortest walk to any goal that pushes nothing and stays in the present.

        Only one key can be carried, and a door uses it up, so the walk crosses neither a key nor
        a shut door unless that is its goal or there is no other way.
        """
        time_portals = self.tiles("time_travelling_portal")
        keys = set() if "key" in self.bag else self.tiles("key")
        doors = {tile_of(door) for door in self.shut_doors() if self.can_open(door)}
        route = self._search(goals, time_portals | keys | doors)
        if route is None and (keys or doors):
            return self._search(goals, time_portals)
        return route

    def bordering(self) -> set[Tile]:
        """The tiles that can be walked to, and whatever bars the way on from them."""
        walkable = self._explore({}, self.tiles("time_travelling_portal"))
        return {step.to for tile in walkable for step in self.steps(tile)}

    def _search(self, goals: Container[Tile], avoided: set[Tile]) -> list[Step] | None:
        came_from: _CameFrom = {}
        reached = self._explore(came_from, {tile for tile in avoided if tile not in goals})
        end = next((tile for tile in reached if tile in goals), None)
        return None if end is None else _trace(came_from, end)

    def _explore(self, came_from: _CameFrom, avoided: set[Tile]) -> Iterator[Tile]:
        """The tiles that can be walked to, the nearest first, noting the way in `came_from`."""
        came_from[self.player] = None
        queue = [self.player]
        for tile in queue:
            yield tile
            for step in self.steps(tile):
                if step.to in came_from or step.to in avoided:
                    continue
                if all(map(self.can_open, self._solid.get(step.to, ()))):
                    came_from[step.to] = tile, step
                    queue.append(step.to)

    def _is_floor(self, tile: Tile) -> bool:
        grid = self.view["map"]
        row, column = grid["rows"].get(str(tile[1]), ""), tile[0] - grid["left"]
        return 0 <= column < len(row) and not self._legend["tiles"][row[column]].get("solid")


def _trace(came_from: _CameFrom, tile: Tile) -> list[Step]:
    route = []
    while previous := came_from[tile]:
        tile, step = previous
        route.append(step)
    return route[::-1]
