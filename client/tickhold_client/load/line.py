"""One bot's connection. It does far less than the SDK, so that a core can hold thousands."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, cast

from tickhold_client.load.figures import Figures
from tickhold_client.sdk.errors import ConnectionLost, refusal
from tickhold_protocol import PROTOCOL, FrameError, FrameReader, Message, decode, encode, frame
from tickhold_protocol.frames import HEADER_BYTES

OnReply = Callable[[Message], None]

# Holds the reply to `hello`, which names the real limit.
_FIRST_LIMIT = 1 << 20


class Tally:
    """Where all bots count. The figures are replaced when the measuring starts and ends."""

    def __init__(self) -> None:
        self.figures = Figures()


class Line(asyncio.Protocol):
    def __init__(self, tally: Tally) -> None:
        self.on_push: Callable[[Message], None] = lambda message: None
        self.on_lost: Callable[[], None] = lambda: None
        self.idle_seconds = 0.0
        self._tally = tally
        self._reader = FrameReader(_FIRST_LIMIT)
        self._transport: asyncio.Transport | None = None
        # Replies come in the order of their requests.
        self._awaited: deque[OnReply | asyncio.Future[Message] | None] = deque()
        self._last_id = 0
        self._farewell = ConnectionLost("The server closed the connection.", "connection_lost")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    async def greet(self) -> None:
        limits = (await self.ask("hello", protocol=PROTOCOL, client="tickhold-load"))["limits"]
        self._reader.limit, self.idle_seconds = limits["push_bytes"], limits["idle_seconds"]

    def send(self, message: Message, then: OnReply | asyncio.Future[Message] | None = None) -> None:
        if self._transport:
            message["id"] = self._last_id = self._last_id + 1
            data = frame(encode(message))
            self._tally.figures.bytes_sent += len(data)
            self._awaited.append(then)
            self._transport.write(data)

    async def ask(self, t: str, **fields: Any) -> Message:
        if not self._transport:
            raise self._farewell
        answered: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self.send({"t": t, **fields}, answered)
        reply = await answered
        if reply["t"] == "error":
            raise refusal(reply)
        return reply

    def data_received(self, data: bytes) -> None:
        figures = self._tally.figures
        figures.bytes_received += len(data)
        self._reader.feed(data)
        try:
            while self._transport and (payload := self._reader.read()) is not None:
                message = decode(payload)
                if message.get("t") == "patch":
                    figures.patches += 1
                    figures.patch_bytes += HEADER_BYTES + len(payload)
                    self.on_push(message)
                else:
                    self._handle(message)
        except FrameError as error:
            self._farewell = ConnectionLost(f"That is no Tickhold server. {error}", error.code)
            self.connection_lost(None)

    def _handle(self, message: Message) -> None:
        kind = message.get("t")
        if kind == "bye":
            self._farewell = ConnectionLost(message["message"], message["code"])
        elif kind not in ("ok", "error"):
            self.on_push(message)
        elif self._awaited:
            if kind == "error":
                self._tally.figures.errors[message["code"]] += 1
            then = self._awaited.popleft()
            if callable(then):
                then(message)
            elif then and not then.done():
                then.set_result(message)

    def connection_lost(self, error: Exception | None) -> None:
        if self._transport:
            self._tally.figures.errors[str(self._farewell.code)] += 1
            self.close()

    def close(self) -> None:
        if transport := self._transport:
            self._transport = None
            transport.abort()
            while self._awaited:
                then = self._awaited.pop()
                if isinstance(then, asyncio.Future) and not then.done():
                    then.set_exception(self._farewell)
            self.on_lost()
