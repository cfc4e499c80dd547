"""Whoever keeps holding up the reactor waits, and nobody else does."""

import gc
import time

import pytest

from tests.support.rig import ManualWorker, Rig
from tests.support.toy_games import Tally, variant
from tickhold_server.games import BadMap

LARGE_MAP = "x" * 40_000


@pytest.fixture
def rig(tmp_path, monkeypatch):
    """An action of the game `slow` takes as many 256ths of a second as it adds."""

    def act(self, action):
        rig.clock.rightNow += action.amount / 256
        return Tally.act(self, action)

    slow = variant(Tally, {"act": act}, ticks_per_second=None)
    rig = Rig(tmp_path / "store.db", {"slow": slow})
    monkeypatch.setattr(time, "thread_time", rig.clock.seconds)
    return rig


def visitor(rig):
    client = rig.connect()
    client.ok("new", game="slow", practice=True)
    return client


def answered(rig, client, *, asked, amount, seconds):
    """How many of some actions that are sent at once are answered in that time."""
    for _ in range(asked):
        client.send("act", action={"do": "add", "amount": amount})
    rig.run(seconds)
    return client.kinds_arrived().count("ok")


def test_repeated_stalls_wait_but_not_until_a_client_gives_up(rig):
    staller, _ = visitor(rig), visitor(rig)
    assert answered(rig, staller, asked=4, amount=9, seconds=2) == 3
    assert answered(rig, staller, asked=0, amount=9, seconds=12) == 1


def test_one_stall_however_long_makes_nobody_wait(rig):
    """It may be a full collection, which falls on whoever is being served."""
    player, _ = visitor(rig), visitor(rig)
    for amount in (9, 64):
        player.send("act", action={"do": "add", "amount": amount})
    assert answered(rig, player, asked=1, amount=1, seconds=1) == 3


def test_a_stranger_with_the_same_payer_does_not_wait_for_them(rig):
    staller, stranger = visitor(rig), visitor(rig)
    assert answered(rig, staller, asked=9, amount=9, seconds=0.5) == 3
    assert answered(rig, stranger, asked=9, amount=1, seconds=1) == 9


def test_nobody_waits_while_theirs_is_the_only_world(rig):
    assert answered(rig, visitor(rig), asked=9, amount=9, seconds=2) == 9


def test_time_that_another_thread_took_is_no_stall(rig, monkeypatch):
    monkeypatch.setattr(time, "thread_time", lambda: 0)
    player, _ = visitor(rig), visitor(rig)
    assert answered(rig, player, asked=9, amount=9, seconds=2) == 9


def test_one_slice_that_another_thread_drew_out_puts_nobody_in_the_queue(rig):
    player = visitor(rig)
    player.act("add", amount=5)
    player.send("ping")
    assert player.kinds_arrived() == ["ok"]


@pytest.mark.parametrize("share", [0.001, 0.005, 0.02])
def test_however_small_a_share_is_requests_beyond_it_queue(rig, share):
    rig.restart({"slow": rig.services.catalogue.entry("slow").game}, connection_share=share)
    player = visitor(rig)
    for _ in range(20):
        player.act("add", amount=1)
    player.send("ping")
    assert player.kinds_arrived() == []


def test_a_small_run_starts_while_a_large_map_waits(rig):
    rig.services.large_builder = ManualWorker()
    rig.connect().send("new", game="slow", practice=True, map_text=LARGE_MAP)
    visitor(rig)
    assert len(rig.services.large_builder.jobs) == 1


def test_the_collector_pauses_only_while_a_large_map_is_read(rig):
    def start(cls, setup):
        was_collecting.append(gc.isenabled())
        raise BadMap("No.")

    was_collecting = []
    rig.restart({"tally": variant(Tally, {"start": classmethod(start)})})
    for text in (LARGE_MAP, "x"):
        assert rig.connect().refused("new", game="tally", practice=True, map_text=text) == "bad_map"
    assert was_collecting == [False, True]
