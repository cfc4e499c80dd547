"""The arithmetic of one battle, apart from the world, so that it can also be predicted."""

from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import NamedTuple

from tickhold_server.games.dungeon import balance


class Fighter(NamedTuple):
    hp: float
    # The damage of a round, for each point of health.
    power: float
    # The share of damage that gets through.
    exposure: float


class Outcome(NamedTuple):
    hp: float
    foe_hp: float
    revived: bool


@lru_cache(maxsize=1024)
def attack_with(attack: int, gear: tuple[str, ...]) -> int:
    return attack + sum(balance.GEAR[kind].attack for kind in gear)


@lru_cache(maxsize=1024)
def fighter(hp: float, attack: int, gear: tuple[str, ...], divisor: int) -> Fighter:
    effects = [balance.GEAR[kind] for kind in gear]
    power = attack * prod(effect.dealt for effect in effects) / divisor
    return Fighter(hp, power, prod(effect.taken for effect in effects))


def is_dead(hp: float) -> bool:
    return hp < balance.DEATH_BELOW


def duel(
    hero: Fighter,
    foe: Fighter,
    allies: tuple[float, ...],
    heals: Callable[[], bool] | None = None,
    revival: float = 0,
) -> Outcome:
    """Fight it out. `allies` are their blows, and `revival` the health that a Ring gives back."""
    hp, foe_hp, revived = hero.hp, foe.hp, False
    for _ in range(balance.MAX_ROUNDS):
        blows = [blow * foe.exposure for blow in (hp * hero.power, *allies)]
        hp -= foe_hp * foe.power * hero.exposure
        if heals:
            foe_hp = _hit_hydra(foe_hp, blows, heals)
        else:
            foe_hp -= sum(blows)
        if is_dead(hp) and revival and not revived:
            hp, revived = revival, True
        if is_dead(hp) or is_dead(foe_hp):
            break
    return Outcome(0 if is_dead(hp) else hp, 0 if is_dead(foe_hp) else foe_hp, revived)


def _hit_hydra(hp: float, blows: list[float], heals: Callable[[], bool]) -> float:
    """Blow by blow, so that healing past full health is lost and shields it from no other blow."""
    for blow in blows:
        hp = min(hp + blow, balance.CREATURES["hydra"].health) if heals() else hp - blow
        if is_dead(hp):
            break
    return hp


@lru_cache(maxsize=1024)
def health_after(hero: Fighter, foe: Fighter, allies: tuple[float, ...]) -> float:
    """What a battle would leave of the player, healing and the Ring aside."""
    return duel(hero, foe, allies).hp
