"""Messages over an open WebSocket, as msgpack or JSON."""

import struct
from functools import lru_cache
from typing import Any

import msgspec
from wsproto import connection, events
from wsproto.extensions import Extension
from wsproto.frame_protocol import CloseReason, Opcode, RsvBits

from tickhold_protocol import ByeCode, FrameError, Message, decode, encode
from tickhold_protocol.frames import decode_json, too_large
from tickhold_server.net.buffered_socket import BufferedSocket
from tickhold_server.net.connection import Connection
from tickhold_server.net.handshake import JSON
from tickhold_server.net.server import Server
from tickhold_server.net.web_address import Reached

# From RFC 6455, section 7.4.1, and IANA's registry. Any other `bye` is a matter of policy.
_CLOSE_CODES = {
    ByeCode.BAD_FRAME: CloseReason.INVALID_FRAME_PAYLOAD_DATA,
    ByeCode.TOO_LARGE: CloseReason.MESSAGE_TOO_BIG,
    ByeCode.FULL: CloseReason.TRY_AGAIN_LATER,
    ByeCode.SHUTDOWN: CloseReason.GOING_AWAY,
}


class WebSocketTransport:
    def __init__(
        self,
        server: Server,
        transport: Any,
        subprotocol: str,
        accept: bytes,
        peer: str,
        reached: Reached,
        refusal: str | None,
    ) -> None:
        self.socket = BufferedSocket(transport, server.services.metrics)
        self.has_input = False
        self._server = server
        self._reached = reached
        self._json = subprotocol == JSON
        self._size = _MessageSize()
        self._parser = connection.Connection(connection.SERVER, [self._size])
        self._next_event: events.Event | None = None
        self._message = bytearray()
        self._limit = 0
        self._open = True
        # The close code for a fault in the WebSocket itself, as opposed to one in a message.
        self._fault: int | None = None
        self.socket.write(accept)
        self._connection = Connection(server, self, peer, refusal)

    def reached(self) -> Reached:
        return self._reached

    def data_received(self, data: bytes) -> None:
        self._server.services.metrics.bytes_in += len(data)
        if self._open:
            # Parsing waits for `read`, so that a flood of frames stays within a time slice.
            self._parser.receive_data(data)
            self.has_input = True
            self._connection.proceed()

    def lost(self) -> None:
        self._stop()
        self._connection.lost()

    def set_limit(self, request_bytes: int) -> None:
        self._limit = request_bytes

    def read(self) -> Message | None:
        event, self._next_event = self._next_event or next(self._parser.events(), None), None
        if self._size.announced > self._limit:
            raise too_large(self._size.announced, self._limit)
        if isinstance(event, events.Message):
            return self._gather(event)
        if isinstance(event, events.Ping):
            self.socket.write(self._parser.send(event.response()))
        elif isinstance(event, events.CloseConnection):
            self._close_received(event)
        elif event is None:
            self.has_input = False
        return None

    def _gather(self, part: events.Message[Any]) -> Message | None:
        if isinstance(part, events.TextMessage) != self._json:
            self._fault = CloseReason.UNSUPPORTED_DATA
            raise FrameError(f"Messages must be {'text' if self._json else 'binary'}.")
        self._message += part.data.encode() if self._json else part.data
        if not part.message_finished:
            return None
        payload, self._message = bytes(self._message), bytearray()
        self._size.reset()
        # wsproto cannot say whether it holds more input, except by parsing it.
        self._next_event = next(self._parser.events(), None)
        self.has_input = self._next_event is not None or self._size.announced > 0
        read = decode_json if self._json else decode
        return read(payload, self._server.settings.limits.request_values)

    def _close_received(self, event: events.CloseConnection) -> None:
        # wsproto reports a frame that it cannot parse as this event too, but stays open.
        if self._parser.state is connection.ConnectionState.OPEN:
            self._fault = event.code
            raise FrameError(f"This is no valid WebSocket frame: {event.reason}.")
        gave_no_code = event.code == CloseReason.NO_STATUS_RCVD
        self._close(CloseReason.NORMAL_CLOSURE if gave_no_code else event.code)
        self._connection.closing()

    def send(self, payload: bytes) -> None:
        self.send_encoded(_as_json(payload) if self._json else payload)

    def encode(self, message: Message) -> bytes:
        if not self._json:
            return encode(message)
        # A legend is kept as msgpack.
        raw = {k: msgspec.msgpack.decode(v) for k, v in message.items() if type(v) is msgspec.Raw}
        return msgspec.json.encode(message | raw)

    def send_encoded(self, payload: bytes) -> None:
        if self._open:
            self.socket.write(_frame_header(len(payload), self._json) + payload)

    def close(self, cause: ByeCode) -> None:
        self._close(self._fault or _CLOSE_CODES.get(cause, CloseReason.POLICY_VIOLATION), cause)

    def _close(self, code: int, reason: str = "") -> None:
        if self._open:
            self.socket.write(self._parser.send(events.CloseConnection(code, reason)))
        self._stop()
        self.socket.finish()

    def _stop(self) -> None:
        # This object is in a cycle, and a megabyte of input should not wait for the collector.
        self._message.clear()
        self._open = self.has_input = False


def _frame_header(size: int, is_text: bool) -> bytes:
    """RFC 6455, section 5.2. Sending through wsproto would double the cost of sending a patch."""
    first = 0x81 if is_text else 0x82
    if size < 126:
        return struct.pack("!BB", first, size)
    if size < 2**16:
        return struct.pack("!BBH", first, 126, size)
    return struct.pack("!BBQ", first, 127, size)


@lru_cache(maxsize=1)
def _as_json(packed: bytes) -> bytes:
    """A patch goes to all its viewers in a row, so it is converted once."""
    return msgspec.json.encode(msgspec.msgpack.decode(packed))


class _MessageSize(Extension):
    """The size that a message's frame headers have announced so far.

    wsproto has no limit on size, and shows a header only to an extension. No client is told of it.
    """

    announced = _in_whole_frames = 0

    def reset(self) -> None:
        self.announced = self._in_whole_frames = 0

    def enabled(self) -> bool:
        return True

    def offer(self) -> bool:
        return False

    def frame_inbound_header(
        self, proto: object, opcode: Opcode, rsv: RsvBits, payload_length: int
    ) -> RsvBits:
        # A header that arrives in pieces is shown more than once.
        if not opcode.iscontrol():
            self.announced = self._in_whole_frames + payload_length
        return RsvBits(False, False, False)

    def frame_inbound_complete(self, proto: object, fin: bool) -> None:
        self._in_whole_frames = self.announced
