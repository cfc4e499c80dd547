"""Walking to a chosen tile, a step at a time, and knowing when to stop."""

from collections.abc import Iterator

from tickhold_client.dungeon_map import DungeonMap, Entity, Step, reach_of, tile_of
from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.scene import Point, Scene
from tickhold_protocol import Message

# Travel stops for an enemy this near the next tile: a hunter can then still be bribed or fled.
_WARNING_STEPS = 3


def map_of(scene: Scene) -> DungeonMap:
    return DungeonMap(scene.view, scene.legend)


def steps_to(run: RunContext, goal: Point) -> Iterator[Message]:
    """The moves to a tile. The route is found again only if the world has changed it."""
    route: list[Step] | None = None
    hp, started = run.scene.stats["hp"], False
    while (dungeon := map_of(run.scene)).player != goal:
        if run.scene.stats["hp"] < hp:
            return
        if not route or not _still_leads(dungeon, route[0]):
            route = dungeon.route({goal})
        if not route:
            run.say("There is no way to walk there.")
            return
        if enemy := _danger(dungeon, route[0], under_way=started):
            run.say(f"You stop: {run.scene.look(enemy['kind']).name.lower()} nearby.")
            return
        started = True
        step = route.pop(0)
        yield {"do": "move", "dir": step.direction}
        if run.scene.player != step.to:
            return


def _still_leads(dungeon: DungeonMap, step: Step) -> bool:
    return step in dungeon.steps(dungeon.player) and dungeon.is_free(step.to)


def _danger(dungeon: DungeonMap, step: Step, *, under_way: bool) -> Entity | None:
    """An enemy who could be met on the next tile, or, once under way, one who could soon be.

    A spider shows its next step, so it is a danger only if that meets the player. Others are judged
    by the way that they would have to walk: one behind a wall stops nobody.
    """
    stats = dungeon.view["stats"]
    # Under a potion every fight shows as free, but on its last tick travel must stop.
    last_tick = max(stats["invincible"], stats["invisible"]) == 1
    near = _within(dungeon, step.to, _WARNING_STEPS if under_way else 1)
    for enemy in dungeon.enemies:
        met = step.to in reach_of(enemy) if "next" in enemy else tile_of(enemy) in near
        if met and (enemy["cost"] or last_tick):
            return enemy
    return None


def _within(dungeon: DungeonMap, tile: Point, steps: int) -> set[Point]:
    found = {tile}
    for _ in range(steps):
        found |= {
            step.to for each in found for step in dungeon.steps(each) if dungeon.is_free(step.to)
        }
    return found
