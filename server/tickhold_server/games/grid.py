"""Tiles and directions. y grows downward."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal

Tile = tuple[int, int]
Direction = Literal["up", "down", "left", "right"]

DIRECTIONS: dict[Direction, Tile] = {
    "up": (0, -1),
    "down": (0, 1),
    "left": (-1, 0),
    "right": (1, 0),
}


def step(tile: Tile, direction: Direction) -> Tile:
    dx, dy = DIRECTIONS[direction]
    return tile[0] + dx, tile[1] + dy


def beside(tile: Tile) -> tuple[Tile, ...]:
    """The four orthogonal neighbours: up, down, left, right."""
    x, y = tile
    return (x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)


def around(tile: Tile) -> list[Tile]:
    """The eight neighbours, in reading order."""
    x, y = tile
    return [(x + dx, y + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]


def manhattan(one: Tile, other: Tile) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def map_view(rows: Iterable[str], left: int = 0, top: int = 0) -> dict[str, Any]:
    """A view's `map`, from its rows of equal width, top first."""
    rows = list(rows)
    by_y = dict(zip(_row_keys(top, len(rows)), rows, strict=True))
    width = len(rows[0])
    return {"left": left, "top": top, "width": width, "height": len(by_y), "rows": by_y}


@lru_cache(maxsize=64)
def _row_keys(top: int, height: int) -> tuple[str, ...]:
    return tuple(map(str, range(top, top + height)))
