"""Members of one room on two servers: it must not matter who is on which."""

import pytest

from tests.faults import maps
from tests.support.cluster import fetch, servers_on
from tests.support.rooms import member, room_when, view_when

ADD = {"do": "add", "amount": 1}


@pytest.fixture(scope="module")
def servers(url, tmp_path_factory):
    """However busy the machine is, neither takes the other for silent."""
    patient = {"TICKHOLD_LIMITS_SILENT_SERVER_SECONDS": "120"}
    with servers_on(url, tmp_path_factory.mktemp("pair"), 2, **patient) as servers:
        yield servers


def test_a_room_and_its_chat_are_the_same_on_both(player_on):
    ada, bob = player_on(0), player_on(1)
    code = ada.ok("join", game="abacus", kind="race")["room"]
    assert bob.ok("join", game="abacus", kind="race")["room"] == code
    bob.ok("say", text="a\0b")
    assert ada.until("chat") == bob.pushes[-1]
    bob.close()
    room_when(ada, lambda room: not room["members"][1]["online"])
    back = player_on(1, like=bob)
    back.ok("join", room=code)
    ada.ok("kick", player=bob.name)
    assert back.until("parted")["reason"] == "kicked"


def test_a_race(player_on, match):
    ada, bob = match("abacus", "race")
    bob.act("add", amount=3)
    room_when(ada, lambda _: member(ada, bob.name)["summary"] == "Total 3")
    assert player_on(0, like=ada).refused("watch", run=bob.run) == "not_found"
    ada.act("win")
    watcher = player_on(0, like=ada)
    assert bob.run in [row["run"] for row in watcher.ok("live")["runs"]]
    watcher.ok("watch", run=bob.run)
    # From the server that does not have the run.
    phone = player_on(0, like=bob)
    phone.ok("join", room=room_when(bob, bool)["room"])
    phone.ok("part")
    seeds = [view_when(each, lambda view: "seed" in view.get("result", {})) for each in (ada, bob)]
    assert seeds[0]["result"]["seed"] == seeds[1]["result"]["seed"]


def test_a_forwarded_seat_is_served_like_any_other(player_on, match, servers):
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
    assert player_on(0).refused("watch", run=bob.run) == "not_found"


def test_a_snapshot_larger_than_a_notice(match):
    ada, bob = match("loop", mode="council", map_text=maps.loop(side=128))
    assert len(str(bob.view["map"])) > 8000
    assert bob.view["map"] == ada.view["map"]


def test_a_seat_is_taken_over_or_removed_from_either_server(player_on, match):
    ada, bob = match()
    phone = player_on(0, like=bob)
    phone.ok("resume", run=bob.run)
    assert bob.until("detached")["reason"] == "taken_over"
    bob.ok("delete", run=bob.run)
    assert phone.until("detached")["reason"] == "deleted"
    view_when(ada, lambda view: view["told"][-1] == "1 resigns")


def test_spectators_and_followers_get_the_public_view(player_on, match):
    ada, bob = match()
    follower = player_on(1)
    follower.ok("watch", player=bob.name)
    assert (follower.snapshot["player"], follower.view["stats"]) == (bob.name, {})
    ada.ok("leave")
    assert [seat["present"] for seat in follower.until("seats")["seats"]] == [False, True]


def test_a_stopping_owner_hands_the_run_over(match, servers):
    ada, bob = match()
    ada.act(**ADD)
    assert servers[0].stop() == 0
    assert bob.until("snapshot", "detached")["view"]["totals"] == [1, 0]
    bob.act(**ADD)
    servers[0].start()


def test_a_seat_has_resigned_by_the_time_that_its_part_is_answered(match):
    _, bob = match()
    bob.ok("part")
    assert bob.refused("act", action={"do": "win"}) == "illegal_action"
