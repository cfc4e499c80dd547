"""Bots: one module for each game, named after it, that holds a class `Bot`."""

from collections.abc import Callable
from typing import Protocol

from tickhold_protocol import Message, View

# An action; a function that picks one, for which the offers must be fetched; or None to wait for a
# tick of a real-time game, or for another seat's move.
Decision = Message | Callable[[list[Message]], Message] | None


class Stuck(Exception):
    """A bot sees no way on. The message says why."""


class Player(Protocol):
    """What a game's `Bot` is. One instance plays one run, and sees only what a player would."""

    def __init__(self, legend: Message) -> None: ...

    def choose(self, view: View) -> Decision:
        """May raise `Stuck`."""
