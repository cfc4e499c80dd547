"""The page and the SDK find the same routes."""

import json
import subprocess
from itertools import pairwise
from pathlib import Path

import msgspec

from tests.support.games import random_step, start
from tickhold_client.travel import Crossing, Ground, tile_of
from tickhold_server.games import Dice
from tickhold_server.games.dungeon.game import Dungeon
from tickhold_server.games.loop.game import Loop
from tickhold_server.games.sweeper.game import Sweeper


def real_views(dice):
    """Early, late and ended views of every map. An ended Sweeper floor shows all its items."""
    runs = [start(game, map=each.id) for game in (Dungeon, Loop) for each in game.description.maps]
    runs += [start(Sweeper, seed=str(seed)) for seed in range(12)]
    for run in runs:
        legend = msgspec.to_builtins(run.description.legend)
        for step in range(61):
            if step % 20 == 0 or run.result():
                view = json.loads(json.dumps(run.view()))
                yield {"view": view, "legend": legend, "goals": goals_in(view, dice)}
            if run.result():
                break
            random_step(run, dice)


def goals_in(view, dice):
    shape, entities = view["map"], list(view["entities"].values())
    columns = range(shape["left"] - 1, shape["left"] + shape["width"] + 1)
    rows = range(shape["top"] - 1, shape["top"] + shape["height"] + 1)
    anywhere = [(dice.pick(columns), dice.pick(rows)) for _ in range(15)]
    return anywhere + [tile_of(dice.pick(entities)) for _ in range(10)]


def test_the_page_finds_the_routes_of_the_sdk(node):
    cases = list(real_views(Dice.seeded("routes")))
    command = [node, Path(__file__).with_name("routes.mjs")]
    output = subprocess.check_output(command, input=json.dumps(cases), encoding="utf-8")
    met = set()
    for case, routes in zip(cases, json.loads(output), strict=True):
        ground = Ground(case["view"], case["legend"])
        for goal, found in zip(case["goals"], routes, strict=True):
            route = ground.route({goal})
            assert found == json.loads(json.dumps(route)), (case["view"], goal)
            tiles = [ground.player, *(step.to for step in route or [])]
            met |= {ground.crossing(tile) for tile in tiles[1:-1]}
            met |= {ground.crossing(goal) if route else "no way"}
            jumps = (abs(x - a) + abs(y - b) > 1 for (x, y), (a, b) in pairwise(tiles))
            met |= {"portal"} if any(jumps) else set()
    assert met == {*Crossing, "no way", "portal"}
