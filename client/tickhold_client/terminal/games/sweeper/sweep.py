"""Minesweeper's chord, on foot: flag or explore the dark around a number, as it allows."""

from tickhold_client.terminal.addon import RunContext
from tickhold_client.terminal.games.sweeper.floor import DARK, MONSTER, Floor
from tickhold_client.terminal.scene import Point


async def sweep(run: RunContext, number: Point) -> None:
    reading = Floor(run.scene).read(number)
    if reading is None or not reading.unmarked:
        run.say("Sweep a number that has ? around it.")
    elif reading.rest_are_monsters:
        for x, y in reading.unmarked:
            # A companion may have flagged it meanwhile, and a second flag would take that off.
            if (x, y) not in Floor(run.scene).flags:
                await run.act({"do": "flag", "x": x, "y": y})
    elif reading.rest_are_safe:
        await _explore(run, set(reading.unmarked))
    elif reading.marked > reading.most:
        run.say("There are too many flags around this number.")
    else:
        run.say("This number alone does not settle the tiles around it.")


async def _explore(run: RunContext, tiles: set[Point]) -> None:
    while tiles and run.playing and (ground := run.scene.ground):
        if not (route := ground.route(tiles)):
            run.say("The rest is out of reach for now.")
            return
        nearest = route[-1].to
        tiles.remove(nearest)
        # An ambush means that a flag was wrong.
        if not await run.travel(nearest, enter=True) or run.scene.tile(nearest) in (MONSTER, DARK):
            return
