"""The map."""

from collections.abc import Mapping

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tickhold_client.terminal.parts import Mark
from tickhold_client.terminal.run.inputs import Click
from tickhold_client.terminal.run.table import RunTable
from tickhold_client.terminal.scene import Point
from tickhold_client.terminal.screens import theme

# One character of the screen.
Spot = tuple[str, Style]
_BLANK: Spot = (" ", Style.null())


class Board(Widget):
    def __init__(self, table: RunTable) -> None:
        super().__init__()
        self._table = table
        self._rows: list[list[Spot]] = []

    def redraw(self) -> None:
        table, (width, height) = self._table, self.size
        if not width or not height:
            return
        focus = table.cursor or table.scene.player
        if table.pointer and table.pointer.by_mouse:
            # Scrolling would pull the map from under the mouse.
            focus = None
        left, top = table.viewport.follow(table.scene.bounds, focus, width, height)
        marks = table.pointer.marks() if table.pointer else table.addon.marks()
        columns = range(left, left + width // table.viewport.tile_width)
        rows = [self._row(columns, y, marks) for y in range(top, top + height)]
        if rows != self._rows:
            self._rows = rows
            self.refresh()

    def render_line(self, y: int) -> Strip:
        base = self.rich_style
        spots = self._rows[y] if y < len(self._rows) else []
        strip = Strip([Segment(text, base + style) for text, style in spots], len(spots))
        return strip.simplify().adjust_cell_length(self.size.width, base)

    def on_resize(self) -> None:
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (point := self._tile_under(event)) and self._table.online:
            self._table.inputs.click(Click(point, event.button))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (point := self._tile_under(event)) and self._table.pointer:
            self._table.pointer.hover(point)
            self._table.ui.redraw()

    def _tile_under(self, event: events.MouseEvent) -> Point | None:
        point = self._table.viewport.tile_at(event.x, event.y)
        return point if self._table.scene.tile(point) else None

    def _row(self, columns: range, y: int, marks: Mapping[Point, Mark]) -> list[Spot]:
        spots = [spot for x in columns for spot in self._tile((x, y), marks.get((x, y)))]
        cursor, width = self._table.cursor, self._table.viewport.tile_width
        if cursor and cursor[1] == y and cursor[0] in columns:
            at = (cursor[0] - columns.start) * width + (width == 3)
            glyph, style = spots[at]
            shine = theme.PLAIN_CURSOR_STYLE if self.app.no_color else theme.CURSOR_STYLE
            spots[at] = glyph, style + shine
            for offset, bracket in ((-1, "["), (1, "]")) if width > 1 else ():
                if at + offset >= 0:
                    spots[at + offset] = bracket, spots[at + offset][1] + theme.BRACKET_STYLE
        return spots

    def _tile(self, point: Point, mark: Mark | None) -> list[Spot]:
        width = self._table.viewport.tile_width
        if not self._table.scene.tile(point):
            return [_BLANK] * width
        cell = self._table.addon.cell(point)
        fill, fill_style = cell.fill, cell.fill_style or cell.style
        marked = Style.null()
        if self.app.no_color and width > 1 and mark in theme.MARK_SIGNS:
            fill = theme.MARK_SIGNS[mark]
        elif mark:
            marked = (theme.PLAIN_MARK_STYLES if self.app.no_color else theme.MARK_STYLES)[mark]
        spots = [(cell.glyph, cell.style + marked), (fill, fill_style + marked)]
        return [(" ", fill_style + marked), *spots] if width == 3 else spots[:width]
