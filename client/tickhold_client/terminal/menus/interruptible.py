"""Waiting for the user, unless the server has news first."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tickhold_client import AsyncClient

Result = TypeVar("Result")


async def unless(
    client: AsyncClient, condition: Callable[[], object], work: Awaitable[Result]
) -> Result | None:
    """The result of `work`, or None if a push makes `condition` true first, which cancels it."""
    working = asyncio.ensure_future(work)
    waiting = asyncio.ensure_future(client.wait_until(condition))
    try:
        done, _ = await asyncio.wait([working, waiting], return_when=asyncio.FIRST_COMPLETED)
    finally:
        working.cancel()
        waiting.cancel()
    if working in done:
        return working.result()
    # Its dialog must have closed before another screen opens.
    await asyncio.wait([working])
    waiting.result()
    return None
