"""The docs' map files, played through their games."""

import pytest

from tests.docs.blocks import ROOT, block
from tests.docs.shell import Shell, commands
from tests.operations.commands import output
from tests.support.rig import Rig
from tests.support.schemas import bundled_games

DRAWN = block("docs/dungeon-maps.md", "Two doors")
JSON = block("docs/dungeon-maps.md", "One door")
SOKOBAN = block("docs/sokoban.md", "Nudge")
LOOP = block("docs/loop.md", "Back yard")


@pytest.fixture
def client(tmp_path):
    return Rig(tmp_path / "store.db", bundled_games()).connect()


@pytest.mark.parametrize(
    ("example", "game"),
    [(DRAWN, "Dungeon"), (JSON, "Dungeon"), (SOKOBAN, "Dungeon"), (LOOP, "Loop")],
    ids=str,
)
def test_check_finds_nothing_wrong(tmp_path, example, game):
    (file := tmp_path / "map").write_text(example.text)
    assert output("check", file) == f"{file}: A playable {game} map.\n"


@pytest.mark.parametrize(("example", "steps"), [(JSON, 4), (SOKOBAN, 2)], ids=str)
def test_walking_right_wins(client, example, steps):
    client.ok("new", game="dungeon", map_text=example.text, practice=True)
    for _ in range(steps):
        client.act("move", dir="right")
    assert client.view["status"] == "won"


def test_the_sokoban_level_has_its_credits(client):
    [level] = client.ok("levels", game="dungeon", map_text=SOKOBAN.text)["levels"]
    assert ("Nudge" in level["name"], level["author"]) == (True, "Ada")


def test_the_drawn_map_has_the_par_that_the_search_finds(tmp_path):
    (file := tmp_path / "map.txt").write_text(DRAWN.text)
    filled_in = {"[--mode MODE]": "--mode standard", "[MAP or FILE ...]": file}
    [search] = commands(block("docs/dungeon-maps.md", "bench shortcuts").replacing(filled_in))
    heads, _, row = Shell(tmp_path, PYTHONPATH=ROOT).run(search).splitlines()
    found = dict(zip(heads.split("|"), row.split("|"), strict=True))
    assert found[" Shortest win "] == found[" Par "] == " 9 "


def test_the_hero_walks_round_the_back_yard(client):
    client.ok("new", game="loop", map_text=LOOP.text, seed="docs", practice=True, paused=True)
    client.ok("step", ticks=1000)
    assert (client.view["stats"]["loops"], len(client.view["route"])) == (1, 8)
