"""The core's I/O: streams, timers and reconnection on an asyncio loop."""

import asyncio
import math
import os
import random
import ssl
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import cast

from tickhold_client.sdk.address import Address, tls_context, why_unreachable
from tickhold_client.sdk.base import Session
from tickhold_client.sdk.core import Core, State
from tickhold_client.sdk.errors import BadAddress, ConnectionLost, Unreachable
from tickhold_client.sdk.outbox import Call

CLIENT = "tickhold-python"
# Longer than a healthy store ever keeps a reply, and short enough for a person to sit through.
TIMEOUT = 15.0

# A function is called, off the loop, before each attempt to connect.
Where = str | Address | Callable[[], str]


class Connection(Session):
    """Use it only on the loop on which it was made."""

    def __init__(
        self,
        address: Where,
        *,
        ca_file: str | os.PathLike[str] | None,
        reconnect: bool | float,
        timeout: float,
        client: str,
        features: Sequence[str] = (),
    ) -> None:
        reconnect_seconds = math.inf if reconnect is True else float(reconnect)
        self._find = address if callable(address) else None
        super().__init__(
            Address("localhost") if callable(address) else Address.parse(str(address)),
            Core(
                client=client,
                timeout=timeout,
                reconnect_seconds=reconnect_seconds,
                features=features,
            ),
        )
        self.loop = asyncio.get_running_loop()
        self._ca_file = ca_file
        self._stream: _Stream | None = None
        self._reconnecting: asyncio.Task[None] | None = None

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return tls_context(self._ca_file)

    async def open(self) -> None:
        try:
            await self._connect()
            await self.wait_until(lambda: self.core.state is State.CONNECTED)
        except ConnectionLost as error:
            hint = "" if error.code else " Is that the game port, and not the browser's?"
            hint += "" if error.code or self.address.tls else " If it has TLS, use tls://."
            raise Unreachable(f"Cannot reach {self.address}. {error}{hint}") from error
        except BaseException:
            await self.close()
            raise
        self.states.add(self._reconnect_if_lost)

    async def _connect(self) -> None:
        if self._find:
            self.address = Address.parse(await asyncio.to_thread(self._find))
        address = self.address
        if self._ca_file is not None and not address.tls:
            raise BadAddress(f"An authority's file needs a tls:// address, not {address}.")
        try:
            async with asyncio.timeout(self.core.timeout):
                _, self._stream = await self.loop.create_connection(
                    lambda: _Stream(self.core, self.loop),
                    address.host,
                    address.port,
                    ssl=self._tls if address.tls else None,
                )
        except OSError as error:
            self.core.disconnected(Unreachable(why_unreachable(address, error)), self.loop.time())

    def _reconnect_if_lost(self, state: State) -> None:
        if self._reconnecting:
            self._reconnecting.cancel()
        if state is State.RECONNECTING:
            self._reconnecting = self.loop.create_task(self._reconnect())

    async def _reconnect(self) -> None:
        while self.core.state is State.RECONNECTING:
            if self._stream:
                await self._stream.closed.wait()
            # Spread out, so that a restarted server does not meet all of its clients at once.
            await asyncio.sleep(self.core.back_off() * random.uniform(0.5, 1))
            try:
                await self._connect()
            except Exception as error:
                self.core.disconnected(Unreachable(str(error)), self.loop.time())

    def submit(self, call: Call) -> None:
        self.core.submit(call, self.loop.time())
        if self._stream:
            self._stream.flush()

    async def wait_until(self, condition: Callable[[], object]) -> None:
        changed = asyncio.Event()
        stops = [self.pushes.add(lambda _: changed.set()), self.states.add(lambda _: changed.set())]
        try:
            while not condition():
                if self.core.state is State.CLOSED:
                    raise self.core.error or ConnectionLost("The client is closed.")
                await changed.wait()
                changed.clear()
        finally:
            for stop in stops:
                stop()

    async def close(self) -> None:
        self.core.close()
        if self._stream:
            self._stream.flush()
            await self._stream.closed.wait()


class _Stream(asyncio.Protocol):
    """The socket of one of the core's channels. It closes when the core drops that channel."""

    def __init__(self, core: Core, loop: asyncio.AbstractEventLoop) -> None:
        self.closed = asyncio.Event()
        self._core = core
        self._loop = loop
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self._core.state is not State.CLOSED:
            self._core.connected(self._loop.time())
        self._channel = self._core.channel
        self.flush()

    def data_received(self, data: bytes) -> None:
        if self._core.channel is self._channel:
            self._core.receive(data, self._loop.time())
        self.flush()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        self.closed.set()
        # After a failed TLS handshake, this is called without `connection_made`.
        if self._core.channel and self._core.channel is getattr(self, "_channel", None):
            error = ConnectionLost("The server closed the connection.")
            self._core.disconnected(error, self._loop.time())

    def flush(self) -> None:
        channel = self._channel
        if channel is None or channel is not self._core.channel:
            # A graceful close would wait for a peer that may be dead.
            self._transport.abort()
            return
        if output := channel.take_output():
            self._transport.write(output)
        # A timer that fires early just sets itself again, so only an earlier deadline moves it.
        if self._timer is None or channel.deadline < self._timer.when():
            if self._timer:
                self._timer.cancel()
            self._timer = self._loop.call_at(channel.deadline, self._wake)

    def _wake(self) -> None:
        self._timer = None
        if self._core.channel is self._channel:
            self._core.wake(self._loop.time())
        self.flush()
