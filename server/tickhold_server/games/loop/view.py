"""What the player sees. Whatever has not changed keeps its object, which the diff then skips."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from tickhold_protocol import View
from tickhold_server.games.goals import goal_view
from tickhold_server.games.grid import Tile
from tickhold_server.games.loop import gear, numbers, shop
from tickhold_server.games.loop.board import CASTLE
from tickhold_server.games.loop.progress import Standing, tally
from tickhold_server.games.loop.world import Enemy, Item, World

# Id -> the view of one thing.
Things = dict[str, View]


class Viewer:
    """Keeps each part of the last view beside what it was made from."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._entities: Things = {}
        self._buildings: Things = {}
        self._pickups: Things = {}
        self._items: Things = {}
        self._stats: View = {}
        self._goal: Things = {}
        self._buildings_source: object = None
        self._pickups_source: object = None
        self._items_source: object = None
        self._stats_source: object = None
        self._goal_source: object = None

    def view(self) -> View:
        world = self._world
        self._refresh_buildings()
        self._refresh_pickups()
        self._refresh_entities()
        self._refresh_items()
        self._refresh_stats()
        self._refresh_goal()
        return {
            "tick": world.tick,
            "map": world.board.map_view,
            "route": world.board.route_view,
            "entities": self._entities,
            "items": self._items,
            "stats": self._stats,
            "goal": self._goal,
            "shop": _shop_view(world.mode, world.ration_used),
        }

    def _refresh_buildings(self) -> None:
        town, old = self._world.town, self._buildings
        if town.changes != self._buildings_source:
            self._buildings_source = town.changes
            self._buildings = {
                "castle": old.get("castle") or _at(self._world.board.ring[CASTLE], "hero_castle")
            }
            for each in town.buildings.values():
                self._buildings[each.id] = old.get(each.id) or _at(each.tile, each.kind)

    def _refresh_pickups(self) -> None:
        world, old = self._world, self._pickups
        if world.pickups != self._pickups_source:
            self._pickups_source = world.pickups.copy()
            self._pickups = {
                each.id: old.get(each.id) or _at(world.board.ring[position], each.kind)
                for position, each in world.pickups.items()
            }

    def _refresh_entities(self) -> None:
        world, old = self._world, self._entities
        ring = world.board.ring
        entities = self._entities = self._buildings | self._pickups
        hero = _at(ring[world.hero.position], "hero")
        entities["player"] = old["player"] if hero == old.get("player") else hero
        for enemy in world.enemies:
            view = _enemy_view(enemy, ring[enemy.position])
            entities[enemy.id] = old[enemy.id] if view == old.get(enemy.id) else view

    def _refresh_items(self) -> None:
        world, hero, old = self._world, self._world.hero, self._items
        soldiers = [(each.id, each.hp) for each in world.soldiers]
        if (hero.bag, hero.hand, hero.worn, soldiers) == self._items_source:
            return
        self._items_source = hero.bag.copy(), hero.hand.copy(), hero.worn.copy(), soldiers
        items = self._items = {}
        for slot, item in _slotted(world):
            view = old.get(item.id)
            items[item.id] = (
                view
                if view and view["slot"] == slot and view["order"] == item.order
                else _item_view(item, slot)
            )
        for each in world.soldiers:
            view = {
                "kind": "soldier",
                "slot": "allies",
                "order": each.order,
                "hp": each.hp,
                "max_hp": numbers.SOLDIER_HP,
            }
            items[each.id] = old[each.id] if view == old.get(each.id) else view

    def _refresh_stats(self) -> None:
        world, hero = self._world, self._world.hero
        stats = {
            "hp": hero.hp,
            "max_hp": numbers.HERO_HP,
            "damage": gear.shown_damage(world),
            "defence": gear.defence(hero),
            "gold": hero.gold,
            "xp": hero.xp,
            "loops": world.loops,
            "coins": hero.coins,
            "coin_price": world.coin_price,
            "phase": world.phase,
        }
        if hero.stunned:
            stats["stunned"] = hero.stunned
        if world.escalation:
            stats["menace"] = world.loops // world.escalation
        if stats != self._stats:
            self._stats = stats

    def _refresh_goal(self) -> None:
        source = tally(self._world)
        if source != self._goal_source:
            self._goal_source = source
            self._goal = goal_view(self._world.goal, Standing(*source).judge)


def _at(tile: Tile, kind: str) -> View:
    return {"kind": kind, "x": tile[0], "y": tile[1]}


def _enemy_view(enemy: Enemy, tile: Tile) -> View:
    view = {"kind": enemy.kind, "x": tile[0], "y": tile[1], "hp": enemy.hp, "max_hp": enemy.max_hp}
    if enemy.advanced:
        view["advanced"] = True
    if enemy.fighting:
        view["fighting"] = True
    if enemy.tranced:
        view["tranced"] = True
    return view


def _slotted(world: World) -> Iterator[tuple[str, Item]]:
    yield from world.hero.worn.items()
    for item in world.hero.bag:
        yield "bag", item
    for card in world.hero.hand:
        yield "hand", card


def _item_view(item: Item, slot: str) -> View:
    view: dict[str, Any] = {"kind": item.kind, "slot": slot, "order": item.order}
    if item.advanced:
        view["advanced"] = True
    if (gold := shop.sale_value(item)) is not None:
        view["sell"] = gold
    return view


@cache
def _shop_view(mode: str, ration_used: bool) -> Things:
    wares = {
        kind: {"price": price, "order": order}
        for order, (kind, price) in enumerate(shop.WARES.items())
    }
    for kind in shop.rationed(mode):
        wares[kind]["left"] = 0 if ration_used else 1
    return wares
