"""Messages over WebSocket, as msgpack or JSON."""

from collections import deque
from typing import Any
from urllib.parse import urlsplit

import msgspec
from autobahn.twisted.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny, ConnectionRequest
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure

from tickhold_protocol import FrameError, Message, decode
from tickhold_protocol.frames import decode_json, too_large
from tickhold_server.net.conversation import Conversation
from tickhold_server.net.hub import Hub
from tickhold_server.net.outlet import Outlet

MSGPACK, JSON = "tickhold.1.msgpack", "tickhold.1.json"


class WebSocketLink(WebSocketServerProtocol):  # type: ignore[misc]
    transport: Any

    def __init__(self, hub: Hub, factory: WebSocketServerFactory, refusal: str | None) -> None:
        super().__init__()
        self.factory = factory
        self._hub = hub
        self._refusal = refusal
        self._json = False
        self._limit = 0
        # Whole messages with their size, or the fault that ends the input.
        self._inbox: deque[bytes | FrameError] = deque()
        self._message = bytearray()
        self._taking_input = True
        self._conversation: Conversation | None = None

    def connectionMade(self) -> None:
        self.outlet = Outlet(self.transport, self._hub.services.metrics)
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
        settings = self._hub.settings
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
        return not is_local and self._hub.is_exempt(self.transport.getHost().host)

    def onOpen(self) -> None:
        peer = self.transport.getPeer().host
        self._conversation = Conversation(self._hub, self, peer, self._refusal)

    def dataReceived(self, data: bytes) -> None:
        self._hub.services.metrics.bytes_in += len(data)
        super().dataReceived(data)
        if self._conversation:
            self._conversation.received()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        if self._conversation:
            self._conversation.lost()

    # Autobahn's own limit closes without a `bye` and binds what we send too, so messages are
    # gathered here.

    def onMessageBegin(self, isBinary: bool) -> None:
        self._message.clear()
        if isBinary == self._json:
            self._refuse(FrameError(f"Messages must be {'text' if self._json else 'binary'}."))

    def onMessageFrameBegin(self, length: int) -> None:
        # Messages not yet read may include the `hello` that raises the limit; `read` checks again.
        limit = self._hub.settings.limits.request_bytes if self._inbox else self._limit
        if (size := len(self._message) + length) > limit:
            self._refuse(too_large(size, limit))

    def onMessageFrameData(self, payload: bytes) -> None:
        if self._taking_input:
            self._message += payload

    def onMessageFrameEnd(self) -> None:
        pass

    def onMessageEnd(self) -> None:
        if self._taking_input:
            self._inbox.append(bytes(self._message))
        self._message.clear()

    def _refuse(self, fault: FrameError) -> None:
        if self._taking_input:
            self._inbox.append(fault)
        self._taking_input = False

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        self.outlet.write(data)

    def sendPong(self, payload: bytes | None = None) -> None:
        # Pongs to a peer that pings and never reads would pile up without limit.
        if self.outlet.backlog < self._hub.settings.limits.unread_bytes:
            super().sendPong(payload)

    def _closeConnection(self, abort: bool = False) -> None:
        self.outlet.close()

    def set_limit(self, request_bytes: int) -> None:
        self._limit = request_bytes

    def has_input(self) -> bool:
        return bool(self._inbox)

    def read(self) -> Message | None:
        if not self._inbox:
            return None
        payload = self._inbox.popleft()
        if isinstance(payload, FrameError):
            raise payload
        if len(payload) > self._limit:
            raise too_large(len(payload), self._limit)
        read = decode_json if self._json else decode
        return read(payload, self._hub.settings.limits.request_values)

    def send(self, payload: bytes) -> None:
        if self.state != self.STATE_OPEN:
            return
        if self._json:
            payload = msgspec.json.encode(msgspec.msgpack.decode(payload))
        self.sendMessage(payload, isBinary=not self._json)

    def close(self) -> None:
        self._taking_input = False
        self.outlet.resume_reading()
        if self.state == self.STATE_OPEN:
            self.sendClose(self.CLOSE_STATUS_CODE_NORMAL)


def websocket_factory(hub: Hub) -> WebSocketServerFactory:
    factory = WebSocketServerFactory(server="Tickhold", reactor=hub.services.clock)
    # Origins are checked above, and the deadlines are those of any other connection.
    factory.setProtocolOptions(
        webStatus=False, allowNullOrigin=True, openHandshakeTimeout=0, closeHandshakeTimeout=0
    )
    return factory
