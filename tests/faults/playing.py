"""Ordinary play, for the tests that do something to it."""

from tests.faults import maps

GAMES = ("loop", "dungeon", "sweeper")
WAIT = {"do": "wait"}
ENDLESS_DUNGEON = {"game": "dungeon", "map_text": maps.dungeon()}
# A lap takes minutes, so it never waits at its castle during a test.
LONG_LOOP = {"game": "loop", "map_text": maps.loop(side=maps.SIDE), "seed": "long"}


def begin(client, **choices):
    client.run = client.ok("new", **choices)["run"]
    return client


def pick_action(client, dice):
    """Any legal action, or None if there is none."""
    if offers := client.ok("actions")["actions"]:
        offer = dice.choice(offers)
        target = dice.choice(offer["targets"]) if "targets" in offer else ()
        return offer["action"] | dict(zip("xy", target, strict=False))
    return None


def see_ticks(client, count):
    goal = client.view["tick"] + count
    while client.view["tick"] < goal:
        client.until("patch")


def game_part(view):
    """A view without its clock, which comes back paused."""
    return {key: value for key, value in view.items() if key != "clock"}


def replayed(client, run):
    """Play a recording from start to end, checking that no patch is missing, and give its `seq`."""
    last = client.ok("replay", run=run)["last"]
    assert client.mirror.seq == 0
    while client.ok("step", ticks=1000)["ticks"]:
        pass
    assert client.mirror.seq == last
    return last
