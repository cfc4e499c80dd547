"""One view with its legend, and the lookups that drawing needs."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from rich.text import Text

from tickhold_client.terminal.seats import seat_colour, with_names
from tickhold_client.terminal.styled_text import line, paint
from tickhold_client.travel import STEPS, Ground, look_of
from tickhold_protocol import Message, View

Point = tuple[int, int]
# An entity or an item as the view has it, with its `id` added.
Thing = dict[str, Any]


class Look(NamedTuple):
    name: str
    about: str
    glyph: str
    colour: str
    layer: int

    @classmethod
    def read(cls, entry: Message, name: str, glyph: str) -> "Look":
        glyph = str(entry.get("glyph", glyph))
        return cls(
            entry.get("name", name),
            entry.get("about", ""),
            glyph if len(glyph) == 1 and " " <= glyph <= "~" else "?",
            entry.get("colour", ""),
            entry.get("layer", 0),
        )

    def label(self, name: str = "") -> Text:
        """The glyph in its colour, then the name."""
        return line(paint(self.glyph, self.colour, bold=True), " ", name or self.name)

    def heading(self, notes: str) -> Text:
        """How an explanation begins: the glyph, the name in bold, and any notes in brackets."""
        glyph, name = paint(self.glyph, self.colour, bold=True), paint(self.name, bold=True)
        return line(glyph, " ", name, f" ({notes})" if notes else "")


class Bounds(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    def clamp(self, point: Point) -> Point:
        return (
            max(self.left, min(point[0], self.left + self.width - 1)),
            max(self.top, min(point[1], self.top + self.height - 1)),
        )


def step(point: Point, direction: str, distance: int = 1) -> Point:
    dx, dy = STEPS[direction]
    return point[0] + dx * distance, point[1] + dy * distance


class Scene:
    """Never changes, so an older one can be kept and compared with the present."""

    def __init__(self, view: View, legend: Message, names: Mapping[int, str] | None = None) -> None:
        """`names` are the players of a shared run, by seat."""
        self.names = names or {}
        self.view: View = with_names(view, self.names)
        view = self.view
        self.waiting_for: list[int] = view.get("waiting_for", []) if self.names else []
        self.legend = legend
        self.stats: dict[str, Any] = view.get("stats", {})
        self.over: bool = view.get("status", "playing") != "playing"
        self.won: bool = view.get("status") == "won"
        grid = view.get("map", {})
        self.bounds = Bounds(*(grid.get(side, 0) for side in Bounds._fields))
        self._rows: dict[str, str] = grid.get("rows", {})

    @cached_property
    def player(self) -> Point | None:
        entity = self.view.get("entities", {}).get("player")
        return (entity["x"], entity["y"]) if entity else None

    @cached_property
    def ground(self) -> Ground | None:
        """Where the player can walk, in a game that has one on its map."""
        return Ground(self.view, self.legend) if self.player else None

    @cached_property
    def entities(self) -> list[Thing]:
        return [{**fields, "id": key} for key, fields in self.view.get("entities", {}).items()]

    def at(self, point: Point) -> list[Thing]:
        """The entities on a tile, the topmost first."""
        return self._by_point.get(point, [])

    def tile(self, point: Point) -> str:
        """The row character of a tile, or nothing outside the map."""
        column = point[0] - self.bounds.left
        return self._rows.get(str(point[1]), "")[column : column + 1] if column >= 0 else ""

    def items(self, slot: str) -> list[Thing]:
        """The items in a slot, the oldest first."""
        return self._by_slot.get(slot, [])

    def slot(self, key: str) -> Message:
        """The legend's entry for a slot."""
        slots = (slot for slot in self.legend.get("slots", ()) if slot["key"] == key)
        return next(slots, {"key": key})

    def kind(self, kind: str) -> Message:
        """The legend's entry for a kind, with whatever the game adds to it."""
        entry: Message = self.legend.get("kinds", {}).get(kind, {})
        return entry

    def look(self, kind: str) -> Look:
        return Look.read(self.kind(kind), kind.replace("_", " "), "?")

    def entity_look(self, entity: Thing) -> Look:
        look = Look.read(look_of(self.legend, entity), entity["kind"].replace("_", " "), "?")
        if self.names and (seat := entity.get("seat", -1)) in self.names:
            return look._replace(name=f"{look.name}, {self.names[seat]}", colour=seat_colour(seat))
        return look

    def seat_entity(self, seat: int) -> Thing | None:
        """The entity that stands for a seat, if it has exactly one."""
        own = [entity for entity in self.entities if entity.get("seat") == seat]
        return own[0] if len(own) == 1 else None

    def tile_look(self, character: str) -> Look:
        return Look.read(self.legend.get("tiles", {}).get(character, {}), "Ground", character)

    def top_look(self, point: Point) -> Look:
        """The look of what is drawn on a tile."""
        entities = self.at(point)
        return self.entity_look(entities[0]) if entities else self.tile_look(self.tile(point))

    @cached_property
    def _by_point(self) -> dict[Point, list[Thing]]:
        def height(entity: Thing) -> tuple[int, bool]:
            return self.kind(entity["kind"]).get("layer", 0), entity["id"] == "player"

        found = defaultdict(list)
        for entity in sorted(self.entities, key=height, reverse=True):
            found[entity["x"], entity["y"]].append(entity)
        return found

    @cached_property
    def _by_slot(self) -> dict[str, list[Thing]]:
        found = defaultdict(list)
        items = self.view.get("items", {})
        for key in sorted(items, key=lambda key: items[key].get("order", 0)):
            found[items[key].get("slot", "")].append({**items[key], "id": key})
        return found
