"""The legal actions, with labels and keys good enough to play from."""

from collections.abc import Iterator

from msgspec import to_builtins
from msgspec.structs import replace

from tickhold_server.games.contract import Offer
from tickhold_server.games.dungeon.actions import Move, Use, Wait
from tickhold_server.games.dungeon.balance import BRIBE_REACH, RECIPES, TURNER_TICKS
from tickhold_server.games.dungeon.crafting import gather
from tickhold_server.games.dungeon.interactions import price, weapon
from tickhold_server.games.dungeon.legend import KINDS, a_name, the_name
from tickhold_server.games.dungeon.pieces import HUNTERS
from tickhold_server.games.dungeon.risks import Risks
from tickhold_server.games.dungeon.time_travel import ticks_in_words
from tickhold_server.games.dungeon.world import World
from tickhold_server.games.grid import DIRECTIONS

_REWIND_KEYS = dict(zip(TURNER_TICKS, "zZ", strict=True))


def offers(world: World) -> list[Offer]:
    """Each key goes to the first offer that asks for it."""
    listed, taken = [], set()
    for group in (_ticks, _builds, _bribes, _spawners, _rewinds):
        for offer in group(world):
            listed.append(replace(offer, key=None) if offer.key in taken else offer)
            taken.add(offer.key)
    return listed


def _ticks(world: World) -> Iterator[Offer]:
    risks = Risks(world)

    def offer(action: Move | Wait | Use, label: str, key: str) -> Offer:
        confirm, warning = risks.of(action)
        label += " (fatal)" if confirm else ""
        return Offer(to_builtins(action), label, key, confirm=confirm, warning=warning)

    for direction in DIRECTIONS:
        yield offer(Move(direction), f"Move {direction}", direction)
    yield offer(Wait(), "Wait", "space")
    for item in world.player.bag:
        key = KINDS[item.kind].get("use_key")
        if key and not (item.kind == "invincibility_potion" and world.player.invincible):
            verb = "Place" if item.kind == "bomb" else "Drink"
            yield offer(Use(str(item.id)), f"{verb} {a_name(item.kind)}", key)


def _builds(world: World) -> Iterator[Offer]:
    for kind in RECIPES:
        if not gather(world, kind).missing:
            key = KINDS[kind]["build_key"]
            yield Offer({"do": "build", "kind": kind}, f"Build {a_name(kind)}", key)


def _bribes(world: World) -> Iterator[Offer]:
    hostile = [each for each in world.creatures.values() if each.kind in HUNTERS and not each.ally]
    for hunter in sorted(hostile, key=lambda each: world.distance_to_player(each.spot)):
        if world.distance_to_player(hunter.spot) > BRIBE_REACH:
            break
        action = {"do": "interact", "entity": str(hunter.id)}
        whom = f"{the_name(hunter.kind)} at {world.grid.bounds.tile(hunter.spot)}"
        if price(world.player, hunter):
            yield Offer(action, f"Bribe {whom}", "b")
        if world.player.oldest("sceptre"):
            yield Offer({**action, "sceptre": True}, f"Control {whom}", "c")


def _spawners(world: World) -> Iterator[Offer]:
    grid = world.grid
    for direction, step in grid.bounds.step.items():
        spawner = grid.fixtures["zombie_toast_spawner"].get(world.player.spot + step)
        if spawner and weapon(world.player):
            action = {"do": "interact", "entity": str(spawner.id)}
            yield Offer(action, f"Break the spawner ({direction})", "f")


def _rewinds(world: World) -> Iterator[Offer]:
    for ticks, key in _REWIND_KEYS.items():
        if world.player.oldest("time_turner") and ticks <= len(world.history):
            yield Offer({"do": "rewind", "ticks": ticks}, f"Rewind {ticks_in_words(ticks)}", key)
