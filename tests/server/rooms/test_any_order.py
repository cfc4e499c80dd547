"""Whatever members do, in whatever order, a room can go on and nobody is in two of its matches."""

import gc
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.support.rig import Rig
from tests.support.sweeps import sized

# A crash leaves the requests that were queued.
pytestmark = pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")

PLAYERS = st.integers(0, 3)
EXPECTED = {"not_found", "full", "not_attached", "illegal_action"}


class Rooms(RuleBasedStateMachine):
    @initialize(
        kind=st.sampled_from([("abacus", "race"), ("club", "shared")]), size=st.integers(2, 4)
    )
    def open(self, kind, size):
        self.folder = tempfile.TemporaryDirectory()
        self.rig = Rig(Path(self.folder.name) / "store.db", wrong_codes_per_minute=1000)
        self.choices = {"game": kind[0], "kind": kind[1], "size": size, "minutes": 5}
        self.clients = [self.rig.player(name=f"p{number}") for number in range(4)]
        self.code = self.clients[0].ok("host", **self.choices)["room"]
        for number in range(1, size):
            self.join(number, False)

    def send(self, number, t, wait, **fields):
        """Unless `wait`, it races with whatever comes next."""
        self.clients[number].send(t, **fields)
        if wait:
            self.rig.run(1 / 16)

    def room(self):
        rows = self.rig.database.rows(
            "SELECT name FROM members JOIN accounts ON id = account WHERE room = ?", self.code
        )
        if not rows:
            return None
        asker = self.rig.again(self.clients[int(rows[0][0][1])])
        return next(
            (row for row in asker.ok("rooms", mine=True)["rooms"] if row["room"] == self.code), None
        )

    @rule(number=PLAYERS, wait=st.booleans())
    def join(self, number, wait):
        self.send(number, "join", wait, room=self.code)

    @rule(number=PLAYERS, wait=st.booleans())
    def part(self, number, wait):
        self.send(number, "part", wait)

    @rule(number=PLAYERS, other=PLAYERS, wait=st.booleans())
    def kick(self, number, other, wait):
        self.send(number, "kick", wait, player=f"p{other}")

    @rule(number=PLAYERS, ready=st.booleans(), wait=st.booleans())
    def ready(self, number, ready, wait):
        self.send(number, "ready", wait, ready=ready)

    @rule(wait=st.booleans())
    def all_get_ready(self, wait):
        for number in range(4):
            self.ready(number, True, wait)

    @rule(number=PLAYERS, then=st.sampled_from(["sync", "abandon", "delete", "win"]))
    def play(self, number, then):
        for row in self.rig.again(self.clients[number]).ok("runs", limit=1)["runs"]:
            self.send(number, "resume", False, run=row["run"])
            fields = {"t": "act", "action": {"do": "win"}} if then == "win" else {"t": then}
            self.send(number, wait=False, run=row["run"], **fields)

    @rule(number=PLAYERS)
    def disconnect(self, number):
        self.clients[number].close()
        self.clients[number] = self.rig.again(self.clients[number])

    @rule(jobs=st.integers(0, 4), rejoin=st.booleans())
    def crash(self, jobs, rejoin):
        for _ in range(jobs):
            self.rig.work()
        self.rig.restart(wrong_codes_per_minute=1000)
        self.clients = [self.rig.again(client) for client in self.clients]
        for number in range(4 * rejoin):
            self.join(number, False)

    @rule(seconds=st.sampled_from([1, 4, 121, 301]))
    def wait(self, seconds):
        self.rig.wait(seconds)

    @invariant()
    def only_expected_refusals(self):
        for client in self.clients:
            assert {each["code"] for each in client.arrived() if each["t"] == "error"} <= EXPECTED

    @invariant()
    def nobody_is_in_two_matches(self):
        unfinished = self.rig.database.rows(
            "SELECT account FROM runs WHERE room = ? AND status = 'playing' AND account IS NOT NULL"
            " UNION ALL SELECT s.account FROM seats s JOIN runs ON id = run"
            " WHERE room = ? AND s.status = 'playing'",
            *(self.code, self.code),
        )
        assert len(unfinished) == len(set(unfinished))

    def teardown(self):
        if hasattr(self, "rig"):
            self.it_can_go_on()
            self.rig.database.close()
            self.folder.cleanup()

    def it_can_go_on(self):
        """Once its members have resigned, the room waits, and starts as soon as all are ready."""
        rig = self.rig
        rig.wait(1)
        rig.wait(3)
        self.only_expected_refusals()
        if (room := self.room()) is None:
            assert rig.database.rows("SELECT * FROM rooms") == []
            return
        members = [self.clients[int(each["player"][1])] for each in room["members"]]
        assert len(members) <= room["size"]
        for client, row in zip(members, room["members"], strict=True):
            client.ok("join", room=self.code)
            if row.get("status") == "playing":
                client.ok("resume", run=row["run"])
                client.ask("abandon")
        rig.run(0.25)
        assert self.room()["status"] == "waiting"
        assert rig.database.rows("SELECT * FROM orders") == []
        assert rig.database.rows("SELECT id FROM runs WHERE racing = 1 OR status = 'playing'") == []
        for client in members:
            client.ask("ready", ready=True)
        assert self.room()["match"] == room["match"] + (len(members) > 1)


def test_any_order():
    sweep = settings(max_examples=sized(25, 60), stateful_step_count=30)
    run_state_machine_as_test(Rooms, settings=sweep)
    gc.collect()
