"""A view as arrays of fixed shapes. They follow from the legend and the view alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tickhold_protocol import View
from tickhold_protocol.values import MAX_INTEGER
from tickhold_server.games import Legend
from tickhold_server.gym.window import Window

Observation = dict[str, NDArray[Any]]


class Observer:
    def __init__(self, legend: Legend, width: int, height: int) -> None:
        self._legend = legend
        self.planes = [f"tile {tile}" for tile in legend.tiles] + list(legend.kinds)
        self.planes += [
            f"{kind} {state}"
            for kind, look in legend.kinds.items()
            for state in look.get("states", ())
        ]
        self._plane = {name: number for number, name in enumerate(self.planes)}
        self._kind = {kind: number for number, kind in enumerate(legend.kinds)}
        self._slot = {slot["key"]: number for number, slot in enumerate(legend.slots)}
        self.spaces: dict[str, spaces.Space[Any]] = {
            "board": spaces.Box(0, 1, (len(self.planes), height, width), np.uint8)
        }
        # Gymnasium takes no empty array.
        if legend.stats:
            self.spaces["stats"] = spaces.Box(
                -MAX_INTEGER, MAX_INTEGER, (len(legend.stats),), np.float64
            )
        if legend.slots and legend.kinds:
            self.spaces["items"] = spaces.Box(
                0, MAX_INTEGER, (len(legend.slots), len(legend.kinds)), np.int64
            )

    def observe(self, view: View, window: Window) -> Observation:
        arrays = {
            name: np.zeros(space.shape or (), space.dtype) for name, space in self.spaces.items()
        }
        for plane, x, y in self._marks(view, window):
            if cell := window.cell(x, y):
                arrays["board"][self._plane[plane], *cell] = 1
        for number, stat in enumerate(self._legend.stats):
            if not isinstance(value := view["stats"].get(stat["key"], 0), str):
                arrays["stats"][number] = min(max(value, -MAX_INTEGER), MAX_INTEGER)
        for item in view["items"].values():
            arrays["items"][self._slot[item["slot"]], self._kind[item["kind"]]] += 1
        return arrays

    def kind_named(self, action: dict[str, Any], view: View) -> int:
        """The kind of the item or entity that an action names, counted from 1, or else 0."""
        for field, value in action.items():
            if field != "do" and isinstance(value, str):
                thing = view["items"].get(value) or view["entities"].get(value) or {"kind": value}
                if thing["kind"] in self._kind:
                    return self._kind[thing["kind"]] + 1
        return 0

    def _marks(self, view: View, window: Window) -> Iterator[tuple[str, int, int]]:
        grid = view["map"]
        first = window.left - grid["left"]
        for y in range(window.top, window.top + window.height):
            row = grid["rows"].get(str(y), "")[first : first + window.width]
            yield from ((f"tile {tile}", x, y) for x, tile in enumerate(row, window.left))
        for entity in view["entities"].values():
            kind, x, y = entity["kind"], entity["x"], entity["y"]
            yield kind, x, y
            states = self._legend.kinds[kind].get("states", ())
            yield from ((f"{kind} {state}", x, y) for state in states if entity.get(state))


def drawing(view: View, legend: Legend) -> str:
    grid = view["map"]
    whole = Window(grid["left"], grid["top"], grid["width"], grid["height"])
    rows = [grid["rows"][str(whole.top + row)] for row in range(whole.height)]
    glyphs = [[legend.tiles[tile]["glyph"] for tile in row] for row in rows]
    for entity in sorted(
        view["entities"].values(), key=lambda each: legend.kinds[each["kind"]]["layer"]
    ):
        if cell := whole.cell(entity["x"], entity["y"]):
            glyphs[cell[0]][cell[1]] = legend.kinds[entity["kind"]]["glyph"]
    return "".join(f"{''.join(row)}\n" for row in glyphs)
