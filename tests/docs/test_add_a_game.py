"""The first steps of docs/add-a-game.md, and its line from the log."""

import re
import runpy
import sysconfig

from tests.docs.blocks import ROOT, block
from tests.docs.shell import commands, installed_program
from tests.support.rig import Rig
from tests.support.toy_games import variant

LIGHTS = ROOT / "client/examples/lights"
OFFLINE = "--no-deps --no-build-isolation --no-index"


def pip():
    return f"{installed_program('pip')} --disable-pip-version-check"


def site_with_tools(shell):
    """That of a new `.venv`. It builds with the tests' own hatchling, so nothing is downloaded."""
    shell.run("python -m venv --without-pip .venv")
    [site] = shell.folder.glob(".venv/lib/*/site-packages")
    (site / "tools.pth").write_text(sysconfig.get_path("purelib"))
    return site


def test_installing_lights_puts_it_in_the_menu(newcomer):
    offline = {"python -m pip": pip(), "--no-deps": OFFLINE}
    install, play = commands(block("docs/add-a-game.md", "--python .venv").replacing(offline))
    site = site_with_tools(newcomer)
    (newcomer.folder / "client").symlink_to(ROOT / "client")
    newcomer.run(install)
    newcomer.variables["PYTHONPATH"] = str(site)
    with newcomer.terminal(play) as terminal:
        terminal.send("", then_see="New game")
        terminal.send("n", then_see="Lights")


def test_the_whole_game_installs_and_keeps_the_contract(newcomer):
    (folder := newcomer.folder / "chests").mkdir()
    (folder / "pyproject.toml").write_text(block("docs/add-a-game.md", "[build-system]").text)
    (folder / "chests.py").write_text(block("docs/add-a-game.md", "# chests.py").text)
    offline = {"python -m pip": f"{pip()} --python .venv", "--editable": OFFLINE}
    install, check = commands(block("docs/add-a-game.md", "--editable").replacing(offline))
    site = site_with_tools(newcomer)
    newcomer.run(install)
    newcomer.variables["PYTHONPATH"] = str(site)
    assert newcomer.run(check).startswith("chests kept the contract")


def test_the_line_in_the_log(tmp_path, caplog):
    lights = runpy.run_path(LIGHTS / "tickhold_lights.py")["Lights"]

    def view(game):
        moth = {7: {"kind": "hand", "x": 0, "y": 0}}
        return lights.view(game) | ({"entities": moth} if game.turns else {})

    client = Rig(tmp_path / "store.db", {"lights": variant(lights, {"view": view})}).player(
        "lights"
    )
    assert client.refused("act", action={"do": "press"}) == "internal"
    shown = block("docs/add-a-game.md", "of lights failed").text.strip()
    assert re.sub(r"\b[0-9a-f]{16}\b", client.run, shown) in caplog.messages
