"""Where the bot should go next, given what the goal still lacks."""

from collections.abc import Iterator

from tickhold_client.bots import Stuck
from tickhold_client.bots.dungeon.things import Things
from tickhold_client.travel import Step, Tile, tile_of
from tickhold_protocol import View

_WEAPONS = ("sword", "bow", "anduril")

_OUT_OF_REACH = {
    "exit": "no exit can be reached by walking and unlocking doors",
    "treasure": "the remaining treasure cannot be reached or carried",
    "enemies": "the remaining enemies are out of reach or too strong",
    "boulders": "the goal needs boulders pushed, which this bot does not do",
}


def wanted(view: View, path: str = "0") -> list[str]:
    """The conditions worth working on now. An exit counts only once the rest is met."""
    goal = view["goal"]
    node = goal[path]
    if node["met"] or "op" not in node:
        return [] if node["met"] else [node["kind"]]
    parts = [child for child in goal if child.rpartition(".")[0] == path]
    kinds = list(dict.fromkeys(kind for part in parts for kind in wanted(view, part)))
    if node["op"] == "or":
        return kinds
    unfinished = [part for part in parts if "exit" not in wanted(view, part)]
    return [kind for part in unfinished for kind in wanted(view, part)] or kinds


def next_route(dungeon: Things, kinds: list[str]) -> list[Step]:
    """The walk to the nearest thing that helps. An empty one means waiting here."""
    for goals in (_targets(dungeon, kinds), *_ways_in(dungeon)):
        if (route := dungeon.route_onto(goals)) is not None:
            return route
    if "enemies" in kinds and any("next" in enemy for enemy in dungeon.enemies):
        # A spider inside a wall comes out again.
        return []
    raise stuck(kinds)


def stuck(kinds: list[str]) -> Stuck:
    reasons = "; ".join(_OUT_OF_REACH[kind] for kind in dict.fromkeys(kinds))
    return Stuck(f"Stuck: {reasons}.")


def _targets(dungeon: Things, kinds: list[str]) -> set[Tile]:
    tiles = dungeon.tiles("exit") if "exit" in kinds else set()
    if "treasure" in kinds:
        tiles |= _pickups(dungeon, "treasure")
    if "enemies" in kinds:
        tiles |= _combat_targets(dungeon)
    return tiles


def _pickups(dungeon: Things, *kinds: str) -> set[Tile]:
    """Where items are to be had. One underfoot is picked up only by stepping off and on."""
    tiles = dungeon.tiles(*kinds) if dungeon.has_room else set()
    if dungeon.player in tiles:
        return (tiles | {step.to for step in dungeon.ground.steps(dungeon.player)}) - {
            dungeon.player
        }
    return tiles


def _combat_targets(dungeon: Things) -> set[Tile]:
    """Enemies that can be beaten, spawners, and what would help with either."""
    tiles = _pickups(dungeon, "health_potion", "armour", "shield", "midnight_armour")
    for enemy in dungeon.enemies:
        if not enemy.get("fatal"):
            tiles.update([tile_of(enemy), tuple(enemy.get("next") or tile_of(enemy))])
    spawners = dungeon.tiles("zombie_toast_spawner")
    if spawners and dungeon.bag.keys().isdisjoint(_WEAPONS):
        return tiles | _pickups(dungeon, *_WEAPONS, "wood", "arrow")
    return tiles | {step.to for spawner in spawners for step in dungeon.ground.steps(spawner)}


def _ways_in(dungeon: Things) -> Iterator[set[Tile]]:
    """What might open more of the map, the best first."""
    doors = [door for door in dungeon.all("door", "switch_door") if not door.get("open")]
    if not doors:
        return
    if "sun_stone" not in dungeon.bag:
        yield _pickups(dungeon, "sun_stone")
    yield {tile_of(door) for door in doors if door.get("openable")}
    if "key" not in dungeon.bag and dungeon.has_room:
        # A key whose door is not yet within reach would keep the bot from taking the right one.
        within_reach = {
            route[-1].to for route in dungeon.ground.routes(set(map(tile_of, doors))) if route
        }
        useful = {door["key"] for door in doors if "key" in door and tile_of(door) in within_reach}
        keys = {tile_of(key) for key in dungeon.all("key") if key.get("key") in useful}
        yield keys - {dungeon.player}
