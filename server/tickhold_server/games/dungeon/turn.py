"""The order of a tick, after the player has acted."""

from tickhold_server.games.dungeon.battle import fight_all
from tickhold_server.games.dungeon.circuits import explode_bombs, update_circuits
from tickhold_server.games.dungeon.creatures import close_in, step_all
from tickhold_server.games.dungeon.interactions import expire_mind_control
from tickhold_server.games.dungeon.items import expire_potions
from tickhold_server.games.dungeon.paths import Paths
from tickhold_server.games.dungeon.spawning import spawners_produce, timed_spawns
from tickhold_server.games.dungeon.time_travel import fire_time_portal
from tickhold_server.games.dungeon.world import World


def finish_tick(world: World, *, entered: bool = False) -> None:
    """Run the rest of the tick. `entered` says that the player has just stepped onto his tile."""
    grid, player = world.grid, world.player
    travelling = entered and not player.invisible
    update_circuits(world)
    explode_bombs(world)
    update_circuits(world)
    _creatures_act(world)
    if world.result:
        return
    spawners_produce(world)
    expire_potions(world)
    expire_mind_control(world)
    if travelling and player.spot in grid.fixtures["time_travelling_portal"]:
        fire_time_portal(world)


def _creatures_act(world: World) -> None:
    fought: set[int] = set()
    # Before anyone moves, so that nobody swaps places with the player unfought.
    fight_all(world, fought)
    if world.result:
        return
    timed_spawns(world)
    paths = Paths(world.grid, world.player.spot)
    step_all(world, paths)
    fight_all(world, fought)
    if fought and not world.result:
        close_in(world, paths)
        fight_all(world, fought)
