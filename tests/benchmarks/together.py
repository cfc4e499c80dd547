"""Shared runs on the real server: ./run bench speed council forwarding"""

import asyncio
import gc
import random
import resource
import statistics
import tempfile
import time
from pathlib import Path

from tests.support.cluster import servers_on
from tests.support.postgres import Postgres
from tests.support.rooms import COUNTDOWN, gather, skip_countdown, start
from tests.support.wire import Wire
from tickhold_client.load import Plan
from tickhold_client.load.bot import LoadBot
from tickhold_client.load.connection import BotConnection
from tickhold_client.load.metrics import Metrics, Recorder

SEATS = 4
PROBES = 500
OPENING_AT_ONCE = 8


class SeatBot(LoadBot):
    def _proceed(self):
        if self._view["status"] == "playing":
            super()._proceed()


async def open_council(server, plan, recorder, number):
    connections = [BotConnection(recorder) for _ in range(SEATS)]
    for seat, connection in enumerate(connections):
        loop = asyncio.get_running_loop()
        await loop.create_connection(lambda c=connection: c, server.host, server.port)
        await connection.greet()
        await connection.request("register", name=f"seat-{number}-{seat}")
    code = (await connections[0].request("host", game="loop", kind="shared"))["room"]
    for connection in connections:
        await connection.request("join", room=code)
    for connection in connections:
        await connection.request("ready", ready=True)
    run = (await connections[0].request("runs"))["runs"][0]["run"]
    game = {"realtime": True, "ticks_per_second": 4}
    return run, [SeatBot(plan, game, number, each, recorder) for each in connections]


async def play_councils(server, worlds, policy, warm_up, seconds):
    """The load's figures, which count each tick once for each seat, and the server's `cpu_us`."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 2**20), hard))
    plan, recorder = Plan(address=server.address, policy=policy), Recorder()
    at_once = asyncio.Semaphore(OPENING_AT_ONCE)

    async def begin(number):
        async with at_once:
            run, seats = await open_council(server, plan, recorder, number)
        await asyncio.sleep(COUNTDOWN)
        for bot in seats:
            await bot.connection.request("resume", run=run)
        for bot in seats:
            bot._started()
        return seats

    bots = [bot for seats in await asyncio.gather(*map(begin, range(worlds))) for bot in seats]
    # A pause of the bots' own collector would be reported as the server's lateness.
    gc.disable()
    await asyncio.sleep(warm_up)
    figures = recorder.metrics = Metrics()
    cpu, own_cpu = server.cpu_seconds(), time.process_time()
    for bot in bots:
        bot.start_counting(time.monotonic())
    await asyncio.sleep(seconds)
    figures.cpu_us = (server.cpu_seconds() - cpu) * 1e6
    figures.own_cpu = (time.process_time() - own_cpu) / seconds
    # A council that has ended falls silent.
    assert not figures.errors.keys() - {"illegal_action", "idle"}, figures.errors
    figures.playing = sum(bot._view["status"] == "playing" for bot in bots)
    for bot in bots:
        bot.stop()
        bot.connection.close()
    gc.enable()
    return figures


def forwarding():
    """One action in flight, with pauses of 2 to 12 ms, until another seat's view shows it."""
    with Postgres(fsync=True) as postgres, tempfile.TemporaryDirectory() as folder:
        url = postgres.new_database()
        with servers_on(url, Path(folder), 3) as servers:
            owner, second, third = seats = [Wire(server).register() for server in servers]
            gather(seats, "club", "shared")
            start(seats, before_resuming=lambda: skip_countdown(url))
            routes = {"from the owner's": (owner, second), "through the owner": (second, third)}
            times = {name: [probe(*ends) for _ in range(PROBES)] for name, ends in routes.items()}
    return {
        f"Action to another server's seat, {name}, p{rank} (ms)": statistics.quantiles(each, n=100)[
            rank - 1
        ]
        for name, each in times.items()
        for rank in (50, 99)
    }


def probe(actor, other):
    time.sleep(random.uniform(0.002, 0.012))
    seat = actor.snapshot["seat"]
    total, began = actor.view["totals"][seat] + 1, time.perf_counter()
    actor.send("act", action={"do": "add", "amount": 1})
    while other.view["totals"][seat] < total:
        other.receive()
    elapsed = time.perf_counter() - began
    assert actor.reply()["t"] == "ok"
    return 1000 * elapsed
