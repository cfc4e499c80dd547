"""How a player fares beside badly behaved clients, and how long a full server takes to stop.

python -m tests.benchmarks.pressure [--seconds N] [--transport NAME] [stop | CASE ...]
"""

import argparse
import asyncio
import multiprocessing
import os
import sqlite3
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

from tests.benchmarks.chores import CHORES
from tests.faults.bad_clients import (
    BEHAVIOURS,
    VICTIM,
    floods_frames,
    holds_large_maps,
    misbehaving,
    ticks_towers,
)
from tests.faults.rigged import limits
from tests.faults.transports import TRANSPORTS, Tcp
from tests.faults.watching import MIB, peak_memory
from tests.support.server import ServerProcess
from tickhold_client.load import Plan, drive

AT_ONCE, ONE_ADDRESS = 4, 63
SECONDS, SECONDS_BEFORE_STOP = 10, 5
# Players who together make 100 Sweeper moves a second.
PLAYERS, RATE = 10, 10
WORLDS = 2000


@contextmanager
def scratch_server(**settings):
    with tempfile.TemporaryDirectory() as data, ServerProcess(data, **settings) as server:
        yield server


@contextmanager
def elsewhere(work):
    """In a process of its own at low priority, as it would use another machine's CPU."""
    forking = multiprocessing.get_context("fork")
    over = forking.Event()

    def nicely():
        os.nice(10)
        work(over)

    process = forking.Process(target=nicely, daemon=True)
    process.start()
    try:
        yield
    finally:
        over.set()
        process.join()
    assert process.exitcode == 0


@contextmanager
def resuming(server):
    """A player who comes back to a small run again and again. It gives how long each took."""
    times, over = [], threading.Event()

    def work():
        while not over.wait(0.25):
            began = time.monotonic()
            player.ok("resume", run=run)
            times.append(time.monotonic() - began)
            player.ok("leave")

    with Tcp(server) as player, ThreadPoolExecutor() as threads:
        run = player.register(VICTIM, password="secret").ok("new", game="sweeper")["run"]
        player.ok("leave")
        working = threads.submit(work)
        try:
            yield times
        finally:
            over.set()
        working.result()


def beside(server, work, seconds):
    """The players' waits for `ok` and the slowest `resume`, in ms, and the most memory."""
    plan = Plan(
        address=server.address,
        game="sweeper",
        bots=PLAYERS,
        rate=RATE,
        seconds=seconds,
        warm_up=1,
        keep=True,
    )
    with elsewhere(work), resuming(server) as resumes:
        waits = asyncio.run(drive(plan)).action_to_ok
    times = *map(waits.percentile, (50, 99, 100)), max(resumes)
    return [*(1000 * each for each in times), peak_memory(server) / MIB]


def beside_bad_clients(behaviour, transport, seconds):
    count = ONE_ADDRESS if behaviour in (holds_large_maps, ticks_towers) else AT_ONCE

    def work(over):
        with misbehaving([behaviour] * count, partial(transport, server)):
            over.wait(seconds + 60)

    with scratch_server() as server:
        return beside(server, work, seconds)


def beside_chore(chore, seconds):
    def work(over):
        over.wait(2)
        do()

    with scratch_server() as server:
        do = chore(server)
        return beside(server, work, seconds)


def nobody(client, over):
    over.wait()


def print_waits(names, transports, seconds):
    print("Other players' waits in ms, at the worst of the transports.")
    print(f"\n{'':24}{'p50':>8}{'p99':>8}{'worst':>8}{'resume':>8}{'MiB':>8}")
    for case in [nobody, *BEHAVIOURS, *CHORES]:
        if names and case.__name__ not in names:
            continue
        if case in CHORES:
            figures = beside_chore(case, seconds)
        else:
            fitting = [each for each in transports if (case, each) != (floods_frames, Tcp)]
            rows = [beside_bad_clients(case, transport, seconds) for transport in fitting]
            figures = map(max, zip(*rows, strict=True))
        print(f"{case.__name__:24}{''.join(f'{figure:8.0f}' for figure in figures)}", flush=True)


def print_stop():
    with scratch_server(env=limits(tick_load=1000)) as server:
        seconds, figures = asyncio.run(_stop_under_load(server))
        with closing(sqlite3.connect(server.data_dir / "tickhold.db")) as store:
            [(saved,)] = store.execute(
                "SELECT COUNT(*) FROM runs WHERE owner IS NULL AND status = 'playing'"
                " AND id NOT IN (SELECT run FROM tails)"
            )
    print(
        f"SIGTERM with {figures.playing:,} live Loop worlds: exit {server.process.returncode} after"
        f" {seconds:.2f} s, {saved:,} saved."
    )


async def _stop_under_load(server):
    def stop():
        began = time.monotonic()
        server.stop()
        return time.monotonic() - began

    # The bots neither read nor close meanwhile, so the server waits for them as long as it will.
    took = []
    plan = Plan(address=server.address, bots=WORLDS, seconds=SECONDS_BEFORE_STOP, keep=True)
    figures = await drive(plan, on_end=lambda: took.append(stop()))
    return took[0], figures


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", metavar="CASE")
    parser.add_argument("--seconds", type=float, default=SECONDS)
    parser.add_argument("--transport", choices=TRANSPORTS)
    options = parser.parse_args()
    names = options.names
    transports = [TRANSPORTS[options.transport]] if options.transport else TRANSPORTS.values()
    if names != ["stop"]:
        print_waits(names, transports, options.seconds)
    if not names or "stop" in names:
        print_stop()


if __name__ == "__main__":
    main()
