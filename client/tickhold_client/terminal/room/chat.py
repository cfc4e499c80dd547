"""A room's chat: what has been said, who is muted, and the line being typed."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from time import monotonic
from typing import NamedTuple

from tickhold_client import AsyncClient, TickholdError, credentials
from tickhold_client.terminal.preferences import Preferences
from tickhold_protocol.replies import ChatLine, Ok

KEY = "/"
KEPT_LINES = 200
# The server's limit.
LONGEST_LINE = 300


class Line(NamedTuple):
    player: str
    text: str
    # By `monotonic`. Lines from before joining are infinitely old.
    heard_at: float = float("-inf")


class Chat:
    def __init__(self, client: AsyncClient, report: Callable[[str], None]) -> None:
        self._client, self._report = client, report
        self._lines: deque[Line] = deque(maxlen=KEPT_LINES)
        self._preferences = Preferences()
        self._server = credentials.server_key(client.address, client.hello)
        # What has been typed and not sent. It is kept when the user stops typing.
        self.draft = ""
        # How many of the newest rows are below the view.
        self.back = 0
        self._not_typing = asyncio.Event()
        self._not_typing.set()

    @property
    def allowed(self) -> bool:
        return self._client.hello.get("chat", True)

    @property
    def typing(self) -> bool:
        return not self._not_typing.is_set()

    @property
    def lines(self) -> list[Line]:
        return [line for line in self._lines if not self.is_muted(line.player)]

    @property
    def speakers(self) -> list[str]:
        """Muted ones too."""
        return [line.player for line in self._lines]

    def hear(self, line: ChatLine) -> None:
        self._lines.append(Line(line["player"], line["text"], monotonic()))

    def add_earlier(self, lines: Iterable[ChatLine]) -> None:
        earlier = (Line(line["player"], line["text"]) for line in lines)
        self._lines = deque([*earlier, *self._lines], KEPT_LINES)

    def is_muted(self, player: str) -> bool:
        return self._preferences.get(f"muted {self._server} {player}", False)

    def toggle_mute(self, player: str) -> None:
        self._preferences.set(f"muted {self._server} {player}", not self.is_muted(player))

    def scroll(self, rows: int) -> None:
        self.back = max(0, self.back + rows)

    async def start_typing(self) -> None:
        self.press(KEY)

    async def until_not_typing(self) -> None:
        await self._not_typing.wait()

    def press(self, key: str) -> bool:
        """Returns whether the key was the chat's. While the user types, all are."""
        if not self.typing:
            if key == KEY and self.allowed:
                self._not_typing.clear()
            return self.typing
        if key in ("enter", "escape"):
            if key == "enter":
                self._send()
            self.back = 0
            self._not_typing.set()
        elif key == "backspace":
            self.draft = self.draft[:-1]
        elif key == "ctrl+w":
            self.draft = self.draft[: self.draft.rstrip().rfind(" ") + 1]
        elif key == "ctrl+u":
            self.draft = ""
        elif key == "space" or len(key) == 1:
            self.insert(" " if key == "space" else key)
        return True

    def insert(self, text: str) -> None:
        """Add to the line being typed, if there is one."""
        if self.typing:
            draft = self.draft + " ".join(text.splitlines())
            if len(draft) > LONGEST_LINE:
                self._report(f"A line has at most {LONGEST_LINE} characters.")
            self.draft = draft[:LONGEST_LINE]

    def _send(self) -> None:
        text, self.draft = self.draft.strip(), ""

        def keep_if_refused(reply: asyncio.Future[Ok]) -> None:
            if not reply.cancelled() and isinstance(error := reply.exception(), TickholdError):
                self.draft = self.draft or text
                self._report(f"{error} {KEY} brings your line back.")

        if text:
            self._client.say(text).add_done_callback(keep_if_refused)
