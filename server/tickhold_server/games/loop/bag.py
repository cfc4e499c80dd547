"""The bag: stowing, equipping and drinking."""

from collections.abc import Iterable

from msgspec.structs import replace

from tickhold_server.games.contract import IllegalAction
from tickhold_server.games.loop import balance
from tickhold_server.games.loop.gear import gear_of
from tickhold_server.games.loop.words import capital, name_of
from tickhold_server.games.loop.world import Hero, Item, World


def new_item(world: World, kind: str, advanced: bool = False) -> Item:
    borrowed = None
    if world.mode == "confusing" and kind in balance.RARE_ITEMS:
        borrowed = world.dice.pick([other for other in balance.RARE_ITEMS if other != kind])
    number = world.next_number()
    return Item(str(number), kind, number, advanced, borrowed)


def price_of(item: Item) -> int:
    price = balance.PRICES.get(item.kind, 0)
    return price * balance.ADVANCED_PRICE_FACTOR if item.advanced else price


def find(items: Iterable[Item], item_id: str, where: str) -> Item:
    for item in items:
        if item.id == item_id:
            return item
    raise IllegalAction(f"That is not {where}.")


def is_full(hero: Hero) -> bool:
    return len(hero.bag) >= balance.BAG_SIZE


def stow(world: World, item: Item) -> None:
    if is_full(world.hero):
        _push_out_oldest(world)
    world.hero.bag.append(item)


def _push_out_oldest(world: World) -> None:
    hero = world.hero
    oldest = hero.bag.pop(0)
    gold = price_of(oldest) * balance.PUSHED_ITEM_PERCENT // 100
    hero.gold += gold
    hero.xp += balance.PUSHED_XP
    payment = f"+{gold} gold, +{balance.PUSHED_XP} EXP"
    world.emit("discard", f"Bag full, {name_of(oldest)} goes: {payment}.")


def equip(world: World, item_id: str) -> None:
    hero = world.hero
    item = find(hero.bag, item_id, "in the bag")
    if item.kind not in balance.GEAR:
        raise IllegalAction(f"{capital(name_of(item))} cannot be worn: it works from the bag.")
    hero.bag.remove(item)
    slot = gear_of(item).slot
    if slot in hero.worn:
        _take_off(world, slot)
    hero.worn[slot] = replace(item, order=world.next_number())
    world.emit("equip", f"Equipped {name_of(item)}.")


def unequip(world: World, item_id: str) -> None:
    item = find(world.hero.worn.values(), item_id, "being worn")
    if is_full(world.hero):
        raise IllegalAction(f"The bag has no room for {name_of(item)}.")
    _take_off(world, gear_of(item).slot)
    world.emit("unequip", f"Took off {name_of(item)}.")


def _take_off(world: World, slot: str) -> None:
    world.hero.bag.append(replace(world.hero.worn.pop(slot), order=world.next_number()))


def oldest_potion(hero: Hero) -> Item | None:
    return next((item for item in hero.bag if item.kind == "health_potion"), None)


def drink(world: World) -> None:
    hero = world.hero
    potion = oldest_potion(hero)
    if potion is None:
        raise IllegalAction("There is no health potion in the bag.")
    if hero.hp == balance.HERO_HP:
        raise IllegalAction("The hero is at full health.")
    hero.bag.remove(potion)
    world.emit("drink", f"The potion heals {heal(hero, balance.POTION_HEALING)} HP.")


def heal(hero: Hero, most: int) -> int:
    healed = min(most, balance.HERO_HP - hero.hp)
    hero.hp += healed
    return healed
