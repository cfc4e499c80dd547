"""The bundled games keep the contract, by the code that `check-game` runs."""

import pytest

from tests.support.sweeps import sized
from tickhold_server import play
from tickhold_server.contract_suite.suite import check_game
from tickhold_server.games.registry import game_entry_point

# Dungeon has a run for each of its many maps.
STEPS = {"loop": sized(75, 150), "sweeper": 150, "dungeon": sized(20, 60)}


@pytest.mark.parametrize("game", STEPS)
def test_it_keeps_the_contract(game):
    played = check_game(game_entry_point(game).value, runs=4, steps=STEPS[game])
    assert played.calls > 500


@pytest.mark.parametrize("game", STEPS)
def test_every_seat_has_an_avatar(game):
    for mode in game_entry_point(game).load().description.modes:
        seats = mode.seats[1] if mode.seats else 1
        run = play.start(game, mode=mode.id, seed="avatar", seats=seats)
        assert all("player" in run.view(seat)["entities"] for seat in range(seats))
