"""Battles on the player's tile: who fights, with what, and what comes of it."""

from copy import copy
from functools import partial

from tickhold_server.games.contract import Result
from tickhold_server.games.dungeon import balance
from tickhold_server.games.dungeon.duel import Fighter, attack_with, duel, fighter, health_after
from tickhold_server.games.dungeon.legend import a_name, the_name
from tickhold_server.games.dungeon.pieces import OLDER_PLAYER, Creature, Item, Spot, Thing
from tickhold_server.games.dungeon.player import Player
from tickhold_server.games.dungeon.world import World


def fight_all(world: World, fought: set[int]) -> None:
    """Fight whoever is on the player's tile and is not yet in `fought`, oldest first."""
    for foe in world.creatures_at(world.player.spot):
        if foe.id not in fought and not world.result and _would_fight(world.player, foe):
            fought.add(foe.id)
            _fight(world, foe)


class Forecast:
    """What fighting would cost as things stand, healing and the Ring aside."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._hero = _hero(world.player)
        self._allies = _ally_blows(world, world.player.spot)
        # Most creatures on a map are alike.
        self._costs: dict[tuple[str, float, tuple[str, ...]], float] = {}

    def cost(self, foe: Creature) -> float:
        """Of a creature that is no ally."""
        likeness = foe.kind, foe.hp, foe.gear
        if likeness not in self._costs:
            self._costs[likeness] = self._work_out_cost(foe)
        return self._costs[likeness]

    def _work_out_cost(self, foe: Creature) -> float:
        player = self._world.player
        if player.invincible or not _would_fight(player, foe):
            return 0
        return player.hp - health_after(self._hero, _foe(self._world, foe), self._allies)

    def is_fatal(self, spot: Spot) -> bool:
        """Whether fighting all who are on a tile, one after another, would kill the player."""
        world = self._world
        player = copy(world.player)
        allies = _ally_blows(world, spot)
        for foe in world.creatures_at(spot):
            if player.hp and not player.invincible and _would_fight(player, foe):
                player.hp = health_after(_hero(player), _foe(world, foe), allies)
                _wear_gear(player)
        return not player.hp


def _would_fight(player: Player, other: Creature) -> bool:
    if player.invisible or other.ally:
        return False
    return other.kind != OLDER_PLAYER or not player.oldest("sun_stone", "midnight_armour")


def _hero(player: Player) -> Fighter:
    gear = player.gear()
    attack = attack_with(balance.PLAYER_ATTACK, gear)
    return fighter(player.hp, attack, gear, balance.PLAYER_DIVISOR)


def _foe(world: World, foe: Creature) -> Fighter:
    if world.rules.harmless:
        attack = 0
    elif foe.kind == OLDER_PLAYER:
        attack = attack_with(balance.PLAYER_ATTACK, foe.gear)
    else:
        attack = balance.CREATURES[foe.kind].attack
    return fighter(foe.hp, attack, foe.gear, balance.ENEMY_DIVISOR)


def _ally_blows(world: World, spot: Spot) -> tuple[float, ...]:
    blows = [
        ally.hp * balance.CREATURES[ally.kind].attack / balance.PLAYER_DIVISOR
        for ally in world.creatures.values()
        if ally.ally and world.grid.bounds.distance(ally.spot, spot) <= balance.BATTLE_RADIUS
    ]
    return tuple(blows)


def _wear_gear(player: Player) -> list[Item]:
    """Wear the oldest item of each kind, and return those that broke."""
    used = [player.all(kind)[0] for kind in player.gear()]
    return [item for item in used if player.wear(item)]


def _fight(world: World, foe: Creature) -> None:
    player = world.player
    if player.invincible:
        foe_hp = 0.0
        _report(world, foe, f"You strike down {the_name(foe.kind)}, unharmed.", 0)
    else:
        foe_hp = _trade_blows(world, foe)
    for item in _wear_gear(player):
        world.emit("worn_out", f"Your {item.kind} is worn out.", item=str(item.id))
    if not player.hp:
        world.result = Result(False, 0, f"Killed by {a_name(foe.kind)} on tick {world.tick}.")
    if foe_hp:
        world.put(foe._replace(hp=foe_hp))
    else:
        _defeat(world, foe)


def _trade_blows(world: World, foe: Creature) -> float:
    """Fight the rounds, and return the health that the foe has left."""
    player = world.player
    ring = player.oldest("one_ring")
    heals = foe.kind == "hydra" and not player.oldest("anduril")
    outcome = duel(
        _hero(player),
        _foe(world, foe),
        _ally_blows(world, player.spot),
        heals=partial(world.dice.chance, balance.HYDRA_HEALS) if heals else None,
        revival=world.rules.health if ring else 0,
    )
    lost = player.hp - outcome.hp + (world.rules.health if outcome.revived else 0)
    player.hp = outcome.hp
    if ring and outcome.revived:
        player.spend(ring)
        world.emit("revive", "You fall, and the One Ring raises you. It is gone.")
    verb = "fall to" if not player.hp else "break off from" if outcome.foe_hp else "defeat"
    _report(world, foe, f"You {verb} {the_name(foe.kind)}, losing {lost:.3g} health.", lost)
    return outcome.foe_hp


def _report(world: World, foe: Creature, text: str, lost: float) -> None:
    world.emit("battle", text, foe.spot, entity=str(foe.id), enemy=foe.kind, damage=lost)


def _defeat(world: World, foe: Creature) -> None:
    world.destroy(foe)
    if world.result or foe.kind == OLDER_PLAYER:
        return
    for kind in foe.gear:
        _loot(world, kind)
    if world.dice.chance(balance.LOOT["one_ring"]) and not world.ring_made:
        world.ring_made = True
        _loot(world, "one_ring")
    if world.dice.chance(balance.LOOT["anduril"]):
        _loot(world, "anduril")


def _loot(world: World, kind: str) -> None:
    spot = world.player.spot
    if world.player.has_room_for(kind):
        world.give(kind)
        world.emit("loot", f"You win {a_name(kind)}.")
    # One of a kind to a tile, or endless peaceful battles would heap up loot without bound.
    elif not any(thing.kind == kind for thing in world.grid.at(spot)):
        world.put(Thing(world.new_id(), kind, spot))
        world.emit("loot", f"You win {a_name(kind)}, which falls from your full bag.", spot)
