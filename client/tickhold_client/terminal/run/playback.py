"""A replay's position and clock. The server does not push the clock, so it is kept here."""

from tickhold_client import AsyncClient

# An arrow key seeks by this share of the recording.
SEEK_SHARE = 20


class Playback:
    def __init__(self, client: AsyncClient, run: str, first: int, last: int) -> None:
        self._client = client
        self._run = run
        self.first, self.last = first, last
        self.paused = True
        self.speed = 1

    @property
    def at_end(self) -> bool:
        return self._client.seq >= self.last

    @property
    def stride(self) -> int:
        return max(1, (self.last - self.first) // SEEK_SHARE)

    async def set_clock(self, paused: bool, speed: int) -> None:
        if self.at_end and self.paused and not paused:
            await self.seek(self.first)
        self.paused, self.speed = paused, speed
        await self._client.clock(paused=paused, speed=speed)

    async def seek(self, seq: int) -> None:
        start = max(self.first, min(seq, self.last))
        reply = await self._client.replay(self._run, start=start)
        self.first, self.last = reply["first"], reply["last"]
        if not self.paused and not self.at_end:
            await self._client.clock(paused=False, speed=self.speed)

    async def seek_by(self, patches: int) -> None:
        await self.seek(self._client.seq + patches)

    async def seek_tenth(self, tenth: int) -> None:
        await self.seek(self.first + (self.last - self.first) * tenth // 10)

    async def step_back(self) -> None:
        self.paused = True
        await self.seek_by(-1)
