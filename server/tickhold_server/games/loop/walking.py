"""A tick outside battle, in the order in which things happen."""

from tickhold_server.games.loop import battle, buildings, enemies, loot, shop
from tickhold_server.games.loop.terrain import CASTLE
from tickhold_server.games.loop.world import World


def walk(world: World) -> None:
    hero = world.hero
    world.steps += 1
    hero.position = (hero.position + 1) % len(world.terrain.ring)
    if hero.position == CASTLE:
        _complete_loop(world)
    loot.take_pickup(world)
    buildings.visit(world)
    enemies.wander(world)
    enemies.replenish_slugs(world)
    loot.scatter_pickup(world)
    if battle.is_provoked(world):
        battle.begin(world)
    elif hero.position == CASTLE:
        world.phase = "castle"


def _complete_loop(world: World) -> None:
    world.loops += 1
    world.emit("loop", f"Loop {world.loops} is done.", loops=world.loops)
    buildings.fire_spawners(world)
    enemies.summon_bosses(world)
    shop.prepare(world)
