"""A faulty game that is installed beside the others fails its own runs, on the real server."""

import shutil
from pathlib import Path

import pytest

from tests.faults.transports import Tcp
from tests.support import example_game
from tests.support.server import ServerProcess

# Each class of broken_lights.py, and what the log must say of it.
FAULTS = {
    "NoTick": "view() > tick: A view must have this key.",
    "NoSummary": "summary(): It must be a string, not NoneType.",
    "HugeScore": "result() > score: An integer is outside",
    "IntegerId": "view() > entities > 7: A map has a key that is not a string.",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    env = example_game.install(folder)
    site = Path(env["PYTHONPATH"])
    shutil.copy(Path(__file__).with_name("broken_lights.py"), site)
    with next(site.glob("*.dist-info/entry_points.txt")).open("a") as entry_points:
        entry_points.writelines(f"{name} = broken_lights:{name}\n" for name in FAULTS)
    with ServerProcess(folder / "data", env=env) as process:
        yield process


@pytest.mark.parametrize("game", FAULTS)
def test_its_run_fails_and_the_others_play_on(server, closing, game):
    victim, *bystanders = players = [closing(Tcp(server)).register() for _ in range(3)]
    run = victim.ok("new", game=game)["run"]
    before = victim.view
    for bystander in bystanders:
        bystander.ok("new", game="dungeon", map="maze")
    for player, action in zip(players, ["press", "wait", "wait"], strict=True):
        player.send("act", action={"do": action})
    assert [player.reply().get("code") for player in players] == ["internal", None, None]
    assert victim.pushes[1:] == [{"t": "detached", "run": run, "reason": "failed"}]
    assert f"Run {run} of {game} failed. {FAULTS[game]}" in server.log()
    for bystander in bystanders:
        bystander.act("wait")
        assert bystander.ok("runs")["runs"][0]["tick"] == 2
    assert victim.ok("resume", run=run)["warnings"] == []
    assert victim.view == before
