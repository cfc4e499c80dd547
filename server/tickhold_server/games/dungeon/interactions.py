"""Interacting: bribes, mind control and breaking spawners."""

from tickhold_server.games.contract import IllegalAction
from tickhold_server.games.dungeon.balance import BRIBE_REACH, MIND_CONTROL_TICKS
from tickhold_server.games.dungeon.crafting import MONEY
from tickhold_server.games.dungeon.legend import the_name
from tickhold_server.games.dungeon.pieces import HUNTERS, Creature, Item, Thing
from tickhold_server.games.dungeon.player import Player
from tickhold_server.games.dungeon.world import World

_WEAPONS = ("anduril", "sword", "bow")
# No id is longer, and `int` refuses thousands of digits.
_ID_DIGITS = 16


def interact(world: World, entity: str, sceptre: bool) -> None:
    target = _find(world, entity)
    if isinstance(target, Creature) and target.kind in HUNTERS:
        _make_ally(world, target, sceptre)
    elif isinstance(target, Thing) and target.kind == "zombie_toast_spawner":
        _break_spawner(world, target)
    else:
        raise IllegalAction("You can interact only with a mercenary, an assassin or a spawner.")


def price(player: Player, hunter: Creature) -> list[Item] | None:
    """The items that the player would pay as a bribe, or None if they are not in the bag."""
    wanted = [player.oldest(*MONEY)]
    if hunter.kind == "assassin":
        wanted.append(player.oldest("one_ring"))
    return [item for item in wanted if item] if all(wanted) else None


def weapon(player: Player) -> Item | None:
    return next(filter(None, map(player.oldest, _WEAPONS)), None)


def expire_mind_control(world: World) -> None:
    for held in [each for each in world.creatures.values() if each.held_until == world.tick]:
        world.put(held._replace(ally=False, held_until=0))
        world.emit("wears_off", f"Your hold on {the_name(held.kind)} ends.", held.spot)


def _find(world: World, entity: str) -> Thing | Creature | None:
    if not (entity.isascii() and entity.isdigit() and len(entity) <= _ID_DIGITS):
        return None
    return world.creatures.get(int(entity)) or world.grid.things.get(int(entity))


def _make_ally(world: World, hunter: Creature, sceptre: bool) -> None:
    player, name = world.player, the_name(hunter.kind)
    if hunter.ally:
        raise IllegalAction(f"{name.capitalize()} is your ally already.")
    if world.distance_to_player(hunter.spot) > BRIBE_REACH:
        raise IllegalAction(f"{name.capitalize()} is more than {BRIBE_REACH} tiles away.")
    payment = None if sceptre else price(player, hunter)
    if payment:
        player.spend(*payment)
        world.put(hunter._replace(ally=True))
        world.emit("bribe", f"You bribe {name}, who joins you.", entity=str(hunter.id))
    elif player.oldest("sceptre"):
        world.put(hunter._replace(ally=True, held_until=world.tick + MIND_CONTROL_TICKS))
        text = f"The sceptre holds {name} for {MIND_CONTROL_TICKS} ticks."
        world.emit("mind_control", text, entity=str(hunter.id))
    elif sceptre:
        raise IllegalAction("You have no sceptre.")
    else:
        ring = " and the One Ring" if hunter.kind == "assassin" else ""
        raise IllegalAction(f"{name.capitalize()} wants 1 treasure{ring}.")


def _break_spawner(world: World, spawner: Thing) -> None:
    if world.distance_to_player(spawner.spot) != 1:
        raise IllegalAction("You must stand beside the spawner.")
    tool = weapon(world.player)
    if tool is None:
        raise IllegalAction("Breaking a spawner takes a sword, a bow or Anduril.")
    world.player.wear(tool)
    world.destroy(spawner)
    world.emit("destroy", f"You break the spawner with {the_name(tool.kind)}.", spawner.spot)
