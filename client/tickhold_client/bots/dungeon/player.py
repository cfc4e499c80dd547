"""The bot's choice of action: anything urgent, or else a careful step toward its objective."""

from functools import partial

from tickhold_client.bots import Decision, Stuck
from tickhold_client.bots.dungeon.objectives import next_route, stuck, wanted
from tickhold_client.bots.dungeon.things import Entity, Things
from tickhold_client.travel import STEPS, Step, Tile, distance, tile_of
from tickhold_protocol import Message, View

_WAIT = {"do": "wait"}
# With no enemy this near, the offers are not worth a round trip.
_NEAR = 3
# Turns without getting nearer, after which it fights what it can afford, and then gives up.
_FIGHT_AFTER_TURNS = 16
_GIVE_UP_AFTER_TURNS = 100


class Bot:
    def __init__(self, legend: Message) -> None:
        self._legend = legend
        # The nearest that it has been to each destination since anything was achieved.
        self._nearest: dict[Tile, int] = {}
        self._achieved: object = None
        self._idle = 0

    def choose(self, view: View) -> Decision:
        if not view["goal"]:
            raise Stuck("This map has no goal.")
        dungeon, kinds = Things(view, self._legend), wanted(view)
        if not kinds:
            # A goal that is met from the start is noticed after the first action.
            return _WAIT
        if (upkeep := _upkeep(dungeon)) and upkeep["do"] == "build":
            return upkeep
        route = next_route(dungeon, kinds)
        self._note_progress(dungeon, route)
        if self._idle > _GIVE_UP_AFTER_TURNS:
            raise stuck(kinds)
        planned = upkeep or (_move(route[0].direction) if route else _WAIT)
        if not (near := _nearby(dungeon, route)):
            return planned
        # A hunter does not pass by, so there is nothing to wait for.
        hunted = any(self._legend["kinds"][each["kind"]].get("hunts") for each in near)
        bold = hunted or "enemies" in kinds or self._idle > _FIGHT_AFTER_TURNS
        return partial(_with_care, dungeon, planned, bold=bold)

    def _note_progress(self, dungeon: Things, route: list[Step]) -> None:
        if self._achieved != dungeon.view["items"]:
            self._achieved = dungeon.view["items"]
            self._nearest.clear()
        destination = route[-1].to if route else dungeon.player
        if len(route) < self._nearest.get(destination, len(route) + 1):
            self._nearest[destination] = len(route)
            self._idle = 0
        else:
            self._idle += 1


def _upkeep(dungeon: Things) -> Message | None:
    bag, stats = dungeon.bag, dungeon.view["stats"]
    for kind in ("bow", "midnight_armour"):
        if not dungeon.view["recipes"][kind]["missing"]:
            return {"do": "build", "kind": kind}
    if "health_potion" in bag and stats["hp"] <= stats["max_hp"] / 2:
        return {"do": "use", "item": bag["health_potion"]["id"]}
    return None


def _nearby(dungeon: Things, route: list[Step]) -> list[Entity]:
    """Enemies and spawners around the player, or around where a portal would take him."""
    tiles = [dungeon.player, *(step.to for step in route[:1])]
    return [
        each
        for each in dungeon.enemies + dungeon.all("zombie_toast_spawner")
        if any(distance(tile_of(each), tile) <= _NEAR for tile in tiles)
    ]


def _with_care(dungeon: Things, planned: Message, offers: list[Message], *, bold: bool) -> Message:
    """What was planned, if the game sees no risk in it; or else the least risk."""

    def risk(offer: Message) -> int:
        return 2 if "confirm" in offer else int("warning" in offer and not bold)

    if dealings := [each["action"] for each in offers if each["action"]["do"] == "interact"]:
        return dict(dealings[0])
    potion = dungeon.bag.get("invincibility_potion", {}).get("id")
    ways = [planned, _WAIT, *(_move(way) for way in STEPS), {"do": "use", "item": potion}]
    ranked = [offer for action in ways for offer in offers if offer["action"] == action]
    return dict(min(ranked, key=risk)["action"]) if ranked else planned


def _move(direction: str) -> Message:
    return {"do": "move", "dir": direction}
