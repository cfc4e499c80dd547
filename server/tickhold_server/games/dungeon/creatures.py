"""How each kind of creature moves."""

from functools import lru_cache
from typing import Any

from msgspec import Struct

from tickhold_server.games.dungeon.balance import BATTLE_RADIUS
from tickhold_server.games.dungeon.grid import EDGE, Grid
from tickhold_server.games.dungeon.paths import Paths
from tickhold_server.games.dungeon.pieces import HUNTERS, OLDER_PLAYER, Creature, Spot
from tickhold_server.games.dungeon.world import World


def step_all(world: World, paths: Paths) -> None:
    for creature in list(world.creatures.values()):
        _step(world, creature, paths)


def close_in(world: World, paths: Paths) -> None:
    """The noise of a battle gives the hunters nearby one more step."""
    for creature in list(world.creatures.values()):
        hunting = creature.kind in HUNTERS and not creature.ally
        if hunting and world.distance_to_player(creature.spot) <= BATTLE_RADIUS:
            _step(world, creature, paths)


def _step(world: World, creature: Creature, paths: Paths) -> None:
    player = world.player
    if creature.kind == OLDER_PLAYER:
        _retrace(world, creature)
    elif world.tick < creature.stuck_until:
        return
    elif creature.ally:
        _follow(world, creature, paths)
    elif player.invincible and not player.invisible:
        _flee(world, creature)
    elif creature.kind == "spider":
        _circle(world, creature)
    elif creature.kind not in HUNTERS:
        _wander(world, creature)
    elif not player.invisible:
        _move(world, creature, paths.next_step(creature.spot))


def _move(world: World, creature: Creature, spot: Spot | None, **changes: Any) -> None:
    if spot is not None:
        world.put(creature._replace(spot=spot, stuck_until=world.stuck_until(spot), **changes))


def _follow(world: World, ally: Creature, paths: Paths) -> None:
    spot = paths.next_step(ally.spot)
    if spot != world.player.spot:
        _move(world, ally, spot)


def _wander(world: World, creature: Creature) -> None:
    if choices := _open_steps(world.grid, creature):
        _move(world, creature, world.dice.pick(choices))


def _flee(world: World, creature: Creature) -> None:
    # Staying is listed first, so that it wins a tie.
    choices = [creature.spot, *_open_steps(world.grid, creature)]
    best = max(choices, key=world.distance_to_player)
    if best != creature.spot:
        _move(world, creature, best, centre=best, clockwise=True)


def _open_steps(grid: Grid, creature: Creature) -> list[Spot]:
    if creature.kind == "spider" or creature.kind in HUNTERS:
        beside = [grid.landing(creature.spot, step) for step in grid.bounds.steps]
    else:
        beside = grid.bounds.beside(creature.spot)
    if creature.kind == "spider":
        return [spot for spot in beside if not stops_spiders(grid, spot)]
    return [spot for spot in beside if not grid.solid[spot]]


def stops_spiders(grid: Grid, spot: Spot) -> bool:
    return grid.ground[spot] == EDGE or spot in grid.fixtures["boulder"]


class SpiderStep(Struct, frozen=True):
    spot: Spot
    centre: Spot
    clockwise: bool


def next_on_circle(grid: Grid, spider: Creature) -> SpiderStep | None:
    """A spider's next step, unless it must wait. A portal moves the circle along with it."""
    now = spider.spot - spider.centre
    for offset, clockwise in _ways_round(grid.bounds.circle, now, spider.clockwise):
        spot = grid.landing(spider.spot, offset - now)
        if not stops_spiders(grid, spot):
            return SpiderStep(spot, spot - offset, clockwise)
    return None


@lru_cache(maxsize=1024)
def _ways_round(circle: tuple[int, ...], offset: int, clockwise: bool) -> list[tuple[int, bool]]:
    """The offsets from its centre that a spider tries in turn, and whether each is clockwise."""
    if not offset:
        return [(circle[0], True)]
    place = circle.index(offset)
    return [
        (circle[(place + (1 if way else -1)) % len(circle)], way)
        for way in (clockwise, not clockwise)
    ]


def _circle(world: World, spider: Creature) -> None:
    if step := next_on_circle(world.grid, spider):
        _move(world, spider, step.spot, centre=step.centre, clockwise=step.clockwise)


def _retrace(world: World, older: Creature) -> None:
    if older.trail:
        spot, hp, gear = older.trail[0]
        world.put(older._replace(spot=spot, hp=hp, gear=gear, trail=older.trail[1:]))
    else:
        world.destroy(older)
        world.emit("vanish", "Your older self fades away.", older.spot)
