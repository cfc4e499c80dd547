"""One bot's socket, around the SDK's `Channel`, counting what passes.

It leaves out the SDK's `Core`, whose future for each request and timer for each connection would
show up in the latencies of thousands of bots, and whose reconnecting would hide failures.
"""

import asyncio
import math
from collections.abc import Callable
from typing import Any, cast

from tickhold_client.load.metrics import Recorder
from tickhold_client.sdk.channel import Channel, OnReply, hello
from tickhold_client.sdk.errors import ConnectionLost, refusal
from tickhold_protocol import FrameError, Message


class BotConnection(asyncio.Protocol):
    def __init__(self, recorder: Recorder) -> None:
        self.on_push: Callable[[Message], None] = lambda message: None
        self.on_lost: Callable[[], None] = lambda: None
        self.idle_seconds = 0.0
        self._recorder = recorder
        # No timeout: a slow reply is a measurement. The driver sends the pings.
        self._channel = Channel(now=0, timeout=math.inf)
        self._transport: asyncio.Transport | None = None
        self._closed: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self._error = ConnectionLost("The server closed the connection.", "connection_lost")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    async def greet(self) -> None:
        limits = (await self.request(**hello("tickhold-load")))["limits"]
        self._channel.set_limits(limits)
        self.idle_seconds = limits["idle_seconds"]

    def send(self, message: Message, on_reply: OnReply | None = None) -> None:
        if self._transport:
            self._channel.send(message, on_reply)
            data = self._channel.take_output()
            self._recorder.metrics.bytes_sent += len(data)
            self._transport.write(data)

    async def request(self, t: str, **fields: Any) -> Message:
        """Wait for the `ok`. Raises `Refused` or `ConnectionLost`."""
        reply: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self.send({"t": t, **fields}, reply.set_result)
        await asyncio.wait([reply, self._closed], return_when=asyncio.FIRST_COMPLETED)
        if not reply.done():
            raise self._error
        if reply.result()["t"] == "error":
            raise refusal(reply.result())
        return reply.result()

    def data_received(self, data: bytes) -> None:
        metrics = self._recorder.metrics
        metrics.bytes_received += len(data)
        try:
            for message, size in self._channel.receive(data):
                match message.get("t"):
                    case "patch":
                        metrics.patches += 1
                        metrics.patch_bytes += size
                        self.on_push(message)
                    case "ok":
                        self._channel.deliver(message)
                    case "error":
                        metrics.errors[message["code"]] += 1
                        self._channel.deliver(message)
                    case "bye":
                        self._error = ConnectionLost(message["message"], message["code"])
                    case _:
                        self.on_push(message)
        except FrameError as error:
            self._error = ConnectionLost(f"That is no Tickhold server. {error}", error.code)
            self.connection_lost(None)

    def connection_lost(self, error: Exception | None) -> None:
        if self._transport:
            self._recorder.metrics.errors[str(self._error.code)] += 1
            self.close()

    def close(self) -> None:
        if transport := self._transport:
            self._transport = None
            transport.abort()
            self._closed.set_result(None)
            self.on_lost()
