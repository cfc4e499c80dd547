"""What is closed is freed at once, and does not wait for the collector."""

import gc
import weakref

import pytest

from tests.faults import maps
from tickhold_server.games.dungeon import Dungeon
from tickhold_server.games.loop import Loop
from tickhold_server.worlds.replay import Replay


@pytest.fixture(autouse=True)
def no_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("ending", ["leave", "delete", "new", "hang up"])
def test_a_closed_world_is_freed(rig, ending):
    player, spectator = rig.player("tally"), rig.connect()
    spectator.ok("watch", run=player.run)
    player.act("add", amount=1)
    assert player.refused("act", action={"do": "add", "amount": 0}) == "illegal_action"
    rig.run(1)
    world = rig.host.worlds[player.run]
    parts = [weakref.ref(each) for each in (world, world.simulation, world.simulation.persistence)]
    del world
    if ending == "hang up":
        player.close()
    else:
        player.ok(
            ending, **{"delete": {"run": player.run}, "new": {"game": "tally"}}.get(ending, {})
        )
    rig.run(1)
    assert [part() for part in parts] == [None, None, None]


def test_a_replay_that_is_left_is_freed(rig):
    player = rig.player("tally")
    player.ok("abandon")
    before = set(map(id, replays()))
    player.ok("replay", run=player.run)
    [replay] = [weakref.ref(each) for each in replays() if id(each) not in before]
    player.ok("leave")
    assert replay() is None


MAP_FILES = {
    "json": ("dungeon", maps.dungeon(side=40, entities=1000, goal_depth=2), "ok"),
    "too deep": ("dungeon", maps.dungeon(side=40, entities=1000, goal_depth=99), "error"),
    "drawn": ("dungeon", "goal: (exit)\nmap:\n@>\n" + "$$$\n" * 400, "ok"),
    "sokoban": ("dungeon", "#####\n#@$.#\n#####\n\n" * 300, "ok"),
    "loop": ("loop", maps.loop_of_towers(1000), "ok"),
}


@pytest.mark.parametrize(("game", "text", "reply"), MAP_FILES.values(), ids=MAP_FILES)
def test_a_map_file_is_freed_once_it_has_been_read(rig, game, text, reply):
    rig.restart({"dungeon": Dungeon, "loop": Loop})
    client = rig.connect()
    gc.collect()
    assert client.ask("new", game=game, practice=True, map_text=text)["t"] == reply
    assert gc.collect() < 200


def replays():
    return [each for each in gc.get_objects() if type(each) is Replay]
