"""Draws the path as a road."""

from itertools import pairwise

from rich.style import Style

from tickhold_client.terminal.parts import Cell
from tickhold_client.terminal.scene import Point, Scene

_PAVING = Style(bgcolor="#332b1e")
_RUTS = Style(color="#8a7448") + _PAVING
_GRASS = Style(color="#35553a")


class Road:
    def __init__(self, scene: Scene) -> None:
        route = [(x, y) for x, y in scene.view.get("route", ())]
        self._tiles = set(route)
        # By the route rather than by neighbours, so that parallel stretches are not drawn joined.
        steps = pairwise([*route, *route[:1]])
        self._leads_right = {min(a, b) for a, b in steps if a[1] == b[1]}

    def paved(self, point: Point, cell: Cell, bare: bool) -> Cell:
        if point not in self._tiles:
            return Cell(cell.glyph, _GRASS) if bare else cell
        fill = "=" if point in self._leads_right else " "
        return Cell(cell.glyph, _RUTS if bare else cell.style + _PAVING, fill, _RUTS)
