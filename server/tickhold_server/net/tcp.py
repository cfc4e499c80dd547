"""Length-prefixed msgpack over TCP or TLS."""

from typing import Any

from twisted.internet.interfaces import ISSLTransport
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure

from tickhold_protocol import ByeCode, FrameReader, Message, decode, encode, frame
from tickhold_server.net.buffered_socket import BufferedSocket
from tickhold_server.net.connection import Connection
from tickhold_server.net.server import Server
from tickhold_server.net.web_address import Reached


class TcpTransport(Protocol):
    transport: Any

    def __init__(self, server: Server) -> None:
        self._server = server
        self._reader = FrameReader(0)
        self._open = True
        self.has_input = False

    def connectionMade(self) -> None:
        self._peer = self.transport.getPeer().host
        self._own_address = self.transport.getHost().host
        self.socket = BufferedSocket(self.transport, self._server.services.metrics)
        refusal = self._server.admit(self._peer)
        self._connection = Connection(self._server, self, self._peer, refusal)

    def dataReceived(self, data: bytes) -> None:
        self._server.services.metrics.bytes_in += len(data)
        if self._open:
            self._reader.feed(data)
            self.has_input = True
            self._connection.proceed()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._stop()
        self._server.release(self._peer)
        self._connection.lost()

    def reached(self) -> Reached:
        is_encrypted = ISSLTransport.providedBy(self.transport)
        name = self.transport.getHandle().get_servername() if is_encrypted else None
        return Reached(self._own_address, (name or b"").decode("latin-1"))

    def set_limit(self, request_bytes: int) -> None:
        self._reader.limit = request_bytes

    def read(self) -> Message | None:
        payload = self._reader.read()
        self.has_input = payload is not None and len(self._reader) > 0
        if payload is None:
            return None
        return decode(payload, self._server.settings.limits.request_values)

    def send(self, payload: bytes) -> None:
        if self._open:
            self.socket.write(frame(payload))

    encode = staticmethod(encode)
    send_encoded = send

    def close(self, cause: ByeCode) -> None:
        self._stop()
        self.socket.finish()

    def _stop(self) -> None:
        # This object is in a cycle, and a megabyte of input should not wait for the collector.
        self._reader = FrameReader(0)
        self._open = self.has_input = False
