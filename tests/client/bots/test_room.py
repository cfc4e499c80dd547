"""`tickhold bot GAME --join CODE`, as a process, against a real server."""

import json
import secrets
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from tests.client.bots.test_command import dungeon
from tests.support.countdown import SHORT_COUNTDOWN
from tests.support.server import ServerProcess
from tickhold_client import connect
from tickhold_client.bots import room

TWO_STEPS = dungeon(("player", 0, 0), ("exit", 2, 0))
RING = {"x": 0, "y": 0, "path": ["RIGHT", "RIGHT", "DOWN", "DOWN", "LEFT", "LEFT", "UP", "UP"]}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("server"), module=SHORT_COUNTDOWN) as process:
        yield process
    assert "Traceback" not in process.log(), process.log()


@pytest.fixture
def person(server):
    with connect(server.address, reconnect=True) as client:
        client.register(f"ada-{secrets.token_hex(4)}")
        yield client


@pytest.fixture
def bot(server):
    started = []

    def start(game, code, *flags):
        words = ["--server", server.address, "bot", game, "--join", code, *map(str, flags)]
        command = [Path(sys.executable).with_name("tickhold"), *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def finish(process, status=0):
    output, errors = process.communicate()
    assert (process.returncode, "Traceback" in errors) == (status, False), errors
    return output, errors


def bots_of(person):
    return [member for member in person.room["members"] if member["player"] != person.name]


def await_ready_bots(person, count=1):
    person.wait_until(lambda: sum(member["ready"] for member in bots_of(person)) == count)
    return {member["player"] for member in bots_of(person)}


def start_match(person, bots=1):
    await_ready_bots(person, bots)
    match = person.room["match"]
    person.ready()
    person.wait_until(lambda: person.room["match"] > match)
    person.resume(person.member["run"])
    person.wait_until(lambda: "starts_in" not in person.room)


def test_it_wins_a_race_and_a_rematch_and_goes_after_its_runs(person, bot):
    code = person.host("dungeon", "race", map_text=TWO_STEPS)["room"]
    process = bot("dungeon", code.lower(), "--runs", 2, "--speed", 8, "--json")
    for _ in range(2):
        start_match(person)
        person.wait_until(lambda: bots_of(person)[0].get("place") == 1)
        person.abandon()
    report = json.loads(finish(process)[0])
    assert (report["game"], report["won"]) == ("dungeon", 2)
    person.wait_until(lambda: not bots_of(person))


@pytest.mark.parametrize("game", ["loop", "sweeper"])
def test_it_races_and_gives_up_at_the_limit_of_ticks(person, bot, game):
    code = person.host(game, "race")["room"]
    process = bot(game, code, "--runs", 1, "--speed", 8, "--max-ticks", 3, "--json")
    start_match(person)
    person.wait_until(lambda: bots_of(person)[0]["status"] == "lost")
    person.abandon()
    [run] = json.loads(finish(process)[0])["runs"]
    assert (run["status"], run["ticks"] >= 3) == ("stopped", True)


def test_two_bots_play_a_party_through_a_restart_and_go_when_the_person_does(server, person, bot):
    process = bot("sweeper", person.host("sweeper", "shared")["room"], "--bots", 2, "--speed", 8)
    start_match(person, bots=2)
    person.wait_until(lambda: person.view["tick"] >= 4)
    server.kill()
    server.start()
    person.ping()
    tick = person.view["tick"]
    person.wait_until(lambda: person.view["tick"] >= tick + 4)
    person.wait_until(lambda: all(seat["present"] for seat in person.snapshot["seats"]))
    person.part()
    assert "Nobody but bots" in finish(process)[1]


def test_in_a_council_it_starts_the_clock_and_then_leaves_it_to_the_person(person, bot):
    code = person.host("loop", "shared", map_text=json.dumps({"path": RING}))["room"]
    process = bot("loop", code, "--speed", 8)
    start_match(person)
    person.wait_until(lambda: not person.view["clock"]["paused"])
    person.clock(speed=4)
    person.wait_until(lambda: person.view.get("waiting_for"))
    person.clock(paused=True)
    # The bot chooses last, so it takes a turn during the pause.
    person.act("depart")
    person.wait_until(lambda: not person.view.get("waiting_for"))
    process.terminate()
    finish(process)
    person.sync()
    assert list(person.view["council"]) == ["0"]
    assert person.view["clock"] == {"paused": True, "speed": 4}


def test_commands_that_start_together_differ_and_accounts_are_reused_unless_kicked(person, bot):
    code = person.host("dungeon", "race")["room"]
    processes = [bot("dungeon", code) for _ in range(3)]
    assert await_ready_bots(person, 3) == {"bot-1", "bot-2", "bot-3"}
    person.kick("bot-1")
    person.wait_until(lambda: len(bots_of(person)) == 2)
    for process in processes:
        process.terminate()
        process.communicate()
    person.wait_until(lambda: not bots_of(person))
    bot("dungeon", code)
    assert await_ready_bots(person) == {"bot-2"}


def test_it_waits_in_the_room_through_a_restart_and_ends_when_kicked(server, person, bot):
    process = bot("dungeon", person.host("dungeon", "race", map_text=TWO_STEPS)["room"])
    [name] = await_ready_bots(person)
    server.kill()
    server.start()
    person.ping()
    person.wait_until(lambda: bots_of(person)[0]["online"])
    await_ready_bots(person)
    person.kick(name)
    assert "no longer in the room: kicked" in finish(process)[1]


def test_it_goes_when_the_people_stay_offline(server, person, monkeypatch, capsys):
    monkeypatch.setattr(room, "PATIENCE_SECONDS", 0)
    visit = room.Visit(game="loop", code=person.host("loop", "race")["room"], max_ticks=1)
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(room.play, partial(connect, server.address), visit)
        await_ready_bots(person)
        person.close()
        assert playing.result()[1] == []
    assert "Nobody but bots" in capsys.readouterr().err


def test_a_wrong_game_a_wrong_code_and_a_full_room_are_named(person, bot):
    code = person.host("dungeon", "race", size=2)["room"]
    wrong_game, wrong_code = bot("loop", code), bot("dungeon", "222222")
    assert f"The room {code} plays dungeon, not loop." in finish(wrong_game, 1)[1]
    assert "Cannot join 222222." in finish(wrong_code, 1)[1]
    assert "full" in finish(bot("dungeon", code, "--bots", 2), 1)[1]
    person.wait_until(lambda: not bots_of(person))
