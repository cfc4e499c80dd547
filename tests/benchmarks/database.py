"""What live worlds cost PostgreSQL: ./run bench database [WORLDS [SECONDS]]

Bots play through a real server on a PostgreSQL of the benchmark's own, with fsync on. The default
time is that between two snapshots of a Loop world, and passes once before they are measured, since
a run's first chunk is shorter. Then the store alone is given the writes of 100,000 open runs, as
fast as it takes them. CPU time is read from /proc, so this needs Linux.
"""

import asyncio
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from tests.server.store.shelf import Shelf, news
from tests.support.cluster import fetch, servers_on
from tests.support.postgres import Postgres, query
from tickhold_client import IllegalAction, connect_async
from tickhold_client.bots import Stuck, loop
from tickhold_server.store import tails
from tickhold_server.store.compression import decompress
from tickhold_server.store.postgres import PostgresDatabase
from tickhold_server.store.postgres_connection import Address

OPEN_RUNS = 100_000
# A server with 2,000 worlds commits up to 64 times a second.
WORLDS_PER_COMMIT = 32
TOTALS = f"""
SELECT pg_snapshot_xmax(pg_current_snapshot())::TEXT::FLOAT,
    (pg_current_wal_lsn() - '0/0')::FLOAT, SUM(n_tup_ins + n_tup_upd + n_tup_del)::FLOAT,
    SUM(n_tup_ins) FILTER (WHERE relname = 'tails')::FLOAT,
    (SELECT SUM({tails.CURRENT["seq"]})::FLOAT FROM runs r {tails.JOIN_LAST}),
    (SELECT SUM({tails.CURRENT["acts"]})::FLOAT FROM runs r {tails.JOIN_LAST})
FROM pg_stat_user_tables
"""


def cpu_seconds_with_children(pid):
    """Children that have ended count too, as PostgreSQL's do when a connection closes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                seconds += cpu_seconds_with_children(int(stat.parent.name))
    return seconds


def totals(postgres, url):
    names = ("commits", "WAL bytes", "rows written", "appends", "patches", "actions")
    counts = Counter(dict(zip(names, query(url, TOTALS)[0], strict=True)))
    counts["PostgreSQL CPU µs"] = cpu_seconds_with_children(postgres.process.pid) * 1e6
    return counts


def server_totals(server):
    lines = fetch(f"{server.http_url}/metrics")[1].splitlines()
    metrics = dict(line.rsplit(" ", 1) for line in lines)
    return {
        "server CPU µs": float(metrics["process_cpu_seconds_total"]) * 1e6,
        "bytes to the player": float(metrics["tickhold_sent_bytes_total"]),
    }


async def play_loop(client):
    """At the ordinary speed, with a look at the board each second."""
    await client.new("loop", map="long-night")
    bot = loop.Bot(client.legend)
    while client.playing:
        await asyncio.sleep(1)
        with suppress(IllegalAction, Stuck):
            while client.playing and (action := bot.choose(client.view)):
                await client.act(action)


async def play_turns(client):
    """A step each second, to and fro."""
    await client.new("dungeon", map="maze")
    while client.playing:
        await asyncio.sleep(1)
        steps = [offer for offer in (await client.actions())["actions"] if "key" in offer]
        moves = [offer for offer in steps if offer["key"] in ("up", "down", "left", "right")]
        await client.act(random.choice(moves or steps)["action"])


async def bot(address, number, play, started):
    await asyncio.sleep(number * 0.017)
    async with connect_async(address) as client:
        await client.register(f"bot{number}")
        started.append(number)
        while True:
            await play(client)


async def measure(postgres, url, server, play, worlds, seconds, warm_up):
    def sample():
        counts = totals(postgres, url)
        counts.update(server_totals(server))
        return counts, time.monotonic()

    started = []
    async with asyncio.TaskGroup() as group:
        bots = [group.create_task(bot(server.address, n, play, started)) for n in range(worlds)]
        while len(started) < worlds:
            await asyncio.sleep(2)
        await asyncio.sleep(warm_up)
        # After a checkpoint PostgreSQL logs whole pages, so the window should hold one.
        await asyncio.to_thread(query, url, "CHECKPOINT")
        before, began = await asyncio.to_thread(sample)
        await asyncio.sleep(seconds)
        after, ended = await asyncio.to_thread(sample)
        for task in bots:
            task.cancel()
    return {name: (after[name] - before[name]) / (ended - began) / worlds for name in after}


def live_worlds(postgres, play, worlds, seconds, warm_up=0):
    """Prints what they cost, and returns the recording of a typical append."""
    url = postgres.new_database()
    with tempfile.TemporaryDirectory() as folder, servers_on(url, Path(folder), 1) as [server]:
        rates = asyncio.run(measure(postgres, url, server, play, worlds, seconds, warm_up))
        server.stop()
    kept = "SELECT SUM(LENGTH(data))::FLOAT / SUM(last_seq - first_seq) FROM chunks"
    rates["recording bytes kept"] = query(url, kept)[0][0] * rates["patches"]
    print(f"\n{play.__name__}: {worlds} worlds for {seconds} s. For each world, each second:")
    for name, rate in rates.items():
        print(f"  {name:<22}{rate:>10,.2f}")
    print(f"  A save is {query(url, 'SELECT AVG(LENGTH(data)) FROM saves')[0][0]:,.0f} bytes.")
    # How well it compresses matters, so it is cut from a real recording.
    [(chunk,)] = query(url, "SELECT data FROM chunks ORDER BY last_seq - first_seq DESC LIMIT 1")
    recording, size = decompress(chunk), round(rates["bytes to the player"] / rates["appends"])
    return recording[len(recording) // 2 :][:size]


def many_open_runs(postgres, recording, seconds):
    url = postgres.new_database()
    shelf = Shelf(PostgresDatabase(Address(url)))
    model = shelf.start(shelf.account())
    query(
        url,
        "CREATE TEMP TABLE ids AS SELECT n, LEFT(MD5(n::TEXT), 16) AS id"
        f" FROM generate_series(1, {OPEN_RUNS}) n;"
        "INSERT INTO accounts SELECT id, id, id, NULL, 0, n FROM ids;"
        "INSERT INTO runs (id, account, game, mode, map, map_name, seed, private, board,"
        " rules_version, owner, attached_at, saved_at)"
        " SELECT i.id, i.id, game, mode, map, map_name, MD5(i.id), 0, board, 1, i.id, n, n"
        " FROM ids i, runs; ANALYZE",
    )
    ids = [run for (run,) in query(url, "SELECT id FROM runs WHERE id <> %s", model.id)]
    random.shuffle(ids)
    query(url, "CHECKPOINT")
    written, began = 0, time.monotonic()
    # The first round logs every page whole and changes each run's row, which a long run does once
    # in hundreds of rounds.
    while written < 2 * OPEN_RUNS or time.monotonic() - began < seconds:
        if written == OPEN_RUNS:
            before = totals(postgres, url)
        seq, start = divmod(written, OPEN_RUNS)
        some = ids[start : start + WORLDS_PER_COMMIT]
        batch = [news(model, seq + 1, from_seq=seq, recording=recording) for _ in some]
        assert not shelf.store(
            *(replace(each, run=run) for each, run in zip(batch, some, strict=True))
        )
        written += len(some)
    after = totals(postgres, url)
    shelf.database.close()
    size = len(recording)
    print(f"\n{OPEN_RUNS:,} open runs, {WORLDS_PER_COMMIT} appends of {size} bytes a commit.")
    for name in ("WAL bytes", "PostgreSQL CPU µs"):
        print(
            f"  {name:<22}{(after[name] - before[name]) / (written - OPEN_RUNS):>10,.0f} an append"
        )


def main(worlds=200, seconds=98):
    with Postgres(fsync=True) as postgres:
        append = live_worlds(postgres, play_loop, worlds, seconds, warm_up=seconds)
        live_worlds(postgres, play_turns, worlds, seconds // 3)
        many_open_runs(postgres, append, seconds / 4)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
