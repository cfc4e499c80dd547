"""Recordings and lists at size: an hour of Loop, and a store with a million finished runs."""

import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing

from tests.benchmarks import loop
from tests.benchmarks.server import BenchmarkServer
from tests.support.wire import Wire
from tickhold_client.bots.loop import Bot
from tickhold_server.store.sqlite import FILE_NAME

HOUR_OF_TICKS = 4 * 3600
RUNS, ACCOUNTS, LIVE = 1_000_000, 50_000, 200

# Every twentieth run is the asking account's own.
FILL = f"""
WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT {ACCOUNTS})
INSERT INTO accounts (id, name, name_key, created_at) SELECT n, 'p' || n, 'p' || n, 0 FROM numbers;

WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT {RUNS})
INSERT INTO runs (id, account, game, mode, map, map_name, seed, private, board, rules_version,
                  status, score, attached_at, saved_at, ended_at)
SELECT printf('%x', n), IIF(n % 20, n % {ACCOUNTS}, account), game, mode, map, map_name, seed, 0,
       board, rules_version, 'lost', n * 7919 % 100003, n, n, n
FROM numbers, (SELECT * FROM runs LIMIT 1);

INSERT OR IGNORE INTO bests (board, account, run, score, ended_at)
SELECT board, account, id, MAX(score), ended_at FROM runs GROUP BY account;
"""


def milliseconds(client, kind, all_fields):
    times = []
    for fields in all_fields:
        began = time.perf_counter()
        client.ok(kind, **fields)
        times.append(1000 * (time.perf_counter() - began))
    return f"{statistics.median(times):.1f} ms median, {max(times):.1f} ms worst"


def play_an_hour(client):
    """Until one hero lives that long."""
    while True:
        run = client.ok("new", game="loop", paused=True)["run"]
        bot, began = Bot(client.mirror.legend, most_of_each=1), client.view["tick"]
        while client.view["status"] == "playing":
            if client.view["tick"] - began >= HOUR_OF_TICKS:
                client.ok("abandon")
                return run
            if action := bot.choose(client.view):
                client.ok("act", action=action)
            else:
                client.ok("step", ticks=2)
            client.pushes.clear()


def main():
    saves = [run.snapshot() for run in loop.runs_at(1, 5)]
    with tempfile.TemporaryDirectory() as folder, BenchmarkServer(folder, saves) as server:
        client = Wire(server).register()
        run = play_an_hour(client)
        places = random.Random(1).sample(range(client.mirror.seq), 100)
        seeks = milliseconds(client, "replay", [{"run": run, "from": seq} for seq in places])
        print(f"A seek in an hour of Loop: {seeks}")
        server.stop()

        with closing(sqlite3.connect(server.data_dir / FILE_NAME)) as database:
            query = "SELECT SUM(LENGTH(data)) FROM chunks WHERE run = ?"
            (size,) = database.execute(query, [run]).fetchone()
            print(f"Its recording: {size / HOUR_OF_TICKS:.1f} bytes a tick")
            database.executescript(FILL)

        server.start()
        players = [Wire(server).register() for _ in range(LIVE)]
        for player in players:
            player.ok("new", game="sweeper")
        client = Wire(server).login(client.token)
        for kind, fields in [("scores", {"game": "loop"}), ("runs", {}), ("live", {})]:
            times = milliseconds(client, kind, [fields] * 50)
            (rows,) = (v for k, v in client.ok(kind, **fields).items() if k in ("runs", "scores"))
            print(f"`{kind}` among {RUNS:,} runs, {len(rows)} rows: {times}")


if __name__ == "__main__":
    main()
