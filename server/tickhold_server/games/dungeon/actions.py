"""What a player can send, and choose before a run."""

from typing import Annotated

from msgspec import Meta

from tickhold_server.games.contract import Action, Options
from tickhold_server.games.dungeon.balance import MAZE_SIDE
from tickhold_server.games.grid import Direction, Tile


class Move(Action, frozen=True):
    dir: Direction


class Wait(Action, frozen=True):
    pass


class Use(Action, frozen=True):
    item: str


class Build(Action, frozen=True):
    kind: str


class Interact(Action, frozen=True):
    entity: str
    sceptre: bool = False


class Rewind(Action, frozen=True):
    ticks: int


class DungeonOptions(Options, frozen=True):
    wire_chains: Annotated[bool, Meta(description="Let a live wire power the next wire.")] = False
    width: Annotated[int, Meta(ge=3, description="The maze's width.")] = MAZE_SIDE
    height: Annotated[int, Meta(ge=3, description="The maze's height.")] = MAZE_SIDE
    start: Annotated[
        Tile | None, Meta(description="The maze's entrance, as [x, y]; by default top left.")
    ] = None
    end: Annotated[
        Tile | None, Meta(description="The maze's exit, as [x, y]; by default bottom right.")
    ] = None
