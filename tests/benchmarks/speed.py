"""The real server under load, with accounts, saving and recording on. Needs Linux.

./run bench speed [MEASURE[=WORLDS] ...]
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from functools import cache, partial

from tests.benchmarks import loop, spectators, together
from tests.benchmarks.server import BenchmarkServer
from tests.faults.rigged import limits
from tests.faults.transports import TRANSPORTS
from tickhold_client.bots.loop import Bot
from tickhold_client.load import Plan, drive
from tickhold_client.load.policies import Idle
from tickhold_server.worlds.persistence import PATCHES_PER_CHUNK

WARM_UP, SECONDS = 6, 15
PROBES = 1000


def a_chunk_at(ticks_per_second):
    """Long enough for every world to be snapshotted and its recording compressed, once."""
    return PATCHES_PER_CHUNK / ticks_per_second


def measure(game, bots, *, seconds=SECONDS, loop_saves=(), meanwhile=None, env=None, **plan):
    """A load's figures, with the server's `cpu_us`, `kib_each` and `meanwhile`'s result."""

    async def load(server):
        seen, idle_kib = {}, server.resident_kib()

        def started():
            seen["cpu"] = server.cpu_seconds()
            if meanwhile:
                seen["meanwhile"] = asyncio.ensure_future(meanwhile(server))

        def ended():
            seen["cpu"] = server.cpu_seconds() - seen["cpu"]
            seen["kib"] = server.resident_kib() - idle_kib

        wanted = Plan(
            address=server.address,
            game=game,
            bots=bots,
            seconds=seconds,
            warm_up=WARM_UP,
            keep=True,
            **plan,
        )
        figures = await drive(wanted, on_start=started, on_end=ended)
        assert not figures.errors.keys() - {"illegal_action"}, figures.errors
        figures.cpu_us, figures.kib_each = seen["cpu"] * 1e6, seen["kib"] / bots
        figures.meanwhile = await seen["meanwhile"] if meanwhile else None
        return figures

    with (
        tempfile.TemporaryDirectory() as folder,
        BenchmarkServer(folder, loop_saves, env) as server,
    ):
        return asyncio.run(load(server))


def swarm(count=500):
    figures = measure("swarm", count, seconds=a_chunk_at(10), policy=Idle)
    return {
        f"CPU a world-tick, swarm, {count:,} worlds (µs)": figures.cpu_us / figures.ticks_delivered,
        "Mean swarm patch (bytes)": figures.patch_bytes / figures.patches,
    }


class Frugal(Bot):
    """Equips, drinks and keeps one of each building, and walks past the shop."""

    def __init__(self, legend):
        super().__init__(legend, most_of_each=1)

    def choose(self, view):
        action = super().choose(view)
        trades = action and action["do"] in ("buy", "sell", "sell_coin")
        return {"do": "depart"} if trades else action


@cache
def saves_around_loop_ten():
    """From loop 7, and spread along the ring as independent players would be."""
    runs = loop.runs_at(6, 100)
    for number, run in enumerate(runs):
        stop = run.view()["tick"] + number
        loop.play(run, Frugal(loop.LEGEND), lambda run, stop=stop: run.view()["tick"] >= stop)
    return [run.snapshot() for run in runs]


def loop_worlds(count=750):
    saves = saves_around_loop_ten()
    figures = measure("loop", count, seconds=a_chunk_at(4), loop_saves=saves, policy=Frugal)
    worlds = f"{count:,} worlds"
    return {
        f"CPU a Loop tick, {worlds} (µs)": figures.cpu_us / figures.ticks_delivered,
        f"Memory a Loop world, {worlds} (KiB)": figures.kib_each,
        f"Loop ticks within 50 ms, {worlds} (%)": 100 * figures.tick_lateness.share_within(0.05),
        f"Loop ticks delivered, {worlds} (%)": 100 * figures.ticks_delivered / figures.ticks_due,
        f"Mean Loop patch, {worlds} (bytes)": figures.patch_bytes / figures.patches,
        f"The bots' own CPU, {worlds} (% of a core)": 100 * figures.own_cpu,
    }


class Unhurried(Frugal):
    """Looks up every two seconds. Otherwise 2,000 bots would be late, and not the server."""

    def __init__(self, legend):
        super().__init__(legend)
        self._looks_at = random.randrange(8)

    def choose(self, view):
        is_due = view["tick"] % 8 == self._looks_at or view["stats"]["phase"] == "castle"
        return super().choose(view) if is_due else None


def council(count=200):
    """Beside as many solo worlds, from the same saves and with the same bot in every seat."""
    saves, seconds = saves_around_loop_ten(), a_chunk_at(4)
    solo = measure("loop", count, seconds=seconds, loop_saves=saves, policy=Unhurried)
    with tempfile.TemporaryDirectory() as folder, BenchmarkServer(folder, saves) as server:
        shared = asyncio.run(together.play_councils(server, count, Unhurried, WARM_UP, seconds))
    solo_us = solo.cpu_us / solo.ticks_delivered
    shared_us = shared.cpu_us / shared.ticks_delivered * together.SEATS
    worlds = f"{count:,} worlds"
    return {
        f"CPU a Loop tick, {worlds} (µs)": solo_us,
        f"CPU a tick of a four-seat council, {worlds} (µs)": shared_us,
        "The council's tick, in solo ticks": shared_us / solo_us,
        f"Council ticks within 50 ms, {worlds} (%)": 100 * shared.tick_lateness.share_within(0.05),
        f"Council ticks delivered, {worlds} (%)": 100 * shared.ticks_delivered / shared.ticks_due,
        "Councils that played to the end of the measure": shared.playing / together.SEATS,
        "The councils' bots' own CPU (% of a core)": 100 * shared.own_cpu,
    }


def crowd():
    watched = measure(
        *("loop", 1),
        seconds=2 * spectators.SECONDS,
        loop_saves=saves_around_loop_ten(),
        meanwhile=spectators.watch_the_live_run,
        policy=Frugal,
        speed=spectators.SPEED,
        choices={"private": False},
    )
    bare = asyncio.run(spectators.bare_write())
    return {
        "CPU for each of 1,000 spectators and each tick (µs)": watched.meanwhile,
        "CPU a bare Twisted write (µs)": bare,
        "A spectator's tick, in bare writes": watched.meanwhile / bare,
    }


def aging():
    figures = {}
    for loops, (cost, _, entities) in zip((10, 100), loop.on_equal_entities(), strict=True):
        figures[f"Tick, view and diff in process, loop {loops} (µs)"] = cost
        figures[f"Entities, loop {loops}"] = entities
    return figures


class Wanderer:
    """Dungeon's own bot thinks too long for one core to run 200 of it."""

    def __init__(self, legend):
        self._dice = random.Random(1)

    def choose(self, view):
        return {"do": "move", "dir": self._dice.choice(["up", "down", "left", "right"])}


def actions(game, policy=None, **choices):
    figures = measure(game, 200, rate=2, policy=policy, choices=choices)
    return {
        f"CPU a stored {game} action, 400 a second (µs)": figures.cpu_us / figures.actions,
        f"Action to ok, {game}, p50 (ms)": 1000 * figures.action_to_ok.percentile(50),
    }


def latency():
    figures = {}
    for transport in ("tcp", "websocket"):
        # The probe acts 140 times a second, which is beyond a share, and would wait in the queue.
        env = limits(connection_share=1)
        probe = partial(probe_from_another_process, transport)
        p50, p99 = measure("swarm", 200, policy=Idle, meanwhile=probe, env=env).meanwhile
        figures[f"Action to patch beside 200 worlds, {transport}, p50 (ms)"] = p50
        figures[f"Action to patch beside 200 worlds, {transport}, p99 (ms)"] = p99
    return figures


async def probe_from_another_process(transport, server):
    arguments = ["probe", transport, str(server.port), str(server.http_port)]
    command = [sys.executable, "-m", __spec__.name, *arguments]
    probe = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    return [float(each) for each in (await probe.communicate())[0].split()]


class Probe:
    """One action in flight, with pauses of 2 to 12 ms, until the view shows it."""

    host = "127.0.0.1"

    def __init__(self, transport, port, http_port):
        self.transport, self.port, self.http_port = TRANSPORTS[transport], int(port), int(http_port)

    def run(self):
        client, times = self.transport(self).register(), []
        client.ok("new", game="swarm")
        for number in range(1, PROBES + 1):
            time.sleep(random.uniform(0.002, 0.012))
            began = time.perf_counter()
            client.send("act", action={"do": "nudge"})
            while client.view["stats"]["nudges"] < number:
                client.receive()
            times.append(1000 * (time.perf_counter() - began))
        print(statistics.median(times), statistics.quantiles(times, n=100)[-1])


MEASURES = {
    "swarm": swarm,
    "loop": loop_worlds,
    "spectators": crowd,
    "aging": aging,
    "sweeper": lambda: actions("sweeper"),
    "dungeon": lambda: actions("dungeon", Wanderer, map="maze"),
    "latency": latency,
    "council": council,
    "forwarding": together.forwarding,
}


def main():
    for name, *worlds in (each.split("=") for each in sys.argv[1:] or MEASURES):
        for label, value in MEASURES[name](*map(int, worlds)).items():
            print(f"{label:64}{value:10,.2f}", flush=True)


if __name__ == "__main__":
    Probe(*sys.argv[2:]).run() if sys.argv[1:2] == ["probe"] else main()
