"""The scripted server's end of a WebSocket."""

import asyncio
from typing import Any, cast

import msgspec
from wsproto import ConnectionType, WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.frame_protocol import CloseReason
from wsproto.utilities import RemoteProtocolError

from tickhold_client.conform.transports import REQUEST_BYTES, Listener, close_output
from tickhold_protocol import FrameError, Message, decode, encode
from tickhold_protocol.frames import decode_json, too_large

MSGPACK, JSON = "tickhold.1.msgpack", "tickhold.1.json"


class WebSocketPeer(asyncio.Protocol):
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._websocket = WSConnection(ConnectionType.SERVER)
        self._binary = True
        self._was_cut = False
        self._message = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        try:
            self._websocket.receive_data(data)
            for event in self._websocket.events():
                if self._was_cut:
                    return
                self._handle(event)
        except (FrameError, RemoteProtocolError) as error:
            self._listener.fail(f"it sent a bad frame. {error}")
            self._transport.close()

    def _handle(self, event: events.Event) -> None:
        if isinstance(event, events.Request):
            self._accept(event)
        elif isinstance(event, events.Message):
            self._gather(event)
        elif isinstance(event, events.Ping):
            self._send(event.response())
        elif isinstance(event, events.CloseConnection):
            # wsproto reports a frame that it cannot parse as this event too, but stays open.
            if self._websocket.state is ConnectionState.OPEN:
                raise FrameError(f"It is no valid WebSocket frame: {event.reason}.")
            if self._websocket.state is ConnectionState.REMOTE_CLOSING:
                self._transport.write(self._websocket.send(event.response()))
            self._transport.close()

    def _accept(self, request: events.Request) -> None:
        name = next((name for name in request.subprotocols if name in (MSGPACK, JSON)), None)
        if name is None:
            self._listener.fail(f"it asked for neither subprotocol: {MSGPACK} or {JSON}")
            self._transport.write(self._websocket.send(events.RejectConnection()))
            self._transport.close()
            return
        self._binary = name == MSGPACK
        self._transport.write(self._websocket.send(events.AcceptConnection(subprotocol=name)))
        self._listener.opened(self)

    def _gather(self, part: events.Message[Any]) -> None:
        if isinstance(part, events.BytesMessage) != self._binary:
            self._listener.fail(f"its messages must be {'binary' if self._binary else 'text'}")
            return
        self._message += part.data if self._binary else part.data.encode()
        if len(self._message) > REQUEST_BYTES:
            raise too_large(len(self._message), REQUEST_BYTES)
        if part.message_finished:
            payload, self._message = bytes(self._message), bytearray()
            self._listener.received(self, (decode if self._binary else decode_json)(payload))

    def _is_open(self) -> bool:
        return self._websocket.state is ConnectionState.OPEN and not self._transport.is_closing()

    def _send(self, event: events.Event) -> None:
        if self._is_open():
            self._transport.write(self._websocket.send(event))

    def pack(self, message: Message) -> bytes:
        if not self._is_open():
            return b""
        if self._binary:
            return self._websocket.send(events.BytesMessage(encode(message)))
        return self._websocket.send(events.TextMessage(msgspec.json.encode(message).decode()))

    def write(self, data: bytes) -> None:
        if self._is_open():
            self._transport.write(data)

    def finish(self) -> None:
        self._send(events.CloseConnection(CloseReason.NORMAL_CLOSURE))

    def cut(self) -> None:
        self._was_cut = True
        close_output(self._transport)

    def abort(self) -> None:
        self._transport.abort()
