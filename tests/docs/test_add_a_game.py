"""The first steps of docs/add-a-game.md, and its line from the log."""

import re
import runpy
import sysconfig
import tomllib

from tests.docs.blocks import ROOT, block
from tests.docs.shell import commands, installed_program
from tests.support.rig import Rig
from tests.support.toy_games import variant

LIGHTS = ROOT / "client/examples/lights"


def test_installing_lights_puts_it_in_the_menu(newcomer):
    """It is built with the tests' own hatchling, so that nothing is downloaded."""
    offline = {
        "python -m pip": f"{installed_program('pip')} --disable-pip-version-check",
        "--no-deps": "--no-deps --no-build-isolation --no-index",
    }
    install, play = commands(block("docs/add-a-game.md", "--python .venv").replacing(offline))
    newcomer.run(f"python -m venv --without-pip .venv; ln -s '{ROOT}/client'")
    [site] = newcomer.folder.glob(".venv/lib/*/site-packages")
    (site / "tools.pth").write_text(sysconfig.get_path("purelib"))
    newcomer.run(install)
    newcomer.variables["PYTHONPATH"] = str(site)
    with newcomer.terminal(play) as terminal:
        terminal.send("", then_see="New game")
        terminal.send("n", then_see="Lights")


def test_the_entry_point_is_that_of_lights():
    shown = tomllib.loads(block("docs/add-a-game.md", "[project.entry-points").text)
    real = tomllib.loads((LIGHTS / "pyproject.toml").read_text())
    assert shown == {"project": {"entry-points": real["project"]["entry-points"]}}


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
