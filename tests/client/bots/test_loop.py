import pytest

from tests.benchmarks.loop import LEGEND, play
from tests.support.games import act, start
from tickhold_client.bots.loop import Bot
from tickhold_server.games.loop import Loop


def outcome(seed, most_of_each=None, until=lambda run: False, **choices):
    return play(start(Loop, seed=str(seed), **choices), Bot(LEGEND, most_of_each), until)


@pytest.mark.parametrize("mode", [mode.id for mode in Loop.description.modes if not mode.seats])
def test_it_wins_the_first_map_most_of_the_time(mode):
    assert sum(outcome(f"{mode} {seed}", mode=mode).result().won for seed in range(3)) >= 2


@pytest.mark.parametrize("map", ["meadow", "millpond", "switchbacks", "barrows"])
def test_each_goal_can_be_reached_and_needs_building(map):
    winner = next(run for seed in range(5) if (run := outcome(seed, map=map)).result().won)
    ticks = winner.world.tick
    idler = outcome(1, 0, lambda run: run.world.tick > 1.5 * ticks, map=map)
    assert not (idler.result() and idler.result().won)


def test_it_can_keep_to_one_of_each_building():
    run = outcome(1, 1, lambda run: run.world.loops == 12, map="millpond")
    kinds = [building.kind for building in run.world.town.buildings.values()]
    assert len(kinds) == len(set(kinds)) >= 6


def test_it_plays_on_when_no_site_is_free():
    tiny = '{"path": {"x": 0, "y": 0, "path": ["RIGHT", "DOWN", "LEFT", "UP"]}}'
    run = outcome(1, until=lambda run: run.world.loops == 15, map_text=tiny)
    assert run.world.loops == 15


def test_a_hero_left_alone_soon_dies():
    run = start(Loop, map="millpond")
    while run.result() is None:
        act(run, "depart") if run.waiting() else run.tick()
    assert run.world.loops < 8
