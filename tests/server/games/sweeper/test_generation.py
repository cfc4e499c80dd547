from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.server.games.sweeper.scenes import Scene, doomed_floor, find, seeds
from tests.support.sweeps import sized
from tickhold_server.games.grid import around, beside
from tickhold_server.games.sweeper.doom import EVENTS
from tickhold_server.games.sweeper.floor import TILES
from tickhold_server.games.sweeper.generation import first_start, make_floor


def steps_from(start, rows, dead_ends):
    """The shortest walk to each tile that meets no monster and goes through no dead end."""
    allowed = set(TILES) - set(find(rows, "E"))
    steps, queue = {start: 0}, [start]
    for x, y in queue:
        for tile in beside((x, y)) if rows[y][x] not in dead_ends else ():
            if tile in allowed and tile not in steps:
                steps[tile] = steps[x, y] + 1
                queue.append(tile)
    return steps


@settings(max_examples=sized(150, 400))
@given(
    seed=st.integers(0, 2**32).map(str),
    level=st.integers(1, 8),
    start=st.sampled_from(TILES),
    events=st.lists(st.sampled_from(EVENTS), max_size=2, unique=True),
)
def test_every_floor_keeps_its_guarantees(seed, level, start, events):
    floor = doomed_floor(seed, level, start, events)
    rows = floor.truth
    assert [len(row) for row in rows] == [20] * 10

    counts = Counter("".join(rows).replace(".", ""))
    monsters = 35 + 5 * level + (10 if "swarm" in events else 0)
    way_out = "*" if level == 8 else "U"
    assert counts.pop("$") in ((6, 8, 10) if "cursed_gold" in events else (3, 4, 5))
    assert counts == Counter("pppPggGttttttTM" + way_out + "E" * monsters)

    assert floor.holds(start) == "."
    assert not set(around(start)) & set(find(rows, "EUM*"))
    assert find(rows, way_out) == [floor.stair]

    walked = steps_from(start, rows, dead_ends="UM*")
    assert len(walked) == 200 - monsters
    shortest = steps_from(start, rows, dead_ends="")[floor.stair]
    lit = set(TILES) - set(find(floor.known, "?"))
    if "exhaustion" in events:
        assert 10 <= shortest <= walked[floor.stair] <= 16
        assert lit == {start, floor.stair}
    else:
        assert shortest >= 8
        assert lit == {start}


def test_the_first_floor_starts_anywhere():
    assert {first_start(seed, "normal") for seed in seeds(2000)} == set(TILES)


def second_floor(arrows, **state):
    scene = Scene("@U $", **state)
    scene.press(arrows) if arrows else scene.do("rope")
    return scene.run.floor.truth


def test_a_layout_depends_on_the_seed_and_mode_but_not_on_play():
    plain = second_floor(">>")
    assert second_floor("vv^>>", treasures=["lantern"]) == plain
    assert second_floor("", treasures=["rope"]) == plain
    assert second_floor(">>", seed="other") != plain
    assert second_floor(">>", mode="doom") != plain


def test_a_seed_keeps_its_floors_since_saves_and_shared_seeds_rely_on_them():
    floor = make_floor("pinned", "doom", 4, (3, 3))
    assert floor.doom == ["swarm", "brutal"]
    assert floor.truth == [
        ".E..M.E.....E..E.EEt",
        "....E.E.E..E.....EE.",
        "..t.....EEEtEE..Ep.$",
        "E...pEEEUE..E.E.....",
        "t.p...EE.E..E.TtE.E.",
        "$EEEE..Eg.E..$E.E.$.",
        "...$E....E.E..E..Et.",
        ".....EG......EEEEEE.",
        "....E..g..E........E",
        ".EE..E..EPEEEE.E.E.E",
    ]
