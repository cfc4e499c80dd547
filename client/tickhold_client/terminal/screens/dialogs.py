"""Boxes over the current screen: a choice, a page to read, and fields to fill in."""

import asyncio
from collections.abc import Sequence
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from tickhold_client.terminal.keys import DIRECTIONS
from tickhold_client.terminal.parts import Choice, Update
from tickhold_client.terminal.screens import theme
from tickhold_client.terminal.screens.base import KeyScreen, Lines, Question
from tickhold_client.terminal.selection import Selection
from tickhold_client.terminal.styled_text import hint, paint, safe, wrap, wrap_hanging
from tickhold_client.terminal.ui import Field, Paragraphs

# The border and padding around a box's content.
_FRAME_WIDTH, _FRAME_HEIGHT = 4, 2
_NARROWEST, _WIDEST = 44, 76
_BOX_CSS = """
    {0} {{ align: center middle; background: $background 40%; overflow: hidden hidden; }}
    {0}:ansi {{ background: transparent; }}
    {0} > #box {{
        max-width: 100%; max-height: 100%; padding: 0 1;
        background: $surface; border: round $primary;
        border-title-style: bold; border-subtitle-color: $foreground;
    }}
"""


def _wrapped(paragraphs: Paragraphs, width: int) -> list[Text]:
    return [row for paragraph in paragraphs for row in wrap(paragraph, width)]


class Box(KeyScreen[None]):
    DEFAULT_CSS = _BOX_CSS.format("Box")

    def __init__(self, title: str, keys: str) -> None:
        super().__init__()
        self.box = Lines(self.draw, id="box")
        self.box.border_title = Content(safe(title).plain)
        self.box.border_subtitle = Content(keys)

    def compose(self) -> ComposeResult:
        self.on_resize()
        yield self.box

    def on_resize(self) -> None:
        width, height = self.measure(max(1, min(_WIDEST, self.app.size.width - _FRAME_WIDTH)))
        self.box.styles.width = width + _FRAME_WIDTH
        self.box.styles.height = height + _FRAME_HEIGHT

    def measure(self, room: int) -> tuple[int, int]:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError


class ChoiceBox(Box):
    def __init__(self, title: str) -> None:
        super().__init__(title, "Enter choose · Esc back")
        self.heading = title
        self.selection = Selection([])
        self.question: Question[Choice | None] = Question(self.press)
        self._intro: Paragraphs = ()
        self._update: Update | None = None

    def ask(
        self, selection: Selection, intro: Paragraphs, update: Update | None
    ) -> asyncio.Future[Choice | None]:
        self.selection, self._intro, self._update = selection, intro, update
        answer = self.question.ask()
        if self.is_mounted:
            self.on_resize()
            self.redraw()
        return answer

    def redraw(self) -> None:
        if self._update and self.question.open:
            shown = self.selection
            if (present := self._update()) is None:
                self.question.answer(None)
            elif present != (shown.choices, self._intro):
                choices, self._intro = present
                self.selection = Selection(choices, shown.index, shown.in_columns)
                self.on_resize()
        super().redraw()

    def press(self, key: str) -> None:
        if not self.question.open:
            self.question.typed_ahead.append(key)
        elif key == "escape":
            self.question.answer(None)
        elif choice := self.selection.press(key):
            self.question.answer(choice)
        self.redraw()

    def on_screen_suspend(self) -> None:
        self.question.typed_ahead.clear()

    def measure(self, room: int) -> tuple[int, int]:
        width, height = self.selection.natural_size()
        width = min(room, max(width, _NARROWEST))
        return width, len(self._above(width)) + height + self._about_height(width)

    def draw(self, width: int, height: int) -> list[Text]:
        least = min(3, len(self.selection.choices))
        above = self._above(width)[: max(0, height - least)]
        room = max(least, height - len(above) - self._about_height(width))
        rows = self.selection.rows(width, room, theme.highlight(self.app.no_color))
        return [*above, *rows, Text(), *self.selection.about(width)]

    def _above(self, width: int) -> list[Text]:
        return _wrapped([*self._intro, ""], width) if self._intro else []

    def _about_height(self, width: int) -> int:
        """Room for the longest description, so that the box keeps its size."""
        choices = self.selection.choices
        longest = max((len(self.selection.about(width, choice)) for choice in choices), default=0)
        return min(longest, 6) + bool(longest)


class PageBox(Box):
    def __init__(self, title: str, paragraphs: Paragraphs) -> None:
        super().__init__(title, "Esc close")
        self._paragraphs = paragraphs
        self._top = 0

    def press(self, key: str) -> None:
        page = max(1, self.box.size.height - 1)
        moves = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "space": page}
        moves |= {"home": -self._top, "end": 10**9}
        read = self._top + self.box.size.height >= len(self._rows(self.box.size.width))
        closing = key in ("escape", "enter", "q", "?", "tab") or (key == "space" and read)
        if closing and self.is_active:
            self.dismiss()
        else:
            self._top += moves.get(DIRECTIONS.get(key, key), 0)
            self.redraw()

    def measure(self, room: int) -> tuple[int, int]:
        widest = max((safe(text).cell_len for text in self._paragraphs), default=0)
        width = min(room, max(widest, _NARROWEST))
        return width, len(self._rows(width))

    def _rows(self, width: int) -> list[Text]:
        """Styled paragraphs are the entries of lists, which read better with hanging lines."""
        wrapped = (
            (wrap if isinstance(p, str) else wrap_hanging)(p, width) for p in self._paragraphs
        )
        return [row for rows in wrapped for row in rows]

    def draw(self, width: int, height: int) -> list[Text]:
        rows = self._rows(width)
        self._top = max(0, min(self._top, len(rows) - height))
        more = "↑" * bool(self._top) + "↓" * (self._top + height < len(rows))
        self.box.border_subtitle = Content(f"{more} more · Esc close" if more else "Esc close")
        return rows[self._top :]


class LinkPage(KeyScreen[None]):
    def __init__(self, link: str, note: Text) -> None:
        super().__init__()
        self._link, self._note = link, note

    def compose(self) -> ComposeResult:
        yield Lines(self._draw)

    def press(self, key: str) -> None:
        if key in ("escape", "enter", "q") and self.is_active:
            self.dismiss()

    def _draw(self, width: int, height: int) -> list[Text]:
        pieces = [self._link[start : start + width] for start in range(0, len(self._link), width)]
        link = [Text(piece, Style(link=self._link, bold=True)) for piece in pieces]
        return [Text(), *link, Text(), *wrap(self._note, width), Text(), hint("escape", "back")]


class FieldBox(ModalScreen[list[str] | None]):
    DEFAULT_CSS = (
        _BOX_CSS.format("FieldBox")
        + """
        FieldBox > #box { width: 64; height: auto; }
        FieldBox Static { height: auto; }
        FieldBox Input { background: $panel; }
        FieldBox Input:ansi { text-style: underline; }
        FieldBox Input:ansi > .input--cursor { text-style: reverse; }
        FieldBox Input:ansi > .input--selection { text-style: reverse; }
        """
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, title: str, fields: Sequence[Field], intro: Paragraphs) -> None:
        super().__init__()
        self._heading, self._fields, self._intro = title, fields, intro

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = Content(safe(self._heading).plain)
            box.border_subtitle = Content("Enter go on · Esc back")
            for paragraph in [*self._intro, ""] if self._intro else []:
                yield Static(safe(paragraph) or " ")
            for field in self._fields:
                yield Static(paint(field.label, "cyan", bold=True))
                yield Input(field.value, password=field.secret, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        inputs = list(self.query(Input))
        if event.input is not inputs[-1]:
            self.focus_next()
        elif self.is_active:
            self.dismiss([field.value for field in inputs])
