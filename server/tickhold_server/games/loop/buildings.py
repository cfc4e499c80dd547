"""Raising buildings, and what they do outside battle."""

from collections import Counter

from tickhold_server.games.contract import IllegalAction
from tickhold_server.games.grid import Tile
from tickhold_server.games.loop import numbers
from tickhold_server.games.loop.bag import find, heal
from tickhold_server.games.loop.enemies import has_room, spawn
from tickhold_server.games.loop.town import Building
from tickhold_server.games.loop.words import capital, counted, listed, noun
from tickhold_server.games.loop.world import Soldier, World


def place(world: World, card_id: str, tile: Tile) -> None:
    card = find(world.hero.hand, card_id, "a card in the hand")
    kind = numbers.CARDS[card.kind]
    if objection := world.town.objection(kind, tile):
        raise IllegalAction(f"No {noun(kind)} can go there: {objection}.")
    world.hero.hand.remove(card)
    world.town.add(Building(str(world.next_number()), kind, tile, world.loops))
    world.tell("place", f"Built a {noun(kind)}.")


def fire_spawners(world: World) -> None:
    risen: Counter[str] = Counter()
    for building in world.town.buildings.values():
        plan = numbers.PLANS[building.kind]
        if plan.spawns is None or (world.loops - building.since) % plan.period:
            continue
        for _ in range(numbers.SPAWNED_AT_ONCE):
            if has_room(world):
                spawn(world, plan.spawns, world.dice.pick(world.board.path_beside(building.tile)))
                risen[plan.spawns] += 1
    if risen:
        crowd = listed([counted(number, kind) for kind, number in risen.items()])
        world.tell("spawn", f"{capital(crowd)} came out.")


def visit(world: World) -> None:
    building = world.town.buildings.get(world.board.ring[world.hero.position])
    if building is None:
        return
    if building.kind == "barracks":
        _recruit(world)
    elif building.kind == "village" and (healed := heal(world.hero, numbers.VILLAGE_HEALING)):
        world.tell("heal", f"The village heals {healed} HP.", target="hero", amount=healed)


def _recruit(world: World) -> None:
    if len(world.soldiers) < numbers.MAX_SOLDIERS:
        world.tell("recruit", "A soldier joins.")
    else:
        world.soldiers.remove(min(world.soldiers, key=lambda soldier: soldier.hp))
        world.tell("recruit", "A soldier relieves the weakest.")
    number = world.next_number()
    world.soldiers.append(Soldier(str(number), number, numbers.SOLDIER_HP))
