import json
import socket
from unittest import mock

import pytest
from click.testing import CliRunner

from tickhold_client import Address, connect
from tickhold_client.bots import account
from tickhold_client.bots.runner import Outcome
from tickhold_client.cli import main


def dungeon(*entities):
    things = [{"type": kind, "x": x, "y": y} for kind, x, y in entities]
    return json.dumps({"entities": things, "goal-condition": {"goal": "exit"}})


@pytest.fixture
def bot(server):
    def invoke(*arguments, address=server.address, env=None):
        command = ["--server", address, "bot", *map(str, arguments)]
        return CliRunner().invoke(main, command, env=env, catch_exceptions=False)

    return invoke


def test_seeded_runs_repeat_and_are_totalled(bot):
    maze = ["dungeon", "--map", "maze", "--option", "width=9", "--option", "height=9"]
    report = json.loads(bot(*maze, "--seed", "s", "--runs", 3, "--json").stdout)
    assert (report["game"], report["map"], report["won"], report["lost"]) == (
        "dungeon",
        "maze",
        3,
        0,
    )
    assert [run["seed"] for run in report["runs"]] == ["s-1", "s-2", "s-3"]
    assert report["best_score"] == max(run["score"] for run in report["runs"])
    _, row, _, total = bot(*maze, "--seed", "s-2").stdout.splitlines()
    second = report["runs"][1]
    assert row.split()[:4] == ["s-2", "won", f"{second['score']:,}", str(second["ticks"])]
    assert "won 1 of 1" in total


def test_a_map_file_in_any_encoding_and_a_stuck_bot(bot, tmp_path):
    walls = [("wall", x, y) for x, y in [(1, 0), (-1, 0), (0, 1), (0, -1)]]
    path = tmp_path / "cell.json"
    path.write_text(dungeon(("player", 0, 0), ("exit", 3, 0), *walls), encoding="utf-16")
    result = bot("dungeon", "--map", path)
    assert result.exit_code == 0
    assert "won 0 of 1, 1 stuck" in result.stdout


def test_an_account_is_registered_once_and_its_runs_are_stored(bot, server):
    for _ in range(2):
        result = bot("loop", "--account", "robbie", "--max-ticks", 3)
        assert (result.exit_code, result.stderr) == (0, "Playing as robbie.\n")
    with connect(server.address) as client:
        assert [row["player"] for row in client.scores("loop")["scores"]] == ["robbie"]


def test_somebody_elses_name_needs_their_password(bot, server):
    with connect(server.address) as client:
        client.register("ada", "lovelace")
        arguments = ["sweeper", "--account", "ada", "--max-ticks", 1]
        assert "TICKHOLD_PASSWORD" in bot(*arguments).stderr
        env = {"TICKHOLD_PASSWORD": "lovelace"}
        with mock.patch.object(Address, "in_clear", True):
            assert "unencrypted" in bot(*arguments, env=env).stderr
        assert bot(*arguments, env=env).exit_code == 0
        assert len(client.runs()["runs"]) == 1


def test_a_locked_mode_is_unlocked_first(server, capsys):
    attempts = []

    def attempt(mode, number):
        attempts.append((mode, number))
        return Outcome("run", "won" if number == 2 else "lost", 0, 0, "", None)

    with connect(server.address) as client:
        account.unlock(client, "sweeper", "normal", attempt)
        account.unlock(client, "sweeper", "doom", attempt)
    assert attempts == [("normal", 1), ("normal", 2)]
    assert "doom is locked: winning normal first" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--map", "atlantis"], 2, "meadow"),
        (["--mode", "easy"], 2, "standard"),
        (["--option", "fast"], 2, "NAME=VALUE"),
        (["--option", "fast=true"], 1, "fast"),
        (["--map", __file__], 1, "JSON"),
        (["--join", "../abc"], 2, "6 letters and digits"),
        (["--join", "ABCDEF", "--seed", "s"], 2, "The room decides"),
        (["--bots", 2], 2, "needs --join"),
    ],
)
def test_a_bad_choice_names_its_cause(bot, arguments, status, cause):
    result = bot("loop", *arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr


def test_an_unreachable_server_is_one_line(bot):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{port.getsockname()[1]}"
        result = bot("loop", address=address)
    assert result.exit_code == 1
    assert result.output == f"Error: Cannot reach tcp://{address}: connection refused.\n"
