"""Keys, clicks and jobs, queued so that each is handled after the one before has its outcome."""

import asyncio
from collections import deque
from time import monotonic
from typing import NamedTuple

from tickhold_client.terminal.parts import REPEAT_SECONDS, Job, Press
from tickhold_client.terminal.scene import Point

# On a slow connection a held key would go on moving the player long after it is let go.
MAX_BACKLOG_SECONDS = 0.5


class Click(NamedTuple):
    point: Point
    button: int


class Inputs:
    def __init__(self) -> None:
        self._waiting: deque[tuple[float, Press | Click]] = deque()
        self._jobs: deque[Job] = deque()
        self._arrived = asyncio.Event()
        self._last = ("", 0.0)
        # Whether everything so far has been handled.
        self.idle = False

    def __bool__(self) -> bool:
        """Whether the user has done something that is still to be handled."""
        return bool(self._waiting)

    def press(self, key: str) -> None:
        now = monotonic()
        (last_key, last_time), self._last = self._last, (key, now)
        repeated = key == last_key
        if repeated and self._waiting and now - self._waiting[0][0] > MAX_BACKLOG_SECONDS:
            return
        gap = now - last_time if repeated else float("inf")
        self._waiting.append((now, Press(key, gap, early=not self.idle)))
        self._wake()

    def click(self, click: Click) -> None:
        self._waiting.append((monotonic(), click))
        self._wake()

    def add_job(self, job: Job) -> None:
        self._jobs.append(job)
        self._wake()

    def drop(self) -> None:
        self._waiting.clear()

    async def is_held(self, press: Press) -> bool:
        """Whether the press being handled is a repeat. A first one is known by the next."""
        if press.may_be_held and not press.held and not self._waiting:
            await asyncio.sleep(REPEAT_SECONDS)
        following = self._waiting[0][1] if self._waiting and press.may_be_held else None
        return press.held or (isinstance(following, Press) and following.held)

    async def next(self) -> Press | Click | Job:
        while not (self._jobs or self._waiting):
            await self._wait()
        return self._jobs.popleft() if self._jobs else self._waiting.popleft()[1]

    async def next_from_user(self) -> Press | Click:
        while not self._waiting:
            await self._wait()
        return self._waiting.popleft()[1]

    async def _wait(self) -> None:
        self.idle = True
        self._arrived.clear()
        await self._arrived.wait()

    def _wake(self) -> None:
        self.idle = False
        self._arrived.set()
