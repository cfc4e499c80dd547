"""A world as plain data, and back."""

from collections import deque
from typing import NamedTuple

import msgspec

from tickhold_server.games.contract import Result, Snapshot
from tickhold_server.games.dice import Dice
from tickhold_server.games.dungeon.balance import HISTORY_TICKS
from tickhold_server.games.dungeon.board import Board
from tickhold_server.games.dungeon.circuits import settle
from tickhold_server.games.dungeon.layout import Layout
from tickhold_server.games.dungeon.pieces import Creature, Footprint, Spot, Thing
from tickhold_server.games.dungeon.player import Player
from tickhold_server.games.dungeon.world import Moment, Premise, World


class _SavedMoment(NamedTuple):
    footprint: Footprint
    things: list[Thing]
    creatures: list[Creature]
    created: list[int]
    razed: list[Spot]


class _Saved(msgspec.Struct):
    premise: Premise
    left: int
    top: int
    rows: list[str]
    things: list[Thing]
    unlocked: list[int]
    creatures: list[Creature]
    player: Player
    history: list[_SavedMoment]
    dice: str
    next_id: int
    ring_made: bool
    tick: int
    actions: int
    result: Result | None


def save(world: World) -> Snapshot:
    board = world.board
    return {
        "premise": msgspec.to_builtins(world.premise),
        "left": board.layout.left,
        "top": board.layout.top,
        "rows": board.rows(),
        "things": list(board.things.values()),
        "unlocked": sorted(board.unlocked),
        "creatures": list(world.creatures.values()),
        "player": msgspec.to_builtins(world.player),
        "history": [
            (footprint, list(things.values()), list(creatures.values()), created[:], razed[:])
            for footprint, things, creatures, created, razed in world.history
        ],
        "dice": world.dice.save(),
        "next_id": world.next_id,
        "ring_made": world.ring_made,
        "tick": world.tick,
        "actions": world.actions,
        "result": msgspec.to_builtins(world.result),
    }


def load(snapshot: Snapshot) -> World:
    saved = msgspec.convert(snapshot, _Saved)
    layout = Layout(saved.left, saved.top, len(saved.rows[0]), len(saved.rows))
    world = World(
        premise=saved.premise,
        board=Board(layout, saved.rows, saved.things, saved.unlocked),
        creatures={creature.id: creature for creature in saved.creatures},
        player=saved.player,
        history=deque(map(_moment, saved.history), maxlen=HISTORY_TICKS),
        dice=Dice.restore(saved.dice),
        next_id=saved.next_id,
        ring_made=saved.ring_made,
        tick=saved.tick,
        actions=saved.actions,
        result=saved.result,
    )
    # Which devices are on is not saved, as it follows from the switches and wires.
    settle(world)
    return world


def _moment(saved: _SavedMoment) -> Moment:
    things = {thing.id: thing for thing in saved.things}
    creatures = {creature.id: creature for creature in saved.creatures}
    return Moment(saved.footprint, things, creatures, saved.created, saved.razed)
