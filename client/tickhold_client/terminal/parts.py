"""The plain data that add-ons and screens build a display and its controls from."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from rich.style import Style
from rich.text import Text

from tickhold_client.terminal.scene import Point

Job = Callable[[], Awaitable[object]]

# A terminal reports no release of a key. One that is held repeats after a delay, and then faster
# than separate presses come. These are the longest that systems use by default.
REPEAT_DELAY_SECONDS, REPEAT_SECONDS = 0.7, 0.1


@dataclass(frozen=True)
class Key:
    """`key` is a character, or a name such as `enter`, `space` or `tab`."""

    key: str
    # A word or two for the footer.
    label: str
    run: Job
    # A longer line for the help page.
    about: str = ""
    # A key that is not offered is left out of the footer, but still works and is still in the
    # help, so that pressing it can tell why it is of no use now.
    offered: bool = True
    # How the footer writes it, if it stands for several, as in "1-8".
    shown: str = ""


@dataclass(frozen=True)
class Press:
    key: str
    # Seconds since the previous press if that was the same key, otherwise infinity.
    gap: float = float("inf")
    # Whether it was pressed before the outcome of the previous key was known.
    early: bool = False

    @property
    def held(self) -> bool:
        return self.gap < REPEAT_SECONDS

    @property
    def may_be_held(self) -> bool:
        """The first repeat of a held key looks like a second press."""
        return self.gap < REPEAT_DELAY_SECONDS


@dataclass(frozen=True)
class Cell:
    """One tile as it is drawn. Where there is room, `fill` takes the column after the glyph."""

    glyph: str
    style: Style
    fill: str = " "
    fill_style: Style | None = None


class Mark(Enum):
    """A highlight on a tile: a background in colour, and a sign or underline without."""

    # May be chosen.
    TARGET = auto()
    # A radius, a route, a number's neighbours.
    AREA = auto()
    DANGER = auto()


@dataclass(frozen=True)
class Section:
    """A block of the side panel. When room runs short, the longest blocks are cut first."""

    title: str | Text
    lines: Sequence[Text]


@dataclass(frozen=True)
class Choice:
    """A row of a dialog."""

    label: str | Text
    value: Any
    # Shown under the list while the row is highlighted.
    about: str | Text = ""
    # A character that picks the row at once.
    key: str = ""
    # Why it cannot be picked now. Such a row is greyed, and says this.
    refusal: str = ""
    # Rows with the same group stand under it as a heading.
    group: str = ""


# Gives an open dialog its present choices and intro, or None to dismiss it.
Update = Callable[[], tuple[Sequence[Choice], Sequence[str | Text]] | None]


@dataclass(frozen=True, kw_only=True)
class Cursor:
    """A way of pointing at tiles. Directions and the mouse move it, and Escape drops it."""

    prompt: str
    # What Enter or a click does, for the footer. With none, the cursor only looks.
    verb: str = ""
    # By default the nearest target, or else the player.
    start: Point | None = None
    # If given, only these can be chosen, and the cursor jumps between them.
    targets: Sequence[Point] | None = None
    # Tiles that Tab visits when there are no targets. By default, those with entities.
    stops: Sequence[Point] | None = None
    # Highlights that follow the cursor.
    marks: Callable[[Point], Mapping[Point, Mark]] | None = None
    # What to say about the tile under it, in place of the add-on's `describe`.
    describe: Callable[[Point], Sequence[Text]] | None = None
    # Keys that work while it is up, and leave it up. `RunContext.cursor` tells them where it is.
    keys: Sequence[Key] = ()
    # Further keys that choose the tile as Enter does. `RunContext.press` tells which one it was.
    choose_keys: Sequence[str] = ()
