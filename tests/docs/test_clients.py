"""The docs' programs and commands that play, on one real server.

Those that would play for long are given a seed and a limit as well.
"""

import json
import re
import shutil

import pytest

from tests.docs.blocks import ROOT, block
from tests.docs.shell import Shell, commands
from tests.support import rooms
from tests.support.wire import Wire

# test_servers.py serves, and test_not_run.py has the command that tests.
_SERVE, PLAY_THERE, JOIN, BOT, CONFORM = commands(block("README.md", "./run server").text)
PLAY, _TEST = commands(block("README.md", "./run test").text)
TRIAL, OWN_MAP, WATCHABLE = commands(block("docs/sdk.md", "tickhold bot loop").text)
EXAMPLES = ROOT / "client/examples"


@pytest.fixture
def shell(server, tmp_path):
    """The test's server is its local server."""
    return Shell(tmp_path, TICKHOLD_DATA=server.data_dir)


@pytest.fixture
def host(server):
    """A person who waits in a room for a race of Sweeper."""
    with Wire(server) as client:
        client.code = client.register().ok("host", game="sweeper", kind="race")["room"]
        yield client


def on(server, command):
    assert command.count("127.0.0.1") == 1
    return command.replace("127.0.0.1", server.address)


@pytest.mark.parametrize(
    ("program", "output"),
    [
        (block("docs/sdk.md", "import random"), r"(.+\n)+Score: -?\d+\n"),
        (block("docs/sdk.md", "import asyncio"), r"\{.*'hp': .*\}\n"),
        (block("docs/sdk.md", "ada.host("), r"The race starts in [\d.]+ seconds\.\n"),
    ],
    ids=["blocking", "asyncio", "rooms"],
)
def test_the_sdk(shell, server, program, output):
    text = program.replacing({"127.0.0.1:8425": server.address})
    assert re.fullmatch(output, shell.run("python -", f"import random; random.seed(1)\n{text}"))


def test_playing(newcomer):
    with newcomer.terminal(PLAY) as terminal:
        terminal.send("", then_see="New game")


def test_playing_on_a_server(newcomer, server):
    with newcomer.terminal(on(server, PLAY_THERE)) as terminal:
        terminal.send("", then_see="New game")
    assert not (newcomer.folder / "server.json").exists()


def test_joining_a_room(newcomer, server, host):
    with newcomer.terminal(on(server, JOIN).replace("CODE", host.code)) as terminal:
        terminal.send("", then_see=host.name)


def test_a_bot(shell):
    assert "of 5" in shell.run(f"{BOT} --seed docs --max-ticks 10")


def test_a_bot_with_a_seed(shell):
    output = shell.run(f"{TRIAL} --max-ticks 3 --json")
    assert [run["seed"] for run in json.loads(output)["runs"]] == [
        f"trial-{number}" for number in range(1, 21)
    ]


def test_a_bot_on_a_map_file(shell):
    (shell.folder / "my-maze.json").write_text(block("docs/dungeon-maps.md", "One door").text)
    assert json.loads(shell.run(f"{OWN_MAP} --seed docs"))["won"] == 1


def test_watching_a_bot(shell):
    watch = block("docs/sdk.md", "tickhold bot loop").text.partition("another terminal: ")[2]
    with shell.start(f"{WATCHABLE} --seed docs") as bot:
        assert f"Watch it with: {watch}" in bot.stdout
        with shell.terminal(watch) as terminal:
            terminal.send("", then_see="Floor")


def test_bots_in_a_room(shell, host):
    [command] = commands(block("docs/sdk.md", "--join").replacing({"K7M2QX": host.code}))
    with shell.start(command) as bots:
        rooms.room_when(host, lambda room: sum(each["ready"] for each in room["members"]) == 2)
        host.ok("part")
        assert bots.wait() == 0


def test_conform(shell):
    shutil.copy(EXAMPLES / "conforming.py", shell.folder / "my_client.py")
    output = shell.run(CONFORM.replace(" -- ", " --case handshake --timeout 60 -- "))
    assert "handshake" in output


@pytest.mark.parametrize("command", commands(block("docs/conformance.md", "conform --").text))
def test_conform_on_the_examples(shell, command):
    (shell.folder / "client").symlink_to(ROOT / "client")
    shell.run(command.replace(" -- ", " --timeout 60 -- "))
