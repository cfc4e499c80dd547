"""Loop in process: what a tick costs, and how bots fare on each map, alone or in a council.

python -m tests.benchmarks.loop [balance [RUNS] | council [RUNS]]
"""

import contextlib
import gc
import statistics
import sys
import time
import tracemalloc
from unittest import mock

import msgspec

from tests.support.games import act, restored, start
from tickhold_client.bots.loop import Bot
from tickhold_protocol import diff, encode
from tickhold_server.games import IllegalAction
from tickhold_server.games.goals import Goal
from tickhold_server.games.loop import Loop, balance
from tickhold_server.games.registry import read_action

LEGEND = msgspec.to_builtins(Loop.description.legend)
FIFTY_TILES = "millpond"
MAPS_WITH_GOALS = ("meadow", "millpond", "switchbacks", "barrows")
DISTANT_GOAL = Goal("and", subgoals=(Goal("experience", 10**6), Goal("gold", 10**6)))


def play(run, bot, until=lambda run: False):
    while run.result() is None and not until(run):
        action = bot.choose(run.view())
        if action:
            act(run, **action)
        else:
            run.tick()
    return run


def council(seats, **choices):
    """A new council with everybody present."""
    run = start(Loop, mode="council", seats=seats, **choices)
    for seat in range(seats):
        run.arrive(seat)
    return run


def hosted_view(run, seat):
    return run.view(seat) | {"waiting_for": run.waiting_for()}


def play_together(run, bots, until=lambda run: False):
    """All the bots choose before any acts, as over a network. Returns the actions' events."""
    events = []
    while not run.world.ending and not until(run):
        chosen = {seat: bot.choose(hosted_view(run, seat)) for seat, bot in bots.items()}
        for seat, action in chosen.items():
            if action and not run.world.ending:
                with contextlib.suppress(IllegalAction):
                    events += run.act(seat, read_action(Loop, action))
        if not any(chosen.values()):
            if run.waiting():
                break
            run.tick()
    return events


def runs_at(loops, count):
    """Living runs with one of each building, on the 50-tile ring with its goal put far off."""
    runs, seed = [], 0
    while len(runs) < count:
        seed += 1
        world = start(Loop, seed=str(seed), map=FIFTY_TILES).world
        world.goal = DISTANT_GOAL
        run = Loop(world)
        play(run, Bot(LEGEND, most_of_each=1), lambda run: run.world.loops >= loops)
        if run.result() is None:
            runs.append(run)
    return runs


def script(run, ticks):
    """The bot's next moves on a copy of the run, so that its thinking is not timed."""
    run, bot, moves = restored(run), Bot(LEGEND, most_of_each=1), []
    while len(moves) < ticks and run.result() is None:
        actions = []
        while action := bot.choose(run.view()):
            actions.append(action)
            act(run, **action)
        moves.append(actions)
        run.tick()
    return moves


def measure(runs, scripts):
    """Mean µs and patch bytes a tick, and entities. The runs take turns, as in a server."""
    runs = [restored(run) for run in runs]
    views = [run.view() for run in runs]
    spent, sizes, entities = 0, [], []
    for seq, moves in enumerate(zip(*scripts, strict=False), 1000):
        for index, actions in enumerate(moves):
            for action in actions:
                act(runs[index], **action)
                views[index] = runs[index].view()
        patches = []
        began = time.process_time()
        for index, run in enumerate(runs):
            events, view = run.tick(), run.view()
            patches.append((diff(views[index], view), events))
            views[index] = view
        spent += time.process_time() - began
        for change, events in patches:
            patch = {"t": "patch", "seq": seq, "diff": change}
            sizes.append(len(encode(patch | {"events": events} if events else patch)))
        entities += [len(view["entities"]) for view in views]
    return spent / len(sizes) * 1e6, statistics.mean(sizes), statistics.mean(entities)


def on_equal_entities():
    """`measure` at loops 10 and 100, without the rules that bring more enemies as loops pass."""
    never = 10**9
    rules = {"LOOPS_PER_EXTRA_SLUG": never, "ADVANCED_ENEMY_LOOPS": never, "BOSSES": {}}
    with mock.patch.multiple(balance, **rules):
        ages = [runs_at(loops, 20) for loops in (9, 99)]
        scripted = [(runs, [script(run, 300) for run in runs]) for runs in ages]
        rounds = [[measure(*each) for each in scripted] for _ in range(5)]
    return [sorted(age)[2] for age in zip(*rounds, strict=True)]


def kib_a_world(runs):
    tracemalloc.start()
    live = [restored(run) for run in runs]
    views = [run.view() for run in live]
    gc.collect()
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return used / len(views) / 1024


def main():
    print("Loop, 50-tile ring, one of each building: tick + view + diff, median of 5")
    print("| From loop | µs a tick | Patch bytes | Entities | KiB a world | Snapshot bytes |")
    print("|---|---|---|---|---|---|")
    for loops, count in ((9, 50), (99, 10)):
        runs = runs_at(loops, count)
        scripts = [script(run, 300) for run in runs]
        cost, size, entities = sorted(measure(runs, scripts) for _ in range(5))[2]
        saved = statistics.mean(len(encode(run.snapshot())) for run in runs)
        figures = (
            f"{cost:.1f} | {size:.0f} | {entities:.0f} | {kib_a_world(runs):.1f} | {saved:.0f}"
        )
        print(f"| {loops} | {figures} |")


def win_rates(count):
    print("| Map | Builds | Won | Median ticks of a win | Median loops | Median score |")
    print("|---|---|---|---|---|---|")
    for each in Loop.description.maps:
        for builds, most in (("yes", None), ("no", 0)):
            runs = [
                play(start(Loop, seed=str(seed), map=each.id), Bot(LEGEND, most))
                for seed in range(count)
            ]
            wins = [run.world.tick for run in runs if run.result().won]
            ticks = f"{statistics.median(wins):,.0f}" if wins else ""
            loops = statistics.median(run.world.loops for run in runs)
            score = statistics.median(run.result().score for run in runs)
            figures = f"{len(wins)} of {count} | {ticks} | {loops:.0f} | {score:,.0f}"
            print(f"| {each.id} | {builds} | {figures} |", flush=True)


def council_win_rates(count):
    print(f"Wins of {count}, in median ticks (median cards built by the seat that built fewest)")
    print("| Map | Alone | 2 seats | 3 seats | 4 seats |")
    print("|---|---|---|---|---|")
    for map in MAPS_WITH_GOALS:
        cells = [council_figures(map, seats, count) for seats in (1, 2, 3, 4)]
        print(f"| {map} | {' | '.join(cells)} |", flush=True)


def council_figures(map, seats, count):
    wins, built = [], []
    for seed in range(count):
        if seats == 1:
            run = play(start(Loop, seed=str(seed), map=map), Bot(LEGEND))
        else:
            run = council(seats, seed=str(seed), map=map)
            events = play_together(run, {seat: Bot(LEGEND) for seat in range(seats)})
            builders = [event["seat"] for event in events if event["kind"] == "place"]
            built.append(min(builders.count(seat) for seat in range(seats)))
        if run.world.ending.won:
            wins.append(run.world.tick)
    figures = f"{len(wins)} in {statistics.median(wins or [0]):,.0f}"
    return f"{figures} ({statistics.median(built):.0f})" if built else figures


if __name__ == "__main__":
    if sys.argv[1:2] == ["balance"]:
        win_rates(int(sys.argv[2]) if sys.argv[2:] else 20)
    elif sys.argv[1:2] == ["council"]:
        council_win_rates(int(sys.argv[2]) if sys.argv[2:] else 20)
    else:
        main()
