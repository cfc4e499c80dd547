"""From a map's plan to the world on tick 0, with warnings about what looks unmeant."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from tickhold_server.games.contract import BadOptions, Setup
from tickhold_server.games.dice import Dice
from tickhold_server.games.dungeon import balance
from tickhold_server.games.dungeon.board import Board
from tickhold_server.games.dungeon.circuits import settle
from tickhold_server.games.dungeon.layout import Layout
from tickhold_server.games.dungeon.objectives import goal_is_met
from tickhold_server.games.dungeon.pieces import FIXTURES, Spot, Thing
from tickhold_server.games.dungeon.player import Player
from tickhold_server.games.dungeon.reader import Placement, Plan
from tickhold_server.games.dungeon.world import Premise, World
from tickhold_server.games.goals import conditions
from tickhold_server.games.grid import Tile
from tickhold_server.games.mapfile import check_size, plain, quoted

_QUOTA_OF_KIND = {"one_ring": "Ring", "spider": "spiders", "portal": "portals"}


def found_world(plan: Plan, setup: Setup) -> World:
    """Build the world, adding to the plan's warnings."""
    layout = _lay_out(plan.placements, setup)
    entrance = layout.spot(next(each.tile for each in plan.placements if each.kind == "player"))
    pieces = dict(enumerate(_without_extras(plan), 1))
    board = _build_board(plan, layout, pieces)
    creatures = {number: each for number, each in pieces.items() if each.kind in balance.CREATURES}
    premise = Premise(
        mode=setup.mode,
        goal=plan.goal,
        entrance=entrance,
        hunted=bool(creatures or board.counts["zombie_toast_spawner"]),
        wire_chains=setup.options.wire_chains,
        treasures=board.counts["treasure"],
        hint=setup.map.about,
    )
    world = World(
        premise=premise,
        board=board,
        player=Player(entrance, balance.MODES[setup.mode].health),
        dice=Dice.seeded(setup.seed, "play"),
        history=deque(maxlen=balance.HISTORY_TICKS),
        next_id=len(pieces) + 1,
        ring_made=bool(board.counts["one_ring"]),
    )
    for number, each in creatures.items():
        world.put(world.newborn(number, each.kind, layout.spot(each.tile), gear=()))
    _check_wires(world, pieces, plan.warnings)
    settle(world)
    _check_goal(world, plan.warnings)
    return world


def _lay_out(placements: list[Placement], setup: Setup) -> Layout:
    xs, ys = zip(*(each.tile for each in placements), strict=True)
    width, height = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
    check_size(width, height, setup.limits)
    margin = balance.MARGIN
    return Layout(min(xs) - margin, min(ys) - margin, width + 2 * margin, height + 2 * margin)


def _without_extras(plan: Plan) -> list[Placement]:
    """Everything but the walls and the player, less what the rules have no room for."""
    kept = []
    used = Counter[str]()
    kinds_at = defaultdict[Tile, list[str]](list)
    for each in plan.placements:
        if each.kind in ("wall", "player"):
            continue
        here = kinds_at[each.tile]
        quotas = list(_quotas(each, heaped=len(here) >= 2))
        if full := next((name for name in quotas if used[name] == balance.MAP_QUOTAS[name]), None):
            cause = f"a map has at most {used[full]:,} {full}"
        elif each.kind in FIXTURES and each.kind in here:
            cause = f"there is one at {each.tile} already"
        else:
            kept.append(each)
            here.append(each.kind)
            used.update(quotas)
            continue
        plan.warnings.append(f"{each.where}: this {each.kind} is dropped, because {cause}.")
    return kept


def _quotas(placement: Placement, *, heaped: bool) -> Iterator[str]:
    if placement.kind in _QUOTA_OF_KIND:
        yield _QUOTA_OF_KIND[placement.kind]
    if placement.kind == "bomb" and placement.logic:
        yield "placed bombs"
    if placement.kind in balance.CREATURES:
        yield "creatures"
    elif heaped:
        yield "heaped things"


def _build_board(plan: Plan, layout: Layout, pieces: dict[int, Placement]) -> Board:
    walls = {each.tile for each in plan.placements if each.kind == "wall"}
    xs = range(layout.left, layout.left + layout.width)
    ys = range(layout.top, layout.top + layout.height)
    rows = ["".join("#" if (x, y) in walls else "." for x in xs) for y in ys]
    partners = _pair_portals(plan, layout, pieces)
    things = [
        Thing(
            number,
            each.kind,
            layout.spot(each.tile),
            key=each.key,
            logic=each.logic,
            placed=each.kind == "bomb" and each.logic is not None,
            movement_factor=each.movement_factor,
            colour=each.colour,
            partner=partners.get(number),
        )
        for number, each in pieces.items()
        if each.kind not in balance.CREATURES
    ]
    return Board(layout, rows, things, [number for number, each in pieces.items() if each.unlocked])


def _pair_portals(plan: Plan, layout: Layout, pieces: dict[int, Placement]) -> dict[int, Spot]:
    """Where each portal's partner is. Those of one colour pair up in file order."""
    partners = {}
    single: dict[str, int] = {}
    for number, portal in pieces.items():
        if portal.kind != "portal":
            continue
        colour = plain(portal.colour or "") or portal.colour or ""
        if (first := single.pop(colour, None)) is None:
            single[colour] = number
        else:
            partners[first] = layout.spot(portal.tile)
            partners[number] = layout.spot(pieces[first].tile)
    for portal in map(pieces.__getitem__, single.values()):
        name = f"{quoted(portal.colour)} portal" if portal.colour else "portal"
        plan.warnings.append(f"{portal.where}: this {name} has no partner, so it is floor.")
    return partners


def _check_wires(world: World, pieces: dict[int, Placement], warnings: list[str]) -> None:
    wires = world.board.fixtures["wire"]
    if world.premise.wire_chains:
        if len(wires) > balance.MAX_CHAINED_WIRES:
            raise BadOptions(
                f"wire_chains is for maps of at most {balance.MAX_CHAINED_WIRES} wires, "
                f"and this one has {len(wires):,}."
            )
        return
    for wire in wires.values():
        if not wires.keys().isdisjoint(world.board.layout.beside(wire.spot)):
            warnings.append(
                f"{pieces[wire.id].where}: wires touch here, and a wire does not power another. "
                "If the map relies on that, turn on the option wire_chains."
            )
            return


def _check_goal(world: World, warnings: list[str]) -> None:
    wants_exit = any(goal.kind == "exit" for goal in conditions(world.premise.goal))
    if wants_exit and not world.board.counts["exit"]:
        warnings.append('goal-condition: the goal "exit" cannot be met, as the map has no exit.')
    if goal_is_met(world):
        warnings.append("goal-condition: the goal is met from the start.")
