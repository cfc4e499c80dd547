"""Members of one room on two servers: it must not matter who is on which."""

import signal
from contextlib import ExitStack

import pytest

from tests.faults import maps
from tests.support.cluster import fetch
from tests.support.postgres import query
from tests.support.rooms import gather, member, room_when, skip_countdown, start
from tests.support.waiting import eventually
from tests.support.wire import Wire

ADD = {"do": "add", "amount": 1}


@pytest.fixture
def on(servers):
    with ExitStack() as stack:

        def connect(number, like=None):
            wire = stack.enter_context(Wire(servers[number]))
            return wire.login(like.token) if like else wire.register()

        yield connect


@pytest.fixture
def match(on, url):
    """A player on each server. A shared run opens on the first."""

    def play(game="club", kind="shared", **choices):
        players = [on(0), on(1)]
        gather(players, game, kind, **choices)
        start(players, before_resuming=lambda: skip_countdown(url))
        return players

    return play


def view_when(client, condition):
    while not condition(client.view):
        assert client.receive()["t"] != "detached"
    return client.view


def test_a_room_and_its_chat_are_the_same_on_both(on):
    ada, bob = on(0), on(1)
    code = ada.ok("join", game="abacus", kind="race")["room"]
    assert bob.ok("join", game="abacus", kind="race")["room"] == code
    bob.ok("say", text="a\0b")
    assert ada.until("chat") == bob.pushes[-1]
    bob.close()
    room_when(ada, lambda room: not room["members"][1]["online"])
    back = on(1, like=bob)
    back.ok("join", room=code)
    ada.ok("kick", player=bob.name)
    assert back.until("parted")["reason"] == "kicked"


def test_a_race(on, match):
    ada, bob = match("abacus", "race")
    bob.act("add", amount=3)
    room_when(ada, lambda _: member(ada, bob.name)["summary"] == "Total 3")
    assert on(0, like=ada).refused("watch", run=bob.run) == "not_found"
    ada.act("win")
    watcher = on(0, like=ada)
    assert bob.run in [row["run"] for row in watcher.ok("live")["runs"]]
    watcher.ok("watch", run=bob.run)
    # From the server that does not have the run.
    phone = on(0, like=bob)
    phone.ok("join", room=room_when(bob, bool)["room"])
    phone.ok("part")
    seeds = [view_when(each, lambda view: "seed" in view.get("result", {})) for each in (ada, bob)]
    assert seeds[0]["result"]["seed"] == seeds[1]["result"]["seed"]


def test_a_forwarded_seat_is_served_like_any_other(on, match, servers):
    ada, bob = match()
    assert (bob.snapshot["seat"], bob.view["told"]) == (1, ["0 arrives", "1 arrives"])
    assert "tickhold_forwarded_seats 1.0" in fetch(f"{servers[1].http_url}/metrics")[1]
    for n in range(1, 21):
        bob.send("act", action=ADD, n=n)
    assert [bob.reply()["t"] for _ in range(20)] == ["ok"] * 20
    assert bob.ask("act", action=ADD, n=20)["acts"] == 20
    assert bob.refused("act", action={"do": "add", "amount": 0}) == "illegal_action"
    assert bob.refused("step", ticks=1) == bob.refused("watch", run=bob.run) == "illegal_action"
    assert bob.ok("actions")["actions"][0]["action"]["amount"] == 2
    bob.ok("sync")
    assert bob.snapshot["acts"] == 20
    assert bob.ok("resume", run=bob.run, log=True)["log"][-1]["kind"] == "added"
    bob.ok("clock", paused=False)
    view_when(ada, lambda view: view["tick"] and view["totals"] == [0, 20])
    ada.ok("leave")
    bob.ok("clock", paused=True)
    assert bob.ok("step", ticks=3)["ticks"] == 3
    assert "detached" not in [push["t"] for push in bob.pushes]
    bob.ok("leave")
    assert on(0).refused("watch", run=bob.run) == "not_found"


def test_a_snapshot_larger_than_a_notice(match):
    ada, bob = match("loop", mode="council", map_text=maps.loop(side=128))
    assert len(str(bob.view["map"])) > 8000
    assert bob.view["map"] == ada.view["map"]


def test_a_seat_is_taken_over_or_removed_from_either_server(on, match):
    ada, bob = match()
    phone = on(0, like=bob)
    phone.ok("resume", run=bob.run)
    assert bob.until("detached")["reason"] == "taken_over"
    bob.ok("delete", run=bob.run)
    assert phone.until("detached")["reason"] == "deleted"
    view_when(ada, lambda view: view["told"][-1] == "1 resigns")


def test_spectators_and_followers_get_the_public_view(on, match):
    ada, bob = match()
    follower = on(1)
    follower.ok("watch", player=bob.name)
    assert (follower.snapshot["player"], follower.view["stats"]) == (bob.name, {})
    ada.ok("leave")
    assert [seat["present"] for seat in follower.until("seats")["seats"]] == [False, True]


def test_the_seats_of_a_frozen_server_leave(match, servers):
    ada, bob = match()
    servers[1].process.send_signal(signal.SIGSTOP)
    try:
        ada.act(**ADD)
        view_when(ada, lambda view: view["told"][-1] == "1 leaves")
    finally:
        servers[1].process.send_signal(signal.SIGCONT)
    assert bob.until("snapshot")["view"]["totals"] == [1, 0]
    view_when(ada, lambda view: view["told"][-1] == "1 arrives")


def test_a_frozen_owner_loses_the_run_and_its_seat_follows(match, servers):
    ada, bob = match()
    ada.act("add", amount=5)
    bob.act(**ADD)
    servers[0].process.send_signal(signal.SIGSTOP)
    try:
        # The frozen server reads both when it thaws. Each stands once at most.
        ada.send("act", action={"do": "add", "amount": 100}, n=2)
        assert bob.refused("act", action=ADD, n=2) == "storage"
        assert bob.until("snapshot")["view"]["totals"] == [5, 1]
        bob.ok("act", action=ADD, n=2)
    finally:
        servers[0].process.send_signal(signal.SIGCONT)
    stood = ada.reply()["t"] == "ok"
    view_when(ada, lambda view: view["told"][-1] == "0 arrives")
    ada.ok("sync")
    assert ada.view["totals"] == [105 if stood else 5, 2]


def test_a_stopping_owner_hands_the_run_over(match, servers):
    ada, bob = match()
    ada.act(**ADD)
    assert servers[0].stop() == 0
    assert bob.until("snapshot", "detached")["view"]["totals"] == [1, 0]
    bob.act(**ADD)
    servers[0].start()


def test_seats_come_back_when_the_notices_were_cut_off(match, url):
    ada, bob = match()
    query(url, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query LIKE 'LISTEN%'")
    eventually(lambda: ada.ask("act", action=ADD, n=1).get("code") == "stale")
    eventually(lambda: bob.ask("act", action=ADD, n=1).get("code") == "stale")
    for each in (ada, bob):
        view_when(each, lambda view: view["totals"] == [1, 1])


def test_a_seat_has_resigned_by_the_time_that_its_part_is_answered(match):
    _, bob = match()
    bob.ok("part")
    assert bob.refused("act", action={"do": "win"}) == "illegal_action"


def test_a_leave_that_the_owner_never_stored_is_not_ok(match, servers):
    _, bob = match()
    servers[0].process.send_signal(signal.SIGSTOP)
    try:
        assert bob.refused("leave") == "storage"
    finally:
        servers[0].process.send_signal(signal.SIGCONT)
