"""The rules of the example with seats."""

import runpy

import pytest

from tests.support import example_game
from tests.support.games import start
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
    return [event["kind"] for tile in tiles for event in duel.act(seat, Fire(*TILES[tile]))]


def picture(view):
    return " ".join(view["map"]["rows"].values()).split()


def test_it_passes_the_contract_suite(tmp_path):
    installed = example_game.install(tmp_path, "fleets")
    example_game.run_tests(installed, "tests/server/games/test_seats.py", "-k", "fleets")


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
    assert duel.result(1) == Result(True, 0, "Player 2 won by resignation.")
