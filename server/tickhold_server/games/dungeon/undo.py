"""What one action changed, and putting that back. Unlike time travel, it leaves no trace."""

from typing import Any, NamedTuple

import msgspec

from tickhold_server.games.dice import Dice
from tickhold_server.games.dungeon.circuits import update_circuits
from tickhold_server.games.dungeon.grid import Grid
from tickhold_server.games.dungeon.pieces import Creature, Spot, Thing
from tickhold_server.games.dungeon.player import Player
from tickhold_server.games.dungeon.saves import SavedTickRecord, load_record, save_record
from tickhold_server.games.dungeon.world import World


class _Status(NamedTuple):
    player: dict[str, Any]
    dice: str
    next_id: int
    ring_made: bool
    tick: int
    actions: int


class _HistoryChange(NamedTuple):
    """An `OldHistory`, as it is saved."""

    oldest: list[SavedTickRecord]
    kept: int
    newest: list[SavedTickRecord]


class Change(NamedTuple):
    """What an action replaced. None stands for a piece that was not there.

    Saves hold these, so add new fields last, with a default.
    """

    status: _Status
    things: list[tuple[int, Thing | None]]
    creatures: list[tuple[int, Creature | None]]
    ground: list[tuple[Spot, int]]
    locks: list[int]
    history: _HistoryChange


class BeforeAction:
    def __init__(self, world: World) -> None:
        player, dice = msgspec.to_builtins(world.player), world.dice.save()
        self._status = _Status(
            player, dice, world.next_id, world.ring_made, world.tick, world.actions
        )
        self._creatures = world.creatures.copy()

    def change_to(self, world: World) -> Change:
        grid, history, old, new = world.grid, world.old_history, self._creatures, world.creatures
        return Change(
            status=self._status,
            things=list(grid.old_things.items()),
            creatures=[
                (key, old.get(key)) for key in old | new if old.get(key) is not new.get(key)
            ],
            ground=list(grid.old_ground.items()),
            locks=grid.old_locks,
            history=_HistoryChange(
                [save_record(record) for record in history.oldest],
                history.kept,
                [save_record(record) for record in history.newest],
            ),
        )


def undo(world: World, saved: Any) -> None:
    change = msgspec.convert(saved, Change)
    status, history = change.status, world.history
    world.player = msgspec.convert(status.player, Player)
    world.dice, world.result = Dice.restore(status.dice), None
    world.next_id, world.ring_made = status.next_id, status.ring_made
    world.tick, world.actions = status.tick, status.actions
    creatures = sorted((world.creatures | dict(change.creatures)).items())
    world.creatures = {key: creature for key, creature in creatures if creature}
    while len(history) > change.history.kept:
        history.pop()
    history.extendleft(map(load_record, change.history.oldest))
    history.extend(map(load_record, change.history.newest))
    _restore_grid(world.grid, change)
    update_circuits(world)


def _restore_grid(grid: Grid, change: Change) -> None:
    for spot, ground in change.ground:
        grid.set_ground(spot, ground)
    # All go before any returns, as one boulder may stand where another stood.
    for thing_id, _ in change.things:
        if thing_id in grid.things:
            grid.remove(thing_id)
    for _, thing in change.things:
        if thing:
            grid.put(thing)
    for door_id in change.locks:
        grid.lock(grid.things[door_id])
