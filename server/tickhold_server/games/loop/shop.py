"""Trade at the castle."""

from tickhold_server.games.contract import IllegalAction
from tickhold_server.games.loop import balance
from tickhold_server.games.loop.bag import find, new_item, price_of, stow
from tickhold_server.games.loop.words import capital, listed, name_of, noun
from tickhold_server.games.loop.world import Item, World

WARES = {kind: price for kind, price in balance.PRICES.items() if kind not in balance.RARE_ITEMS}


def prepare(world: World) -> None:
    """Begin a visit: reset the limit on purchases, and roll the price of coins."""
    world.ration_used = False
    if "elan" in world.bosses_killed:
        base = balance.COIN_PRICE_AFTER_ELAN
    elif "elan" in world.bosses_come:
        base = balance.COIN_PRICE_WHILE_ELAN_LIVES
    else:
        base = balance.COIN_PRICE
    world.coin_price = base * world.dice.between(*balance.COIN_SWING_PERCENT) // 100


def rationed(mode: str) -> tuple[str, ...]:
    return balance.RATIONED.get(mode, ())


def why_not_buy(world: World, kind: str) -> str | None:
    if kind not in WARES:
        return f"The castle sells only {listed(list(WARES))}."
    if world.ration_used and kind in rationed(world.mode):
        kinds = " or ".join(map(noun, rationed(world.mode)))
        return f"In {world.mode} mode the castle sells one {kinds} a visit."
    if world.hero.gold < WARES[kind]:
        return f"{capital(noun(kind))} costs {WARES[kind]} gold, and you have {world.hero.gold}."
    return None


def buy(world: World, kind: str) -> None:
    require_open(world)
    if reason := why_not_buy(world, kind):
        raise IllegalAction(reason)
    world.hero.gold -= WARES[kind]
    world.ration_used |= kind in rationed(world.mode)
    world.emit("buy", f"Bought {noun(kind)} for {WARES[kind]} gold.")
    stow(world, new_item(world, kind))


def sale_value(item: Item) -> int | None:
    """What the castle pays, or None for what it does not buy."""
    return price_of(item) * balance.SALE_PERCENT // 100 if item.kind in WARES else None


def sell(world: World, item_id: str) -> None:
    require_open(world)
    item = find(world.hero.bag, item_id, "in the bag, and the castle buys nothing else")
    gold = sale_value(item)
    if gold is None:
        raise IllegalAction(f"The castle does not buy rare items such as {name_of(item)}.")
    world.hero.bag.remove(item)
    world.hero.gold += gold
    world.emit("sell", f"Sold {name_of(item)} for {gold} gold.")


def sell_coin(world: World) -> None:
    require_open(world)
    if not world.hero.coins:
        raise IllegalAction("You have no coin to sell. Doggie drops one.")
    world.hero.coins -= 1
    world.hero.gold += world.coin_price
    world.emit("sell", f"Sold a coin for {world.coin_price} gold.")


def depart(world: World) -> None:
    require_open(world)
    world.phase = "walking"


def require_open(world: World) -> None:
    if world.phase != "castle":
        raise IllegalAction("That can be done only while the hero rests at the castle.")
