"""Switches, wires and the devices that they drive, bombs among them."""

from collections.abc import Callable, Iterator, Mapping

from tickhold_server.games.dungeon.board import Board
from tickhold_server.games.dungeon.pieces import SOURCES, Spot, Thing
from tickhold_server.games.dungeon.world import World

# Each takes the ticks on which a device's live inputs came on, and whether a switch is off.
LOGIC: dict[str, Callable[[list[int], bool], bool]] = {
    "or": lambda live, switch_off: len(live) >= 1,
    "and": lambda live, switch_off: len(live) >= 2 and not switch_off,
    "xor": lambda live, switch_off: len(live) == 1,
    "not": lambda live, switch_off: not live,
    "co_and": lambda live, switch_off: len(set(live)) < len(live),
}


def settle(world: World) -> None:
    """Bring switches, then wires, then devices into line with whatever has changed."""
    board = world.board
    if not board.unsettled:
        return
    for spot in _with_neighbours(board, board.fixtures["switch"]):
        _set_power(world, board.fixtures["switch"][spot], spot in board.pressed)
    for network in _networks(world):
        live = any(spot + step in board.pressed for spot in network for step in board.layout.steps)
        for spot in network:
            _set_power(world, board.fixtures["wire"][spot], live)
    for spot in _with_neighbours(board, board.devices):
        for device in board.devices[spot].values():
            board.set_active(device, _holds(board, device))
    board.unsettled.clear()


def _with_neighbours(board: Board, among: Mapping[Spot, object]) -> list[Spot]:
    """Those of some tiles that are unsettled, or beside one that is."""
    if not among:
        return []
    near = {spot + step for step in (0, *board.layout.steps) for spot in board.unsettled}
    return sorted(among.keys() & near)


def _networks(world: World) -> Iterator[list[Spot]]:
    """The groups of wires that may have changed. Without chains, each wire is on its own."""
    board = world.board
    wires = board.fixtures["wire"]
    seen: set[Spot] = set()
    for first in _with_neighbours(board, wires):
        if first in seen:
            continue
        seen.add(first)
        network = [first]
        for spot in network if world.premise.wire_chains else ():
            joined = [near for near in board.layout.beside(spot) if near in wires]
            network += [near for near in joined if near not in seen]
            seen.update(joined)
        yield network


def _set_power(world: World, source: Thing, on: bool) -> None:
    if on != (source.since is not None):
        world.put(source._replace(since=world.tick if on else None))


def _holds(board: Board, device: Thing) -> bool:
    inputs = [
        source
        for kind in SOURCES
        for step in board.layout.steps
        if (source := board.fixtures[kind].get(device.spot + step))
    ]
    live = [source.since for source in inputs if source.since is not None]
    switch_off = any(source.kind == "switch" and source.since is None for source in inputs)
    return LOGIC[device.logic or "or"](live, switch_off)


def explode_bombs(world: World) -> None:
    """Every powered bomb goes off at once. Bombs that a blast destroys do not."""
    board = world.board
    centres = sorted({board.things[bomb].spot for bomb in board.armed})
    if not centres:
        return
    blast = {centre + offset for centre in centres for offset in (0, *board.layout.circle)}
    for spot in sorted(blast):
        world.raze(spot)
        for thing in sorted(board.at(spot)):
            world.destroy(thing)
    for creature in [each for each in world.creatures.values() if each.spot in blast]:
        world.destroy(creature)
    text = "A bomb explodes." if len(centres) == 1 else f"{len(centres):,} bombs explode."
    world.tell("explosion", text, centres[0])
