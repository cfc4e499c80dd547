from collections import Counter

import pytest

from tests.server.games.sweeper.scenes import EVERY_TREASURE, FOUND, Loaded, Scene, find, seeds
from tests.support.games import start
from tickhold_protocol import RequestError
from tickhold_server.games import IllegalAction
from tickhold_server.games.sweeper import Sweeper


def opened_chest(**state):
    scene = Scene("@T", **state)
    scene.press(">>")
    return scene


def all_but(kind):
    held = list(EVERY_TREASURE)
    held.remove(kind)
    return held


@pytest.mark.parametrize("kind", ["second_wind", "bomb", "blood_pact"])
def test_the_player_starts_with_the_treasure_that_he_chose(kind):
    assert list(start(Sweeper, options={"treasure": kind}).view()["items"]) == [kind]


def test_second_wind_is_the_default_and_a_found_treasure_cannot_be_chosen():
    assert list(start(Sweeper).view()["items"]) == ["second_wind"]
    with pytest.raises(RequestError, match="treasure"):
        start(Sweeper, options={"treasure": "shield"})


@pytest.mark.parametrize("action", ["bomb", "pact", "rope"])
def test_a_treasure_that_he_lacks_cannot_be_used(action):
    with pytest.raises(IllegalAction, match="You have no"):
        Scene("@").do(action)


def test_second_wind_heals_a_tenth_on_entering_a_floor():
    scene = Scene("@U", treasures=["second_wind"], hp=5, max_hp=49)
    scene.press(">>")
    assert scene["hp"] == 9


def test_the_bomb_destroys_monsters_and_items_around_even_revealed_ones():
    scene = Scene("EpE$ $@E. ETg.", treasures=["bomb"], dice=Loaded(1))
    scene.press("^>")
    scene.do("flag", x=0, y=0)
    hp, score = scene["hp"], scene["score"]
    [event] = scene.do("bomb")
    scene.shows("000? 000? 000?")
    assert event["text"] == "The Bomb destroys 4 monsters and 4 items."
    assert (scene["hp"], scene["score"], scene["gold"], scene["moves"]) == (hp, score + 6, 0, 3)
    assert (scene.slot("treasures"), list(scene.game.view()["entities"])) == (["bomb"], ["player"])


def test_the_bomb_drops_numbers_beyond_its_blast():
    scene = Scene("@.. ... E..", treasures=["bomb"])
    scene.press("v>>v<")
    scene.shows("0?? 110 ?10")
    scene.press(">^<^<")
    scene.press("v")
    scene.do("bomb")
    scene.shows("00? 000 000")


def test_the_bomb_spares_the_stair_the_merchant_and_the_ultimate_treasure():
    scene = Scene("U@M .*.", treasures=["bomb"])
    scene.do("bomb")
    scene.shows("U0M 0*0")
    assert len(scene.slot("shop")) == 3


def test_the_bomb_works_once_a_floor():
    scene = Scene("@U", treasures=["bomb"])
    scene.do("bomb")
    assert scene.item("bomb")["ready"] is False
    with pytest.raises(IllegalAction, match="next floor"):
        scene.do("bomb")
    scene.press(">")
    assert scene.item("bomb")["ready"] is True
    scene.do("bomb")


def test_the_blood_pact_trades_hp_for_gold_down_to_1_hp():
    scene = Scene("@", treasures=["blood_pact"])
    for _ in range(29):
        scene.do("pact")
    assert (scene["hp"], scene["gold"], scene["moves"]) == (1, 29, 0)
    with pytest.raises(IllegalAction, match="last HP"):
        scene.do("pact")


def test_a_small_chest_is_only_points():
    scene = Scene("@t")
    scene.press(">>")
    assert (scene["score"], scene.slot("treasures")) == (11, [])


def test_a_large_chest_draws_evenly_from_the_seven():
    drawn = Counter(opened_chest(seed=seed).slot("treasures")[0] for seed in seeds(350))
    assert set(drawn) == set(FOUND)
    assert all(30 <= count <= 70 for count in drawn.values())


@pytest.mark.parametrize("kind", FOUND)
def test_a_large_chest_gives_only_what_he_can_still_take(kind):
    assert opened_chest(treasures=all_but(kind)).slot("treasures") == [*all_but(kind), kind]


def test_with_nothing_left_for_him_a_large_chest_is_only_points():
    scene = opened_chest(treasures=EVERY_TREASURE)
    assert (scene.slot("treasures"), scene["score"]) == (EVERY_TREASURE, 26)


def test_the_rope_skips_to_above_the_stair_once_and_forfeits_the_floor():
    scene = Scene("@.. ..U", treasures=["rope", "second_wind"], hp=10)
    scene.do("rope")
    assert (scene["floor"], scene.at, scene["score"], scene["moves"]) == (2, (2, 1), 0, 0)
    assert (scene.slot("treasures"), scene["hp"]) == (["second_wind"], 13)


def test_the_rope_is_refused_on_floor_8():
    with pytest.raises(IllegalAction, match="no floor above"):
        Scene("@", level=8, treasures=["rope"]).do("rope")


def test_a_giants_heart_doubles_max_hp_without_healing():
    scene = opened_chest(treasures=all_but("giants_heart"), max_hp=45)
    assert (scene["hp"], scene["max_hp"]) == (30, 90)


def test_the_lantern_reveals_5_empty_tiles_that_score_nothing():
    scene = Scene("@U", treasures=["lantern"])
    scene.press(">>")
    assert (len(find(scene.rows, "012345678")), len(find(scene.rows, "?"))) == (6, 194)
    assert scene["score"] == 101


@pytest.mark.parametrize(("hp", "arrows"), [(20, ">"), (21, ">>")])
def test_the_phoenix_feather_burns_instead_of_him(hp, arrows):
    scene = Scene("@E", treasures=["phoenix_feather"], hp=hp, max_hp=35, dice=Loaded(10))
    scene.press(arrows)
    assert (scene["hp"], scene.slot("treasures"), scene.game.result()) == (17, [], None)


@pytest.mark.parametrize(("level", "shields", "dice"), [(8, 1, 8), (8, 3, 6), (1, 1, 1), (1, 3, 1)])
def test_each_shield_removes_a_die_but_never_the_last(level, shields, dice):
    scene = Scene("@E", level=level, treasures=["shield"] * shields, dice=Loaded(2))
    scene.press(">")
    assert (scene["dice"], scene["hp"]) == (dice, 30 - 2 * dice)


def test_the_troll_ring_heals_on_every_fifth_move_that_reveals():
    scene = Scene("@", treasures=["troll_ring"], hp=10)
    scene.press(">>>>" + "<>" * 10)
    assert scene["hp"] == 10
    scene.press(">")
    assert scene["hp"] == 11
    scene.press(">>>>>")
    assert scene["hp"] == 12


def test_the_troll_ring_does_not_raise_the_dead():
    scene = Scene("@....E", treasures=["troll_ring"], hp=1)
    scene.press(">>>>>")
    assert scene["hp"] == 0
