"""Each example client, and each program on the SDK's page, run as its user would run it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.node import npm, require
from tests.support.schemas import bundled_games
from tickhold_client.cli import main

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "client" / "examples"
MINIMAL = [sys.executable, EXAMPLES / "minimal.py"]
ENDING = re.compile(r"You (won|lost): .+ Score: -?\d+\n$")


def run(*command, typed=""):
    result = subprocess.run(command, input=typed, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def run_seeded(program, *arguments):
    return run(sys.executable, "-c", f"import random; random.seed(1)\n{program}", *arguments)


def conforms(*command, flags=()):
    result = CliRunner().invoke(main, ["conform", "--timeout=60", *flags, "--", *map(str, command)])
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def node_client(tmp_path_factory):
    copy = tmp_path_factory.mktemp("node")
    for part in ("examples/node", "tickhold_client/web/protocol"):
        ignore = shutil.ignore_patterns("node_modules")
        shutil.copytree(ROOT / "client" / part, copy / part, ignore=ignore)
    folder = copy / "examples/node"
    npm(folder, "install")
    return require("node"), folder / "play.mjs"


def test_the_sdk_conforms():
    conforms(sys.executable, EXAMPLES / "conforming.py")


def test_the_sdk_conforms_in_play():
    conforms(sys.executable, EXAMPLES / "conforming_play.py", flags=["--play"])


def test_the_npm_package_conforms(node_client):
    conforms(*node_client, "--views", "conform", flags=["--websocket"])


def test_the_npm_package_conforms_in_play(node_client):
    node, script = node_client
    conforms(node, script.with_name("conforming-play.mjs"), flags=["--websocket", "--play"])


@pytest.mark.parametrize("game", bundled_games())
def test_the_minimal_client_plays(server, game, monkeypatch):
    monkeypatch.setenv("SEED", "test")
    output = run(*MINIMAL, game, server.address, typed="\n\n\n0\nnonsense\n99\nquit\n")
    assert "[0] " in output
    assert "Type one of the numbers." in output
    assert ENDING.search(output)


@pytest.mark.parametrize("game", bundled_games())
def test_the_node_client_plays(server, node_client, game):
    output = run(*node_client, "--seed=test", game, server.ws_url)
    assert ENDING.search(output)


def test_the_bot_plays_to_the_end(server):
    lines = run_seeded((EXAMPLES / "bot.py").read_text(), server.address).splitlines()
    assert len(lines) > 1
    assert "floor" in lines[-2]
    assert re.fullmatch(r"Score: -?\d+", lines[-1])


def test_the_small_examples_stay_small():
    minimal = (EXAMPLES / "minimal.py").read_text()
    assert len(minimal.splitlines()) < 100
    assert set(re.findall(r"^(?:import|from) (\w+)", minimal, re.MULTILINE)) - {"msgpack"} <= (
        sys.stdlib_module_names
    )
    assert len((EXAMPLES / "bot.py").read_text().splitlines()) <= 15


def test_the_programs_on_the_sdk_page_run(server):
    programs = re.findall(r"```python\n(.*?)```", (ROOT / "docs/sdk.md").read_text(), re.DOTALL)
    assert programs
    for program in programs:
        assert run_seeded(program.replace("127.0.0.1:8425", server.address))
