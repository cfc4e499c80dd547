"""Walls and things, indexed so that no rule has to look through the whole map."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from itertools import accumulate, pairwise
from typing import Self

from tickhold_server.games.dungeon.balance import MAX_PORTAL_CHAIN
from tickhold_server.games.dungeon.bounds import Bounds
from tickhold_server.games.dungeon.pieces import DOORS, FIXTURES, SOURCES, Span, Spot, Thing

WALL, FLOOR, EDGE = b"#. "
# Beyond the edge, so always solid.
NOWHERE = 0

_OBSTACLES = ("boulder", "zombie_toast_spawner")
_SOLID_GROUND = bytes(byte != FLOOR for byte in range(256))
_WALLS = re.compile(b"##*")


# Things by tile. Copies of a grid share the tuples.
_Index = dict[Spot, tuple[Thing, ...]]


def _add(index: _Index, thing: Thing) -> None:
    index[thing.spot] = (*index.get(thing.spot, ()), thing)


def _drop(index: _Index, thing: Thing) -> None:
    index[thing.spot] = tuple(each for each in index[thing.spot] if each is not thing)


def packed_walls(ground: bytes | bytearray) -> list[int]:
    """How many tiles in turn are no wall, and then wall."""
    borders = [spot for walls in _WALLS.finditer(ground) for spot in walls.span()]
    return [end - first for first, end in pairwise([0, *borders])]


def unpacked_walls(lengths: Iterable[int]) -> Iterable[Span]:
    borders = list(accumulate(lengths))
    return zip(borders[::2], borders[1::2], strict=True)


class Grid:
    def __init__(
        self,
        bounds: Bounds,
        walls: Iterable[Span],
        things: Iterable[Thing],
        unlocked: Iterable[int],
    ) -> None:
        self.bounds = bounds
        beyond, row = b" " * (bounds.width + 2), b" %b " % (b"." * bounds.width)
        self.ground = bytearray(beyond + row * bounds.height + beyond)
        # For the view and for saves, each kept until a wall changes.
        self._rows = ["." * bounds.width] * bounds.height
        self._stale_rows: set[int] = set()
        self._walls: list[int] | None = None
        for first, end in walls:
            self.ground[first:end] = b"#" * (end - first)
            self._stale_rows.add(bounds.row(first))
        self.things: dict[int, Thing] = {}
        # Doors that are open for good.
        self.unlocked = set(unlocked)
        # The devices whose logic holds, and the bombs among them.
        self.active: set[int] = set()
        self.armed: set[int] = set()

        self._by_spot: _Index = {}
        self.fixtures: dict[str, dict[Spot, Thing]] = {kind: {} for kind in FIXTURES}
        self.devices: _Index = {}
        # A Counter is slow to answer for a kind that the map lacks.
        self.counts = defaultdict[str, int](int)
        self.solid = self.ground.translate(_SOLID_GROUND)
        self.pressed: set[Spot] = set()
        self.swamps: dict[Spot, int] = {}
        # Each portal that has a partner, to that partner.
        self.portals: dict[Spot, Spot] = {}

        # Changes not yet handled: tiles for `update_circuits`, and things for the view to redraw.
        self.circuit_changes: set[Spot] = set()
        self.changed: set[int] = set()
        # For undo: what this action has replaced, by id or tile, and the doors that it unlocked.
        self.old_things: dict[int, Thing | None] = {}
        self.old_ground: dict[Spot, int] = {}
        self.old_locks: list[int] = []
        for thing in things:
            self.put(thing)
        self.forget_changes()

    def forget_changes(self) -> None:
        self.old_things, self.old_ground, self.old_locks = {}, {}, []

    def copy(self) -> Self:
        """One that changes apart from this. Pieces are immutable, so they are shared."""
        other = copy(self)
        vars(other).update((name, copy(value)) for name, value in vars(self).items())
        other.fixtures = {kind: things.copy() for kind, things in self.fixtures.items()}
        return other

    def at(self, spot: Spot) -> Collection[Thing]:
        return self._by_spot.get(spot, ())

    def rows(self) -> list[str]:
        """The ground, as the same list until a wall changes."""
        if self._stale_rows:
            self._rows = self._rows.copy()
            for row in self._stale_rows:
                self._rows[row] = self.ground[slice(*self.bounds.span_of_row(row))].decode()
            self._stale_rows = set()
        return self._rows

    def walls(self) -> list[int]:
        """The ground as `packed_walls` gives it."""
        if self._walls is None:
            self._walls = packed_walls(self.ground)
        return self._walls

    def is_open(self, door: Thing) -> bool:
        return door.id in self.unlocked or door.id in self.active

    def shut_doors(self, spot: Spot) -> list[Thing]:
        return [
            door
            for kind in DOORS
            if (door := self.fixtures[kind].get(spot)) and not self.is_open(door)
        ]

    def landing(self, spot: Spot, step: int) -> Spot:
        """Where one step leads through any portals. The tile may be solid."""
        target, crossed = spot + step, 0
        while target in self.portals and not self.solid[target]:
            if crossed == MAX_PORTAL_CHAIN:
                return NOWHERE
            target, crossed = self.portals[target] + step, crossed + 1
        return target

    def origin(self, spot: Spot, step: int) -> Spot:
        """The reverse of `landing`: from where a traveller arrives, on the side `step`."""
        source = spot + step
        for _ in range(MAX_PORTAL_CHAIN + 1):
            entrance = self.portals.get(source)
            if entrance is None:
                return source
            if self.solid[entrance]:
                break
            source = entrance + step
        return NOWHERE

    def put(self, thing: Thing) -> None:
        """Add a thing, or replace the one with its id."""
        if thing.id in self.things:
            self.remove(thing.id)
        self.old_things.setdefault(thing.id, None)
        self.things[thing.id] = thing
        _add(self._by_spot, thing)
        self.counts[thing.kind] += 1
        if thing.kind in self.fixtures:
            self.fixtures[thing.kind][thing.spot] = thing
        if thing.is_device:
            _add(self.devices, thing)
        self._reindex(thing)

    def remove(self, thing_id: int) -> None:
        thing = self.things.pop(thing_id)
        self.old_things.setdefault(thing_id, thing)
        _drop(self._by_spot, thing)
        self.counts[thing.kind] -= 1
        if thing.is_device:
            _drop(self.devices, thing)
            self.active.discard(thing_id)
            self.armed.discard(thing_id)
        if thing.kind in self.fixtures:
            del self.fixtures[thing.kind][thing.spot]
        self._reindex(thing)

    def set_ground(self, spot: Spot, ground: int) -> None:
        self.old_ground.setdefault(spot, self.ground[spot])
        self.ground[spot] = ground
        self._stale_rows.add(self.bounds.row(spot))
        self._walls = None
        self._update_solid(spot)

    def unlock(self, door: Thing) -> None:
        self.old_locks.append(door.id)
        self.unlocked.add(door.id)
        self.changed.add(door.id)
        self._update_solid(door.spot)

    def lock(self, door: Thing) -> None:
        self.unlocked.discard(door.id)
        self.changed.add(door.id)
        self._update_solid(door.spot)

    def set_active(self, device: Thing, active: bool) -> None:
        if active != (device.id in self.active):
            self.active ^= {device.id}
            self.changed.add(device.id)
            if device.placed:
                self.armed ^= {device.id}
            elif device.kind in DOORS:
                self._update_solid(device.spot)

    def _reindex(self, thing: Thing) -> None:
        """Bring the indexes up to date with a thing that has just come or gone."""
        kind, spot = thing.kind, thing.spot
        present = thing.id in self.things
        self.changed.add(thing.id)
        if kind in _OBSTACLES or kind in DOORS:
            self._update_solid(spot)
        if kind == "boulder" or kind in SOURCES or thing.is_device:
            self.circuit_changes.add(spot)
        if kind in ("boulder", "switch"):
            self.pressed.discard(spot)
            if spot in self.fixtures["boulder"] and spot in self.fixtures["switch"]:
                self.pressed.add(spot)
        elif thing.movement_factor:
            self.swamps.pop(spot, None)
            if present:
                self.swamps[spot] = thing.movement_factor
        elif thing.partner is not None and (partner := self.fixtures[kind].get(thing.partner)):
            self.changed.add(partner.id)
            if present:
                self.portals |= {spot: partner.spot, partner.spot: spot}
            else:
                del self.portals[spot], self.portals[partner.spot]

    def _update_solid(self, spot: Spot) -> None:
        self.solid[spot] = (
            self.ground[spot] != FLOOR
            or spot in self.fixtures["boulder"]
            or spot in self.fixtures["zombie_toast_spawner"]
            or bool(self.shut_doors(spot))
        )
