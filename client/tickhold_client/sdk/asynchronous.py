"""The asyncio client."""

import asyncio
import os
from collections.abc import Callable, Generator, Sequence
from typing import Any, Self

from tickhold_client.sdk.address import DEFAULT_ADDRESS
from tickhold_client.sdk.base import BaseClient
from tickhold_client.sdk.connection import CLIENT, TIMEOUT, Connection, Where
from tickhold_client.sdk.methods import Awaits
from tickhold_client.sdk.outbox import Call
from tickhold_protocol import Message


class AsyncClient(BaseClient, Awaits):
    """A request leaves when its method is called, so several can be made before any is awaited."""

    _session: Connection

    def __init__(self, connection: Connection) -> None:
        self._session = connection

    def _send(self, message: Message) -> asyncio.Future[Message]:
        self._session.warn_if_exposed(message)
        reply: asyncio.Future[Message] = self._session.loop.create_future()
        self._session.submit(Call(message, reply))
        return reply

    async def wait_until(
        self, condition: Callable[[], object], timeout: float | None = None
    ) -> None:
        """Wait for a push or a change of state to make `condition` true, or raise TimeoutError."""
        await asyncio.wait_for(self._session.wait_until(condition), timeout)

    async def close(self) -> None:
        """Hang up. The server saves the attached run; unanswered requests fail."""
        await self._session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()


class _Opening:
    """Lets `connect_async` be awaited, or used in `async with`."""

    def __init__(self, make: Callable[[], Connection]) -> None:
        self._make = make

    def __await__(self) -> Generator[Any, None, AsyncClient]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> AsyncClient:
        self._connection = self._make()
        await self._connection.open()
        return AsyncClient(self._connection)

    async def __aexit__(self, *exception: object) -> None:
        await self._connection.close()


def connect_async(
    address: Where = DEFAULT_ADDRESS,
    *,
    ca_file: str | os.PathLike[str] | None = None,
    reconnect: bool | float = False,
    timeout: float = TIMEOUT,
    client: str = CLIENT,
    features: Sequence[str] = (),
) -> _Opening:
    """As `connect`, for `await` or `async with`."""
    return _Opening(
        lambda: Connection(
            address,
            ca_file=ca_file,
            reconnect=reconnect,
            timeout=timeout,
            client=client,
            features=features,
        )
    )
