"""Messages over WebSocket, as msgpack or JSON."""

from typing import Any
from urllib.parse import urlsplit

import msgspec
from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure

from tickhold_protocol import FrameError, Message, decode, encode
from tickhold_protocol.frames import decode_json, too_large
from tickhold_server.net.buffered_socket import BufferedSocket
from tickhold_server.net.connection import Connection
from tickhold_server.net.server import Server

MSGPACK, JSON = "tickhold.1.msgpack", "tickhold.1.json"


class WebSocketTransport(WebSocketServerProtocol):
    transport: Any

    def __init__(
        self, server: Server, factory: WebSocketServerFactory, refusal: str | None
    ) -> None:
        super().__init__()
        self.factory = factory
        self._server = server
        self._refusal = refusal
        self._json = False
        self._limit = 0
        self.has_input = False
        self._message = bytearray()
        self._whole = False
        self._taking_input = True
        self._connection: Connection | None = None

    def connectionMade(self) -> None:
        self.socket = BufferedSocket(self.transport, self._server.services.metrics)
        super().connectionMade()

    def onConnect(self, request: ConnectionRequest) -> str:
        if not self._is_welcome(request.headers.get("origin"), request.headers.get("host", "")):
            raise ConnectionDeny(403, "This origin is not among the server's allowed_origins")
        for name in request.protocols:
            if name in (MSGPACK, JSON):
                self._json = name == JSON
                return str(name)
        raise ConnectionDeny(400, f"Ask for the subprotocol {MSGPACK} or {JSON}")

    def _is_welcome(self, origin: str | None, host: str) -> bool:
        """Only browsers send an origin, and only they need protecting from a stranger's page."""
        settings = self._server.settings
        allowed = [each.rstrip("/").lower() for each in settings.allowed_origins]
        if settings.public_url:
            allowed.append("{}://{}".format(*urlsplit(settings.public_url.lower())))
        if origin is None or "*" in allowed or origin.lower() in allowed:
            return True
        own = origin.lower().partition("://")[2] == host.lower()
        return own and not self._is_rebound(host)

    def _is_rebound(self, host: str) -> bool:
        """Whether a stranger's name leads to a server that only this machine should reach."""
        name = host.lower().rpartition(":")[0] if host[-1:] != "]" and ":" in host else host.lower()
        is_address = name.startswith("[") or name.replace(".", "").isdigit()
        is_local = is_address or name == "localhost" or name.endswith(".localhost")
        return not is_local and self._server.is_exempt(self.transport.getHost().host)

    def onOpen(self) -> None:
        peer = self.transport.getPeer().host
        self._connection = Connection(self._server, self, peer, self._refusal)

    def dataReceived(self, data: bytes) -> None:
        self._server.services.metrics.bytes_in += len(data)
        if self._taking_input:
            super().dataReceived(data)
        if self._taking_input and self._connection:
            self.has_input = True
            self._connection.received()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._stop()
        super().connectionLost(reason)
        if self._connection:
            self._connection.lost()

    def _stop(self) -> None:
        # This object is in a cycle, and a megabyte of input should not wait for the collector.
        self.data = b""
        self._message.clear()
        self._taking_input = self.has_input = False

    # Reading. Autobahn would parse all that arrives at once, which for ten thousand empty frames
    # stalls everybody. So it parses only in `read`, within the connection's turn.

    def consumeData(self) -> None:
        if self.state == self.STATE_CONNECTING:
            super().consumeData()

    def set_limit(self, request_bytes: int) -> None:
        self._limit = request_bytes

    def read(self) -> Message | None:
        # A frame takes two steps: its header and its payload.
        for _ in range(2):
            if self.has_input and not self._whole:
                self.has_input = bool(self.processData()) and self._taking_input
        if not self._whole:
            return None
        payload, self._whole = bytes(self._message), False
        self._message.clear()
        read = decode_json if self._json else decode
        return read(payload, self._server.settings.limits.request_values)

    # Autobahn's own limit closes without a `bye` and binds what we send too, so messages are
    # gathered here.

    def onMessageBegin(self, isBinary: bool) -> None:
        if isBinary == self._json:
            raise FrameError(f"Messages must be {'text' if self._json else 'binary'}.")

    def onMessageFrameBegin(self, length: int) -> None:
        if (size := len(self._message) + length) > self._limit:
            raise too_large(size, self._limit)

    def onMessageFrameData(self, payload: bytes) -> None:
        self._message += payload

    def onMessageFrameEnd(self) -> None:
        pass

    def onMessageEnd(self) -> None:
        self._whole = True

    def _protocol_violation(self, reason: str) -> bool:
        raise FrameError(f"This is no valid WebSocket frame: {reason}.")

    # Writing

    def send(self, payload: bytes) -> None:
        self.send_encoded(self.encode(msgspec.msgpack.decode(payload)) if self._json else payload)

    def encode(self, message: Message) -> bytes:
        if not self._json:
            return encode(message)
        # A legend is kept as msgpack.
        packed = [key for key, value in message.items() if isinstance(value, msgspec.Raw)]
        unpacked = {key: msgspec.msgpack.decode(message[key]) for key in packed}
        return msgspec.json.encode(message | unpacked)

    def send_encoded(self, payload: bytes) -> None:
        if self.state == self.STATE_OPEN:
            self.sendMessage(payload, isBinary=not self._json)  # type: ignore[no-untyped-call]

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        self.socket.write(data)

    # Closing

    def close(self) -> None:
        self._stop()
        if self.state == self.STATE_OPEN:
            self.sendClose(self.CLOSE_STATUS_CODE_NORMAL)
        self.socket.finish()

    def _closeConnection(self, abort: bool = False) -> None:
        """The peer has sent a close frame, or a handshake that was refused."""
        self._stop()
        self.socket.close()
        if self._connection:
            self._connection.closing()


def websocket_factory(server: Server) -> WebSocketServerFactory:
    factory = WebSocketServerFactory(server="Tickhold", reactor=server.services.clock)
    # Origins and text are checked above, and the deadlines are those of any other connection.
    factory.setProtocolOptions(
        webStatus=False,
        allowNullOrigin=True,
        utf8validateIncoming=False,
        openHandshakeTimeout=0,
        closeHandshakeTimeout=0,
    )
    return factory
