"""The screen of a room between its runs."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from tickhold_client.terminal.parts import Key
from tickhold_client.terminal.room import display
from tickhold_client.terminal.room.active_room import ActiveRoom
from tickhold_client.terminal.run.inputs import Inputs
from tickhold_client.terminal.screens.base import PAGES, KeyScreen, Lines, title_line


class RoomScreen(KeyScreen[None]):
    DEFAULT_CSS = "RoomScreen > #body { height: 1fr; padding: 1 2 0 2; }"

    def __init__(
        self,
        room: ActiveRoom,
        inputs: Inputs,
        keys: Callable[[], Sequence[Key]],
        status: Callable[[], Text],
    ) -> None:
        super().__init__()
        self.room, self.inputs = room, inputs
        self._offered, self._status = keys, status

    def compose(self) -> ComposeResult:
        title = f"Room {self.room.code}"
        yield Lines(lambda width, _: [title_line(title, self._status(), width)], classes="title")
        yield Lines(partial(display.body, self.room), id="body")
        yield self.footer(lambda width, _: display.footer(self.room, self._offered(), width))

    def press(self, key: str) -> None:
        self.room.message = ""
        if key in PAGES:
            self.wheel(PAGES[key])
        elif not self.room.chat.press(key):
            self.inputs.press(key)
        self.room.ui.redraw()

    def wheel(self, lines: int) -> None:
        self.room.chat.scroll(-lines)
        self.redraw()

    def on_paste(self, event: events.Paste) -> None:
        self.room.chat.insert(event.text)
        self.redraw()
