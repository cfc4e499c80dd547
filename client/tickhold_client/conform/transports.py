"""The scripted server's end of a connection."""

import asyncio
import contextlib
from collections.abc import Iterator
from itertools import cycle
from typing import Protocol, cast

from tickhold_protocol import FrameError, FrameReader, Message, decode, encode, frame

REQUEST_BYTES = 1 << 20


class Peer(Protocol):
    def pack(self, message: Message) -> bytes:
        """A message's bytes."""

    def write(self, data: bytes) -> None: ...

    def finish(self) -> None:
        """Close our side, having sent everything."""

    def cut(self) -> None:
        """The same without a goodbye, as when a network fails."""

    def abort(self) -> None: ...


class Listener(Protocol):
    """What a transport tells of its connection."""

    def opened(self, peer: Peer) -> None: ...
    def received(self, peer: Peer, request: Message) -> None: ...
    def fail(self, reason: str) -> None: ...


def pieces(data: bytes, sizes: tuple[int, ...]) -> Iterator[bytes]:
    start = 0
    for size in cycle(sizes):
        if start >= len(data):
            return
        yield data[start : start + size]
        start += size


def close_output(transport: asyncio.Transport) -> None:
    # Closing with a request unread would reset the connection, and lose what we last sent.
    if not transport.is_closing():
        with contextlib.suppress(OSError):
            transport.write_eof()


class TcpPeer(asyncio.Protocol):
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._reader = FrameReader(REQUEST_BYTES)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._listener.opened(self)

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        try:
            while (payload := self._reader.read()) is not None:
                self._listener.received(self, decode(payload))
        except FrameError as error:
            hint = "A frame is a 4-byte big-endian length, then that many bytes of msgpack."
            self._listener.fail(f"it sent a bad frame. {error} {hint}")

    def pack(self, message: Message) -> bytes:
        return frame(encode(message))

    def write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    def finish(self) -> None:
        close_output(self._transport)

    def cut(self) -> None:
        self.finish()

    def abort(self) -> None:
        self._transport.abort()
