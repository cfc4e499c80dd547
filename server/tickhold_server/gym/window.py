"""The part of a map that an agent's arrays cover."""

from typing import Self

from msgspec import Struct

from tickhold_protocol import View


class Window(Struct, frozen=True):
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def of(cls, view: View, width: int, height: int) -> Self:
        """From the map's top left corner, or around the player where the map is larger."""
        grid, player = view["map"], view["entities"].get("player")
        x, y = (player["x"], player["y"]) if player else (grid["left"], grid["top"])
        left = max(grid["left"], min(x - width // 2, grid["left"] + grid["width"] - width))
        top = max(grid["top"], min(y - height // 2, grid["top"] + grid["height"] - height))
        return cls(left, top, width, height)

    def cell(self, x: int, y: int) -> tuple[int, int] | None:
        """A tile's row and column, if it is inside."""
        row, column = int(y) - self.top, int(x) - self.left
        return (row, column) if 0 <= row < self.height and 0 <= column < self.width else None
