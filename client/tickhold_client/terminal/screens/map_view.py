"""The map."""

from collections.abc import Mapping

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tickhold_client.terminal.parts import Mark
from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_client.terminal.run.inputs import Click
from tickhold_client.terminal.run.seat_labels import seat_labels
from tickhold_client.terminal.scene import Point
from tickhold_client.terminal.screens import theme

# One character of the screen, or a name beside the map.
StyledChar = tuple[str, Style]
_BLANK: StyledChar = (" ", Style.null())


class MapView(Widget):
    def __init__(self, run: ActiveRun) -> None:
        super().__init__()
        self._run = run
        self._rows: list[list[StyledChar]] = []

    def redraw(self) -> None:
        run, (width, height) = self._run, self.size
        if not width or not height:
            return
        focus = run.cursor or run.scene.player
        if run.pointer and run.pointer.by_mouse:
            # Scrolling would pull the map from under the mouse.
            focus = None
        left, top = run.viewport.follow(run.scene.bounds, focus, width, height)
        marks = run.pointer.marks() if run.pointer else run.addon.marks()
        columns = range(left, left + width // run.viewport.tile_width)
        rows = [self._row(columns, y, marks) for y in range(top, top + height)]
        for label in seat_labels(run, width, height):
            # One entry holds all of it, since a name's characters may be wide.
            chars = [(label.text, label.style), *[("", label.style)] * (len(label.columns) - 1)]
            rows[label.row][label.columns.start : label.columns.stop] = chars
        if rows != self._rows:
            self._rows = rows
            self.refresh()

    def render_line(self, y: int) -> Strip:
        base = self.rich_style
        chars = self._rows[y] if y < len(self._rows) else []
        strip = Strip([Segment(text, base + style) for text, style in chars])
        return strip.simplify().adjust_cell_length(self.size.width, base)

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        # The second of a double click would interrupt the travel that the first began.
        if event.chain == 1 and (point := self._tile_under(event)) and self._run.online:
            self._run.inputs.click(Click(point, event.button))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (point := self._tile_under(event)) and self._run.pointer:
            self._run.pointer.hover(point)
            self._run.ui.redraw()

    def _tile_under(self, event: events.MouseEvent) -> Point | None:
        point = self._run.viewport.tile_at(event.x, event.y)
        return point if self._run.scene.tile(point) else None

    def _row(self, columns: range, y: int, marks: Mapping[Point, Mark]) -> list[StyledChar]:
        chars = [char for x in columns for char in self._tile((x, y), marks.get((x, y)))]
        cursor, width = self._run.cursor, self._run.viewport.tile_width
        if cursor and cursor[1] == y and cursor[0] in columns:
            at = (cursor[0] - columns.start) * width + (width == 3)
            glyph, style = chars[at]
            highlight = theme.PLAIN_CURSOR_STYLE if self.app.no_color else theme.CURSOR_STYLE
            chars[at] = glyph, style + highlight
            for offset, bracket in ((-1, "["), (1, "]")) if width > 1 else ():
                if at + offset >= 0:
                    chars[at + offset] = bracket, chars[at + offset][1] + theme.BRACKET_STYLE
        return chars

    def _tile(self, point: Point, mark: Mark | None) -> list[StyledChar]:
        width = self._run.viewport.tile_width
        if not self._run.scene.tile(point):
            return [_BLANK] * width
        cell = self._run.addon.cell(point)
        fill, fill_style = cell.fill, cell.fill_style or cell.style
        marked = Style.null()
        if self.app.no_color and width > 1 and mark in theme.MARK_SIGNS:
            fill = theme.MARK_SIGNS[mark]
        elif mark:
            marked = (theme.PLAIN_MARK_STYLES if self.app.no_color else theme.MARK_STYLES)[mark]
        chars = [(cell.glyph, cell.style + marked), (fill, fill_style + marked)]
        return [(" ", fill_style + marked), *chars] if width == 3 else chars[:width]
