"""The chat as lines of text."""

from collections.abc import Sequence
from time import monotonic

from rich.text import Text

from tickhold_client.terminal.room.active_room import ActiveRoom
from tickhold_client.terminal.room.chat import Line
from tickhold_client.terminal.styled_text import fit, hint, line, paint, rule, wrap_hanging

# How long a new line stays under the board.
RECENT_SECONDS = 20


def pane(room: ActiveRoom, width: int, height: int) -> list[Text]:
    """A heading, the lines that fit, and the one being typed."""
    chat = room.chat
    draft = [_draft(chat.draft, width)] if chat.typing else []
    space = max(0, height - 1 - len(draft))
    rows = _rows(room, chat.lines, width, space + chat.back)
    chat.back = max(0, min(chat.back, len(rows) - space))
    rows = rows[: len(rows) - chat.back]
    heading = rule("Chat (PgDn for newer)" if chat.back else "Chat", width)
    return [heading, *rows, *[Text()] * (space - len(rows)), *draft][-height:] if height > 0 else []


def recent(room: ActiveRoom, width: int, height: int) -> list[Text]:
    """What has just been said. A line that does not fit is cut to its start."""
    lines = [each for each in room.chat.lines if monotonic() - each.heard_at < RECENT_SECONDS]
    rows: list[Text] = []
    for each in reversed(lines):
        if (space := height - len(rows)) <= 0:
            break
        wrapped = wrap_hanging(_text(room, each), width)
        rows[:0] = wrapped if len(wrapped) <= space else [fit(_text(room, each), width)]
    return rows


def typing_hints() -> list[Text]:
    return [hint("enter", "send"), hint("escape", "stop typing"), hint("pageup", "older", "PgUp")]


def _rows(room: ActiveRoom, lines: Sequence[Line], width: int, most: int) -> list[Text]:
    rows: list[Text] = []
    for each in reversed(lines):
        if len(rows) >= most:
            break
        rows[:0] = wrap_hanging(_text(room, each), width)
    return rows[max(0, len(rows) - most) :]


def _text(room: ActiveRoom, said: Line) -> Text:
    speaker = paint(f"{said.player}:", room.colour(said.player), bold=True)
    return line(speaker, " ", paint(said.text, "bright_white"))


def _draft(text: str, width: int) -> Text:
    """Its end, if it is too long."""
    shown = paint(text, "bright_white")[-width:]
    while shown and shown.cell_len > width - len("> _"):
        shown = shown[1:]
    return line(paint("> ", "bright_yellow", bold=True), shown, paint("█", "bright_yellow"))
