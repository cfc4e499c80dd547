"""What the host asks of a game.

A game is pure: it knows no socket, clock, file or global generator, so the same setup and
actions give the same run everywhere. One instance is one run. Instances share no mutable state,
because the host starts and restores them off its main thread.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import msgpack
from msgspec import Struct

from tickhold_protocol import View, encode
from tickhold_server.games.legend import Legend

# `{"kind": ..., "text": ..., ...}`: something that happened, for a log or an animation.
Event = dict[str, Any]
# Plain data with string keys that survives msgpack, in which tuples come back as lists.
Snapshot = dict[str, Any]


class IllegalAction(Exception):
    """The rules refuse an action, and nothing has changed. The message tells the player why."""


class BadMap(Exception):
    """A map cannot be played. The message names the line or entry, and the cause."""


class BadOptions(Exception):
    """Options that are each well-formed do not fit each other or the map."""


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Action(Struct, tag_field="do", tag=_snake_case, frozen=True, omit_defaults=True):
    """Subclass this once for each action: `class SellCoin(Action)` is `{"do": "sell_coin"}`."""


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    """Subclass this to offer options. Every field needs a default."""


class Mode(Struct, frozen=True):
    id: str
    name: str
    about: str
    # The mode of this game that an account must have won first.
    needs_win: str | None = None
    # The fewest and the most players, from 2 to 8, of a mode that a `SharedGame` plays.
    seats: tuple[int, int] | None = None


class Map(Struct, frozen=True):
    id: str
    name: str
    about: str
    # None for a map that the game makes from the seed.
    text: str | None = None
    # The actions that a good solution takes.
    par: int | None = None


class Level(Struct, frozen=True):
    """One of the levels that a map file holds. Each text may be empty."""

    name: str = ""
    author: str = ""
    about: str = ""
    # Why `start` would refuse it.
    fault: str = ""


class Description(Struct, frozen=True, kw_only=True):
    """All that is true of a game before a run starts. The first mode and map are the defaults."""

    name: str
    about: str
    modes: Sequence[Mode]
    maps: Sequence[Map]
    legend: Legend
    actions: Sequence[type[Action]]
    options: type[Options] = Options
    # Options that a ranked run may choose. All others must keep their defaults.
    ranked_options: Sequence[str] = ()
    # At speed 1. None for a game that moves only when the player does.
    ticks_per_second: int | None = None
    # Words typical of this game's map files, to tell whose a broken file is. A game with none
    # takes no map files.
    map_words: Sequence[str] = ()
    # Lists the levels in a map file's text, or raises `BadMap`. It gives none for a file that is
    # simply one map. `options` must then have `level`, which picks one, counted from 1.
    levels: "Callable[[str, MapLimits], Sequence[Level]] | None" = None
    # The map and the mode of the daily challenge, if not the default ones.
    daily_map: str | None = None
    daily_mode: str | None = None
    # Whether the player may take actions back. Only for a turn-based game that hides nothing.
    undo: bool = False
    # Games are listed by this, lowest first.
    menu_order: int = 100
    # Raise this when a change of rules makes scores incomparable: it starts new leaderboards.
    rules_version: int = 1
    # The nth function turns a snapshot of version n into one of version n + 1.
    migrations: Sequence[Callable[[Snapshot], Snapshot]] = ()
    # The `SharedGame` that plays a `Game`'s modes with `seats`. It has no description of its own,
    # so its actions are among `actions` and its snapshots go through `migrations`.
    shared: "type[BaseGame] | None" = None

    @property
    def snapshot_version(self) -> int:
        return len(self.migrations) + 1


def migrated(description: Description, snapshot: Snapshot, version: int) -> Snapshot:
    """A snapshot of that version, brought up to the game's own."""
    for migrate in description.migrations[version - 1 :]:
        snapshot = migrate(snapshot)
    return snapshot


class MapLimits(Struct, frozen=True):
    """The largest map that the server's operator allows."""

    side: int = 512
    entities: int = 20_000
    goal_depth: int = 16
    # In place of `side`, for a game whose cost grows with a map's area.
    dense_side: int = 128


class Setup(Struct, frozen=True, kw_only=True):
    """The choices that a run starts from, already checked against the description."""

    seed: str
    mode: str
    map: Map
    # An instance of the description's `options`.
    options: Any
    limits: MapLimits = MapLimits()
    # How many play.
    seats: int = 1


class Offer(Struct, frozen=True):
    """A legal action, as the `actions` request lists it."""

    # As on the wire. With `targets`, it lacks the `x` and `y` that the player picks from them.
    action: dict[str, Any]
    label: str
    # One character, or `space`, `up`, `down`, `left` or `right`.
    key: str | None = None
    targets: Sequence[tuple[int, int]] | None = None
    # A question that clients ask first, with what the action would cost.
    confirm: str | None = None
    # A sentence on a lesser cost or risk. Travel and a held key stop before it.
    warning: str | None = None


class Result(Struct, frozen=True, omit_defaults=True):
    won: bool
    score: int
    # One sentence on what won or lost the run.
    summary: str
    # For the seats of a shared run that nobody won.
    draw: bool = False


class BaseGame(ABC):
    """What `Game` and `SharedGame` have in common."""

    description: ClassVar[Description]

    # What `start` skipped or doubted in the map. Told to the player once, and never saved.
    warnings: Sequence[str] = ()

    @classmethod
    @abstractmethod
    def start(cls, setup: Setup) -> Self:
        """Begin a run, or raise `BadMap` or `BadOptions`."""

    @classmethod
    @abstractmethod
    def restore(cls, snapshot: Snapshot) -> Self:
        """Continue from a snapshot of the current version, exactly as the original would."""

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """The whole state, map and dice included. The host encodes it at once."""

    def tick(self) -> list[Event]:
        """Advance a real-time game. Never called while it is waiting."""
        raise NotImplementedError("A game with `ticks_per_second` must define `tick`.")

    def waiting(self) -> bool:
        """Whether a real-time game lets no tick pass until a player acts."""
        return False

    @abstractmethod
    def summary(self) -> str:
        """A few words on how far the run has got, for lists of runs. Holds nothing hidden."""


class Game(BaseGame):
    """One run for one player. Once it has a result, the host only reads it or undoes."""

    @abstractmethod
    def act(self, action: Any) -> list[Event]:
        """Apply an instance of one of the description's actions, or raise `IllegalAction`."""

    def act_undoably(self, action: Any) -> tuple[list[Event], Any]:
        """`act` in a game with `undo`. It also returns plain data for `undone`.

        That is the whole snapshot, unless a game with a large state returns only what changed.
        """
        before = msgpack.unpackb(encode(self.snapshot()))
        return self.act(action), (self.description.snapshot_version, before)

    def undone(self, change: Any) -> Self:
        """This game or a new one, as it was before the last action, even one that lost the run.

        Saves hold changes, so an earlier version of the game may have made this one.
        """
        version, snapshot = change
        return self.restore(migrated(self.description, snapshot, version))

    @abstractmethod
    def actions(self) -> list[Offer]:
        """Everything that `act` would accept now."""

    @abstractmethod
    def view(self) -> View:
        """What the player may know: `tick`, `map`, `entities`, `items`, `stats`, `goal` and more.

        The host adds `status`, `clock` and `result`. It keeps the view to diff the next one
        against, so never change any part of a view after returning it. Do return the same objects
        for parts that have not changed: the diff skips them.
        """

    @abstractmethod
    def result(self) -> Result | None:
        """How the run ended, or None while it goes on."""

    @abstractmethod
    def abandon(self) -> None:
        """End the run as lost, keeping its score."""
