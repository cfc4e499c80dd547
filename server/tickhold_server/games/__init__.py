"""The Game contract and what games share. The names in `__all__` are public."""

from tickhold_server.games.contract import (
    Action,
    BadMap,
    BadOptions,
    Description,
    Event,
    Game,
    IllegalAction,
    Map,
    Mode,
    Offer,
    Options,
    Result,
    Setup,
    Snapshot,
)
from tickhold_server.games.dice import Dice
from tickhold_server.games.legend import Legend, look

__all__ = [
    "Action",
    "BadMap",
    "BadOptions",
    "Description",
    "Dice",
    "Event",
    "Game",
    "IllegalAction",
    "Legend",
    "Map",
    "Mode",
    "Offer",
    "Options",
    "Result",
    "Setup",
    "Snapshot",
    "look",
]
