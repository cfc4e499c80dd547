"""The colours. Code names the sixteen terminal colours, and these are what they look like."""

from rich.style import Style
from rich.terminal_theme import TerminalTheme
from textual.theme import Theme

from tickhold_client.terminal.parts import Mark

THEME = Theme(
    name="tickhold",
    primary="#6cb6ff",
    foreground="#c9d1d9",
    background="#11151c",
    surface="#1a212c",
    panel="#242e3d",
    dark=True,
)
# Leaves every colour to the terminal, which is what NO_COLOR asks for.
PLAIN_THEME = "ansi-dark"

PALETTE = TerminalTheme(
    background=(17, 21, 28),
    foreground=(201, 209, 217),
    normal=[
        (17, 21, 28),
        (224, 96, 96),
        (104, 184, 104),
        (204, 164, 84),
        (92, 144, 236),
        (188, 124, 220),
        (84, 184, 196),
        (201, 209, 217),
    ],
    bright=[
        (116, 127, 142),
        (255, 112, 104),
        (134, 232, 134),
        (255, 216, 102),
        (128, 188, 255),
        (240, 150, 255),
        (120, 232, 240),
        (255, 255, 255),
    ],
)

MARK_STYLES = {
    Mark.TARGET: Style(bgcolor="#1f5133"),
    Mark.AREA: Style(bgcolor="#27406b"),
    Mark.DANGER: Style(bgcolor="#6b2328"),
}
# Without colour, a mark is a sign beside the glyph where there is room, or else a style of type.
# Targets can cover half of the map, where signs would make it unreadable.
MARK_SIGNS = {Mark.AREA: "'", Mark.DANGER: "<"}
PLAIN_MARK_STYLES = {
    Mark.TARGET: Style(underline=True),
    Mark.AREA: Style(reverse=True),
    Mark.DANGER: Style(reverse=True, underline=True),
}
CURSOR_STYLE = Style(color="black", bgcolor="bright_yellow", bold=True)
PLAIN_CURSOR_STYLE = Style(reverse=True, bold=True)
BRACKET_STYLE = Style(color="bright_yellow", bold=True)


def highlight(plain: bool) -> Style:
    return Style(reverse=True) if plain else Style(bgcolor="#27406b", bold=True)
