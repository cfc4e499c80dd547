from collections import Counter

import pytest

from tests.support.toy_games import Abacus, Add, Tally, variant
from tickhold_server.games import IllegalAction
from tickhold_server.store import StorageError, progress


def resumed(rig, client):
    other = rig.again(client)
    other.run = client.run
    other.warnings = other.ok("resume", run=client.run)["warnings"]
    return other


@pytest.mark.parametrize("way_out", ["leave", "save", "hang up", "crash"])
def test_a_run_comes_back_exactly_and_goes_on_as_it_would_have(rig, way_out):
    client, twin = (rig.player("tally", seed="s", paused=True) for _ in range(2))
    for each in (client, twin):
        each.ok("clock", speed=4)
        each.ok("step", ticks=700)
        each.act("add", amount=5)
        each.ok("step", ticks=3)
    twin.ok("step", ticks=9)
    if way_out == "hang up":
        client.close()
    elif way_out != "crash":
        client.ok(way_out)
    assert bool(rig.database.rows("SELECT 1 FROM tails WHERE run = ?", client.run)) == (
        way_out == "crash"
    )
    rig.restart()
    back = resumed(rig, client)
    assert (back.view, back.mirror.seq, back.snapshot["acts"]) == (client.view, 705, 1)
    back.ok("step", ticks=9)
    assert back.view == twin.view


def test_a_running_world_comes_back_paused(rig):
    client = rig.player("tally")
    rig.run(1)
    client.ok("leave")
    back = resumed(rig, client)
    assert back.view == client.view | {"clock": {"paused": True, "speed": 1}}
    assert back.mirror.seq == client.mirror.seq


def test_a_crash_loses_at_most_two_seconds_because_the_world_waits_for_the_store(rig):
    client = rig.player("tally")
    rig.run(5)
    rig.disk.held = True
    rig.run(30)
    client.arrived()
    rig.restart()
    assert 0 < client.view["tick"] - resumed(rig, client).view["tick"] <= 8


def test_a_world_that_waited_goes_on_without_a_lurch(rig):
    client = rig.player("tally")
    rig.disk.held = True
    rig.run(30)
    client.arrived()
    rig.disk.held = False
    rig.run(1)
    assert client.kinds_arrived() == ["patch"] * 4


def test_many_players_share_a_commit(rig, monkeypatch):
    clients, sizes, write = [rig.player("abacus") for _ in range(20)], [], progress.write
    monkeypatch.setattr(progress, "write", lambda *a: sizes.append(len(a[1])) or write(*a))
    for client in clients:
        client.send("act", action={"do": "win"})
    assert [client.reply()["t"] for client in clients] == ["ok"] * 20
    assert sizes == [20]


def test_when_the_store_fails_the_client_is_shown_what_stands(rig, monkeypatch, caplog):
    def broken(*_):
        raise StorageError("the disk is full")

    client = rig.player("tally")
    client.act("add", amount=1)
    with monkeypatch.context() as patch:
        patch.setattr(progress, "write", broken)
        assert client.refused("act", action={"do": "add", "amount": 10}) == "storage"
        client.until("snapshot")
    assert (client.view["stats"]["total"], client.snapshot["acts"]) == (1, 1)
    assert client.view["clock"]["paused"]
    client.ok("act", action={"do": "add", "amount": 10}, n=2)
    rig.restart()
    assert resumed(rig, client).view == client.view
    assert "the disk is full" in caplog.text
    caplog.clear()


def test_while_the_store_fails_requests_that_change_nothing_succeed(rig, monkeypatch, caplog):
    client = rig.player("tally")
    monkeypatch.setattr(progress, "write", lambda *_: 1 / 0)
    assert client.refused("act", action={"do": "add", "amount": 1}) == "storage"
    client.until("snapshot")
    for kind in ("ping", "actions", "runs", "sync"):
        client.ok(kind)
    caplog.clear()


@pytest.mark.parametrize("after_ticks", [0, 3])
def test_an_exception_saves_and_stops_that_world_alone(rig, caplog, after_ticks):
    bystander, client = rig.player("tally"), rig.player("tally")
    client.act("add", amount=4)
    reply = client.ask("act", action={"do": "crash", "after_ticks": after_ticks})
    assert reply.get("code") == (None if after_ticks else "internal")
    rig.run(2)
    client.arrived()
    assert client.pushes[-1] == {"t": "detached", "run": client.run, "reason": "failed"}
    assert len(bystander.arrived()) >= 8
    back = resumed(rig, client)
    assert (back.view["stats"], back.warnings) == (client.view["stats"], [])
    assert "a bug in" in caplog.text
    caplog.clear()


def test_a_journal_that_no_longer_replays_is_kept_and_reported(rig):
    def stricter(self, action):
        if action == Add(13):
            raise IllegalAction("Unlucky.")
        return Abacus.act(self, action)

    client = rig.player("abacus")
    for amount in (1, 13, 100):
        client.act("add", amount=amount)
    rig.restart({"abacus": variant(Abacus, {"act": stricter})})
    back = resumed(rig, client)
    assert (back.view["stats"]["total"], len(back.warnings)) == (1, 1)
    assert rig.database.rows("SELECT cause FROM unreplayed") == [("step 2 of 3 failed: Unlucky.",)]
    rig.restart()
    assert resumed(rig, client).view == back.view


def test_an_old_snapshot_is_migrated_and_a_newer_one_refused(rig, caplog):
    client = rig.player("tally", paused=True)
    client.act("add", amount=3)
    client.ok("leave")
    in_pence = variant(Tally, migrations=[lambda old: old | {"total": old["total"] * 100}])
    rig.restart({"tally": in_pence})
    back = resumed(rig, client)
    back.act("add", amount=1)
    back.ok("leave")
    assert resumed(rig, client).view["stats"]["total"] == 301
    rig.restart()
    assert "newer version" in rig.again(client).ask("resume", run=client.run)["message"]
    caplog.clear()


def test_a_practice_run_stores_nothing(rig):
    client = rig.connect()
    run = client.ok("new", game="tally", practice=True)["run"]
    client.act("add", amount=1)
    client.ok("save")
    assert client.snapshot["ranked"] is False
    assert rig.connect().refused("watch", run=run) == "not_found"
    assert client.ok("live")["runs"] == rig.database.rows("SELECT id FROM runs") == []
    client.ok("leave")
    assert rig.host.worlds == {}


def test_worlds_that_open_together_are_snapshotted_apart_and_then_every_500_patches(rig):
    clients = [rig.player("tally", paused=True) for _ in range(10)]
    for _ in range(20):
        for client in clients:
            client.ok("step", ticks=50)
    chunks = "SELECT last_seq - first_seq FROM chunks WHERE run = ? ORDER BY first_seq"
    lengths = [[length for (length,) in rig.database.rows(chunks, each.run)] for each in clients]
    assert max(Counter(first for first, _ in lengths).values()) == 2
    assert {second for _, second in lengths} == {500}
