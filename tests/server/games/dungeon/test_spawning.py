from collections import Counter

import pytest

from tests.server.games.dungeon.drawing import drawn
from tickhold_protocol import encode
from tickhold_server.games.dungeon import balance
from tickhold_server.games.grid import around, manhattan


def spawns(play, name):
    return [(event["x"], event["y"]) for event in play.told("spawn") if name in event["text"]]


def test_a_spider_comes_every_ten_ticks_up_to_five():
    play = drawn("@" + "." * 100 + "#\n" * 60, mode="peaceful")
    counts = [len(play.wait(1).all("spider")) for _ in range(80)]
    assert counts == [min(5, tick // 10) for tick in range(1, 81)]


@pytest.mark.parametrize("seed", range(20))
def test_a_spider_appears_off_boulders_clear_of_the_player_and_within_his_reach(seed):
    play = drawn("O####\n#@..O\nO##O#" + "\n#" * 9, seed=str(seed), mode="peaceful").wait(40)
    assert len(spawns(play, "spider")) == 4
    for centre in spawns(play, "spider"):
        assert centre not in play.where("boulder")
        assert manhattan(centre, (1, 1)) > 1
        assert {(1, 1), (2, 1), (3, 1)} & set(around(centre))


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize(("mode", "interval"), [("standard", 20), ("peaceful", 20), ("hard", 15)])
def test_spawners_make_zombies_on_a_free_tile_beside_them(mode, interval):
    play = drawn("###.#\n#@#OT.\n###.+", mode=mode).wait(interval - 1)
    assert play.all("zombie_toast") == []
    assert play.wait(1).where("zombie_toast") == [(5, 1)]
    assert len(play.wait(interval).all("zombie_toast")) == 2


@pytest.mark.usefixtures("quiet")
def test_a_walled_in_spawner_makes_nothing():
    assert drawn(".#\n#T#@\n.#").wait(20).all("zombie_toast") == []


def test_a_hunter_comes_in_at_the_start_every_fifteen_ticks_and_steps_at_once():
    play = drawn("@......\n.#\n#T#\n.#", mode="peaceful").go("RRRRRR").wait(8)
    assert play.all("mercenary") + play.all("assassin") == []
    assert play.wait(1).where("mercenary") + play.where("assassin") == [(1, 0)]


@pytest.mark.parametrize(
    ("picture", "moves"),
    [("@...", "RRR"), ("@\n.#\n#T#\n.#", ""), ("@O.\n.#\n#T#\n.#", "URRDL")],
    ids=["no enemy in the file", "he is on it", "a boulder is on it"],
)
def test_no_hunter_comes(picture, moves):
    play = drawn(picture, mode="peaceful").go(moves).wait(45)
    assert spawns(play, "mercenary") + spawns(play, "assassin") == []


def test_the_shares_of_assassins_and_armour(monkeypatch):
    monkeypatch.setattr(balance, "MAX_HUNTERS", 100)
    monkeypatch.setattr(balance, "MERCENARY_INTERVAL", 1)
    seen = Counter()
    for seed in range(25):
        picture = "@#....." + "\n.#" * 3 + ".T" * 40
        play = drawn(picture, bag="invisibility_potion", seed=str(seed))
        play.use("invisibility_potion").go("R").wait(36)
        for kind in ("mercenary", "assassin", "zombie_toast"):
            seen.update((kind, "armoured" in each) for each in play.all(kind))

    def total(kind):
        return seen[kind, True] + seen[kind, False]

    hunters = total("mercenary") + total("assassin")
    assert total("assassin") / hunters == pytest.approx(0.25, abs=0.04)
    assert seen["mercenary", True] / total("mercenary") == pytest.approx(0.30, abs=0.04)
    assert seen["zombie_toast", True] / total("zombie_toast") == pytest.approx(0.25, abs=0.04)


@pytest.mark.usefixtures("quiet")
@pytest.mark.parametrize("seed", range(5))
def test_hydras_come_every_fifty_ticks_in_hard_alone_and_within_reach(seed):
    room = "#######\n#@....#\n#######"
    play = drawn(room, mode="hard", seed=str(seed)).wait(49)
    assert play.all("hydra") == []
    assert spawns(play.wait(1), "hydra")[0] in {(3, 1), (4, 1), (5, 1)}
    assert drawn(room).wait(50).all("hydra") == []


def test_a_long_wait_beside_a_spawner_stops_growing():
    play = drawn("#####.\n#@.##T\n#####.", mode="peaceful").go("R").wait(1200)
    size = len(encode(play.run.snapshot()))
    assert len(play.all("zombie_toast")) == balance.MAX_ZOMBIES
    assert len(encode(play.wait(600).run.snapshot())) < size * 1.05
    assert len(play.all("zombie_toast")) == balance.MAX_ZOMBIES


def test_hunters_stop_coming_at_the_limit():
    play = drawn("@#\n\n.#\n#T#\n.#", bag="invisibility_potion", mode="peaceful")
    play.use("invisibility_potion").go("R").wait(500)
    assert len(play.all("mercenary") + play.all("assassin")) == balance.MAX_HUNTERS


def test_hydras_stop_coming_at_the_limit():
    play = drawn("@#", bag="invisibility_potion", mode="hard")
    assert len(play.use("invisibility_potion").go("R").wait(600).all("hydra")) == balance.MAX_HYDRAS
