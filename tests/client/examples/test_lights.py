"""A game from another package needs no change to the server or to the terminal client."""

import os
import shutil
import subprocess
import sys
from itertools import combinations

import pytest

from tests.client.terminal.harness import async_test, playing
from tests.docs.blocks import block
from tests.support import example_game
from tests.support.countdown import SHORT_COUNTDOWN
from tests.support.server import ServerProcess
from tickhold_client import connect

SEED = "example"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return example_game.install(tmp_path_factory.mktemp("lights"))


@pytest.fixture(scope="module")
def server(tmp_path_factory, installed):
    folder = tmp_path_factory.mktemp("server")
    with ServerProcess(folder, env=installed, module=SHORT_COUNTDOWN) as process:
        yield process
    assert "Traceback" not in process.log(), process.log()


@pytest.fixture(scope="module")
def winning_keys(server):
    with connect(server.address) as client:
        client.new("lights", seed=SEED, practice=True)
        return keys_that_win(client.view)


def keys_that_win(view):
    rows = view["map"]["rows"]
    lamps = {(x, int(y)): lamp for y, row in rows.items() for x, lamp in enumerate(row)}

    def darkens(presses):
        return all(
            sum(abs(x - px) + abs(y - py) <= 1 for px, py in presses) % 2 == (lamp == "*")
            for (x, y), lamp in lamps.items()
        )

    keys, (x, y) = [], (0, 0)
    for to_x, to_y in next(filter(darkens, combinations(lamps, 3))):
        keys += ["right"] * (to_x - x) + ["left"] * (x - to_x) + ["down"] * (to_y - y) + ["space"]
        x, y = to_x, to_y
    return keys


def test_it_passes_the_contract_suite(installed):
    _, _, game = block("docs/add-a-game.md", "tickhold-server check-game lights").text.split()
    checked = example_game.check_game(installed, game)
    assert (checked.returncode, checked.stderr) == (0, "")
    assert checked.stdout.startswith("lights kept the contract through")


def edited(installed, folder, old, new):
    site = shutil.copytree(installed["PYTHONPATH"], folder / "site")
    path = site / "tickhold_lights.py"
    path.write_text(path.read_text().replace(old, new))
    return {"PYTHONPATH": str(site)}


def test_a_broken_rule_is_reported_as_the_docs_show(installed, tmp_path):
    broken = edited(installed, tmp_path, "dict(vars(self))", 'vars(self) | {"turns": 0}')
    checked = example_game.check_game(broken, "lights")
    assert checked.returncode == 1
    assert checked.stdout == block("docs/add-a-game.md", "lights breaks a rule").text


@pytest.mark.parametrize("line", ["SIDE = 4", "self.turns += 1"])
def test_what_the_game_raises_is_shown_with_its_line(installed, tmp_path, line):
    broken = edited(installed, tmp_path, line, f"{line} // 0")
    checked = example_game.check_game(broken, "lights")
    assert checked.returncode == 1
    assert f"{line} // 0" in checked.stdout
    assert "It raised ZeroDivisionError" in checked.stdout


def test_a_bad_value_is_named_without_the_checks_own_traceback(installed, tmp_path):
    broken = edited(installed, tmp_path, '"items": {}', '"items": {7: {}}')
    assert example_game.check_game(broken, "lights").stdout.startswith("lights breaks a rule.")


def test_checking_a_game_that_is_not_installed_lists_those_that_are(installed):
    checked = example_game.check_game(installed, "light")
    assert checked.returncode == 1
    assert "No game `light` is installed, only dungeon, lights, loop, sweeper." in checked.stderr


def test_the_docs_test_of_it_passes(installed):
    script = block("docs/add-a-game.md", "from tickhold_server.play").text + "test_the_edge()"
    subprocess.run([sys.executable, "-c", script], env=os.environ | installed, check=True)


def test_it_can_be_raced(server):
    with connect(server.address) as ada, connect(server.address) as bob:
        ada.register("ada")
        bob.register("bob")
        bob.join(ada.host("lights", "race")["room"])
        ada.ready()
        bob.ready()
        for racer in (ada, bob):
            racer.wait_until(lambda racer=racer: racer.room["status"] == "playing")
            racer.resume(racer.member["run"])
        assert ada.view == bob.view
        bob.wait_until(lambda: "starts_in" not in bob.room)
        for key in keys_that_win(bob.view):
            bob.act(next(row["action"] for row in bob.actions()["actions"] if row["key"] == key))
        ada.abandon()
        ada.wait_until(lambda: ada.room["status"] == "waiting")
        standings = [(row["place"], row["status"]) for row in ada.room["members"]]
        assert standings == [(2, "lost"), (1, "won")]


@async_test
async def test_it_is_won_in_the_terminal(server, winning_keys):
    async with playing(server, "lights", seed=SEED) as user:
        await user.sees("Put out every lamp")
        await user.press(*winning_keys)
        await user.sees("All is dark.")
