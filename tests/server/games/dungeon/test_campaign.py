"""Each map's solution, as `solving` reads it, wins whatever the seed."""

import pytest

from tests.server.games.dungeon.drawing import Play
from tests.server.games.dungeon.solving import solve
from tests.support.games import start
from tickhold_server.games.dungeon import Dungeon

SEEDS = 12
SOLUTIONS = {
    "first-steps": "R DD RRRRUR DDDR UURRRUR",
    "lock-and-key": "DDR URRRURR DDRRUR DDDR UULLLLLDD UURRRRRRRUR",
    "heavy-lifting": "RRRRURDURDDULDDLLLULLDRRRRDR",
    "through-and-out": "R D R UR D D D LULUR RRDLLL",
    "live-wire": "R DD RR URRDRRUR RRRR DLLLD RRR URRRR",
    "three-gates": "R DRR D RRRRRR RRRRRR DR U LU RRR DRRRR",
    "demolition": "R D DRR use:bomb URRRR LLD RRR UR use:bomb DRR R RRRR",
    "sellsword": "DRRUL DD RR RRRUURRRRRRRRDDR",
    "armoury": "DRRUL RRRRRR build:bow DD LL build:midnight_armour LL DR build:shield DD RRR",
    "ghost-walk": "RD use:invisibility_potion RRRRRRRRRR R use:invincibility_potion RRDRRRR",
    "iron-will": "DRRUL DRR D D build:sceptre URRRRRRRRRRRDDLLLLLLLL",
    "second-thoughts": "LRRUU mark LLL D LLL RRRR back DD fade UUU RRR DRRRR",
    "yesterday": "R D RRRRR DDDL RR ULUURUUU",
    "counting-house": (
        "DRRUL DRRR LLLD RR DDRRRRUUUR DD RR LLD RR UR use:bomb URRUR DDDR RRR LLDDR"
    ),
    "last-door": (
        "DRRUL DDDRR URU mark LLLL D LLLL RRRRR back D fade UUURR D LD RR R R DRRRDRRRR UU "
        "use:invisibility_potion DDDDDDDD DDLL UUL build:sceptre LLLLDLLLLLLLLU ULLL D RD LL UL "
        "use:bomb LLL"
    ),
}


def test_every_drawn_map_has_a_name_a_hint_and_a_solution():
    drawn = [each for each in Dungeon.description.maps if each.text]
    assert [each.id for each in drawn] == list(SOLUTIONS)
    assert all(each.about and each.name != each.id for each in drawn)


@pytest.mark.parametrize("name", SOLUTIONS)
def test_the_solution_wins(name):
    runs = [("standard", seed) for seed in range(SEEDS)] + [("peaceful", 0)]
    runs += [("hard", 0)] if name != "ghost-walk" else []
    for mode, seed in runs:
        play = Play(start(Dungeon, map=name, mode=mode, seed=str(seed)))
        assert solve(play, SOLUTIONS[name]).won, (mode, seed)


def test_the_ghost_walk_hint_holds_in_hard_mode():
    # With this seed the first spider drops the Ring.
    play = Play(start(Dungeon, map="ghost-walk", mode="hard", seed="57")).wait(15).go("D")
    assert "a win takes luck" in play.view["hint"]
    solve(play, "R use:invisibility_potion DDD RRRRRRRRRRRRRR UU RRR")
    assert (play.won, len(play.told("bribe"))) == (True, 1)


def test_a_maps_hint_is_in_the_view():
    assert start(Dungeon).view()["hint"] == Dungeon.description.maps[0].about
