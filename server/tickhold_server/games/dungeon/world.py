"""The state of a run, and the only ways to change its map, which record how to rewind them."""

from collections import deque
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from tickhold_server.games.contract import Event, Result
from tickhold_server.games.dice import Dice
from tickhold_server.games.dungeon.balance import (
    CREATURES,
    DURABILITY,
    MODES,
    MODES_AS_WRITTEN,
    Difficulty,
)
from tickhold_server.games.dungeon.grid import FLOOR, WALL, Grid
from tickhold_server.games.dungeon.pieces import Creature, Item, KeyName, PlayerRecord, Spot, Thing
from tickhold_server.games.dungeon.player import Player
from tickhold_server.games.dungeon.reach import Reach, Region
from tickhold_server.games.goals import Goal


class Constants(NamedTuple):
    """What is fixed when a run starts."""

    mode: str
    goal: Goal | None
    entrance: Spot
    # Whether mercenaries come in at the entrance.
    hunted: bool
    wire_chains: bool
    treasures: int
    # The map's `about` text.
    hint: str
    # Older saves lack these.
    spawning: bool = True
    as_written: bool = False
    par: int | None = None
    free_actions: int = 0


class TickRecord(Struct, frozen=True):
    """How to rewind one tick and the actions that followed it without taking time."""

    player: PlayerRecord
    # Pieces as they were before their first change, by id.
    things: dict[int, Thing]
    creatures: dict[int, Creature]
    created: list[int]
    destroyed_walls: list[Spot]


class OldHistory(Struct):
    """For undo: the records that an action took from each end, and how many it left between."""

    oldest: list[TickRecord]
    kept: int
    newest: list[TickRecord]


@dataclass(kw_only=True)
class World:
    constants: Constants
    rules: Difficulty = field(init=False)
    grid: Grid
    player: Player
    dice: Dice
    history: deque[TickRecord]
    next_id: int
    ring_made: bool
    # Oldest first.
    creatures: dict[int, Creature] = field(default_factory=dict)
    tick: int = 0
    actions: int = 0
    result: Result | None = None
    # Of the action in progress.
    events: list[Event] = field(default_factory=list)
    old_history: OldHistory = field(init=False)
    _open_record: TickRecord | None = field(default=None, init=False)
    _reach: Reach = field(default_factory=Reach, init=False)

    def __post_init__(self) -> None:
        self.rules = (MODES_AS_WRITTEN if self.constants.as_written else MODES)[self.constants.mode]
        self.old_history = OldHistory([], len(self.history), [])

    def emit(self, kind: str, text: str, at: Spot | None = None, **details: Any) -> None:
        if at is not None:
            details["x"], details["y"] = self.grid.bounds.tile(at)
        self.events.append({"kind": kind, "text": text, **details})

    def new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    def population(self, *kinds: str) -> int:
        return len([creature for creature in self.creatures.values() if creature.kind in kinds])

    def creatures_at(self, spot: Spot) -> list[Creature]:
        return [creature for creature in self.creatures.values() if creature.spot == spot]

    def distance_to_player(self, spot: Spot) -> int:
        return self.grid.bounds.distance(spot, self.player.spot)

    def walkable(self) -> Region:
        """The tiles that the player can walk to without pushing or unlocking anything."""
        return self._reach.region(self.grid, self.player.spot)

    def give(self, kind: str, item_id: int | None = None, key: KeyName | None = None) -> None:
        order = self.new_id()
        self.player.bag += (Item(item_id or order, kind, order, DURABILITY.get(kind), key),)

    def stuck_until(self, spot: Spot) -> int:
        """When a creature that enters a tile now may leave it, if that is a swamp."""
        factor = self.grid.swamps.get(spot, 1)
        return self.tick + factor if factor > 1 else 0

    def new_creature(
        self, creature_id: int, kind: str, spot: Spot, gear: Iterable[str]
    ) -> Creature:
        health = CREATURES[kind].health
        return Creature(
            creature_id, kind, spot, health, tuple(gear), self.stuck_until(spot), centre=spot
        )

    def put(self, piece: Thing | Creature) -> None:
        """Add a piece, or replace the one with its id."""
        self._remember(piece.id)
        if isinstance(piece, Thing):
            self.grid.put(piece)
        else:
            self.creatures[piece.id] = piece

    def destroy(self, piece: Thing | Creature) -> None:
        self._remember(piece.id)
        if self.history and piece.id in (created := self._last_record().created):
            created.remove(piece.id)
        self._discard(piece.id)

    def destroy_wall(self, spot: Spot) -> None:
        """Knock down a wall, if one is there."""
        if self.grid.ground[spot] == WALL:
            self.grid.set_ground(spot, FLOOR)
            self._last_record().destroyed_walls.append(spot)

    def begin_action(self) -> None:
        self.events, self._open_record = [], None
        self.old_history = OldHistory([], len(self.history), [])
        self.grid.forget_changes()

    def begin_tick(self) -> None:
        if len(self.history) == self.history.maxlen:
            self.old_history.oldest.append(self.history.popleft())
            self.old_history.kept -= 1
        self._open_record = TickRecord(self.player.record(), {}, {}, [], [])
        self.history.append(self._open_record)
        self.tick += 1

    def rewind(self, ticks: int) -> list[PlayerRecord]:
        """Put the map back, and say where the player was on each tick since, in order."""
        records = [self._pop_record() for _ in range(ticks)]
        self.tick -= ticks
        # Only the earliest state of each piece matters, so the grid changes once.
        things: dict[int, Thing] = {}
        for record in records:
            things |= record.things
            self.creatures |= record.creatures
            for spot in record.destroyed_walls:
                self.grid.set_ground(spot, WALL)
            for piece_id in record.created:
                things.pop(piece_id, None)
                self._discard(piece_id)
        # All go before any returns, as one boulder may stand where another stood.
        for thing_id in things:
            self._discard(thing_id)
        for thing in things.values():
            self.grid.put(thing)
        self.creatures = dict(sorted(self.creatures.items()))
        return [record.player for record in reversed(records)]

    def _last_record(self) -> TickRecord:
        """One from an earlier action is copied before it changes, since undo needs it as it was."""
        if self.history[-1] is not self._open_record:
            self._open_record = TickRecord(*map(copy, astuple(self._pop_record())))
            self.history.append(self._open_record)
        return self.history[-1]

    def _pop_record(self) -> TickRecord:
        record, old = self.history.pop(), self.old_history
        if len(self.history) < old.kept:
            old.kept -= 1
            old.newest.insert(0, record)
        return record

    def _discard(self, piece_id: int) -> None:
        if piece_id in self.grid.things:
            self.grid.remove(piece_id)
        else:
            self.creatures.pop(piece_id, None)

    def _remember(self, piece_id: int) -> None:
        if not self.history or piece_id in (record := self._last_record()).created:
            return
        if creature := self.creatures.get(piece_id):
            record.creatures.setdefault(piece_id, creature)
        elif thing := self.grid.things.get(piece_id):
            record.things.setdefault(piece_id, thing)
        else:
            record.created.append(piece_id)
