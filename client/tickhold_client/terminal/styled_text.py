"""Styled text. Nothing here reads markup, so whatever a server or a person wrote stays text."""

from collections.abc import Iterable
from functools import cache
from itertools import accumulate

from rich.cells import chop_cells
from rich.style import Style
from rich.text import Text

from tickhold_protocol.text import printable

_HUES = ("red", "green", "yellow", "blue", "magenta", "cyan", "white")
_COLOURS = {"grey": "bright_black"} | {
    name: name for hue in _HUES for name in (hue, f"bright_{hue}")
}
_KEY_NAMES = {
    "escape": "Esc",
    "enter": "Enter",
    "space": "Space",
    "tab": "Tab",
    "home": "Home",
    "end": "End",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
}


@cache
def style(colour: str = "", bold: bool = False) -> Style:
    """The style of one of the legend's colours. An unknown one is the terminal's default."""
    return Style(color=_COLOURS.get(colour), bold=bold or None)


def paint(value: object, colour: str = "", bold: bool = False) -> Text:
    text = Text(printable(str(value)))
    text.stylize(style(colour, bold))
    return text


def line(*parts: str | Text) -> Text:
    return Text("").join(paint(part) if isinstance(part, str) else part for part in parts)


def safe(text: str | Text) -> Text:
    """Escape control characters in text that may not have come through `paint`."""
    if isinstance(text, Text) and text.plain.isprintable():
        return text
    return paint(text)


def bar(value: float, most: float, width: int, colour: str = "") -> Text:
    """A gauge. With no colour given it turns from green to red as it empties."""
    share = min(1.0, max(0.0, value / most)) if most > 0 else 0.0
    full = max(1, round(share * width)) if share else 0
    colour = colour or ("green" if share > 0.5 else "yellow" if share > 0.25 else "bright_red")
    return line(paint("█" * full, colour), paint("░" * (width - full), "grey"))


def flow(pieces: Iterable[Text], width: int, gap: str = "  ") -> list[Text]:
    """Set pieces side by side, starting a new line rather than breaking one."""
    lines: list[Text] = []
    for piece in pieces:
        if lines and lines[-1].cell_len + len(gap) + piece.cell_len <= width:
            lines[-1] = line(lines[-1], paint(gap, "grey"), piece)
        else:
            lines.append(piece)
    return lines


def grid(pieces: Iterable[Text], width: int, columns: int = 2) -> list[Text]:
    """Set pieces in columns. One that is too wide takes up the next column too."""
    each = max(1, width // columns)
    spans = ((piece, (piece.cell_len // each + 1) * each) for piece in pieces)
    return flow((fit(piece, min(span, width)) for piece, span in spans), width, "")


def wrap(text: str | Text, width: int) -> list[Text]:
    """Break at spaces, keeping the styles."""
    text = safe(text)
    if text.cell_len <= width:
        return [text]
    # A word that is longer than a line, such as a path, is folded rather than lost.
    words = text.split(" ", allow_blank=True)
    return flow((piece for word in words for piece in _folded(word, width)), width, " ")


def _folded(word: Text, width: int) -> Iterable[Text]:
    lengths = [len(piece) for piece in chop_cells(word.plain, max(2, width))]
    return word.divide(accumulate(lengths[:-1]))


def wrap_hanging(text: str | Text, width: int) -> list[Text]:
    """Wrap, with the lines after the first indented."""
    if safe(text).cell_len <= width:
        return [safe(text)]
    first, *rest = wrap(text, width - 2)
    return [first, *(line("  ", row) for row in rest)]


def fit(text: str | Text, width: int, right: bool = False) -> Text:
    """Exactly `width` columns: padded, or cut with an ellipsis."""
    text = safe(text).copy()
    text.truncate(max(1, width), overflow="ellipsis")
    padding = " " * (width - text.cell_len)
    return line(padding, text) if right else line(text, padding)


def spread(left: str | Text, right: str | Text, width: int) -> Text:
    """One text at each end of a line. The left one is cut if both do not fit."""
    right = safe(right)
    return line(fit(left, width - right.cell_len - 1), " ", right)


def rule(title: str | Text, width: int) -> Text:
    title = paint(title, "cyan", bold=True) if isinstance(title, str) else title
    return line(title, " ", paint("─" * (width - title.cell_len - 1), "grey"))


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key, key)


def hint(key: str, label: str, shown: str = "") -> Text:
    """A key and what it does. Clicking on it presses the key."""
    text = line(paint(shown or key_name(key), "bright_yellow", bold=True), " ", label)
    return clickable(text, key)


def clickable(text: Text, key: str) -> Text:
    text.stylize(Style(meta={"key": key}))
    return text
