"""One connection's worth of conversation: frames, request ids, and whether it is still alive."""

from collections.abc import Callable, Iterator

from tickhold_protocol import FrameReader, Message, decode, encode, frame

OnReply = Callable[[Message], None]

# Holds the reply to `hello`, which names the real limit. Text such as "HTTP" reads as far more.
_FIRST_LIMIT = 1 << 20


class Link:
    def __init__(self, now: float, timeout: float) -> None:
        self.now = now
        self._timeout = timeout
        self._ping_every = timeout / 2
        self._reader = FrameReader(_FIRST_LIMIT)
        self._output = bytearray()
        self._waiting: dict[int, OnReply] = {}
        self._last_id = 0
        self._spoke_at = self._silent_since = now

    def adopt(self, limits: Message) -> None:
        self._reader.limit = limits["push_bytes"]
        self._ping_every = min(self._ping_every, limits["idle_seconds"] / 3)

    def send(self, message: Message, on_reply: OnReply = lambda reply: None) -> None:
        if not self._waiting:
            self._silent_since = self.now
        self._spoke_at = self.now
        message["id"] = self._last_id = self._last_id + 1
        self._waiting[self._last_id] = on_reply
        self._output += frame(encode(message))

    def take_output(self) -> bytes:
        output, self._output = bytes(self._output), bytearray()
        return output

    def receive(self, data: bytes) -> Iterator[Message]:
        self._silent_since = self.now
        self._reader.feed(data)
        while (payload := self._reader.read()) is not None:
            yield decode(payload)

    def deliver(self, reply: Message) -> None:
        if on_reply := self._waiting.pop(reply["id"], None):
            on_reply(reply)

    @property
    def deadline(self) -> float:
        """When `dead` or `keep_alive` next needs a look."""
        ping_at = self._spoke_at + self._ping_every
        return min(ping_at, self._silent_since + self._timeout) if self._waiting else ping_at

    @property
    def dead(self) -> bool:
        return bool(self._waiting) and self.now >= self._silent_since + self._timeout

    def keep_alive(self) -> None:
        if self.now >= self._spoke_at + self._ping_every:
            self.send({"t": "ping"})
