"""How a player fares beside badly behaved clients, and how long a full server takes to stop.

python -m tests.benchmarks.pressure [stop | BEHAVIOUR ...]
"""

import asyncio
import multiprocessing
import os
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import partial

from tests.faults.bad_clients import BEHAVIOURS, VICTIM, floods_frames, misbehaving
from tests.faults.transports import TRANSPORTS, Tcp
from tests.support.server import ServerProcess
from tickhold_client.load import Plan, drive

AT_ONCE = 4
SECONDS = 5
# Players who together make 100 Sweeper moves a second.
PLAYERS, RATE = 10, 10
WORLDS = 2000


@contextmanager
def scratch_server(**settings):
    with tempfile.TemporaryDirectory() as data, ServerProcess(data, **settings) as server:
        yield server


@contextmanager
def misbehaving_elsewhere(behaviour, connect):
    """In a process of their own at low priority, as they would use another machine's CPU."""
    forking = multiprocessing.get_context("fork")
    over = forking.Event()

    def work():
        os.nice(10)
        with misbehaving([behaviour] * AT_ONCE, connect):
            over.wait(10 * SECONDS)

    process = forking.Process(target=work, daemon=True)
    process.start()
    try:
        yield
    finally:
        over.set()
        process.join()
    assert process.exitcode == 0


def beside(behaviour, transport):
    """The players' p50 and p99 from action to `ok`, in milliseconds."""
    with scratch_server() as server:
        Tcp(server).register(VICTIM, password="secret").close()
        plan = Plan(
            address=server.address,
            game="sweeper",
            bots=PLAYERS,
            rate=RATE,
            seconds=SECONDS,
            warm_up=1,
            keep=True,
        )
        with misbehaving_elsewhere(behaviour, partial(transport, server)):
            waits = asyncio.run(drive(plan)).action_to_ok
    return f"{waits.percentile(50) * 1000:.0f} / {waits.percentile(99) * 1000:.0f}"


def nobody(client, over):
    over.wait()


def print_waits(names):
    print(f"Action to ok beside {AT_ONCE} bad clients, p50 / p99 in ms. Target: p99 of 50.\n")
    print(f"{'':24}{''.join(f'{name:>14}' for name in TRANSPORTS)}")
    for behaviour in [nobody, *BEHAVIOURS]:
        if not names or behaviour.__name__ in names:
            cells = [
                "" if (behaviour, each) == (floods_frames, Tcp) else beside(behaviour, each)
                for each in TRANSPORTS.values()
            ]
            print(f"{behaviour.__name__:24}{''.join(f'{cell:>14}' for cell in cells)}", flush=True)


def print_stop():
    with scratch_server(env={"TICKHOLD_LIMITS_TICK_LOAD": "1000"}) as server:
        seconds, figures = asyncio.run(_stop_under_load(server))
        with closing(sqlite3.connect(server.data_dir / "tickhold.db")) as store:
            [(saved,)] = store.execute(
                "SELECT COUNT(*) FROM runs WHERE owner IS NULL AND status = 'playing'"
                " AND id NOT IN (SELECT run FROM tails)"
            )
    print(
        f"SIGTERM with {figures.playing:,} live Loop worlds: exit {server.process.returncode} after"
        f" {seconds:.2f} s, {saved:,} saved. Target: 5 s."
    )


async def _stop_under_load(server):
    def stop():
        began = time.monotonic()
        server.stop()
        return time.monotonic() - began

    # The bots neither read nor close meanwhile, so the server waits for them as long as it will.
    took = []
    plan = Plan(address=server.address, bots=WORLDS, seconds=SECONDS, keep=True)
    figures = await drive(plan, on_end=lambda: took.append(stop()))
    return took[0], figures


def main():
    names = sys.argv[1:]
    if names != ["stop"]:
        print_waits(names)
    if not names or "stop" in names:
        print_stop()


if __name__ == "__main__":
    main()
