"""The other seats' names, just above or below the map, where they hide no tile."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style

from tickhold_client.terminal.run.active_run import ActiveRun
from tickhold_client.terminal.scene import Thing
from tickhold_client.terminal.seats import seat_colour
from tickhold_client.terminal.styled_text import fit, style

_LONGEST_NAME = 12


class Label(NamedTuple):
    row: int
    columns: range
    text: str
    style: Style

    def overlaps(self, other: "Label") -> bool:
        return self.row == other.row and not set(self.columns).isdisjoint(other.columns)


def seat_labels(run: ActiveRun, width: int, height: int) -> list[Label]:
    """A seat for which there is no room gets none. The side panel has its colour."""
    labels: list[Label] = []
    for seat in run.scene.names:
        if seat != run.snapshot.get("seat") and (entity := run.scene.seat_entity(seat)):
            for label in _places(run, entity):
                fits = (
                    0 <= label.row < height
                    and 0 <= label.columns.start <= label.columns.stop < width
                )
                if fits and not any(map(label.overlaps, labels)):
                    labels.append(label)
                    break
    return labels


def _places(run: ActiveRun, entity: Thing) -> Iterator[Label]:
    """Each has an arrow in the entity's column. Those at the nearer edge come first."""
    bounds, (left, top) = run.scene.bounds, run.viewport.corner or (0, 0)
    name = fit(run.scene.names[entity["seat"]], _LONGEST_NAME).plain.rstrip()
    colour, length = style(seat_colour(entity["seat"])), cell_len(name)
    column = (entity["x"] - left) * run.viewport.tile_width
    edges = [(bounds.top - 1, "↓"), (bounds.top + bounds.height, "↑")]
    for y, arrow in sorted(edges, key=lambda edge: abs(edge[0] - entity["y"])):
        yield Label(y - top, range(column, column + length + 1), arrow + name, colour)
        yield Label(y - top, range(column - length, column + 1), name + arrow, colour)
