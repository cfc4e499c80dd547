import gc
import weakref

import msgspec
import pytest

from tests.server.games.loop.scenes import Scene, document, load
from tests.support.games import random_step, restored, start
from tickhold_protocol import diff
from tickhold_server.games import Dice
from tickhold_server.games.loop import Loop

LEGEND = Loop.description.legend


def test_every_glyph_is_distinct_and_explained():
    looks = [*LEGEND.tiles.values(), *LEGEND.kinds.values()]
    assert len({look["glyph"] for look in looks}) == len(looks)
    assert all(look["about"].endswith(".") for look in looks)


def test_the_legend_gives_radii_and_slot_sizes():
    radii = {kind: look["radius"] for kind, look in LEGEND.kinds.items() if "radius" in look}
    assert radii == dict.fromkeys(["tower", "tower_card", "campfire", "campfire_card"], 2)
    sizes = {slot["key"]: slot["size"] for slot in LEGEND.slots}
    assert (sizes["bag"], sizes["hand"], sizes["allies"], sizes["weapon"]) == (16, 8, 5, 1)


def test_a_quiet_step_shares_everything_but_the_hero():
    scene = Scene(wearing=["sword"], goal={"goal": "gold", "quantity": 9})
    scene.build("tower", 5, 0)
    before = scene.run.view()
    scene.tick()
    after = scene.run.view()
    assert [key for key in after if after[key] is not before[key]] == ["tick", "entities"]
    entities = after["entities"].items()
    assert [key for key, entity in entities if entity is not before["entities"][key]] == ["player"]


def test_runs_on_one_map_share_its_terrain_for_as_long_as_one_lives():
    one, other = load(document(width=31)), restored(load(document(width=31)))
    assert one.view()["route"] is other.view()["route"]
    terrain = weakref.ref(one.world.terrain)
    del one, other
    gc.collect()
    assert terrain() is None


@pytest.mark.parametrize("look_every", [1, 7])
def test_late_in_a_run_a_kept_view_and_a_save_still_match_fresh_ones(look_every):
    run, dice = start(Loop, mode="confusing", map="long-night"), Dice.seeded("later")
    run.world.loops, run.world.hero.xp, run.world.escalation = 80, 3000, 50
    seen = set()
    for step in range(1000):
        run.world.hero.hp = max(run.world.hero.hp, 90)
        run.world.ending = None
        twin, twin_dice = restored(run), Dice.restore(dice.save())
        events = random_step(run, dice)
        assert random_step(twin, twin_dice) == events
        if step % look_every == 0:
            assert diff(run.view(), twin.view()) == {}
        seen.update(event["kind"] for event in events)
    assert seen >= {"boss", "stun", "trance", "recruit", "discard", "spawn"}


def test_a_snapshot_is_plain_data():
    snapshot = start(Loop).snapshot()
    again = Loop.restore(msgspec.json.decode(msgspec.json.encode(snapshot)))
    assert again.snapshot() == snapshot
