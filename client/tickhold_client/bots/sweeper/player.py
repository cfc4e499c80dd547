"""The bot: it keeps what it knows of the floor, and follows one plan after another."""

from typing import Any

from tickhold_client.bots.sweeper.known_floor import KnownFloor
from tickhold_client.bots.sweeper.odds import Point
from tickhold_client.bots.sweeper.party_turn import PartyTurn
from tickhold_client.bots.sweeper.turn import Plan, Turn, slot
from tickhold_client.travel import STEPS, Ground, tile_of
from tickhold_protocol import Message, View


class Bot:
    def __init__(self, legend: Message) -> None:
        self._legend = legend
        self._floor = 0
        self._plan: Plan = []
        self._goal: tuple[int, Point, str] | None = None

    def choose(self, view: View) -> dict[str, Any] | None:
        if view["stats"]["floor"] != self._floor:
            self._floor = view["stats"]["floor"]
            self._known = KnownFloor(view, slot(view, "doom"))
        in_party = "seat" in view["entities"]["player"]
        if not self._plan or (in_party and not self._is_on_its_way(view)):
            self._known.read(view)
            turn = PartyTurn if in_party else Turn
            self._plan = turn(view, self._known, Ground(view, self._legend)).plan()
            self._goal = self._end_of_plan(view)
        return self._plan.pop(0) if self._plan else None

    def _is_on_its_way(self, view: View) -> bool:
        """Others change the floor, so a plan holds only as a walk to a goal that is still there."""
        walking = len(self._plan) > 1 and all(action["do"] == "move" for action in self._plan)
        down = view["entities"]["player"].get("down")
        return walking and not down and self._end_of_plan(view) == self._goal

    def _end_of_plan(self, view: View) -> tuple[int, Point, str]:
        """The floor and the tile to which the rest of the plan leads, and what that tile shows."""
        x, y = tile_of(view["entities"]["player"])
        for dx, dy in (STEPS[action["dir"]] for action in self._plan if "dir" in action):
            x, y = x + dx, y + dy
        return self._floor, (x, y), view["map"]["rows"].get(str(y), "")[x : x + 1]
