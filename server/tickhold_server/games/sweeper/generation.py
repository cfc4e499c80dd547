"""Generating a floor. It has dice of its own, so nothing that the player did can change it."""

from collections.abc import Iterator
from itertools import islice

from tickhold_server.games.dice import Dice
from tickhold_server.games.grid import Tile
from tickhold_server.games.sweeper import balance, doom
from tickhold_server.games.sweeper.floor import (
    DARK,
    EMPTY,
    GOLD,
    MERCHANT,
    MONSTER,
    NEIGHBOURS,
    STAIR,
    TILES,
    ULTIMATE,
    Floor,
)
from tickhold_server.games.sweeper.ground import Ground


def first_start(seed: str, mode: str) -> Tile:
    return Dice.seeded(seed, f"{mode} start").pick(TILES)


def make_floor(seed: str, mode: str, level: int, start: Tile, seekers: int = 1) -> Floor:
    dice = Dice.seeded(seed, f"{mode} floor {level}")
    events = doom.draw_events(dice, level) if mode == "doom" else []
    return lay_out(dice, level, start, events, seekers)


def lay_out(dice: Dice, level: int, start: Tile, events: list[str], seekers: int = 1) -> Floor:
    placed = None
    while placed is None:
        placed = _place_obstacles(dice, level, start, events)
    monsters, stair, merchant = placed
    contents = dict.fromkeys(monsters, MONSTER)
    contents[stair] = ULTIMATE if level == balance.FLOORS else STAIR
    contents[merchant] = MERCHANT
    free = [tile for tile in TILES if tile not in contents and tile != start]
    for item in _items(dice, events) + balance.PARTY_ITEMS[seekers]:
        contents[free.pop(dice.below(len(free)))] = item
    truth = [
        "".join([contents.get((x, y), EMPTY) for x in range(balance.WIDTH)])
        for y in range(balance.HEIGHT)
    ]
    known = [DARK * balance.WIDTH] * balance.HEIGHT
    floor = Floor(level=level, doom=events, truth=truth, known=known, stair=stair)
    floor.reveal(start)
    if "exhaustion" in events:
        floor.reveal(stair)
    return floor


def _place_obstacles(
    dice: Dice, level: int, start: Tile, events: list[str]
) -> tuple[list[Tile], Tile, Tile] | None:
    """Monsters, stair and merchant, or None in the rare case that the last two do not fit."""
    ground = Ground()
    kept_clear = {start, *NEIGHBOURS[start]}
    spots = [tile for tile in TILES if tile not in kept_clear]
    count = _monster_count(level, events)
    monsters = list(islice(_block_at_random(dice, ground, spots), count))

    fewest, most = balance.EXHAUSTION_STAIR_STEPS if "exhaustion" in events else balance.STAIR_STEPS
    far_enough = set(ground.within(start, most)).difference(ground.within(start, fewest - 1))
    far_enough.difference_update(monsters)
    stair = next(_block_at_random(dice, ground, [t for t in spots if t in far_enough]), None)

    taken = {*monsters, stair}
    merchant = next(_block_at_random(dice, ground, [t for t in spots if t not in taken]), None)
    if len(monsters) < count or stair is None or merchant is None:
        return None
    # The merchant may have walled the stair in, or made the way to it too long.
    return (monsters, stair, merchant) if stair in ground.within(start, most) else None


def _block_at_random(dice: Dice, ground: Ground, spots: list[Tile]) -> Iterator[Tile]:
    """Block one spot after another, skipping those that would cut off a part of the floor."""
    untried = list(spots)
    while untried:
        tile = untried.pop(dice.below(len(untried)))
        if ground.block(tile):
            yield tile


def _monster_count(level: int, events: list[str]) -> int:
    swarm = balance.SWARM_MONSTERS if "swarm" in events else 0
    return balance.BASE_MONSTERS + balance.MONSTERS_PER_FLOOR * level + swarm


def _items(dice: Dice, events: list[str]) -> str:
    piles = dice.between(*balance.GOLD_PILES)
    if "cursed_gold" in events:
        piles *= balance.CURSED_PILES_FACTOR
    return "".join(item * count for item, count in balance.ITEMS_PER_FLOOR.items()) + GOLD * piles
