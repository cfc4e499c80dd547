"""The four recipes."""

from typing import NamedTuple

from tickhold_server.games.contract import IllegalAction
from tickhold_server.games.dungeon.balance import RECIPES, Part
from tickhold_server.games.dungeon.legend import a_name, name_of
from tickhold_server.games.dungeon.pieces import Item
from tickhold_server.games.dungeon.world import World

# A sun stone stands in for treasure, and whichever is earlier in the bag pays.
MONEY = ("treasure", "sun_stone")
_NO_ZOMBIES = "no zombie on the map"


class Materials(NamedTuple):
    found: list[Item]
    # In words.
    missing: list[str]


def gather(world: World, kind: str) -> Materials:
    materials = Materials([], [])
    for part in RECIPES[kind]:
        short = {}
        for wanted, count in part.items():
            held = world.player.all(*(MONEY if wanted == "treasure" else (wanted,)))
            spare = [item for item in held if item not in materials.found]
            if len(spare) >= count:
                materials.found.extend(spare[:count])
                break
            short[wanted] = count - len(spare)
        else:
            materials.missing.append(_in_words(short))
    if kind == "midnight_armour" and world.population("zombie_toast"):
        materials.missing.append(_NO_ZOMBIES)
    return materials


def needs(kind: str) -> list[str]:
    parts = [_in_words(part) for part in RECIPES[kind]]
    return [*parts, _NO_ZOMBIES] if kind == "midnight_armour" else parts


def build(world: World, kind: str) -> None:
    if kind not in RECIPES:
        raise IllegalAction(f"You can build only these: {', '.join(RECIPES)}.")
    found, missing = gather(world, kind)
    if missing:
        raise IllegalAction(f"To build {a_name(kind)} you still need: {'; '.join(missing)}.")
    world.player.spend(*found)
    world.give(kind)
    world.emit("build", f"You build {a_name(kind)}.", item=str(world.player.bag[-1].id))


def _in_words(part: Part) -> str:
    return " or ".join(
        f"{count} {name_of(kind)}{'s' if count > 1 and kind != 'wood' else ''}"
        for kind, count in part.items()
    )
