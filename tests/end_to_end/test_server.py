"""The real server process, over real sockets, with the real games."""

import json
import random
import signal
import subprocess
import sys

import pytest

from tests.support.server import ServerProcess
from tests.support.wire import Wire
from tickhold_server.worlds.catalogue import installed_games

RING = {
    "name": "Tiny ring",
    "entities": [{"type": "hero_castle", "x": 0, "y": 0}, {"type": "windmill", "x": 1, "y": 1}],
    "path": {"x": 0, "y": 0, "path": ["RIGHT"] * 2 + ["DOWN"] * 2 + ["LEFT"] * 2 + ["UP"] * 2},
}


def play_a_while(client):
    dice = random.Random(1)
    for _ in range(8):
        if "clock" in client.view:
            client.ok("step", ticks=10)
        if offers := client.ok("actions")["actions"]:
            offer = dice.choice(offers)
            target = dict(zip("xy", offer.get("targets", [()])[0], strict=False))
            client.ok("act", action=offer["action"] | target)


@pytest.mark.parametrize("way_out", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_every_game_continues_exactly_after_the_server_stops(tmp_path, way_out):
    with ServerProcess(tmp_path) as server:
        clients = []
        for game in installed_games():
            client = Wire(server).register()
            client.ok("new", game=game, seed="again", paused=True)
            play_a_while(client)
            clients.append(client)
        status = server.stop(way_out)
        if way_out != signal.SIGKILL:
            assert status == 0
            assert {client.until("bye")["code"] for client in clients} == {"shutdown"}
        server.start()
        for client in clients:
            with client, Wire(server).login(client.token) as back:
                back.ok("resume", run=back.ok("runs")["runs"][0]["run"])
                assert client.mirror.seq > 0
                assert (back.view, back.mirror.seq) == (client.view, client.mirror.seq)
    assert "Traceback" not in server.log()


def test_a_stop_saves_a_running_world_up_to_its_last_tick(tmp_path):
    with ServerProcess(tmp_path) as server, Wire(server).register() as client:
        run = client.ok("new", game="loop")["run"]
        client.until("patch")
        server.stop()
        client.until("bye")
        with Wire(server.start()).login(client.token) as back:
            back.ok("resume", run=run)
            assert back.view == client.view | {"clock": {"paused": True, "speed": 1}}


def test_a_folder_of_maps_is_offered_and_a_broken_file_is_only_logged(tmp_path):
    maps = tmp_path / "maps"
    (maps / "mine").mkdir(parents=True)
    (maps / "mine" / "ring.JSON").write_text(json.dumps(RING), encoding="utf-16")
    (maps / "half.json").write_text(json.dumps(RING)[:-9])
    with ServerProcess(tmp_path / "data", "--maps", maps) as server, Wire(server) as client:
        loop = client.ok("games")["games"][0]
        assert loop["maps"][-1] == {"id": "mine/ring", "name": "Tiny ring", "about": ""}
        reply = client.register().ok("new", game="loop", map="mine/ring")
        assert "windmill" in reply["warnings"][0]
        assert client.snapshot["ranked"]
    assert "half.json" in server.log()


def test_check_says_which_game_a_file_is_for_and_what_is_wrong(tmp_path):
    files = {
        "ring": json.dumps(RING),
        "open": json.dumps(RING | {"path": {"x": 0, "y": 0, "path": ["RIGHT"] * 5}}),
        "cell": '{"entities": [{"type": "player", "x": 0, "y": 0},]}',
        "typo": '{"entities": [{"type": "player", "x": 0, "y": 0},\n{"type": "wall" "x": 1}]}',
        "list": '{"milk": 2}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    def check(*names):
        command = [sys.executable, "-m", "tickhold_server", "check", *names]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    good, bad = check("ring", "cell"), check("open", "typo", "list", "absent")
    assert (good.returncode, bad.returncode, good.stderr + bad.stderr) == (0, 1, "")
    ring, warning, cell = good.stdout.splitlines()
    assert (ring, cell) == ("ring: A playable Loop map.", "cell: A playable Dungeon map.")
    assert "windmill" in warning
    open_ring, typo, shopping_list, absent = bad.stdout.splitlines()
    assert open_ring.startswith("open: A Loop map that cannot be played.")
    assert typo.startswith("typo: A Dungeon map that cannot be played. Line 2")
    assert shopping_list == "list: This is no map of any installed game."
    assert absent == "absent: Cannot read it: No such file or directory."
