"""The party's side of the contract for games with seats."""

from typing import Self

from tickhold_protocol import View
from tickhold_server.games.contract import Event, Offer, Result, Setup, Snapshot
from tickhold_server.games.shared import SharedGame
from tickhold_server.games.snapshots import from_snapshot, to_snapshot
from tickhold_server.games.sweeper.actions import AnyAction
from tickhold_server.games.sweeper.party import falling
from tickhold_server.games.sweeper.party.actions import perform
from tickhold_server.games.sweeper.party.offers import offers
from tickhold_server.games.sweeper.party.state import Party, Seeker
from tickhold_server.games.sweeper.party.view import build_views
from tickhold_server.games.sweeper.start import start_run


class SweeperParty(SharedGame):
    def __init__(self, party: Party) -> None:
        party.share()
        self._party = party
        # Empty after a change, until a view is asked for.
        self._views: list[View] = []

    @classmethod
    def start(cls, setup: Setup) -> Self:
        return cls(Party([Seeker(seat, start_run(setup)) for seat in range(setup.seats)]))

    @classmethod
    def restore(cls, snapshot: Snapshot) -> Self:
        return cls(from_snapshot(snapshot, Party))

    def snapshot(self) -> Snapshot:
        return to_snapshot(self._party)

    def act(self, seat: int, action: AnyAction) -> list[Event]:
        seeker = self._to_change(seat)
        events = perform(self._party, seeker, action)
        seeker.away = False
        self._party.tick += 1
        return events

    def actions(self, seat: int) -> list[Offer]:
        return offers(self._party, self._party.seekers[seat])

    def view(self, seat: int) -> View:
        self._views = self._views or build_views(self._party)
        return self._views[seat]

    def public_view(self) -> View:
        return self.view((self._party.members() or self._party.seekers)[0].seat)

    def summary(self) -> str:
        party = self._party
        level = party.seekers[0].run.floor.level
        return f"Floor {level}, {len(party.standing())} of {len(party.seekers)} standing"

    def result(self, seat: int) -> Result | None:
        seeker = self._party.seekers[seat]
        return seeker.resigned or seeker.run.result

    def waiting_for(self) -> list[int]:
        party = self._party
        waiting = [each for each in party.members() if each.down or each.climbing]
        if party.seekers[0].run.result or all(each.away for each in waiting):
            return []
        return [seeker.seat for seeker in party.exploring()]

    def arrive(self, seat: int) -> list[Event]:
        self._to_change(seat).away = False
        return []

    def leave(self, seat: int) -> list[Event]:
        # No climb follows, even if the rest are ready: the connection may be back in a second.
        self._to_change(seat).away = True
        return []

    def time_out(self, seat: int) -> list[Event]:
        return falling.time_out(self._party, self._to_change(seat))

    def resign(self, seat: int) -> list[Event]:
        return falling.resign(self._party, self._to_change(seat))

    def _to_change(self, seat: int) -> Seeker:
        self._views = []
        return self._party.seekers[seat]
