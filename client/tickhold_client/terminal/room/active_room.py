"""The state of the room that the user is in, kept current from the server's pushes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic
from typing import cast

from tickhold_client import AsyncClient
from tickhold_client.target import Target
from tickhold_client.terminal.room.bot_processes import BotProcesses
from tickhold_client.terminal.room.chat import Chat
from tickhold_client.terminal.seats import seat_colour
from tickhold_client.terminal.ui import Ui
from tickhold_protocol import Message
from tickhold_protocol.replies import ChatLine, Member, RoomInfo

# The countdown and the time left change with no push.
REDRAW_SECONDS = 0.25


class ActiveRoom:
    # The last `room` push.
    info: RoomInfo

    def __init__(self, ui: Ui, client: AsyncClient, target: Target) -> None:
        self.ui, self.client, self.target = ui, client, target
        self.chat = Chat(client, self.say)
        self.bots = BotProcesses(target, self.say)
        # The entry in `games`.
        self.game: Message = {}
        # A line to show until the next key.
        self.message = ""
        # Why the user is no longer here: the `reason` of `parted`, or empty by their own choice.
        self.gone: str | None = None
        # The last run that was seen to end in a draw, which the room itself does not tell.
        self.drawn_run: str | None = None
        # The match that this window asked for. Another of the account must not take its run.
        self.wanted_match: int | None = None
        self._heard_at = 0.0

    @asynccontextmanager
    async def joined(self, request: Message) -> AsyncIterator[Message]:
        """Send `host` or `join`, and follow the room. Gives the reply."""
        stop = self.client.on_push(self._on_push)
        redrawing = asyncio.create_task(self._redraw_regularly())
        try:
            fields = dict(request)
            reply = await self.client.request(fields.pop("t"), **fields)
            self.chat.add_earlier(reply.get("chat", ()))
            if not self.waiting:
                self.wanted_match = self.info["match"]
            elif self.is_ready:
                self.wanted_match = self.info["match"] + 1
            yield reply
        finally:
            stop()
            redrawing.cancel()
            self.bots.stop()

    @property
    def code(self) -> str:
        return self.info["room"]

    @property
    def waiting(self) -> bool:
        return self.info["status"] == "waiting"

    @property
    def is_race(self) -> bool:
        return self.info["kind"] == "race"

    @property
    def is_ready(self) -> bool:
        return bool((member := self.client.member) and member["ready"])

    @property
    def others(self) -> list[Member]:
        return [each for each in self.info["members"] if each["player"] != self.client.name]

    @property
    def own_run(self) -> str | None:
        """The user's run in the match under way, until it has ended for them."""
        member = self.client.member
        playing = member and not self.waiting and member.get("status") == "playing"
        return member.get("run") if member and playing else None

    @property
    def starts_in(self) -> float | None:
        return self._left(self.info.get("starts_in"))

    @property
    def ends_in(self) -> float | None:
        return self._left(self.info.get("ends_in"))

    async def set_ready(self, ready: bool) -> None:
        self.wanted_match = self.info["match"] + 1 if ready else None
        await self.client.ready(ready)

    def colour(self, player: str) -> str:
        for index, member in enumerate(self.info["members"]):
            if member["player"] == player:
                return seat_colour(member.get("seat", index))
        return "grey"

    def say(self, message: str) -> None:
        self.message = message
        self.ui.redraw()

    def _left(self, seconds: float | None) -> float | None:
        return None if seconds is None else max(0, seconds - (monotonic() - self._heard_at))

    def _on_push(self, push: Message) -> None:
        match push["t"]:
            case "room":
                self.info, self._heard_at = cast(RoomInfo, push), monotonic()
            case "chat":
                self.chat.hear(cast(ChatLine, push))
            case "parted" if self.gone is None:
                self.gone = push["reason"]
            case "snapshot" | "patch" if self.client.view.get("result", {}).get("draw"):
                self.drawn_run = self.client.run
        self.ui.redraw()

    async def _redraw_regularly(self) -> None:
        while True:
            await asyncio.sleep(REDRAW_SECONDS)
            self.ui.redraw()
