"""What a conversation needs of the transport that carries it."""

from typing import Protocol

from tickhold_protocol import Message
from tickhold_server.net.outlet import Outlet


class Link(Protocol):
    outlet: Outlet

    def set_limit(self, request_bytes: int) -> None: ...

    def has_input(self) -> bool:
        """Whether anything has arrived that `read` has not returned."""

    def read(self) -> Message | None:
        """The next whole message, if there is one. Raises `FrameError`."""

    def send(self, payload: bytes) -> None:
        """Send a message that is encoded as msgpack."""

    def close(self) -> None:
        """Close politely, and discard all further input."""
