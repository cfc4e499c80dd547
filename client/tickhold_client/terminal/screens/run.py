"""The screen of a run: the map, with the log under it and the side panel next to it."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from tickhold_client.terminal.run import display
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_client.terminal.screens.base import PAGES, KeyScreen, Lines
from tickhold_client.terminal.screens.map_view import MapView

# The title and two lines of keys.
_FRAME_HEIGHT = 3
# The rule to the left of the side panel, and a space.
_SIDE_FRAME = 2
_LEAST_LOWER = 6


class RunScreen(KeyScreen[None]):
    DEFAULT_CSS = """
    RunScreen > Horizontal { height: 1fr; }
    RunScreen #lower { height: 1fr; padding: 0 1; }
    RunScreen #side { height: 100%; padding: 0 0 0 1; border-left: solid ansi_bright_black; }
    RunScreen > Lines.keys { height: 2; }
    """

    def __init__(self, run: ActiveRun) -> None:
        super().__init__()
        self.run = run
        self.map_view = MapView(run)
        self._side = Lines(partial(display.side, run), id="side")

    def compose(self) -> ComposeResult:
        self._divide()
        yield Lines(partial(display.title, self.run), classes="title")
        with Horizontal():
            with Vertical():
                yield self.map_view
                yield Lines(partial(display.lower, self.run), id="lower")
            yield self._side
        yield self.footer(partial(display.footer, self.run))

    def redraw(self) -> None:
        self._divide()
        self.map_view.redraw()
        super().redraw()

    def on_resize(self) -> None:
        self._divide()
        self.run.ui.redraw()

    def press(self, key: str) -> None:
        run = self.run
        if run.room:
            run.room.message = ""
        if key in PAGES:
            self.wheel(PAGES[key])
        elif run.room and run.room.chat.press(key):
            run.message = None
            run.ui.redraw()
        elif run.online:
            run.inputs.press(key)

    def wheel(self, lines: int) -> None:
        room = self.run.room
        (room.chat if room and room.chat.typing else self.run.log).scroll(-lines)
        self.redraw()

    def on_paste(self, event: events.Paste) -> None:
        if self.run.room:
            self.run.room.chat.insert(event.text)
            self.redraw()

    def _divide(self) -> None:
        """The map gets the room that it can use, and the log and the side panel the rest."""
        width, height = self.app.size
        addon, bounds = self.run.addon, self.run.scene.bounds
        side = addon.side_width + _SIDE_FRAME
        spare = width - side - max(80 - side, bounds.width * addon.tile_width + 2)
        self._side.styles.width = min(side + max(0, min(spare, 14)), width * 9 // 20)
        body = height - _FRAME_HEIGHT
        most = max(1, body - min(_LEAST_LOWER, body // 3))
        self.map_view.styles.height = min(bounds.height + 2, most)
