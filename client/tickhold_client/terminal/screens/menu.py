"""The screen behind all others. It shows one menu after another, so nothing flickers between."""

import asyncio
from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult

from tickhold_client.terminal.keys import DIRECTIONS
from tickhold_client.terminal.screens import theme
from tickhold_client.terminal.screens.base import KeyScreen, Lines, Question, title_line
from tickhold_client.terminal.selection import Selection
from tickhold_client.terminal.styled_text import flow, hint, line, paint, wrap
from tickhold_client.terminal.ui import Answer, Menu

_ABOUT_LINES = 4
_WIDEST = 100


class MenuScreen(KeyScreen[None]):
    DEFAULT_CSS = "MenuScreen > #body { height: 1fr; padding: 1 2 0 2; }"

    def __init__(self, status: Callable[[], Text]) -> None:
        super().__init__()
        self._status = status
        self.menu = Menu("", [])
        self.selection = Selection([])
        self.question: Question[Answer] = Question(self.press)

    def compose(self) -> ComposeResult:
        yield Lines(self._title, classes="title")
        yield Lines(self._body, id="body")
        yield self.footer(self._keys)

    async def ask(self, menu: Menu) -> Answer:
        self.menu = menu
        self.selection = Selection(menu.choices, menu.start)
        answer = self.question.ask()
        self.redraw()
        await asyncio.wait([answer], timeout=menu.refresh_seconds)
        self._reply("refresh")
        return answer.result()

    def press(self, key: str) -> None:
        own = {choice.key for choice in self.menu.choices}
        way = key if key in own or key in self.menu.keys else DIRECTIONS.get(key, key)
        if not self.question.open:
            self.question.typed_ahead.append(key)
        elif way == "escape" or (way == "q" and way not in own):
            self._reply("escape")
        elif way in self.menu.keys or (self.menu.sideways and way in ("left", "right")):
            self._reply(way)
        elif self.selection.press(key):
            self._reply("enter")
        self.redraw()

    def on_screen_suspend(self) -> None:
        self.question.typed_ahead.clear()

    def _reply(self, key: str) -> None:
        current = self.selection.current
        self.question.answer(Answer(key, current and current.value, self.selection.index))

    def _title(self, width: int, height: int) -> list[Text]:
        return [title_line(self.menu.title, self._status(), width)]

    def _body(self, room: int, height: int) -> list[Text]:
        menu = self.menu
        width = min(room, menu.width or _WIDEST)
        above = [row for text in menu.intro for row in wrap(text, width)]
        if menu.banner and height >= len(menu.banner) + len(menu.choices) + _ABOUT_LINES:
            above = [*menu.banner, *above]
        above = above[: max(0, height - 3)]
        about = self.selection.about(width)
        spare = height - len(above) - (_ABOUT_LINES if height > 10 else 0)
        rows = self.selection.rows(width, spare, theme.highlight(self.app.no_color))
        divider = [paint("─" * width, "grey")] if rows else []
        margin = " " * ((room - width) // 2)
        return [line(margin, row) for row in (*above, *rows, *divider, *about)]

    def _keys(self, width: int, height: int) -> list[Text]:
        menu = self.menu
        hints = [hint("down", "move", "↑↓"), hint("enter", menu.verb)] if menu.choices else []
        hints += [hint("right", menu.sideways, "←→")] if menu.sideways else []
        hints += [hint(key, label) for key, label in menu.keys.items()]
        hints += [hint("escape", menu.back)] if menu.back else []
        return flow(hints, width)
