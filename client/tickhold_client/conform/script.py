"""What the scripted servers of both levels share, and all that the runner needs of one."""

import asyncio
from abc import ABC, abstractmethod

from tickhold_client.conform.transports import REQUEST_BYTES, Peer
from tickhold_protocol import PROTOCOL, FrameError, Message, RequestError, View
from tickhold_protocol.requests import read_request, request_id
from tickhold_protocol.values import normalise


def _look(name: str, glyph: str, layer: int) -> Message:
    return {"name": name, "about": name, "glyph": glyph, "colour": "white", "layer": layer}


LEGEND: Message = {
    "tiles": {".": _look("Floor", ".", 0)},
    "kinds": {"hero": _look("Hero", "@", 2), "rat": _look("Rat", "r", 1)},
    "stats": [{"key": "hp", "label": "Health"}],
    "slots": [],
}
FIRST_VIEW: View = {
    "tick": 0,
    "status": "playing",
    "map": {"left": -1, "top": -1, "width": 4, "height": 2, "rows": {"-1": "....", "0": "...."}},
    "entities": {
        "player": {"kind": "hero", "x": 0, "y": 0},
        "e1": {"kind": "rat", "x": 2, "y": -1, "hp": 3, "asleep": True},
    },
    "items": {},
    "stats": {"hp": 10},
    "goal": {},
}
GAME: Message = {"game": "conform", "mode": "test", "map": "test", "map_name": "Test"}
# The fields of a snapshot that no case varies.
SNAPSHOT: Message = {
    "t": "snapshot",
    **GAME,
    "role": "player",
    "ranked": False,
    "private": True,
    "spectators": 0,
    "legend": LEGEND,
}
LIMITS: Message = {"request_bytes": REQUEST_BYTES, "push_bytes": 1 << 24, "idle_seconds": 90}
HELLO: Message = {
    "protocol": PROTOCOL,
    "server": "tickhold conform",
    "features": [],
    "limits": LIMITS,
    "instance": "conform",
    "registration": False,
    "chat": False,
}
UNSCRIPTED: Message = {"code": "bad_request", "message": "The conformance test lacks that."}


class Fault(Exception):
    """The client broke its contract. The text says how, and calls the client "it"."""


def check_hello(request: Message) -> None:
    if request["t"] != "hello" or request["protocol"] != PROTOCOL:
        raise Fault(f"its first request must be `hello` with `protocol` {PROTOCOL}")


class Script(ABC):
    """The server's part of one case. `answer`, `printed` and `play` may raise `Fault`."""

    def __init__(self) -> None:
        self.failure: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.peers: list[Peer] = []

    def fail(self, reason: str) -> None:
        if not self.failure.done():
            self.failure.set_result(reason)

    def opened(self, peer: Peer) -> None:
        self.peers.append(peer)

    def received(self, peer: Peer, request: Message) -> None:
        try:
            request = normalise(request)
            request_id(request)
            read_request(request)
            self.answer(peer, request)
        except (FrameError, RequestError) as error:
            self.fail(f"it sent a bad request. {error}")
        except Fault as fault:
            self.fail(str(fault))

    async def play(self) -> None:  # noqa: B027
        """Runs beside the client, for a script that does more than answer."""

    @abstractmethod
    def answer(self, peer: Peer, request: Message) -> None:
        """Take a well-formed request."""

    @abstractmethod
    def printed(self, line: Message) -> None:
        """Take a line of JSON from the client's output."""

    @abstractmethod
    def unfinished(self, ending: str, *, exited: bool, output: bytes) -> str | None:
        """What the client left undone when it exited or ran out of time, as `ending` says."""
