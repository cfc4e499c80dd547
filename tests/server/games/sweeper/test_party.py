"""The rules that a party adds to the solo ones."""

import pytest

from tests.server.games.sweeper.parties import PartyScene, start_party, texts
from tests.server.games.sweeper.scenes import EVERY_TREASURE, Scene, find
from tests.support.games import restored, start
from tickhold_server.games import PUBLIC, IllegalAction
from tickhold_server.games.sweeper import Sweeper, balance


def fallen(picture="E@U", seats=2, **state):
    """Seat 0 has been ambushed to its left, and is down."""
    scene = PartyScene(picture, seats, **state)
    scene.runs[0].hp = 1
    scene.press(0, "<")
    return scene


def rows(view):
    return list(view["map"]["rows"].values())


@pytest.mark.parametrize("action", ["climb", "stand_in"])
def test_a_solo_run_refuses_the_actions_of_a_party(action):
    scene = Scene("@U")
    scene.press(">")
    before = scene.game.snapshot()
    with pytest.raises(IllegalAction, match="takes a party"):
        scene.do(action)
    assert scene.game.snapshot() == before


def test_the_floor_and_the_score_are_shared_and_hp_gold_and_treasures_are_not():
    scene = PartyScene("E@$T")
    scene.press(0, "<")
    scene.press(1, ">>>>")
    assert rows(scene.game.view(0))[0].startswith("E100?")
    assert scene.stat("score") == [3 - 10 + 25] * 2
    assert scene.stat("hp")[0] < scene.stat("hp")[1] == 30
    assert scene.stat("gold")[1] > scene.stat("gold")[0] == 0
    assert [len(scene.game.view(seat)["items"]) for seat in (0, 1)] == [0, 1]


def test_seekers_pass_through_each_other_and_see_each_other():
    scene = PartyScene("@")
    scene.press(0, ">")
    scene.press(1, ">>")
    seeker = {"kind": "seeker", "x": 2, "y": 0, "seat": 1, "hp": 30, "max_hp": 30}
    assert scene.entity(1) == seeker
    assert scene.entity(0, "seat_1") == seeker | {"kind": "companion"}
    assert scene.game.view(1)["entities"].keys() == {"player", "seat_0"}
    assert scene.game.view(1)["tick"] == 3


def test_what_the_views_share_is_the_same_objects():
    scene = PartyScene("@", 3)
    scene.do(1, "flag", x=5, y=5)
    public, view = scene.game.public_view(), scene.game.view(2)
    assert public is scene.game.view(0)
    assert view["map"] is public["map"]
    assert view["goal"] is public["goal"]
    assert all(view["entities"][id] is public["entities"][id] for id in ("seat_1", "flag_5_5"))


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_floor_holds_more_loot_for_more_seekers(seats):
    def count(snapshot, characters):
        return len(find(snapshot["floor"]["truth"], characters))

    alone, party = start(Sweeper).snapshot(), start_party(seats).snapshot()["seekers"][0]["run"]
    assert count(party, "pPgG") > count(alone, "pPgG")
    assert count(party, "E") == count(alone, "E")


def test_anybody_lifts_a_flag_and_only_your_own_stops_you():
    scene = PartyScene("@")
    scene.do(0, "flag", x=1, y=0)
    scene.do(0, "flag", x=0, y=1)
    with pytest.raises(IllegalAction, match="flagged"):
        scene.press(0, ">")
    assert scene.offer(1, "right").confirm == "Player 1 has flagged that tile. Explore it?"
    scene.press(1, ">")
    scene.do(1, "flag", x=0, y=1)
    assert scene.game.view(0)["entities"].keys() == {"player", "seat_1"}
    scene.press(0, "><v")


def test_each_seeker_has_their_own_stock_at_the_merchant():
    scene = PartyScene("@M", gold=15, hp=1)
    scene.runs[0].treasures = list(EVERY_TREASURE)
    scene.press(0, ">")
    for seat in (0, 1):
        scene.do(seat, "buy", item="shop_heal")
    assert scene.stat("hp") == [13, 13]
    items = [scene.game.view(seat)["items"].values() for seat in (0, 1)]
    assert [sum(item["slot"] == "shop" for item in each) for each in items] == [0, 2]


def test_each_seeker_has_their_own_bomb():
    scene = PartyScene("@", treasures=["bomb"])
    scene.do(0, "bomb")
    assert (scene.offer(0, "b"), scene.offer(1, "b").label) == (None, "Set off the Bomb")
    scene.do(1, "bomb")


def test_a_feather_saves_only_its_holder():
    assert fallen(treasures=["phoenix_feather"]).stat("hp") == [15, 30]
    scene = PartyScene("E@", hp=1)
    scene.runs[1].treasures.append("phoenix_feather")
    scene.press(0, "<")
    assert scene.stat("hp") == [0, 1]


def test_the_party_climbs_when_all_are_ready_wherever_they_are():
    scene = PartyScene("@U", 3)
    with pytest.raises(IllegalAction, match="No stair"):
        scene.do(1, "climb")
    scene.press(0, ">")
    assert "wait for Player 2 and Player 3" in scene.offer(0, "right").confirm
    assert texts(scene.press(0, ">")) == ["Player 1 is ready to climb."]
    scene.press(0, "v")
    scene.do(1, "climb")
    assert scene.entity(2, "seat_0")["climbing"]
    assert (scene.stat("floor"), scene.game.waiting_for()) == ([1, 1, 1], [2])
    scene.press(2, "vvv")
    assert texts(scene.do(2, "climb")) == ["The party climbs to floor 2."]
    assert (scene.stat("floor"), scene.stat("score")) == ([2] * 3, [104] * 3)
    assert {(each["x"], each["y"]) for each in scene.game.view(0)["entities"].values()} == {(1, 0)}
    assert scene.game.waiting_for() == []


def test_a_second_climb_waits_for_nobody_and_asks_first():
    scene = PartyScene("@U")
    scene.press(0, ">>")
    assert scene.offer(0, "n").confirm.startswith("That takes Player 2 up too, ready or not.")
    assert texts(scene.do(0, "climb"), 1)[0] == "Player 1 waits no longer."
    assert scene.stat("floor") == [2, 2]


@pytest.mark.parametrize("how", ["time_out", "resign", "fall"])
def test_the_party_climbs_when_the_last_to_be_waited_for_drops_out(how):
    scene = PartyScene("E@U", hp=1)
    scene.press(0, ">>")
    scene.press(1, "<") if how == "fall" else getattr(scene.game, how)(1)
    assert scene.stat("floor") == [2, 2]


def test_a_dropped_connection_starts_no_climb_and_holds_none_up():
    scene = PartyScene("@U")
    scene.press(0, ">>")
    scene.game.leave(1)
    assert (scene.stat("floor"), scene.game.waiting_for()) == ([1, 1], [])
    assert scene.offer(0, "n").label == "Climb with the party"
    scene.do(0, "climb")
    assert (scene.stat("floor"), scene.entity(1)["away"]) == ([2, 2], True)


def test_the_rope_takes_everybody_and_each_ones_treasures_work_on_the_new_floor():
    scene = PartyScene("@", hp=10)
    scene.runs[0].treasures += ["rope", "lantern"]
    scene.runs[1].treasures += ["second_wind", "lantern"]
    assert "whole party" in scene.offer(0, "r").confirm
    scene.do(0, "rope")
    assert [scene.stat(name) for name in ("floor", "score", "hp")] == [[2, 2], [0, 0], [10, 13]]
    assert len(find(rows(scene.game.view(0)), "012345678")) == 1 + 2 * balance.LANTERN_TILES
    assert scene.offer(0, "r") is None


def test_a_fallen_seeker_flags_calls_for_the_climb_and_comes_back():
    scene = fallen(treasures=["bomb", "rope"])
    assert (scene.game.result(0), scene.entity(1, "seat_0")["down"]) == (None, True)
    assert [offer.action for offer in scene.game.actions(0)] == [{"do": "flag"}]
    with pytest.raises(IllegalAction, match="You are down"):
        scene.press(0, ">")
    scene.do(0, "flag", x=5, y=5)
    scene.press(1, ">")
    scene.do(0, "climb")
    assert "You are up again, with 15 HP." in texts(scene.do(0, "climb"), 0)
    assert scene.stat("hp") == [15, 30]


def test_the_party_loses_when_all_are_down():
    scene = fallen(hp=1)
    assert texts(scene.press(1, "<"))[-2:] == [
        "Player 2 is down.",
        "The whole party fell on floor 1.",
    ]
    assert scene.game.result(0) == scene.game.result(1)
    assert not scene.game.result(0).won
    assert not find(rows(scene.game.public_view()), "?")


def test_one_wins_for_all_who_have_not_resigned():
    scene = fallen("E@*", 4, level=8)
    scene.game.resign(3)
    assert texts(scene.press(1, ">>"), 1)[-1] == "The ultimate treasure is yours!"
    assert [scene.game.result(seat).won for seat in range(4)] == [True, True, True, False]
    assert scene.game.result(0).summary == "Took the ultimate treasure with 60 HP left."
    assert scene.game.result(0).score == scene.stat("score")[0] == 2 - 10 + 1100 + 5 * 60


def test_a_fallen_seeker_stands_in_only_when_all_who_stand_are_away():
    scene = fallen(seats=3)
    scene.runs[2].hp = scene.runs[2].max_hp = 40
    scene.game.leave(1)
    with pytest.raises(IllegalAction, match="all who stand are away"):
        scene.do(0, "stand_in")
    scene.game.leave(2)
    assert scene.game.result(0) is None
    assert scene.offer(0, "e").label == "Stand in for Player 3"
    scene.do(0, "stand_in")
    assert scene.stat("hp") == [30, 30, 0]


def test_an_idle_seeker_is_away_until_they_act_and_keeps_their_seat():
    scene = fallen()
    assert scene.game.waiting_for() == [1]
    scene.game.time_out(1)
    assert (scene.game.waiting_for(), scene.game.result(1)) == ([], None)
    assert scene.offer(0, "e")
    scene.press(1, "v")
    assert (scene.game.waiting_for(), scene.offer(0, "e")) == ([1], None)


def test_the_last_one_standing_resigns_in_favour_of_a_fallen_seeker_who_is_present():
    scene = fallen(seats=3)
    scene.runs[1].hp = 0
    scene.game.leave(0)
    scene.game.resign(2)
    assert scene.stat("hp") == [0, 30, 0]
    assert scene.game.summary() == "Floor 1, 1 of 3 standing"


def test_a_resigned_seeker_leaves_the_board_and_learns_no_more_than_the_rest():
    scene = PartyScene("@")
    scene.game.resign(0)
    assert scene.game.result(0).summary == "Gave up on floor 1."
    assert scene.game.public_view()["entities"] == {"player": scene.entity(1)}
    assert scene.game.view(0)["map"] == scene.game.view(1)["map"]
    assert find(rows(scene.game.view(0)), "?")
    scene.game.resign(1)
    assert not find(rows(restored(scene.game).public_view()), "?")


@pytest.mark.parametrize("thing", "EpgtT$*")
def test_each_event_is_told_once_to_everybody_and_only_its_seeker_reads_you(thing):
    scene = PartyScene(f"@{thing} M", 3, gold=99, treasures=["bomb", "blood_pact"])
    events = scene.do(1, "pact") + scene.press(1, "v") + scene.do(1, "buy", item="shop_heal")
    events += scene.press(1, ">>")
    assert {event["seat"] for event in events} == {1}
    assert texts(events, 0) == texts(events, 2) == texts(events, PUBLIC)
    assert texts(events)[:3] == [
        "Player 2 trades 1 HP for 1 gold.",
        "Player 2 sees a merchant.",
        "Player 2 pays the merchant 15 gold: Healing.",
    ]
    assert all(text.startswith("Player 2 ") and "you" not in text.lower() for text in texts(events))
    assert texts(events, 1)[0] == "You trade 1 HP for 1 gold."
    assert len(texts(events, 1)) == len(texts(events)) == 5
