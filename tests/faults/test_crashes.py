"""A crash loses nothing that was acknowledged."""

import os
import random
import re
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from tests.faults.playing import ENDLESS_DUNGEON, GAMES, WAIT, game_part, pick_action, replayed
from tests.faults.rigged import limits
from tests.faults.transports import Tcp
from tests.faults.watching import query
from tests.support.server import ServerProcess
from tests.support.sweeps import sized

PLAYERS = 50
KILLS = sized(4, 100)


class RememberingClient(Tcp):
    """`views` has the view at each seq since the last snapshot, whatever was being waited for."""

    def receive(self):
        message = super().receive()
        if message and message["t"] == "snapshot":
            self.views = {}
        if message and message["t"] in ("snapshot", "patch"):
            self.views[self.mirror.seq] = self.view
        return message


class Player:
    """Plays run after run, and remembers every view that it saw and what was acknowledged."""

    def __init__(self, server, number):
        self.game = GAMES[number % len(GAMES)]
        self.acknowledged = 0
        self._server, self._dice = server, random.Random(number)
        self._run = None
        # Of the current run: the view at each seq, and the seq and count of the last `ok`.
        self._views, self._safe_seq, self._acts = {}, 0, 0
        self._in_flight = None
        self._ended = {}
        with Tcp(server) as client:
            self._token = client.register().token

    def play_until_killed(self, count_action):
        with suppress(ConnectionError), RememberingClient(self._server) as client:
            self._come_back(client.login(self._token))
            while True:
                if self._run is None or client.view["status"] != "playing":
                    self._begin(client)
                self._take_turn(client)
                count_action()

    def _begin(self, client):
        if self._run:
            client.ok("save")
            self._ended[self._run], self._run = (self._acts, game_part(client.view)), None
        run = client.ok("new", game=self.game, seed=str(self._dice.random()))["run"]
        self._run, self._views, self._safe_seq, self._acts = run, client.views, 0, 0

    def _come_back(self, client):
        if self._run is None:
            return
        assert client.ok("resume", run=self._run)["warnings"] == []
        seq, acts = client.snapshot["seq"], client.snapshot["acts"]
        assert seq >= self._safe_seq
        assert acts in (self._acts, self._acts + bool(self._in_flight))
        # A world that was killed while its clock ran is paused by one more patch.
        was_running = self._views.get(seq - 1, {}).get("clock", {}).get("paused") is False
        stored_seq = seq - 1 if was_running and client.view["status"] == "playing" else seq
        if stored_seq in self._views:
            assert game_part(client.view) == game_part(self._views[stored_seq])
        if acts > self._acts:
            # It was stored and its `ok` was lost, so sending it again must not do it again.
            assert client.refused("act", action=self._in_flight, n=acts) == "stale"
        self._views, self._safe_seq, self._acts = client.views, seq, acts
        self._in_flight = None

    def _take_turn(self, client):
        if client.view.get("clock", {}).get("paused"):
            self._ask(client, "clock", paused=False, speed=8)
        self._in_flight = pick_action(client, self._dice)
        if self._in_flight is None:
            if client.view["status"] == "playing":
                client.until("patch")
        elif self._ask(client, "act", action=self._in_flight, n=self._acts + 1):
            self._acts += 1
            self.acknowledged += 1
        self._in_flight = None
        if self._dice.random() < 0.03:
            self._ask(client, self._dice.choice(["save", "save", "abandon"]))

    def _ask(self, client, t, **fields):
        least = client.mirror.seq + (t in ("act", "abandon"))
        message = client.ask(t, **fields)
        if message["t"] == "ok":
            self._safe_seq = least
        else:
            # A running world may have moved on since the offer.
            assert message["code"] == "illegal_action"
        return message["t"] == "ok"

    def check_recordings(self):
        with RememberingClient(self._server) as client:
            self._come_back(client.login(self._token))
            if self._run:
                self._ended[self._run] = self._acts, game_part(client.view)
            for run, (acts, view) in self._ended.items():
                replayed(client, run)
                assert game_part(client.view) == view
                client.ok("sync")
                assert client.snapshot["acts"] == acts


def fewest_acknowledged(players):
    return min(sum(each.acknowledged for each in players if each.game == game) for game in GAMES)


def kill_in_the_thick_of_it(server, players, pool, after_actions, total_in_each_game):
    counted, enough = [], threading.Event()

    def count_action():
        counted.append(None)
        if len(counted) >= after_actions and fewest_acknowledged(players) >= total_in_each_game:
            enough.set()

    playing = [pool.submit(player.play_until_killed, count_action) for player in players]
    for future in playing:
        future.add_done_callback(lambda _: enough.set())
    enough.wait(120)
    assert server.kill() == -signal.SIGKILL
    for future in playing:
        future.result()
    assert len(counted) >= after_actions


def test_a_kill_loses_no_acknowledged_action_and_repeats_none(tmp_path):
    dice = random.Random(7)
    # Or a slow machine would refuse these players new runs.
    env = limits(tick_load=1000)
    with ServerProcess(tmp_path, env=env) as server, ThreadPoolExecutor(PLAYERS) as pool:
        players = [Player(server, number) for number in range(PLAYERS)]
        for kill in range(1, KILLS + 1):
            # Loop has nothing to do until it has ticked a while, so the last kill waits for it.
            total = KILLS + 1 if kill == KILLS else 0
            kill_in_the_thick_of_it(server, players, pool, dice.randrange(20, 1000), total)
            server.start()
        list(pool.map(Player.check_recordings, players))
        assert query(server, "PRAGMA integrity_check") == [("ok",)]
    assert fewest_acknowledged(players) > KILLS
    assert "Traceback" not in server.log()


def disk_calls_before_each_reply(trace):
    """For each request, what was done to the store's log between reading it and sending `ok`."""
    calls, syncing = [], set()
    for line in trace.splitlines():
        thread, call = line.split(maxsplit=1)
        if re.match(r"pwrite64\(\d+<[^>]*-wal>", call):
            calls.append("write")
        elif re.match(r"f(data)?sync\(\d+<[^>]*-wal>", call):
            syncing.add(thread)
        elif call.startswith("sendto") and r"\241t\242ok" in call:
            yield calls
            calls = []
        if thread in syncing and call.endswith("= 0"):
            syncing.remove(thread)
            calls.append("sync")


@pytest.mark.skipif(not shutil.which("strace") and not os.environ.get("CI"), reason="needs strace")
def test_the_sync_to_disk_comes_before_the_ok(tmp_path):
    strace = ["strace", "-f", "-y", "--seccomp-bpf", "-s", "1000000", "-o", str(tmp_path / "trace")]
    strace += ["-e", "trace=pwrite64,fsync,fdatasync,sendto"]
    server = ServerProcess(tmp_path, command=[*strace, sys.executable, "-m", "tickhold_server"])
    with server:
        traced = int(Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text())
        try:
            with Tcp(server) as client:
                asked = change_everything(client)
        finally:
            os.kill(traced, signal.SIGTERM)
        assert server.process.wait() == 0
    _, *stored = disk_calls_before_each_reply((tmp_path / "trace").read_text())
    for request, calls in zip(asked, stored, strict=True):
        assert calls[-2:] == ["write", "sync"], request


def change_everything(client):
    """One of each request that changes an account or a stored run."""
    asked = []

    def ok(t, **fields):
        asked.append(t)
        return client.ok(t, **fields)

    ok("register", name="ada")
    ok("password", password="secret")
    ok("login", name="ada", password="secret")
    run = ok("new", **ENDLESS_DUNGEON)["run"]
    for _ in range(5):
        ok("act", action=WAIT)
    ok("save")
    ok("leave")
    ok("resume", run=run)
    ok("privacy", run=run, private=True)
    ok("abandon")
    ok("new", game="loop", paused=True)
    ok("step", ticks=3)
    ok("clock", speed=2)
    ok("delete", run=run)
    return asked
