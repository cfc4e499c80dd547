"""Two councils that differ only in one seat's cards must send everybody else the same bytes."""

import pytest
from msgspec.structs import replace

from tests.support.games import complete, restored, start
from tickhold_protocol import encode
from tickhold_server.games import PUBLIC, Dice, IllegalAction
from tickhold_server.games.loop import Loop
from tickhold_server.games.loop.loot import CARD_KINDS
from tickhold_server.games.registry import read_action

STEPS = 700


def with_other_cards(run, seat):
    twin = restored(run)
    own = twin.seats[seat]
    own.hand[:] = [
        replace(card, kind=CARD_KINDS[CARD_KINDS.index(card.kind) - 1]) for card in own.hand
    ]
    own.deck = Dice.seeded("another deck")
    return twin


def sent_to(viewer, run, events):
    seats = range(len(run.seats))
    heard = [event for event in events if viewer in event.get("to", [viewer])]
    common = [heard, run.summary(), run.waiting_for(), [run.result(seat) for seat in seats]]
    own = [run.public_view()] if viewer == PUBLIC else [run.view(viewer), run.actions(viewer)]
    return encode(common + own)


def attempt(run, seat, action):
    try:
        return run.act(seat, read_action(Loop, action))
    except IllegalAction as refusal:
        return [{"kind": "refusal", "text": str(refusal), "to": [seat]}]


def random_action(run, seat, keeper, dice):
    """The keeper never builds, which would show a card. The others also try to use its cards."""
    if seat != keeper and dice.chance(30):
        card = dice.pick(run.seats[keeper].hand)
        do = dice.pick(["place", "place", "equip", "unequip", "sell"])
        return {"do": do, "item": card.id, "x": dice.below(14), "y": dice.below(9)}
    offers = [offer for offer in run.actions(seat) if seat != keeper or not offer.targets]
    return complete(dice.pick(offers), dice) if offers else {"do": "drink"}


@pytest.mark.parametrize(("seats", "keeper"), [(2, 0), (3, 1), (4, 3)])
def test_a_hand_and_what_is_dealt_to_it_are_in_no_byte_that_others_get(seats, keeper):
    run, dice = start(Loop, seed=str(seats), mode="council", seats=seats), Dice.seeded("play")
    for seat in range(seats):
        run.arrive(seat)
    run.world.hero.hp = 10**4
    twin, met = with_other_cards(run, keeper), set()
    others = [PUBLIC, *(seat for seat in range(seats) if seat != keeper)]

    def compare(events, twin_events):
        for viewer in others:
            assert sent_to(viewer, run, events) == sent_to(viewer, twin, twin_events)
        met.update(event["kind"] for event in events if event.get("seat", keeper) == keeper)

    for _ in range(STEPS):
        if run.waiting() or dice.chance(10):
            seat = dice.below(seats)
            action = random_action(run, seat, keeper, dice)
            compare(attempt(run, seat, action), attempt(twin, seat, action))
        else:
            compare(run.tick(), twin.tick())
    assert met >= {"deal", "discard", "loot", "pickup", "refusal"}
    assert sent_to(keeper, run, []) != sent_to(keeper, twin, [])
    compare(run.resign(keeper), twin.resign(keeper))
