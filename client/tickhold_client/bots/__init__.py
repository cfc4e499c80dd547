"""Bots: one module for each game, named after it, that holds a class `Bot`."""

from typing import Any, Protocol

from tickhold_protocol import Message, View


class Stuck(Exception):
    """A bot sees no way on. The message says why."""


class Player(Protocol):
    """What a game's `Bot` is. One instance plays one run, and sees only its views."""

    def __init__(self, legend: Message) -> None: ...

    def choose(self, view: View) -> dict[str, Any] | None:
        """The next action, or None to let a tick of a real-time game pass. May raise `Stuck`."""
