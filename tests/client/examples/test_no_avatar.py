"""The terminal client plays a game that has no `player` entity, by keys and by pointing."""

import pytest

from tests.client.terminal.harness import async_test, playing
from tests.support.example_game import ROOT, register
from tests.support.server import ServerProcess


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    register(site, "coins", "tests.server.contract_suite.solo_games:Coins")
    with ServerProcess(site / "data", env={"PYTHONPATH": f"{site}:{ROOT}"}) as process:
        yield process
    assert "Traceback" not in process.log(), process.log()


@async_test
async def test_in_the_terminal(server):
    async with playing(server, "coins") as user:
        await user.press("f", "right", "enter")
        await user.until(lambda: user.scene.view["map"]["rows"]["0"] == "THTTT")
        await user.click((3, 0))
        await user.until(lambda: user.scene.view["map"]["rows"]["0"] == "THTHT")
