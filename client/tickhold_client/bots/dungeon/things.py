"""What a Dungeon view shows, sorted for the bot's questions."""

from collections import defaultdict
from typing import Any

from tickhold_client.travel import Crossing, Ground, Step, Tile, tile_of
from tickhold_protocol import Message, View

Entity = dict[str, Any]


class Things:
    def __init__(self, view: View, legend: Message) -> None:
        self.view = view
        self.ground = Ground(view, legend)
        self.player = self.ground.player
        self.bag = {item["kind"]: {**item, "id": name} for name, item in view["items"].items()}
        self.has_room = len(view["items"]) < legend["slots"][0]["size"]
        self.enemies = [each for each in view["entities"].values() if "cost" in each]
        self._kinds: dict[str, list[Entity]] = defaultdict(list)
        for entity in view["entities"].values():
            self._kinds[entity["kind"]].append(entity)

    def all(self, *kinds: str) -> list[Entity]:
        return [entity for kind in kinds for entity in self._kinds.get(kind, ())]

    def tiles(self, *kinds: str) -> set[Tile]:
        return set(map(tile_of, self.all(*kinds)))

    def route_onto(self, goals: set[Tile]) -> list[Step] | None:
        open_goals = {tile for tile in goals if self.ground.crossing(tile) is not Crossing.NEVER}
        return self.ground.route(open_goals) if open_goals else None
