import pytest

from tests.support.rooms import COUNTDOWN, gather, start

NAMES = ("ada", "bob", "cy", "dee")


@pytest.fixture
def people(rig):
    return lambda count: [rig.player(name=name) for name in NAMES[:count]]


@pytest.fixture
def match(rig, people):
    """The players of a match whose countdown is over, with nothing left to read."""

    def play(game, kind, count=2, **choices):
        clients = people(count)
        gather(clients, game, kind, **choices)
        start(clients)
        rig.wait(COUNTDOWN)
        for client in clients:
            client.arrived()
        return clients

    return play
