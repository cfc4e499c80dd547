"""The protocol page's "Playing any game", followed step by step to the end of every game."""

import random
import runpy
import secrets
from collections import Counter

import pytest

from tests.support import rooms
from tests.support.example_game import EXAMPLES
from tests.support.rig import Rig
from tests.support.schemas import bundled_games

GAMES = bundled_games() | {
    "fleets": runpy.run_path(EXAMPLES / "fleets/tickhold_fleets.py")["Fleets"],
}


def recipe(client, dice, met):
    """It yields wherever the world may move on. `met` counts the steps' special cases."""

    def is_refused(request, **fields):
        reply = client.ask(request, **fields)
        assert reply["t"] == "ok" or reply["code"] == "illegal_action", reply
        return reply["t"] != "ok"

    def changes():
        return sum(push["t"] in ("patch", "snapshot") for push in client.pushes[began:])

    while client.view["status"] == "playing":
        began = len(client.pushes)
        if client.view.get("clock", {}).get("paused"):
            met["paused"] += 1
            if is_refused("clock", paused=False):
                continue
        if not (offers := client.ok("actions")["actions"]):
            met["no offer"] += 1
            while not changes():
                yield
                client.arrived()
            continue
        offer = dice.choice(offers)
        action = offer["action"]
        if "targets" in offer:
            met["targets"] += 1
            x, y = dice.choice(offer["targets"])
            action = action | {"x": x, "y": y}
        yield
        if is_refused("act", action=action):
            assert changes(), "An offer was refused although the world had not moved on."
            met["stale"] += 1


def play(rig, clients):
    """The special cases that they met on the way to the end."""
    met, dice = Counter(), random.Random(1)
    playing = [recipe(client, dice, met) for client in clients]
    for _ in range(20_000):
        playing = [each for each in playing if next(each, "ended") != "ended"]
        if not playing:
            assert all("result" in client.view for client in clients)
            return set(met)
        rig.clock.advance(0.25)
        rig.settle()
    pytest.fail("The steps did not lead to the end.")


@pytest.fixture
def rig(tmp_path, monkeypatch):
    # The server picks a match's seed.
    monkeypatch.setattr(secrets, "token_bytes", random.Random(1).randbytes)
    return Rig(tmp_path / "store.db", GAMES)


ALONE = {
    "loop": ({"paused": True}, {"paused", "no offer", "targets", "stale"}),
    "dungeon": ({"map": "maze", "options": {"width": 5, "height": 5}}, set()),
    "sweeper": ({}, {"targets"}),
}
TOGETHER = {
    "loop": {"paused", "no offer", "targets", "stale"},
    "sweeper": {"targets", "stale"},
    "fleets": {"no offer", "targets"},
}


@pytest.mark.parametrize("game", bundled_games())
def test_alone(rig, game):
    choices, cases = ALONE[game]
    assert play(rig, [rig.player(game, "ada", practice=True, **choices)]) >= cases


@pytest.mark.parametrize(
    "game", [name for name, game in GAMES.items() if any(m.seats for m in game.description.modes)]
)
def test_in_a_shared_run(rig, game):
    clients = [rig.player(name="ada"), rig.player(name="bob")]
    rooms.gather(clients, game, "shared")
    rooms.start(clients)
    rig.wait(rooms.COUNTDOWN)
    for client in clients:
        rooms.room_when(client, lambda room: "starts_in" not in room)
    assert play(rig, clients) >= TOGETHER[game]
