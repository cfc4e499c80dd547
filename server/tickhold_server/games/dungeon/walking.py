"""The player's step: doors, boulders, portals and picking up."""

from msgspec import Struct

from tickhold_server.games.dungeon.grid import EDGE, FLOOR
from tickhold_server.games.dungeon.legend import a_name, the_name
from tickhold_server.games.dungeon.pieces import DOORS, Item, Spot, Thing
from tickhold_server.games.dungeon.world import World
from tickhold_server.games.grid import Direction

# What a boulder may share a tile with, if nothing there is solid. A portal here has no partner.
_UNDER_BOULDERS = frozenset({"switch", "wire", "swamp_tile", "portal", *DOORS})


class PlannedStep(Struct, frozen=True):
    """What a step would do, worked out before anything changes."""

    to: Spot
    unlocks: tuple[tuple[Thing, Item], ...] = ()
    boulder_to: Spot | None = None


def plan_step(world: World, direction: Direction) -> PlannedStep | None:
    """A step, or None if the way is blocked."""
    grid, player = world.grid, world.player
    step = grid.bounds.step[direction]
    if ticks_stuck(world):
        return None
    if player.invisible:
        return None if grid.ground[player.spot + step] == EDGE else PlannedStep(player.spot + step)
    to = grid.landing(player.spot, step)
    if not grid.solid[to]:
        return PlannedStep(to)
    if grid.ground[to] != FLOOR or to in grid.fixtures["zombie_toast_spawner"]:
        return None
    doors = grid.shut_doors(to)
    unlocks = tuple((door, opener) for door in doors if (opener := opener_of(world, door)))
    if len(unlocks) < len(doors):
        return None
    if to not in grid.fixtures["boulder"]:
        return PlannedStep(to, unlocks)
    boulder_to = grid.landing(to, step)
    return PlannedStep(to, unlocks, boulder_to) if _takes_boulder(world, boulder_to) else None


def walk(world: World, direction: Direction) -> bool:
    """Take a step, and say whether the player entered a tile."""
    grid, player = world.grid, world.player
    planned = plan_step(world, direction)
    if planned is None:
        _explain_obstacle(world, direction)
        return False
    if planned.boulder_to is not None:
        world.put(grid.fixtures["boulder"][planned.to]._replace(spot=planned.boulder_to))
        if planned.boulder_to in grid.pressed:
            world.emit("press", "The boulder presses a switch.", planned.boulder_to)
    for door, opener in planned.unlocks:
        grid.unlock(door)
        player.spend(opener)
        world.emit("unlock", f"You open the door with {the_name(opener.kind)}.", door.spot)
    if planned.to != player.spot + grid.bounds.step[direction]:
        world.emit("teleport", "You pass through a portal.", planned.to)
    player.spot = planned.to
    player.stuck = ticks_to_leave(world)
    _pick_up(world)
    return True


def ticks_to_leave(world: World) -> int:
    """How long the player's tile holds him, counting the tick on which he enters it."""
    return world.grid.swamps.get(world.player.spot, 0) if world.rules.swamps_hold_player else 0


def ticks_stuck(world: World) -> int:
    """How long the player has yet to wait. A swamp that a bomb has destroyed holds nobody."""
    player = world.player
    return player.stuck if player.spot in world.grid.swamps else 0


def stuck_text(world: World) -> str | None:
    if not (ticks := ticks_stuck(world)):
        return None
    return f"The swamp holds you for {ticks:,} more {'tick' if ticks == 1 else 'ticks'}"


def opener_of(world: World, door: Thing) -> Item | None:
    key = world.player.oldest("key")
    fits = key is not None and key.key is not None and key.key == door.key
    return world.player.oldest("sun_stone") or (key if fits else None)


def _takes_boulder(world: World, spot: Spot) -> bool:
    return (
        not world.grid.solid[spot]
        and all(thing.kind in _UNDER_BOULDERS for thing in world.grid.at(spot))
        and spot != world.player.spot
        and not world.creatures_at(spot)
    )


def _explain_obstacle(world: World, direction: Direction) -> None:
    """Say why a step failed, where the map does not make that plain."""
    if ticks_stuck(world):
        world.emit("blocked", "The swamp holds you.", world.player.spot)
        return
    grid = world.grid
    step = grid.bounds.step[direction]
    to = grid.landing(world.player.spot, step)
    for door in grid.shut_doors(to):
        if not opener_of(world, door):
            ways = ["its circuit"] if door.is_device else []
            ways.append("a sun stone" if door.key is None else f"key {door.key}")
            world.emit("locked", f"The door is shut. It needs {' or '.join(ways)}.", door.spot)
    if to in grid.fixtures["boulder"]:
        behind = world.creatures_at(grid.landing(to, step))
        cause = f": {the_name(behind[0].kind)} is behind it" if behind else ""
        world.emit("blocked", f"The boulder will not move{cause}.", to)
    elif world.player.spot + step in grid.portals:
        world.emit("blocked", "There is no room beyond the portal.", world.player.spot + step)


def _pick_up(world: World) -> None:
    player = world.player
    for item in sorted([thing for thing in world.grid.at(player.spot) if thing.is_item]):
        if player.has_room_for(item.kind):
            # Not recorded in history: what he has taken stays taken when time goes back.
            world.grid.remove(item.id)
            world.give(item.kind, item.id, item.key)
            name = a_name(item.kind) if item.key is None else f"key {item.key}"
            world.emit("pick_up", f"You pick up {name}.", item=str(item.id))
        elif not player.has_room_for("treasure"):
            world.emit("no_room", "Your bag is full.")
            return
        elif not any(event["kind"] == "no_room" for event in world.events):
            world.emit("no_room", "You can carry only one key.")
