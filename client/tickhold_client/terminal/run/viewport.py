"""Which part of a map is on screen."""

from tickhold_client.terminal.scene import Bounds, Point


class Viewport:
    def __init__(self, widest_tile: int) -> None:
        self._widest_tile = self.tile_width = widest_tile
        # The tile in the top left corner. It is outside a map that is centred.
        self.corner: Point | None = None
        # Arrows toward the parts of the map that are out of sight.
        self.beyond = ""

    def follow(self, bounds: Bounds, focus: Point | None, width: int, height: int) -> Point:
        self.tile_width = max(1, min(self._widest_tile, width // max(1, bounds.width)))
        columns = width // self.tile_width
        x, y = focus or self.corner or bounds[:2]
        left, top = self.corner or (x - columns // 2, y - height // 2)
        left = _scroll(left, x if focus else None, columns, bounds.left, bounds.width)
        top = _scroll(top, y if focus else None, height, bounds.top, bounds.height)
        hidden = {
            "←": left > bounds.left,
            "↑": top > bounds.top,
            "↓": top + height < bounds.top + bounds.height,
            "→": left + columns < bounds.left + bounds.width,
        }
        self.beyond = "".join(arrow for arrow, is_hidden in hidden.items() if is_hidden)
        self.corner = left, top
        return self.corner

    def tile_at(self, column: int, row: int) -> Point:
        left, top = self.corner or (0, 0)
        return left + column // self.tile_width, top + row


def _scroll(first: int, focus: int | None, shown: int, start: int, length: int) -> int:
    """Move along one axis only as far as keeps the focus in the middle third."""
    if length <= shown:
        return start - (shown - length) // 2
    if focus is not None:
        margin = shown // 3
        first = max(min(first, focus - margin), focus + margin + 1 - shown)
    return max(start, min(first, start + length - shown))
