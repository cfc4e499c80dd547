"""What all screens share: a widget of ready-made lines, and keys by simple names."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual import events
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from tickhold_client.terminal.styled_text import line, paint, safe, spread

Result = TypeVar("Result")

# How many lines these keys scroll a log or the chat.
PAGES = {"pageup": -4, "pagedown": 4}


def title_line(title: str, status: Text, width: int) -> Text:
    name = paint("Tickhold", "bright_yellow", bold=True)
    return spread(line(name, paint(" · ", "grey"), title) if title else name, status, width)


class KeyScreen(Screen[Result]):
    """Takes keys, and clicks on text that stands for a key, through `press`."""

    DEFAULT_CSS = """
    KeyScreen { overflow: hidden hidden; }
    KeyScreen > .title { height: 1; padding: 0 1; background: $panel; }
    KeyScreen > .keys { height: 1; padding: 0 1; background: $surface; }
    """

    def press(self, key: str) -> None:
        raise NotImplementedError

    def wheel(self, lines: int) -> None:
        self.press("down" if lines > 0 else "up")

    def redraw(self) -> None:
        for widget in self.query(Lines):
            widget.redraw()

    def footer(self, draw: Callable[[int, int], Sequence[Text]]) -> "Lines":
        """The line of keys. It is blank under a dialog, where they do nothing."""
        return Lines(lambda *size: draw(*size) if self.is_active else [], classes="keys")

    def on_screen_suspend(self) -> None:
        for footer in self.query(".keys").results(Lines):
            footer.redraw()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        typed = event.character if event.is_printable else None
        self.press(typed if typed and typed != " " else event.key)

    def on_mouse_scroll_down(self) -> None:
        self.wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self.wheel(-1)


class Question(Generic[Result]):
    """Lets a screen stay up from one answer to the next. Keys typed between are for the next."""

    def __init__(self, press: Callable[[str], None]) -> None:
        self._press = press
        self._answer: asyncio.Future[Result] | None = None
        self.typed_ahead: list[str] = []

    @property
    def open(self) -> bool:
        return self._answer is not None and not self._answer.done()

    def ask(self) -> asyncio.Future[Result]:
        self._answer = asyncio.get_running_loop().create_future()
        while self.typed_ahead and self.open:
            self._press(self.typed_ahead.pop(0))
        return self._answer

    def answer(self, result: Result) -> None:
        if self._answer and self.open:
            self._answer.set_result(result)


class Lines(Widget):
    """Shows what `draw(width, height)` returns, and repaints only when that has changed."""

    def __init__(
        self,
        draw: Callable[[int, int], Sequence[Text]],
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._draw = draw
        self._lines: list[Text] = []

    def redraw(self) -> None:
        width, height = self.size
        lines = list(self._draw(width, height)[:height]) if width and height else []
        if lines != self._lines:
            self._lines = lines
            self.refresh()

    def render_line(self, y: int) -> Strip:
        base = self.rich_style
        if y >= len(self._lines):
            return Strip.blank(self.size.width, base)
        text = line(safe(self._lines[y]))
        if text.cell_len > self.size.width:
            text.rstrip()
            text.truncate(self.size.width, overflow="ellipsis")
        strip = Strip(text.render(self.app.console))
        return strip.apply_style(base).adjust_cell_length(self.size.width, base)

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        key = event.style.meta.get("key")
        # The second of a double click would hit whatever the first has put under the pointer.
        if key and event.chain == 1 and isinstance(self.screen, KeyScreen):
            self.screen.press(key)
