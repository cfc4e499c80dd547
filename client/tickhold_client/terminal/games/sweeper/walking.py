"""Moving and travelling, with a confirmation before any step that cannot be undone."""

from itertools import pairwise

from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.games.sweeper import shop
from tickhold_client.terminal.games.sweeper.floor import (
    DARK,
    ITEMS,
    MERCHANT,
    MONSTER,
    STAIR,
    ULTIMATE,
    Floor,
    direction_to,
)
from tickhold_client.terminal.scene import Point
from tickhold_client.terminal.styled_text import key_name


async def press_toward(run: RunContext, tile: Point) -> None:
    """Act on a tile beside the player."""
    floor = Floor(run.scene)
    if run.scene.tile(tile) == MERCHANT:
        await shop.trade(run)
        return
    question = _question(floor, run.scene.tile(tile))
    if question is None or await run.confirm(*question):
        await run.act({"do": "move", "dir": direction_to(floor.player, tile)})


def _question(floor: Floor, shown: str) -> tuple[str, str] | None:
    """A terminal cannot tell a held key from a new press for sure, so these always ask."""
    stats = floor.scene.stats
    if shown == MONSTER:
        cost = f"{max(1, stats['dice'] // 2)} to {stats['dice'] * 5}"
        return f"A fight costs {cost} HP, and you have {stats['hp']}.", "Fight"
    if shown not in (STAIR, ULTIMATE) or floor.doom.get("sealed", {}).get("left"):
        return None
    left = len(floor.items_on(floor.tiles()))
    behind = f" Items in sight that you would leave: {left}." if left else ""
    if shown == STAIR:
        return f"Climb to floor {stats['floor'] + 1}? There is no way back.{behind}", "Climb"
    return f"The ultimate treasure ends the run.{behind}", "Take it and win"


async def travel(run: RunContext, goal: Point, *, finish: bool = False) -> bool:
    """Walk onto a number, or up to anything else. Returns whether the player got there.

    The last step is taken toward a monster, stair or merchant, each of which asks first. Toward
    an item or a dark tile it is taken only if `finish`, or if the player stood beside it already.
    """
    floor = Floor(run.scene)
    shown = run.scene.tile(goal)
    route = floor.route(goal)
    if route is None:
        run.say("You know no way there.")
        return False
    walk = route if shown.isdigit() else route[:-1]
    takes_a_move = shown == DARK or shown in ITEMS
    stops_short = takes_a_move and bool(walk) and not finish
    moves = len(walk) + (takes_a_move and not stops_short)
    if not await _agrees_to_the_cost(run, floor, walk, moves):
        return False
    steps = pairwise([floor.player, *walk])
    if not await run.travel({"do": "move", "dir": direction_to(*step)} for step in steps):
        return False
    if stops_short:
        arrow = key_name(direction_to(walk[-1], goal))
        run.say(f"Press {arrow} or click it to {'explore' if shown == DARK else 'take'} it.")
    elif not shown.isdigit():
        await press_toward(run, goal)
    return True


async def _agrees_to_the_cost(run: RunContext, floor: Floor, walk: list[Point], moves: int) -> bool:
    scene = floor.scene
    costs = []
    if items := [scene.tile_look(item).name for item in floor.items_on(walk)]:
        costs.append(f"The only way there takes what lies on it: {', '.join(items)}.")
    if paid := floor.paid_moves(moves):
        costs.append(f"Moves there that cost HP: {paid}. {scene.look('exhaustion').about}")
    return not costs or await run.confirm(" ".join(costs), "Go", "Stay")


async def sweep(run: RunContext, number: Point) -> None:
    """Minesweeper's chord, on foot: flag or explore the dark around a number, as it allows."""
    reading = Floor(run.scene).read(number)
    if reading is None or not reading.unmarked:
        run.say("Sweep a number that has ? around it.")
    elif reading.rest_are_monsters:
        for x, y in reading.unmarked:
            await run.act({"do": "flag", "x": x, "y": y})
    elif reading.rest_are_safe:
        await _explore(run, reading.unmarked)
    elif reading.marked > reading.most:
        run.say("There are too many flags around this number.")
    else:
        run.say("This number alone does not settle the tiles around it.")


async def _explore(run: RunContext, tiles: list[Point]) -> None:
    while tiles and run.playing:
        floor = Floor(run.scene)
        routes = [route for tile in tiles if (route := floor.route(tile))]
        if not routes:
            run.say("The rest is out of reach for now.")
            return
        nearest = min(routes, key=lambda route: (len(floor.items_on(route)), len(route)))[-1]
        tiles.remove(nearest)
        arrived = await travel(run, nearest, finish=True)
        # An ambush means that a flag was wrong.
        if not arrived or run.scene.tile(nearest) in (MONSTER, DARK):
            return
