"""How the bots of a load choose their actions."""

from collections.abc import Callable
from typing import Any

from tickhold_client.bots import Player, runner
from tickhold_protocol import Message, View

# Makes the player of one run from its legend.
Policy = Callable[[Message], Player]

# A player that returns this has one of the server's offers picked for it.
ANY_OFFER: dict[str, Any] = {}


class RandomOffers:
    """Plays any game, badly."""

    def __init__(self, legend: Message) -> None:
        pass

    def choose(self, view: View) -> dict[str, Any] | None:
        return ANY_OFFER


class Idle(RandomOffers):
    """Only watches the ticks."""

    def choose(self, view: View) -> dict[str, Any] | None:
        return None


def default_policy(game: str) -> Policy:
    return runner.bot_for(game) if game in runner.GAMES else RandomOffers


def waits_for_player(game: str) -> Callable[[View], bool]:
    """Whether a view is one in which no tick is due. The protocol does not say."""
    if game == "loop":
        return lambda view: bool(view["stats"]["phase"] == "castle")
    return lambda view: False
