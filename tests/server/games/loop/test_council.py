import json

import pytest

from tests.server.games.loop.scenes import HIGH, LOW, RING, Scene, document
from tests.support.games import restored, start
from tickhold_protocol import encode
from tickhold_server.games import Dice, IllegalAction, Result
from tickhold_server.games.loop import Loop, balance, loot
from tickhold_server.games.loop.bag import new_item
from tickhold_server.games.loop.enemies import add_enemy
from tickhold_server.games.loop.world import Pickup
from tickhold_server.games.registry import read_action


class Table:
    """A council on the scenes' ring, with no enemies and dice that bring none."""

    def __init__(self, seats=3, away=(), **fields):
        text = json.dumps(document(rare_items=[], **fields))
        self.run = start(Loop, mode="council", seats=seats, map_text=text)
        self.world, self.hero = self.run.world, self.run.world.hero
        self.world.enemies.clear()
        self.world.dice = HIGH
        for seat in range(seats):
            if seat not in away:
                self.run.arrive(seat)

    def act(self, seat, do, **fields):
        return self.run.act(seat, read_action(Loop, {"do": do, **fields}))

    def refusal(self, seat, do, **fields):
        before = self.run.snapshot()
        with pytest.raises(IllegalAction) as refused:
            self.act(seat, do, **fields)
        assert self.run.snapshot() == before
        return str(refused.value)

    def give(self, seat, kind):
        item = new_item(self.world, kind)
        (self.run.seats[seat].hand if kind in balance.CARDS else self.hero.bag).append(item)
        return item.id

    def find_cards(self, count=1):
        events = []
        for _ in range(count):
            self.world.pickups[self.hero.position + 1] = Pickup("found", "card")
            events += self.run.tick()
        return events

    def reach_castle(self):
        self.world.enemies.clear()
        self.hero.position = RING - 1
        self.run.tick()
        return self

    def hand(self, seat):
        items = self.run.view(seat)["items"]
        return {key: item["kind"] for key, item in items.items() if item["slot"] == "hand"}

    def choices(self, seat):
        return {offer.action["do"] for offer in self.run.actions(seat)} & {"depart", "stay"}

    @property
    def council(self):
        return self.run.public_view()["council"]


def dealt_to(events):
    return [event["seat"] for event in events if event["kind"] == "deal"]


def test_each_seat_starts_with_cards_that_only_it_sees():
    table = Table()
    assert table.council == {seat: {"cards": 2} for seat in "012"}
    assert table.run.public_view()["items"] == {}
    for seat in range(3):
        assert table.hand(seat) == {card.id: card.kind for card in table.run.seats[seat].hand}
        assert table.run.view(seat)["seat"] == seat


def test_cards_are_dealt_in_turn_and_each_seat_is_told_of_its_own():
    table = Table()
    events = table.find_cards(4)
    assert dealt_to(events) == [0, 1, 2, 0]
    assert [seat["cards"] for seat in table.council.values()] == [4, 3, 3]
    kind = table.run.seats[0].hand[-1].kind.replace("_", " ")
    assert events[-2:] == [
        {"kind": "pickup", "text": "Found a card."},
        {"kind": "deal", "text": f"You are dealt a {kind}.", "seat": 0, "to": [0]},
    ]


def test_dealing_skips_seats_that_are_away_or_have_resigned():
    table = Table(4, away=[1])
    table.run.resign(3)
    assert dealt_to(table.find_cards(3)) == [0, 2, 0]
    table.run.arrive(1)
    assert dealt_to(table.find_cards(3)) == [1, 2, 0]


def test_with_nobody_present_cards_go_round_all_who_may_come_back():
    table = Table(away=[0, 1, 2])
    table.run.resign(1)
    assert dealt_to(table.find_cards(3)) == [0, 2, 0]


def test_every_card_of_a_great_slaughter_is_dealt():
    table = Table(4)
    for _ in range(12):
        loot.kill(table.world, add_enemy(table.world, "slug", 20))
    assert dealt_to(table.run.tick()) == [0, 1, 2, 3] * 3


def test_a_card_on_the_path_lies_face_down():
    table = Table()
    table.world.dice = LOW
    loot.scatter_pickup(table.world)
    assert [pickup.kind for pickup in table.world.pickups.values()] == ["card"]


def test_a_full_hand_pushes_out_its_oldest_card_and_the_hero_is_paid():
    table = Table(2, away=[0])
    oldest = table.run.seats[1].hand[0]
    *_, dealt, discard = table.find_cards(7)
    assert len(table.hand(1)) == 8
    assert oldest.id not in table.hand(1)
    assert dealt["text"].endswith(f"and your {oldest.kind.replace('_', ' ')} goes.")
    text = "Player 2's hand is full, a card goes: +5 gold, +2 EXP."
    assert discard == {"kind": "discard", "text": text, "seat": 1}
    assert (table.hero.gold, table.hero.xp) == (5, 2)


def test_the_pay_for_a_card_can_win_in_the_same_tick():
    table = Table(2, away=[0], **{"goal-condition": {"goal": "gold", "quantity": 5}})
    assert table.find_cards(7)[-1]["kind"] == "win"


def test_a_seat_builds_only_from_its_own_hand():
    table = Table()
    card = table.give(1, "tower_card")
    for do, fields in [("place", {"x": 3, "y": 2}), ("place", {"x": 3, "y": 1}), ("equip", {})]:
        refusal = table.refusal(0, do, item=card, **fields)
        assert refusal == table.refusal(0, do, item="no such card", **fields)
    assert card not in [offer.action.get("item") for offer in table.run.actions(0)]
    built = table.act(1, "place", item=card, x=3, y=2)
    assert built == [{"kind": "place", "text": "Player 2 built a tower.", "seat": 1}]
    assert {"kind": "tower", "x": 3, "y": 2} in table.run.public_view()["entities"].values()
    assert card not in table.hand(1)


def test_anybody_equips_and_trades_and_is_named_for_it():
    table = Table().reach_castle()
    table.hero.gold, table.hero.hp, table.hero.coins = 10, 70, 1
    sword = table.give(0, "sword")
    table.act(2, "depart")
    events = [
        *table.act(0, "equip", item=sword),
        *table.act(1, "unequip", item=sword),
        *table.act(2, "sell", item=sword),
        *table.act(0, "buy", kind="health_potion"),
        *table.act(1, "drink"),
        *table.act(2, "sell_coin"),
    ]
    assert [(event["seat"], event["text"]) for event in events] == [
        (0, "Player 1 equipped sword."),
        (1, "Player 2 took off sword."),
        (2, "Player 3 sold sword for 4 gold."),
        (0, "Player 1 bought health potion for 10 gold."),
        (1, "Player 2 used a potion. The potion heals 30 HP."),
        (2, "Player 3 sold a coin for 100 gold."),
    ]


def test_the_hero_leaves_when_all_who_are_present_have_chosen_to():
    table = Table(away=[2])
    assert table.run.waiting_for() == []
    assert "only while the hero rests" in table.refusal(0, "depart")
    for _ in range(2):
        assert table.reach_castle().run.waiting_for() == [0, 1]
        events = table.act(1, "depart")
        assert events == [{"kind": "depart", "text": "Player 2 is ready to depart.", "seat": 1}]
        assert (table.run.waiting(), table.run.waiting_for()) == (True, [0])
        assert table.council["1"] == {"cards": 2, "departing": True}
        table.act(0, "depart")
        assert (table.run.waiting(), table.run.waiting_for()) == (False, [])
        assert table.council["1"] == {"cards": 2}


def test_a_choice_is_made_once_and_can_be_taken_back():
    table = Table(2).reach_castle()
    assert table.refusal(0, "stay") == "You have not chosen to depart."
    table.act(0, "depart")
    assert (table.choices(0), table.choices(1)) == ({"stay"}, {"depart"})
    assert "waiting for the others" in table.refusal(0, "depart")
    assert table.act(0, "stay")[0]["text"] == "Player 1 wants to stay."
    table.act(1, "depart")
    assert table.run.waiting_for() == [0]


@pytest.mark.parametrize("release", ["leave", "resign", "time_out"])
def test_a_seat_that_goes_or_dawdles_releases_the_others(release):
    table = Table(2).reach_castle()
    table.act(0, "depart")
    getattr(table.run, release)(1)
    assert not table.run.waiting()
    assert (table.run.result(1) is not None) == (release == "resign")


def test_the_last_to_leave_decides_nothing_and_whoever_comes_back_chooses_anew():
    table = Table(2).reach_castle()
    table.act(0, "depart")
    table.run.leave(0)
    table.run.leave(1)
    assert (table.run.waiting(), table.run.waiting_for()) == (True, [])
    table.run.arrive(0)
    assert table.run.waiting_for() == [0]


def test_a_seat_that_resigns_keeps_its_score_and_its_cards_go():
    table = Table(2).reach_castle()
    table.hero.xp = 30
    assert table.run.resign(0) == [{"kind": "resign", "text": "Player 1 resigned.", "seat": 0}]
    table.hero.xp = 50
    assert (table.council, table.hand(0)) == ({"1": {"cards": 2}}, {})
    assert table.run.result(1) is None
    table.run.resign(1)
    results = [Result(False, score, "Resigned after 1 loop.") for score in (30, 50)]
    assert [table.run.result(seat) for seat in (0, 1)] == results


def test_all_who_have_not_resigned_share_the_result_even_if_away():
    table = Table(away=[1], **{"goal-condition": {"goal": "cycles", "quantity": 1}})
    table.run.resign(2)
    run = table.reach_castle().run
    assert [run.result(seat).won for seat in range(3)] == [True, True, False]
    assert (run.waiting_for(), run.actions(0)) == ([], [])


def test_the_summary_changes_only_with_the_loops():
    table = Table()
    table.hero.hp, table.hero.xp = 1, 99
    assert table.run.summary() == "0 loops"
    assert table.reach_castle().run.summary() == "1 loop"


def test_views_share_all_but_the_items_and_those_last_while_they_are_unchanged():
    run = Table().run
    before = run.view(1)
    run.tick()
    public, view = run.public_view(), run.view(1)
    assert [key for key in view if view[key] is not public.get(key)] == ["items", "seat"]
    assert view["items"] is before["items"]
    assert view["council"] is before["council"]


@pytest.mark.parametrize("mode", [mode.id for mode in Loop.description.modes if not mode.seats])
def test_a_solo_run_refuses_stay(mode):
    scene = Scene(mode=mode)
    scene.arrive()
    scene.refuses("Only in a council", "stay")


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_hero_is_never_stuck_at_the_castle_and_never_leaves_unasked(seats):
    dice, departures = Dice.seeded(str(seats)), 0
    for _ in range(25):
        table = Table(seats, away=range(seats))
        playing, present, chosen = set(range(seats)), set(), set()
        while playing:
            if not table.run.waiting():
                table.reach_castle()
            seat = dice.pick(sorted(playing))
            if dice.chance(4):
                table.run.resign(seat)
                playing, present = playing - {seat}, present - {seat}
            elif seat not in present or dice.chance(20):
                (table.run.leave if seat in present else table.run.arrive)(seat)
                present ^= {seat}
            elif seat not in chosen and dice.chance(25):
                table.run.time_out(seat)
                chosen.add(seat)
            else:
                [choice] = table.choices(seat)
                table.act(seat, choice)
                chosen ^= {seat}
            chosen &= present
            agreed = bool(present) and chosen == present
            assert table.run.waiting() != agreed
            assert table.run.waiting_for() == sorted(present - chosen)
            assert encode(restored(table.run).public_view()) == encode(table.run.public_view())
            if agreed:
                chosen, departures = set(), departures + 1
    assert departures > 100
