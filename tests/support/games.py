"""Driving a game directly, the way the host does."""

import msgspec

from tickhold_protocol import encode
from tickhold_server.games import Map, Setup
from tickhold_server.games.registry import read_action, read_options


def start(game, *, seed="test", mode=None, map=None, map_text=None, options=None, seats=1):
    description = game.description
    played_by = (description.shared or game) if seats > 1 else game
    if map_text is not None:
        chosen = Map("custom", "Custom", "", map_text)
    else:
        chosen = next(each for each in description.maps if map in (None, each.id))
    return played_by.start(
        Setup(
            seed=seed,
            mode=mode or description.modes[0].id,
            map=chosen,
            options=read_options(game, options or {}),
            seats=seats,
        )
    )


def act(run, do, **fields):
    return run.act(read_action(type(run), {"do": do, **fields}))


def over_the_wire(value):
    return msgspec.msgpack.decode(encode(value))


def restored(run):
    return type(run).restore(over_the_wire(run.snapshot()))


def offer_rows(run):
    """As the reply to `actions` has them."""
    rows = msgspec.to_builtins(run.actions())
    return [{key: value for key, value in row.items() if value is not None} for row in rows]


def complete(offer, dice):
    """An offer's action, with a target if it needs one."""
    if offer.targets is None:
        return offer.action
    x, y = dice.pick(offer.targets)
    return {**offer.action, "x": x, "y": y}


def random_step(run, dice):
    """One tick or one legal action, and its events."""
    can_tick = run.description.ticks_per_second and not run.waiting()
    if can_tick and dice.chance(80):
        return run.tick()
    offers = run.actions()
    if can_tick and not offers:
        return run.tick()
    return act(run, **complete(dice.pick(offers), dice))
