"""The player's step: doors, boulders, portals and picking up."""

from typing import NamedTuple

from tickhold_server.games.dungeon.board import EDGE, FLOOR
from tickhold_server.games.dungeon.legend import a_name, the_name
from tickhold_server.games.dungeon.pieces import DOORS, Item, Spot, Thing
from tickhold_server.games.dungeon.world import World
from tickhold_server.games.grid import Direction

# What a boulder may share a tile with, if nothing there is solid. A portal here has no partner.
_UNDER_BOULDERS = frozenset({"switch", "wire", "swamp_tile", "portal", *DOORS})


class Stride(NamedTuple):
    """What a step would do, worked out before anything changes."""

    to: Spot
    unlocks: tuple[tuple[Thing, Item], ...] = ()
    boulder_to: Spot | None = None


def plan_step(world: World, direction: Direction) -> Stride | None:
    """A step, or None if the way is blocked."""
    board, player = world.board, world.player
    step = board.layout.step[direction]
    if player.invisible:
        return None if board.ground[player.spot + step] == EDGE else Stride(player.spot + step)
    to = board.landing(player.spot, step)
    if not board.solid[to]:
        return Stride(to)
    if board.ground[to] != FLOOR or to in board.fixtures["zombie_toast_spawner"]:
        return None
    doors = board.shut_doors(to)
    unlocks = tuple((door, opener) for door in doors if (opener := _opener(world, door)))
    if len(unlocks) < len(doors):
        return None
    if to not in board.fixtures["boulder"]:
        return Stride(to, unlocks)
    boulder_to = board.landing(to, step)
    return Stride(to, unlocks, boulder_to) if _takes_boulder(world, boulder_to) else None


def walk(world: World, direction: Direction) -> bool:
    """Take a step, and say whether the player entered a tile."""
    board, player = world.board, world.player
    stride = plan_step(world, direction)
    if stride is None:
        _explain_obstacle(world, direction)
        return False
    if stride.boulder_to is not None:
        world.put(board.fixtures["boulder"][stride.to]._replace(spot=stride.boulder_to))
        if stride.boulder_to in board.pressed:
            world.tell("press", "The boulder presses a switch.", stride.boulder_to)
    for door, opener in stride.unlocks:
        board.unlock(door)
        player.spend(opener)
        world.tell("unlock", f"You open the door with {the_name(opener.kind)}.", door.spot)
    if stride.to != player.spot + board.layout.step[direction]:
        world.tell("teleport", "You pass through a portal.", stride.to)
    player.spot = stride.to
    _pick_up(world)
    return True


def _opener(world: World, door: Thing) -> Item | None:
    key = world.player.oldest("key")
    fits = key is not None and key.key is not None and key.key == door.key
    return world.player.oldest("sun_stone") or (key if fits else None)


def _takes_boulder(world: World, spot: Spot) -> bool:
    return (
        not world.board.solid[spot]
        and all(thing.kind in _UNDER_BOULDERS for thing in world.board.at(spot))
        and spot != world.player.spot
        and not world.creatures_at(spot)
    )


def _explain_obstacle(world: World, direction: Direction) -> None:
    """Say why a step failed, where the map does not make that plain."""
    board = world.board
    step = board.layout.step[direction]
    to = board.landing(world.player.spot, step)
    for door in board.shut_doors(to):
        if not _opener(world, door):
            ways = ["its circuit"] if door.is_device else []
            ways.append("a sun stone" if door.key is None else f"key {door.key}")
            world.tell("locked", f"The door is shut. It needs {' or '.join(ways)}.", door.spot)
    if to in board.fixtures["boulder"]:
        behind = world.creatures_at(board.landing(to, step))
        cause = f": {the_name(behind[0].kind)} is behind it" if behind else ""
        world.tell("blocked", f"The boulder will not move{cause}.", to)
    elif world.player.spot + step in board.portals:
        world.tell("blocked", "There is no room beyond the portal.", world.player.spot + step)


def _pick_up(world: World) -> None:
    player = world.player
    for item in sorted(thing for thing in world.board.at(player.spot) if thing.is_item):
        if player.has_room_for(item.kind):
            # Not recorded in history: what he has taken stays taken when time goes back.
            world.board.remove(item.id)
            world.give(item.kind, item.id, item.key)
            name = a_name(item.kind) if item.key is None else f"key {item.key}"
            world.tell("pick_up", f"You pick up {name}.", item=str(item.id))
        elif not player.has_room_for("treasure"):
            world.tell("no_room", "Your bag is full.")
            return
        elif not any(event["kind"] == "no_room" for event in world.events):
            world.tell("no_room", "You can carry only one key.")
