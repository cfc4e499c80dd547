"""The mode `council`: several seats look after one hero, each with a secret hand."""

from typing import Self

from tickhold_protocol import View
from tickhold_server.games.contract import (
    Action,
    Event,
    IllegalAction,
    Offer,
    Result,
    Setup,
    Snapshot,
)
from tickhold_server.games.loop import progress, shop
from tickhold_server.games.loop.actions import DEPART, STAY, Depart, Stay, offers, perform
from tickhold_server.games.loop.base import BaseLoop, new_world
from tickhold_server.games.loop.council_view import CouncilViews
from tickhold_server.games.loop.reader import read_map
from tickhold_server.games.loop.seats import Seating, deal, new_seating
from tickhold_server.games.loop.words import loops_text
from tickhold_server.games.loop.world import World, restore_world, save_world
from tickhold_server.games.shared import SharedGame, seat_name
from tickhold_server.games.snapshots import from_snapshot, to_snapshot

# A seat's state -> what it may say about leaving the castle.
_CHOICES = {"present": [DEPART], "departing": [STAY]}


class Council(BaseLoop, SharedGame):
    def __init__(self, world: World, seating: Seating) -> None:
        super().__init__(world)
        self.seating = seating
        self.seats = seating.seats
        self._views = CouncilViews(self._view_builder, self.seats)

    @classmethod
    def start(cls, setup: Setup) -> Self:
        spec = read_map(setup.map.text or "", setup.limits)
        world = new_world(spec, setup)
        game = cls(world, new_seating(world, setup))
        game.warnings = spec.warnings
        return game

    @classmethod
    def restore(cls, snapshot: Snapshot) -> Self:
        return cls(restore_world(snapshot), from_snapshot(snapshot["seating"], Seating))

    def snapshot(self) -> Snapshot:
        return save_world(self.world) | {"seating": to_snapshot(self.seating)}

    def act(self, seat: int, action: Action) -> list[Event]:
        match action:
            case Depart():
                self._choose_to_depart(seat, "is ready to depart")
            case Stay():
                self._stay(seat)
            case _:
                perform(self.world, self.seats[seat].hand, action)
                _credit(self.world.events[0], seat)
        return self._conclude()

    def actions(self, seat: int) -> list[Offer]:
        if self.result(seat):
            return []
        own = self.seats[seat]
        return offers(self.world, own.hand, _CHOICES.get(own.state, []))

    def _choose_to_depart(self, seat: int, deed: str) -> None:
        shop.require_open(self.world)
        if self.seats[seat].state != "present":
            raise IllegalAction("The hero is waiting for the others, not for you.")
        self.seats[seat].state = "departing"
        self._announce("depart", seat, deed)
        self._depart_if_agreed()

    def _stay(self, seat: int) -> None:
        if self.seats[seat].state != "departing":
            raise IllegalAction("You have not chosen to depart.")
        self.seats[seat].state = "present"
        self._announce("stay", seat, "wants to stay")

    def _depart_if_agreed(self) -> None:
        """With nobody present, nobody has chosen, so the hero stays."""
        departing = self.seating.numbers("departing")
        if departing and not self.waiting_for() and not self.world.ending:
            shop.depart(self.world)
            for seat in departing:
                self.seats[seat].state = "present"

    def waiting_for(self) -> list[int]:
        if self.world.phase != "castle" or self.world.ending:
            return []
        return self.seating.numbers("present")

    def arrive(self, seat: int) -> list[Event]:
        if self.seats[seat].state == "away":
            self.seats[seat].state = "present"
        return self._conclude()

    def leave(self, seat: int) -> list[Event]:
        self.seats[seat].state = "away"
        self._depart_if_agreed()
        return self._conclude()

    def time_out(self, seat: int) -> list[Event]:
        if seat in self.waiting_for():
            self._choose_to_depart(seat, "took too long, and counts as ready to depart")
        return self._conclude()

    def resign(self, seat: int) -> list[Event]:
        world, own = self.world, self.seats[seat]
        own.state = "resigned"
        summary = f"Resigned after {loops_text(world.loops)}."
        own.result = Result(False, progress.score(world, won=False), summary)
        # Passed on, they would be cards that two players know.
        own.hand.clear()
        self._announce("resign", seat, "resigned")
        self._depart_if_agreed()
        return self._conclude()

    def _announce(self, kind: str, seat: int, deed: str) -> None:
        self.world.emit(kind, f"{seat_name(seat)} {deed}.", seat=seat)

    def _conclude(self) -> list[Event]:
        if self.world.hero.hand:
            deal(self.world, self.seating)
        self._views.outdate()
        return super()._conclude()

    def view(self, seat: int) -> View:
        return self._views.of_seat(seat)

    def public_view(self) -> View:
        return self._views.public()

    def summary(self) -> str:
        # The room is told whenever this changes, so it leaves out HP and EXP.
        return loops_text(self.world.loops)

    def result(self, seat: int) -> Result | None:
        return self.seats[seat].result or self._hero_result()


def _credit(event: Event, seat: int) -> None:
    """Name the seat in the event of its action, such as `Built a tower.`"""
    text = event["text"]
    deed = f"used a potion. {text}" if event["kind"] == "drink" else text[0].lower() + text[1:]
    event.update(text=f"{seat_name(seat)} {deed}", seat=seat)
