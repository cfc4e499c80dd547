"""Switches, wires and the devices that they drive, bombs among them."""

from collections.abc import Callable, Iterator, Mapping

from tickhold_server.games.dungeon.grid import Grid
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


def update_circuits(world: World) -> None:
    """Bring switches, then wires, then devices into line with whatever has changed."""
    grid = world.grid
    if not grid.circuit_changes:
        return
    for spot in _with_neighbours(grid, grid.fixtures["switch"]):
        _set_power(world, grid.fixtures["switch"][spot], spot in grid.pressed)
    for network in _networks(world):
        live = any(spot + step in grid.pressed for spot in network for step in grid.bounds.steps)
        for spot in network:
            _set_power(world, grid.fixtures["wire"][spot], live)
    for spot in _with_neighbours(grid, grid.devices):
        for device in grid.devices[spot]:
            grid.set_active(device, _holds(grid, device))
    grid.circuit_changes.clear()


def _with_neighbours(grid: Grid, among: Mapping[Spot, object]) -> list[Spot]:
    """Those of some tiles that have changed, or are beside one that has."""
    if not among:
        return []
    near = {spot + step for step in (0, *grid.bounds.steps) for spot in grid.circuit_changes}
    return sorted(among.keys() & near)


def _networks(world: World) -> Iterator[list[Spot]]:
    """The groups of wires that may have changed. Without chains, each wire is on its own."""
    grid = world.grid
    wires = grid.fixtures["wire"]
    seen: set[Spot] = set()
    for first in _with_neighbours(grid, wires):
        if first in seen:
            continue
        seen.add(first)
        network = [first]
        for spot in network if world.constants.wire_chains else ():
            joined = [near for near in grid.bounds.beside(spot) if near in wires]
            network += [near for near in joined if near not in seen]
            seen.update(joined)
        yield network


def _set_power(world: World, source: Thing, on: bool) -> None:
    if on != (source.since is not None):
        world.put(source._replace(since=world.tick if on else None))


def _holds(grid: Grid, device: Thing) -> bool:
    inputs = [
        source
        for kind in SOURCES
        for step in grid.bounds.steps
        if (source := grid.fixtures[kind].get(device.spot + step))
    ]
    live = [source.since for source in inputs if source.since is not None]
    switch_off = any(source.kind == "switch" and source.since is None for source in inputs)
    return LOGIC[device.logic or "or"](live, switch_off)


def explode_bombs(world: World) -> None:
    """Every powered bomb goes off at once. Bombs that a blast destroys do not."""
    grid = world.grid
    if not grid.armed:
        return
    centres = sorted({grid.things[bomb].spot for bomb in grid.armed})
    blast = {centre + offset for centre in centres for offset in (0, *grid.bounds.circle)}
    for spot in sorted(blast):
        world.destroy_wall(spot)
        for thing in sorted(grid.at(spot)):
            world.destroy(thing)
    for creature in [each for each in world.creatures.values() if each.spot in blast]:
        world.destroy(creature)
    text = "A bomb explodes." if len(centres) == 1 else f"{len(centres):,} bombs explode."
    world.emit("explosion", text, centres[0])
