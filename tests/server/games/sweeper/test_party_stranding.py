"""Whatever happens in whatever order, each seat that is present can get on, or names who must."""

from collections import Counter

import pytest

from tests.server.games.sweeper.parties import act_as, editable_party, start_party
from tests.server.games.sweeper.scenes import FOUND, WAYS, find, seeds
from tests.support.games import complete, restored
from tickhold_server.games import Dice, IllegalAction
from tickhold_server.games.grid import beside, step

ATTEMPTS = [
    *({"do": "move", "dir": way} for way in WAYS.values()),
    *({"do": name} for name in ("bomb", "pact", "rope", "climb", "stand_in")),
]


def equipped_party(seats, dice):
    """With treasures, and the stair often in sight, so that random play meets every rule."""
    game, party = editable_party(start_party(seats, dice.save(), "bomb", arrived=False))
    for seeker in party.seekers:
        seeker.run.treasures += ["blood_pact", dice.pick(FOUND)]
    floor = party.seekers[0].run.floor
    if dice.chance(50):
        floor.reveal(floor.stair)
    return game


def random_change(game, seat, present, dice):
    """One thing that the host might do to a seat."""
    if dice.chance(1):
        present.discard(seat)
        return game.resign(seat)
    if seat not in present:
        if dice.chance(80):
            return []
        present.add(seat)
        return game.arrive(seat)
    if dice.chance(5):
        present.remove(seat)
        return game.leave(seat)
    if seat in game.waiting_for() and dice.chance(5):
        return game.time_out(seat)
    offers = game.actions(seat)
    action = dice.pick(ATTEMPTS) if dice.chance(40) else complete(dice.pick(offers), dice)
    offered = action["do"] == "flag" or action in [offer.action for offer in offers]
    before = game.snapshot()
    try:
        events = act_as(game, seat, action)
    except IllegalAction:
        assert not offered
        assert game.snapshot() == before
        return []
    assert offered
    return events


def get_on_alone(game, seat):
    """Reveal a tile or climb, with no help but that those who are waited for time out."""
    game.arrive(seat)
    if "climb" in legal(game, seat):
        level = game.view(seat)["stats"]["floor"]
        for _ in range(2):
            if game.view(seat)["stats"]["floor"] == level:
                act_as(game, seat, {"do": "climb"})
        assert game.view(seat)["stats"]["floor"] == level + 1
        assert game.view(seat)["stats"]["hp"] > 0
        return
    if not game.view(seat)["stats"]["hp"]:
        for other in game.waiting_for():
            game.time_out(other)
        act_as(game, seat, {"do": "stand_in"})
    dark = count_dark(game)
    for way in way_to_the_dark(game.view(seat)):
        move = {"do": "move", "dir": way}
        if move not in [offer.action for offer in game.actions(seat)]:
            x, y = step(position(game.view(seat)), way)
            act_as(game, seat, {"do": "flag", "x": x, "y": y})
        act_as(game, seat, move)
    assert count_dark(game) < dark


def legal(game, seat):
    return {offer.action["do"] for offer in game.actions(seat)}


def count_dark(game):
    return "".join(game.public_view()["map"]["rows"].values()).count("?")


def position(view):
    return view["entities"]["player"]["x"], view["entities"]["player"]["y"]


def way_to_the_dark(view):
    rows = list(view["map"]["rows"].values())
    walkable, dark = set(find(rows, "012345678pPgGtT$")), set(find(rows, "?"))
    paths = [(position(view), [])]
    for tile, path in paths:
        for way, to in zip(("up", "down", "left", "right"), beside(tile), strict=True):
            if to in dark:
                return [*path, way]
            if to in walkable:
                walkable.remove(to)
                paths.append((to, [*path, way]))
    raise AssertionError("The seeker is walled in.")


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_nobody_is_ever_stranded(seats):
    seen = Counter()
    for seed in seeds(12):
        dice = Dice.seeded(seed, str(seats))
        game, present = equipped_party(seats, dice), set()
        for _ in range(250):
            playing = [seat for seat in range(seats) if not game.result(seat)]
            if not playing:
                break
            assert any(game.view(seat)["stats"]["hp"] for seat in playing)
            assert set(game.waiting_for()) <= present
            if dice.chance(25):
                get_on_alone(restored(game), dice.pick(playing))
            seat = dice.pick(playing)
            events = random_change(game, seat, present, dice)
            kinds = {event["kind"] for event in events}
            if any(game.result(other) for other in playing if other != seat):
                assert "lost" in kinds
                assert not any(game.view(other)["stats"]["hp"] for other in playing)
            seen.update(kinds)
    assert seen.keys() >= {"down", "up", "climbing", "floor", "timed_out", "resigned", "lost"}
