"""Messages as bytes: msgpack or JSON, and the length prefix that delimits them on a stream."""

from collections.abc import Sized
from typing import Any, NoReturn, TypeVar

import msgpack
import msgspec

from tickhold_protocol.errors import ByeCode, FrameError
from tickhold_protocol.values import NO_BIN_OR_EXT, Message

HEADER_BYTES = 4

_UNREADABLE = (
    *(ValueError, TypeError, OverflowError, RecursionError),
    *(msgpack.UnpackException, msgspec.DecodeError),
)

_Container = TypeVar("_Container", bound=Sized)

encode = msgspec.msgpack.Encoder().encode
_skim = msgspec.msgpack.Decoder(msgspec.Raw).decode
# Too short to ask for memory worth mentioning.
_HARMLESS_BYTES = 256


def frame(payload: bytes) -> bytes:
    """An encoded message, ready for a TCP stream."""
    return len(payload).to_bytes(HEADER_BYTES) + payload


def decode(payload: bytes, max_values: int | None = None) -> Message:
    """Read one msgpack message, giving up once it has held `max_values` values."""
    try:
        if len(payload) > _HARMLESS_BYTES:
            # msgpack makes room for all that an array claims to hold, and at every level of
            # nesting. This proves the claims first, and builds nothing.
            _skim(payload)
        if max_values is None or len(payload) <= max_values:
            return _as_message(msgpack.unpackb(payload, ext_hook=_refuse_ext, max_ext_len=0))
        return _as_message(_unpack_counting(payload, max_values))
    except _UNREADABLE as error:
        cause = str(error)[:80] or type(error).__name__
        raise FrameError(f"The frame is not one msgpack message: {cause}.") from error


def decode_json(payload: bytes, max_values: int | None = None) -> Message:
    """Read one JSON message, refusing one that holds more than `max_values` values."""
    if max_values is not None and len(payload) > max_values:
        # Once escapes are gone, every second piece between quotes is outside all strings.
        pieces = payload.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * max_values)
        structure = b"".join(pieces[::2])
        if sum(structure.count(mark) for mark in (b",", b"[", b"{")) > max_values:
            raise _too_many(max_values)
    try:
        return _as_message(msgspec.json.decode(payload))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise FrameError(f"The frame is not one JSON message: {str(error)[:80]}.") from error


def _unpack_counting(payload: bytes, max_values: int) -> Any:
    # A megabyte of empty arrays would otherwise become sixty megabytes of lists.
    left = max_values

    def count(container: _Container) -> _Container:
        nonlocal left
        left -= len(container) or 1
        if left < 0:
            raise _too_many(max_values)
        return container

    return msgpack.unpackb(
        payload,
        list_hook=count,
        object_hook=count,
        max_array_len=max_values,
        max_map_len=max_values,
        ext_hook=_refuse_ext,
        max_ext_len=0,
    )


def _refuse_ext(code: int, data: bytes) -> NoReturn:
    raise FrameError(NO_BIN_OR_EXT)


def _too_many(max_values: int) -> FrameError:
    return FrameError(f"The message holds more than {max_values:,} values.", ByeCode.TOO_LARGE)


def _as_message(value: Any) -> Message:
    if type(value) is not dict:
        raise FrameError("A message must be a map.")
    return value


def too_large(size: int, limit: int) -> FrameError:
    message = f"A message of {size:,} bytes is over the limit of {limit:,}."
    return FrameError(message, ByeCode.TOO_LARGE)


class FrameReader:
    """Cuts a byte stream into payloads, however it arrives. `limit` may change between them."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._buffer = bytearray()

    def __len__(self) -> int:
        """How many bytes have been fed and not yet read."""
        return len(self._buffer)

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def read(self) -> bytes | None:
        """The next payload if it is whole. An oversized one is refused by its header alone."""
        buffer = self._buffer
        if len(buffer) < HEADER_BYTES:
            return None
        size = int.from_bytes(buffer[:HEADER_BYTES])
        if size > self.limit:
            raise too_large(size, self.limit)
        end = HEADER_BYTES + size
        if len(buffer) < end:
            return None
        payload = bytes(buffer[HEADER_BYTES:end])
        del buffer[:end]
        return payload
