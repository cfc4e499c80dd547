"""Length-prefixed msgpack over TCP or TLS."""

from typing import Any

from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure

from tickhold_protocol import FrameReader, Message, decode, encode, frame
from tickhold_server.net.conversation import Conversation
from tickhold_server.net.hub import Hub
from tickhold_server.net.outlet import Outlet


class TcpLink(Protocol):
    transport: Any

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._reader = FrameReader(0)
        self._open = True
        self.has_input = False

    def connectionMade(self) -> None:
        self._peer = self.transport.getPeer().host
        self.outlet = Outlet(self.transport, self._hub.services.metrics)
        self._conversation = Conversation(self._hub, self, self._peer, self._hub.admit(self._peer))

    def dataReceived(self, data: bytes) -> None:
        self._hub.services.metrics.bytes_in += len(data)
        if self._open:
            self._reader.feed(data)
            self.has_input = True
            self._conversation.received()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._stop()
        self._hub.release(self._peer)
        self._conversation.lost()

    def set_limit(self, request_bytes: int) -> None:
        self._reader.limit = request_bytes

    def read(self) -> Message | None:
        payload = self._reader.read()
        self.has_input = payload is not None and len(self._reader) > 0
        if payload is None:
            return None
        return decode(payload, self._hub.settings.limits.request_values)

    def send(self, payload: bytes) -> None:
        if self._open:
            self.outlet.write(frame(payload))

    encode = staticmethod(encode)
    send_encoded = send

    def close(self) -> None:
        self._stop()
        self.outlet.finish()

    def _stop(self) -> None:
        # The link is part of a cycle, and a megabyte of input should not wait for the collector.
        self._reader = FrameReader(0)
        self._open = self.has_input = False
