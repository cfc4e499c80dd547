"""Driving a party directly, the way the host does."""

from tests.server.games.sweeper.scenes import WAYS, Scene, editable
from tests.support.games import start
from tickhold_server.games import PUBLIC
from tickhold_server.games.registry import read_action
from tickhold_server.games.snapshots import from_snapshot
from tickhold_server.games.sweeper import Sweeper
from tickhold_server.games.sweeper.party import SweeperParty
from tickhold_server.games.sweeper.party.state import Party, Seeker


def start_party(seats, seed="test", treasure="second_wind", *, arrived=True):
    game = start(Sweeper, seed=seed, mode="party", options={"treasure": treasure}, seats=seats)
    for seat in range(seats if arrived else 0):
        game.arrive(seat)
    return game


def act_as(game, seat, action):
    return game.act(seat, read_action(Sweeper, action))


def editable_party(game):
    """A copy of a game, and the state that the copy plays on."""
    party = from_snapshot(game.snapshot(), Party)
    return SweeperParty(party), party


def texts(events, reader=PUBLIC):
    return [event["text"] for event in events if reader in event.get("to", [reader])]


class PartyScene:
    """A `Scene` in which all the seats are present and stand on the `@`."""

    def __init__(self, picture, seats=2, **state):
        solo = Scene(picture, mode="party", **state).game
        self.runs = [editable(solo)[1] for _ in range(seats)]
        self.game = SweeperParty(
            Party([Seeker(seat, run, away=False) for seat, run in enumerate(self.runs)])
        )

    def press(self, seat, arrows):
        return [event for arrow in arrows for event in self.do(seat, "move", dir=WAYS[arrow])]

    def do(self, seat, action, **fields):
        return act_as(self.game, seat, {"do": action, **fields})

    def offer(self, seat, key):
        return next((offer for offer in self.game.actions(seat) if offer.key == key), None)

    def stat(self, name):
        """Each seat's."""
        return [self.game.view(seat)["stats"][name] for seat in range(len(self.runs))]

    def entity(self, seat, id="player"):
        return self.game.view(seat)["entities"].get(id)
