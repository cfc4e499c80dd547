"""One connection without its I/O: framing, request ids, pings and the reply timeout."""

from collections.abc import Callable, Iterator, Sequence

from tickhold_protocol import PROTOCOL, FrameReader, Message, decode, encode, frame
from tickhold_protocol.frames import HEADER_BYTES

OnReply = Callable[[Message], None]

# Holds the reply to `hello`, which names the real limit. Text such as "HTTP" reads as far more.
_FIRST_LIMIT = 1 << 20


def hello(client: str, features: Sequence[str] = ()) -> Message:
    """The first request. Pass the `limits` of its reply to `Channel.set_limits`."""
    request = {"t": "hello", "protocol": PROTOCOL, "client": client}
    return request | {"features": list(features)} if features else request


class Channel:
    def __init__(self, now: float, timeout: float) -> None:
        self.now = now
        self._timeout = timeout
        self._ping_every = timeout / 2
        self._reader = FrameReader(_FIRST_LIMIT)
        self._output = bytearray()
        self._waiting: dict[int, OnReply | None] = {}
        self._last_id = 0
        self._sent_at = self._silent_since = now

    def set_limits(self, limits: Message) -> None:
        self._reader.limit = limits["push_bytes"]
        self._ping_every = min(self._ping_every, limits["idle_seconds"] / 3)

    def send(self, message: Message, on_reply: OnReply | None = None) -> None:
        if not self._waiting:
            self._silent_since = self.now
        self._sent_at = self.now
        message["id"] = self._last_id = self._last_id + 1
        self._waiting[self._last_id] = on_reply
        self._output += frame(encode(message))

    def take_output(self) -> bytes:
        output, self._output = bytes(self._output), bytearray()
        return output

    def receive(self, data: bytes) -> Iterator[tuple[Message, int]]:
        """Each message that is now complete, with the size of its frame."""
        self._silent_since = self.now
        self._reader.feed(data)
        while (payload := self._reader.read()) is not None:
            yield decode(payload), HEADER_BYTES + len(payload)

    def deliver(self, reply: Message) -> None:
        if on_reply := self._waiting.pop(reply["id"], None):
            on_reply(reply)

    @property
    def deadline(self) -> float:
        """When to next check `dead` and call `keep_alive`."""
        ping_at = self._sent_at + self._ping_every
        return min(ping_at, self._silent_since + self._timeout) if self._waiting else ping_at

    @property
    def dead(self) -> bool:
        return bool(self._waiting) and self.now >= self._silent_since + self._timeout

    def keep_alive(self) -> None:
        if self.now >= self._sent_at + self._ping_every:
            self.send({"t": "ping"})
