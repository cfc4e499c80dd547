"""The bot's choice of action: anything urgent, or else a careful step toward its objective."""

from tickhold_client.bots import Stuck
from tickhold_client.bots.dungeon.objectives import WEAPONS, next_route, stuck, wanted
from tickhold_client.dungeon_map import DungeonMap, Step, Tile, distance, reach_of, tile_of
from tickhold_protocol import Message, View

_BRIBE_REACH = 2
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

    def choose(self, view: View) -> Message:
        if not view["goal"]:
            raise Stuck("This map has no goal.")
        dungeon, kinds = DungeonMap(view, self._legend), wanted(view)
        if not kinds:
            # A goal that is met from the start is noticed after the first action.
            return {"do": "wait"}
        if action := _urgent_action(dungeon):
            return action
        route = next_route(dungeon, kinds)
        self._note_progress(dungeon, route)
        if self._idle > _GIVE_UP_AFTER_TURNS:
            raise stuck(kinds)
        step = _careful_step(
            dungeon, route, bold="enemies" in kinds or self._idle > _FIGHT_AFTER_TURNS
        )
        return {"do": "move", "dir": step.direction} if step else {"do": "wait"}

    def _note_progress(self, dungeon: DungeonMap, route: list[Step]) -> None:
        if self._achieved != dungeon.view["items"]:
            self._achieved = dungeon.view["items"]
            self._nearest.clear()
        destination = route[-1].to if route else dungeon.player
        if len(route) < self._nearest.get(destination, len(route) + 1):
            self._nearest[destination] = len(route)
            self._idle = 0
        else:
            self._idle += 1


def _urgent_action(dungeon: DungeonMap) -> Message | None:
    bag, stats = dungeon.bag, dungeon.view["stats"]
    for hunter in dungeon.having("hunts"):
        if "cost" in hunter and distance(tile_of(hunter), dungeon.player) <= _BRIBE_REACH:
            funds = "treasure" in bag or "sun_stone" in bag
            if "sceptre" in bag or (funds and (hunter["kind"] != "assassin" or "one_ring" in bag)):
                return {"do": "interact", "entity": hunter["id"]}
    for spawner in dungeon.all("zombie_toast_spawner"):
        if distance(tile_of(spawner), dungeon.player) == 1 and not bag.keys().isdisjoint(WEAPONS):
            return {"do": "interact", "entity": spawner["id"]}
    for kind in ("bow", "midnight_armour"):
        if not dungeon.view["recipes"][kind]["missing"]:
            return {"do": "build", "kind": kind}
    cornered = any(
        enemy.get("fatal") and dungeon.player in reach_of(enemy) for enemy in dungeon.enemies
    )
    if cornered and "invincibility_potion" in bag:
        return {"do": "use", "item": bag["invincibility_potion"]["id"]}
    if "health_potion" in bag and stats["hp"] <= stats["max_hp"] / 2:
        return {"do": "use", "item": bag["health_potion"]["id"]}
    return None


def _careful_step(dungeon: DungeonMap, route: list[Step], *, bold: bool) -> Step | None:
    """The route's next step if no enemy can be met there; else waiting, or a step aside."""
    feared = [each for each in dungeon.enemies if each.get("fatal") or (each["cost"] and not bold)]
    danger = {tile for enemy in feared for tile in reach_of(enemy)}
    ahead = route[0] if route else None
    if ahead and ahead.to not in danger:
        return ahead
    if dungeon.player not in danger:
        return None
    aside = (step for step in dungeon.steps(dungeon.player) if dungeon.is_free(step.to))
    return next((step for step in aside if step.to not in danger), ahead)
