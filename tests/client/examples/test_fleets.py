"""The example with seats: its rules, and that a server keeps its secrets."""

import random
import runpy
import secrets

import pytest

from tests.support import example_game
from tests.support.games import start
from tests.support.rig import Rig
from tickhold_server.games import IllegalAction, Result

EXAMPLE = runpy.run_path(example_game.EXAMPLES / "fleets" / "tickhold_fleets.py")
Fleets, Fire, TILES = EXAMPLE["Fleets"], EXAMPLE["Fire"], EXAMPLE["TILES"]
# Each ship starts a row of its own, on the left or on the right.
LEFT = [[0, 1, 2, 3], [7, 8, 9], [14, 15], [21, 22]]
RIGHT = [[3, 4, 5, 6], [11, 12, 13], [19, 20], [26, 27]]


@pytest.fixture
def duel():
    return Fleets([LEFT, RIGHT], [[], []], turn=0, winner=None)


def fire(duel, seat, *tiles):
    return [duel.act(seat, Fire(*TILES[tile]))[0]["kind"] for tile in tiles]


def picture(view):
    return " ".join(view["map"]["rows"].values()).split()


def test_it_passes_the_contract_suite(tmp_path):
    installed = example_game.install(tmp_path, "fleets")
    checked = example_game.check_game(installed, "fleets")
    assert checked.returncode == 0, checked.stdout


def test_ships_are_straight_and_apart_and_either_seat_may_start():
    duels = [start(Fleets, seed=str(seed), seats=2) for seed in range(50)]
    assert {duel.turn for duel in duels} == {0, 1}
    for fleet in (fleet for duel in duels for fleet in duel.fleets):
        assert len({tile for ship in fleet for tile in ship}) == 11
        for ship, length in zip(fleet, (4, 3, 2, 2), strict=True):
            (left, top), (right, bottom) = TILES[ship[0]], TILES[ship[-1]]
            assert {right - left, bottom - top} == {0, length - 1}


def test_a_hit_earns_another_shot_and_a_miss_ends_the_turn(duel):
    assert fire(duel, 0, 19, 20) == ["hit", "sunk"]
    assert (duel.waiting_for(), duel.actions(1)) == ([0], [])
    assert fire(duel, 0, 0) == ["miss"]
    assert (duel.waiting_for(), duel.actions(0)) == ([1], [])
    assert duel.view(1)["tick"] == duel.public_view()["tick"] == 3


@pytest.mark.parametrize(("seat", "x", "y"), [(1, 0, 0), (0, 3, 0), (0, 0, 6), (0, -1, 0)])
def test_a_shot_out_of_turn_repeated_or_outside_the_upper_sea_is_refused(duel, seat, x, y):
    fire(duel, 0, 3)
    with pytest.raises(IllegalAction):
        duel.act(seat, Fire(x, y))


def test_a_seat_sees_its_own_ships_below_and_the_public_only_shots(duel):
    fire(duel, 0, 19, 20, 3, 0)
    fire(duel, 1, 7)
    by_first = ["o~~X~~~", "~~~~~~~", "~~~~~**", "~~~~~~~", "~~~~~~~"]
    by_second = ["~~~~~~~", "X~~~~~~", "~~~~~~~", "~~~~~~~", "~~~~~~~"]
    assert picture(duel.public_view()) == by_first + by_second
    assert picture(duel.view(0)) == [*by_first, "####~~~", "X##~~~~", "##~~~~~", "##~~~~~", "~" * 7]
    assert picture(duel.view(1)) == [
        *by_second,
        "o~~X###",
        "~~~~###",
        "~~~~~**",
        "~~~~~##",
        "~" * 7,
    ]
    assert duel.view(1)["stats"] == {"turn": "yours", "above": "4 3 2 2", "below": "4 3 2"}
    assert duel.view(1)["entities"] == {
        "player": {"kind": "hit", "x": 0, "y": 1},
        "rival": {"kind": "miss", "x": 0, "y": 6},
    }


def test_only_its_owner_is_told_which_ship_was_hit(duel):
    assert duel.act(0, Fire(*TILES[11])) == [
        {"kind": "hit", "text": "Player 1 hits."},
        {"kind": "damage", "text": "Your ship of 3 is damaged.", "to": [1]},
    ]


def test_sinking_the_last_ship_wins(duel):
    fire(duel, 0, 3, 0)
    fire(duel, 1, *(tile for ship in LEFT for tile in ship))
    summary = "Player 2 won by sinking every ship."
    assert [duel.result(0), duel.result(1)] == [
        Result(False, 1, summary),
        Result(True, 11, summary),
    ]


def test_a_seat_that_runs_out_of_time_loses(duel):
    duel.time_out(0)
    assert duel.result(1) == Result(True, 0, "Player 2 won by forfeit.")


@pytest.fixture
def overheard(tmp_path_factory, monkeypatch):
    """Plays a match on a new server, and gives all the bytes that each viewer was sent."""

    def play(fleets):
        # Codes and ids are drawn apart from the world, so each server may draw the same ones.
        generator = random.Random(0)
        monkeypatch.setattr(secrets, "choice", generator.choice)
        monkeypatch.setattr(secrets, "token_bytes", generator.randbytes)
        monkeypatch.setattr(Fleets, "start", lambda setup: Fleets(fleets, [[], []], 0, None))
        rig = Rig(tmp_path_factory.mktemp("rig") / "store.db", {"fleets": Fleets})
        seats = [rig.player(name="ada"), rig.player(name="bob")]
        spectator, replayer = rig.connect(), rig.connect()

        seats[1].ok("join", room=seats[0].ok("host", game="fleets", kind="shared")["room"])
        for seat in seats:
            seat.ok("ready", ready=True)
        [run] = [row["run"] for row in seats[0].ok("runs")["runs"]]
        for seat in seats:
            seat.ok("resume", run=run)
        spectator.ok("watch", run=run)
        rig.wait(4)

        # Each hits, sinks a ship and misses, and the rival tries every shot out of turn.
        for firer, tiles in [(0, [26, 27, 3, 28]), (1, [21, 22, 3, 34])]:
            for x, y in (TILES[tile] for tile in tiles):
                shot = {"do": "fire", "x": x, "y": y}
                assert seats[1 - firer].refused("act", action=shot) == "illegal_action"
                seats[firer].ok("act", action=shot)
                seats[firer].ok("actions")
        for seat in seats:
            seat.ok("sync")
            seat.ok("leave")
            seat.ok("resume", run=run, log=True)
        spectator.ok("live")
        seats[1].ok("abandon")
        rig.run(1)
        replayer.ok("replay", run=run)
        replayer.ok("step", ticks=100)

        viewers = {0: seats[0], 1: seats[1], "spectator": spectator, "replay": replayer}
        for viewer in viewers.values():
            viewer.arrived()
            assert (viewer.view["tick"], viewer.view["status"] != "playing") == (8, True)
        return {name: bytes(viewer.socket.delivered) for name, viewer in viewers.items()}

    return play


@pytest.mark.parametrize("owner", [0, 1])
def test_where_a_fleet_lies_changes_only_the_bytes_sent_to_its_owner(overheard, owner):
    fleets = [LEFT, RIGHT]
    # Other places for three ships, which the match's shots cannot tell from the first.
    shuffled = fleets.copy()
    shuffled[owner] = [[29, 30, 31, 32], [3, 10, 17], [1, 8], fleets[owner][-1]]
    one, other = overheard(fleets), overheard(shuffled)
    assert [viewer for viewer in one if one[viewer] != other[viewer]] == [owner]
