"""One of the client's connections, and how far it has got."""

from enum import IntEnum, auto
from typing import Any

from tickhold_client.conform.transports import Peer
from tickhold_protocol import Message


class Stage(IntEnum):
    OPENED = auto()
    GREETED = auto()
    LOGGED_IN = auto()
    # It has sent `resume`, though it may not have the run now.
    RESUMED = auto()
    CUT = auto()


class Connection:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self.stage = Stage.OPENED

    def send(self, message: Message) -> None:
        if self.stage is not Stage.CUT:
            self._peer.write(self._peer.pack(message))

    def reply(self, request: Message, **fields: Any) -> None:
        self.send({"t": "ok", "id": request["id"], **fields})

    def refuse(self, request: Message, code: str, message: str, **fields: Any) -> None:
        self.send({"t": "error", "id": request["id"], "code": code, "message": message, **fields})

    def cut(self) -> None:
        self.stage = Stage.CUT
        self._peer.cut()
