"""The scripted server's end of a WebSocket. Importing this commits Autobahn to asyncio."""

import asyncio
from typing import Any

import msgspec
from autobahn.asyncio.websocket import WebSocketServerFactory, WebSocketServerProtocol
from autobahn.websocket.types import ConnectionDeny

from tickhold_client.conform.transports import REQUEST_BYTES, Listener
from tickhold_protocol import FrameError, Message, decode, encode
from tickhold_protocol.frames import decode_json

MSGPACK, JSON = "tickhold.1.msgpack", "tickhold.1.json"


class _WebSocketPeer(WebSocketServerProtocol):
    listener: Listener
    factory: Any
    transport: Any

    def onConnect(self, request: Any) -> str:
        for subprotocol in request.protocols:
            if subprotocol in (MSGPACK, JSON):
                self._binary = subprotocol == MSGPACK
                return str(subprotocol)
        self.listener.fail(f"it asked for neither subprotocol: {MSGPACK} or {JSON}")
        raise ConnectionDeny(ConnectionDeny.BAD_REQUEST)

    def onOpen(self) -> None:
        self.listener.opened(self)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if isBinary != self._binary:
            self.listener.fail(f"its messages must be {'binary' if self._binary else 'text'}")
            return
        try:
            self.listener.received((decode if isBinary else decode_json)(payload))
        except FrameError as error:
            self.listener.fail(f"it sent a bad frame. {error}")

    def pack(self, message: Message) -> bytes:
        payload = encode(message) if self._binary else msgspec.json.encode(message)
        return bytes(self.factory.prepareMessage(payload, self._binary).payloadHybi)

    def write(self, data: bytes) -> None:
        if self.state == self.STATE_OPEN:
            self.sendData(data)

    def finish(self) -> None:
        self.sendClose(self.CLOSE_STATUS_CODE_NORMAL)

    def abort(self) -> None:
        if self.transport:
            self.transport.abort()


def websocket_peer(listener: Listener) -> asyncio.Protocol:
    factory: Any = WebSocketServerFactory(loop=asyncio.get_running_loop())
    factory.protocol = _WebSocketPeer
    # The case's own timeout covers a client that is slow to open or close.
    factory.setProtocolOptions(
        maxMessagePayloadSize=REQUEST_BYTES, openHandshakeTimeout=0, closeHandshakeTimeout=0
    )
    peer: _WebSocketPeer = factory()
    peer.listener = listener
    return peer
