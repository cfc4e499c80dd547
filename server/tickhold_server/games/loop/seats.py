"""A council's seats, and how cards are dealt round them. The fields' names are the saved format."""

from typing import Literal

from msgspec import Struct

from tickhold_server.games.contract import Result, Setup
from tickhold_server.games.dice import Dice
from tickhold_server.games.loop import balance, loot
from tickhold_server.games.loop.bag import new_item
from tickhold_server.games.loop.words import noun
from tickhold_server.games.loop.world import Item, World
from tickhold_server.games.shared import seat_name


class Seat(Struct):
    # Draws the kinds of its cards, so that nothing that others see depends on them.
    deck: Dice
    # Oldest first.
    hand: list[Item] = []
    # A `departing` seat is present too, and has chosen to leave the castle.
    state: Literal["away", "present", "departing", "resigned"] = "away"
    # Set when it resigns. The other seats share the hero's result.
    result: Result | None = None


class Seating(Struct):
    seats: list[Seat]
    # Dealing goes on from this seat.
    next_dealt: int = 0

    def numbers(self, *states: str) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.state in states]


def new_seating(world: World, setup: Setup) -> Seating:
    seats = [Seat(Dice.seeded(setup.seed, f"deck {number}")) for number in range(setup.seats)]
    for seat in seats:
        for _ in range(balance.FIRST_CARDS):
            _draw(world, seat)
    return Seating(seats)


def deal(world: World, seating: Seating) -> None:
    """Give each face-down card that the hero has found to the next seat that can use it."""
    takers = seating.numbers("present", "departing") or seating.numbers("away")
    for _ in world.hero.hand:
        number = next((each for each in takers if each >= seating.next_dealt), takers[0])
        seating.next_dealt = number + 1
        _deal_to(world, seating.seats[number], number)
    world.hero.hand.clear()


def _deal_to(world: World, seat: Seat, number: int) -> None:
    text = f"You are dealt a {noun(_draw(world, seat).kind)}"
    if len(seat.hand) <= balance.HAND_SIZE:
        world.emit("deal", f"{text}.", seat=number, to=[number])
        return
    oldest = seat.hand.pop(0)
    world.emit("deal", f"{text}, and your {noun(oldest.kind)} goes.", seat=number, to=[number])
    loot.pay_for_card(world, f"{seat_name(number)}'s hand is full, a card goes", seat=number)


def _draw(world: World, seat: Seat) -> Item:
    seat.hand.append(new_item(world, seat.deck.pick(loot.CARD_KINDS)))
    return seat.hand[-1]
